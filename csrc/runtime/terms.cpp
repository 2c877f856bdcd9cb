#include "terms.h"

#include <algorithm>
#include <cstring>

#include "containers.h"
#include "numbers.h"

namespace sf {
namespace {

// The word before a term: its canon or, for Keys, their index. Before that comes its id.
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

enum Family : uint64_t { kSequences, kSets, kMappings, kArrays, kScalars, kFirstClassFamily };

// A term's data as canons, after a word for the family of terms that may equal it. It lives in the arena.
class Form {
 public:
  explicit Form(Value frozen) {
    if (is_term(frozen) && frozen.object()->kind > Kind::FrozenSet) frozen = canon(frozen);
    if (frozen.is_pair()) {
      open(kSequences, 2);
      add(first_of(frozen)), add(second_of(frozen));
    } else if (frozen.is_object() && frozen.object()->kind <= Kind::FrozenSet) {
      fill(frozen, payload(frozen));
    } else {
      open(kScalars, 1);
      add(canon(frozen));
    }
  }

  explicit Form(Items array_parts) { append(kArrays, array_parts.from(1)); }

  uint64_t hash() const {
    if (!width_) return hash_words(words_, size_, size_ * kGoldenRatio);
    uint64_t sum = 0;
    for (size_t i = 1; i < size_; i += width_) sum += mix(words_[i], words_[i + width_ - 1]);
    return mix(sum, words_[0]);
  }

  bool equals(Form other) {
    if (size_ != other.size_ || words_[0] != other.words_[0]) return false;
    auto same_words = [&] { return std::equal(words_, words_ + size_, other.words_); };
    return same_words() || (sort(), other.sort(), same_words());
  }

  // Or absent.
  Value as_pair() const {
    bool is_pair = size_ == 3 && words_[0] == kSequences && fits_pair(Value(words_[1]), Value(words_[2]));
    return is_pair ? pack_pair(Value(words_[1]), Value(words_[2])) : Value();
  }

 private:
  void open(uint64_t family, size_t words, size_t width = 0) {
    words_ = allocate_array<uint64_t>(words + 1);
    words_[size_++] = family;
    width_ = width;
  }

  void add(Value data) { words_[size_++] = data.bits; }

  void append(Family family, Items items, size_t width = 0) {
    open(family, items.size, width);
    for (Value item : items) add(canon(item));
  }

  void fill(Value term, Items items) {
    const Object* head = term.object();
    switch (head->kind) {
      case Kind::ByteList:
        open(kSequences, head->size);
        for (size_t i = 0; i < head->size; ++i) add(small_int(byte_payload(term)[i]));
        return;
      case Kind::Deque: return append(kSequences, items.from(1));
      case Kind::Set:
      case Kind::FrozenSet: return append(kSets, items, 1);
      case Kind::Dict:
      case Kind::Instance: {
        Items keys = payload(items[0]), values = items.from(first_value(head->cls));
        open(head->kind == Kind::Instance ? kFirstClassFamily + head->cls
             : keys.size                  ? kMappings
                                          : kSets,
             2 * keys.size, 2);
        for (size_t i = 0; i < keys.size; ++i) add(canon(keys[i])), add(canon(values[i]));
        return;
      }
      default: return append(kSequences, items);
    }
  }

  void sort() {
    using Entry = std::pair<uint64_t, uint64_t>;
    if (width_ == 1) std::sort(words_ + 1, words_ + size_);
    if (width_ == 2)
      std::sort(reinterpret_cast<Entry*>(words_ + 1), reinterpret_cast<Entry*>(words_ + size_));
  }

