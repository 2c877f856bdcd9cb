#include "terms.h"

#include <algorithm>
#include <cstring>

#include "containers.h"
#include "numbers.h"

namespace sf {
namespace {

// The word before a term: its canon or, for Keys, their index.
Value& annotation(Value term) { return reinterpret_cast<Value*>(term.object())[-1]; }

bool holds_values(Kind kind) {
  return kind != Kind::ByteList && kind != Kind::Float && kind != Kind::BigInt && kind != Kind::Range;
}

uint8_t flags_for(Kind kind, Items items) {
  bool flat = true;
  bool eager = kind == Kind::Set || kind == Kind::FrozenSet || kind == Kind::Alias;
  for (Value item : items) {
    keep_immediate(item);
    if (!item.is_object()) continue;
    flat &= item.object()->flags & kDirect;
    eager |= item.object()->flags & kEager;
  }
  bool direct = kind != Kind::ByteList &&
                (!holds_values(kind) || (flat && (kind == Kind::Tuple || kind == Kind::Keys)));
  return kInterned | (flat ? kFlat : 0) | (eager ? kEager : 0) | (direct ? kDirect : 0);
}

enum Family : uint64_t { kSequences, kSets, kMappings, kArrays, kFirstClassFamily };

// Writes the term's data as canons, after a word for the family of terms that may equal it.
// Returns the width of the entries whose order does not count, or 0 if order counts.
size_t normal_form(Value term, std::vector<uint64_t>& form) {
  const Object* head = term.object();
  Items items = payload(term);
  form.clear();
  auto append = [&](Family family, Items part) {
    form.push_back(family);
    for (Value item : part) form.push_back(canon(item).bits);
  };
  switch (head->kind) {
    case Kind::ByteList:
      form.push_back(kSequences);
      for (size_t i = 0; i < head->size; ++i) form.push_back(small_int(byte_payload(term)[i]).bits);
      return 0;
    case Kind::Deque: append(kSequences, items.from(1)); return 0;
    case Kind::Array: append(kArrays, items.from(1)); return 0;
    case Kind::Set:
    case Kind::FrozenSet: append(kSets, items); return 1;
    case Kind::Dict:
    case Kind::Instance: {
      Items keys = payload(items[0]), values = items.from(first_value(head->cls));
      form.push_back(head->kind == Kind::Instance ? kFirstClassFamily + head->cls
                     : keys.size                  ? kMappings
                                                  : kSets);
      for (size_t i = 0; i < keys.size; ++i) {
        form.push_back(canon(keys[i]).bits);
        form.push_back(canon(values[i]).bits);
      }
      return 2;
    }
    default: append(kSequences, items); return 0;
  }
}

uint64_t hash_form(const std::vector<uint64_t>& form, size_t width) {
  if (!width) return hash_words(form.data(), form.size(), form.size() * kGoldenRatio);
  uint64_t sum = 0;
  for (size_t i = 1; i < form.size(); i += width) sum += mix(form[i], form[i + width - 1]);
  return mix(sum, form[0]);
}

void sort_form(std::vector<uint64_t>& form, size_t width) {
  using Entry = std::pair<uint64_t, uint64_t>;
  if (width == 1) std::sort(form.begin() + 1, form.end());
  if (width == 2)
    std::sort(reinterpret_cast<Entry*>(form.data() + 1), reinterpret_cast<Entry*>(form.data() + form.size()));
}

}  // namespace

void keep_immediate(Value value) {
  if (value.is_str()) heap().strings.keep(value);
  if (is_address(value)) decline("an id() that is kept for later steps");
}

Value canon(Value frozen) {
  if (frozen.is_plain()) return frozen;
  if (frozen.is_object()) return annotation(frozen);
  return is_bool(frozen) || kind_of(frozen) == Kind::NumpyInt ? small_int(payload_of(frozen)) : frozen;
}

Value Terms::intern(Kind kind, uint16_t cls, Items items) {
  return add({kind, 0, cls, static_cast<uint32_t>(items.size)}, items.at, items.size);
}

Value Terms::intern_bytes(Kind kind, uint16_t cls, uint32_t size, const void* data, size_t bytes) {
  if (bytes % 8) {
    padded_.assign(bytes / 8 + 1, 0);
    data = std::memcpy(padded_.data(), data, bytes);
  }
  return add({kind, 0, cls, size}, data, (bytes + 7) / 8);
}

Value Terms::add(Object head, const void* data, size_t words) {
  const uint64_t* given = static_cast<const uint64_t*>(data);
  auto matches = [&](uint32_t id) {
    const Object* known = at(id).object();
    if (known->kind != head.kind || known->cls != head.cls || known->size != head.size) return false;
    const uint64_t* stored = reinterpret_cast<const uint64_t*>(known + 1);
    uint64_t difference = 0;
    for (size_t i = 0; i < words; ++i) difference |= stored[i] ^ given[i];
    return !difference;
  };
  bool is_new = false;
  auto create = [&] {
    uint32_t id = pool_.add(words + 2);
    Object* term = at(id).object();
    *term = head;
    std::copy_n(given, words, reinterpret_cast<uint64_t*>(term + 1));
    term->flags = flags_for(head.kind, holds_values(head.kind) ? payload(term) : Items{});
    is_new = true;
    return id;
  };
  uint64_t seed = uint64_t{head.size} << 32 | uint64_t{head.cls} << 8 | static_cast<uint64_t>(head.kind);
  uint32_t id = exact_.intern(hash_words(data, words, mix(seed, words)), matches, create);
  if (is_new && head.kind != Kind::Keys) annotation(at(id)) = find_canon(at(id), id);
  return at(id);
}

Value Terms::find_canon(Value term, uint32_t id) {
  switch (term.object()->kind) {
    case Kind::Alias:
    case Kind::Opaque: return canon(payload(term)[1]);
    case Kind::Atom:
    case Kind::BigInt:
    case Kind::Range: return term;
    case Kind::Float: {
      double number = term.as<Float>()->number;
      if (is_whole(number)) return freeze(int_from_double(number));
      return intern_bytes(Kind::Float, kFloat, 0, &number, sizeof number);
    }
    default: break;
  }
  size_t width = normal_form(term, form_);
  if (form_.size() == 3 && form_[0] == kSequences && fits_pair(Value(form_[1]), Value(form_[2]))) {
    return pack_pair(Value(form_[1]), Value(form_[2]));
  }
  auto matches = [&](uint32_t other) {
    normal_form(at(other), other_form_);
    if (other_form_.size() != form_.size() || other_form_[0] != form_[0]) return false;
    if (form_ == other_form_) return true;
    sort_form(form_, width);
    sort_form(other_form_, width);
    return form_ == other_form_;
  };
  return at(by_data_.intern(hash_form(form_, width), matches, [id] { return id; }));
}

Keys* Terms::index_of(Value keys_term) {
  Value& index = annotation(keys_term);
  if (!index && is_direct(keys_term)) {
    Items members = payload(keys_term);
    Keys* keys = place_keys(pool_.at<char>(pool_.add(keys_bytes(members.size) / 8)), members.size);
    for (Value key : members) append_key(keys, key);
    keys->shared = true;
    keys->term = keys_term;
    index = Value(reinterpret_cast<uint64_t>(keys));
  }
  return index.as<Keys>();
}

}  // namespace sf