  uint64_t* words_ = nullptr;
  size_t size_ = 0;
  size_t width_ = 0;  // Of the entries whose order does not count, or 0 if order counts.
};

Form form_of_container(Value term) { return term.is(Kind::Array) ? Form(payload(term)) : Form(term); }

}  // namespace

void keep_immediate(Value value) {
  if (value.is_str()) Strings::keep(value);
  if (is_address(value)) decline("an id() that is kept for later steps");
}

Value canon(Value frozen) {
  if (frozen.is_plain()) return frozen;
  if (frozen.is_object()) return annotation(frozen);
  return is_bool(frozen) || kind_of(frozen) == Kind::NumpyInt ? small_int(payload_of(frozen)) : frozen;
}

uint64_t hash_data(Value frozen) { return Form(frozen).hash(); }
bool have_same_data(Value a, Value b) { return Form(a).equals(Form(b)); }

Value Terms::intern(Kind kind, uint16_t cls, Items items) {
  return add({kind, 0, cls, static_cast<uint32_t>(items.size)}, items.at, items.size);
}

Value Terms::intern_bytes(Kind kind, uint16_t cls, uint32_t size, const void* data, size_t bytes) {
  if (bytes % 8) {
    uint64_t* padded = allocate_array<uint64_t>(bytes / 8 + 1);
    padded[bytes / 8] = 0;
    data = std::memcpy(padded, data, bytes);
  }
  return add({kind, 0, cls, size}, data, (bytes + 7) / 8);
}

Value Terms::add(Object head, const void* data, size_t words) {
  const uint64_t* given = static_cast<const uint64_t*>(data);
  auto matches = [&](uint32_t id) {
    const Object* known = at(id).object();
    if (known->kind != head.kind || known->cls != head.cls || known->size != head.size) return false;
    const uint64_t* stored = reinterpret_cast<const uint64_t*>(known + 1);
    return std::equal(given, given + words, stored);
  };
  auto create = [&] {
    uint32_t id = pool_.add(words + 3);
    *pool_.at<uint64_t>(id) = id;
    Object* term = at(id).object();
    *term = head;
    std::copy_n(given, words, reinterpret_cast<uint64_t*>(term + 1));
    term->flags = flags_for(head.kind, holds_values(head.kind) ? payload(term) : Items{});
    if (head.kind != Kind::Keys) annotation(term) = find_canon(term);
    return id;
  };
  uint64_t seed = uint64_t{head.size} << 32 | uint64_t{head.cls} << 8 | static_cast<uint64_t>(head.kind);
  return at(exact_.intern(hash_words(data, words, seed * kGoldenRatio), matches, create));
}

Value Terms::find_canon(Value term) {
  switch (term.object()->kind) {
    case Kind::Alias:
    case Kind::Opaque: return canon(payload(term)[1]);
    case Kind::Atom:
    case Kind::BigInt:
    case Kind::Range: return term;
    case Kind::Float: {
      double number = term.as<Float>()->number;
      if (is_whole(number)) return freeze(int_from_double(number));
      return term.object()->cls == kFloat ? term
                                          : intern_bytes(Kind::Float, kFloat, 0, &number, sizeof number);
    }
    default: break;
  }
  Form form = form_of_container(term);
  if (Value pair = form.as_pair()) return pair;
  uint64_t hash = form.hash();
  if (uint32_t id =
          by_data_.find(hash, [&](uint32_t other) { return form.equals(form_of_container(at(other))); }))
    return at(id);
  by_data_.insert(hash, id_of(term));
  return term;
}

Keys* Terms::index_of(Value keys_term) {
  std::atomic_ref<uint64_t> index(annotation(keys_term).bits);
  if (!index.load(std::memory_order_acquire) && is_direct(keys_term)) {
    Items members = payload(keys_term);
    std::lock_guard lock(exact_.adding);
    Keys* keys = place_keys(pool_.at<char>(pool_.add(keys_bytes(members.size) / 8)), members.size);
    for (Value key : members) append_key(keys, key);
    keys->shared = true;
    keys->term = keys_term;
    index.store(reinterpret_cast<uint64_t>(keys), std::memory_order_release);
  }
  return reinterpret_cast<Keys*>(index.load(std::memory_order_acquire));
}

}  // namespace sf
