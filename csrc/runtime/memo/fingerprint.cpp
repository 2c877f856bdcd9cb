#include "memo.h"
#include "runtime/array/array.h"
#include "runtime/containers.h"
#include "runtime/lazy.h"

namespace sf {
namespace {

// Whether what lies there stays as it is until the memo is next emptied.
bool is_lasting(const void* address) { return address < heap().base || !heap().arena.holds(address); }

uint64_t head_of(const Object* object) {
  return uint64_t{object->size} << 32 | uint64_t{object->cls} << 16 |
         static_cast<uint64_t>(object->kind) << 8 | 0xfc;
}

}  // namespace

bool Fingerprint::take(Items arguments) {
  size_ = depth_ = 0;
  reads_grid_ = false;
  strings_.clear();
  bool is_taken = add_all(arguments);
  for (Object* object : visited_) object->flags &= ~kVisited;
  visited_.clear();
  return is_taken;
}

SF_INLINE bool Fingerprint::add_word(uint64_t word) {
  if (size_ == kMostWords) return false;
  words_[size_++] = Value(word);
  return true;
}

SF_INLINE bool Fingerprint::add(Value value) {
  if (value.is_str() && !str_of(value)->is_kept) strings_.push_back(value);
  if (!value.is_object()) return !is_address(value) && add_word(value.bits);
  if (!value || value.object()->flags & (kGlobal | kInterned)) return add_word(value.bits);
  return add_object(value.object());
}

bool Fingerprint::add_all(Items values) {
  bool is_added =
      ++depth_ < kDeepest && std::ranges::all_of(values, [this](Value value) { return add(value); });
  --depth_;
  return is_added;
}

bool Fingerprint::add_bytes(const void* bytes, size_t count) {
  size_t words = (count + 7) / 8;
  if (size_ + words + 1 > kMostWords) return false;
  words_[size_++] = Value(uint64_t{1});
  if (words) words_[size_ + words - 1] = Value();
  std::memcpy(static_cast<void*>(&words_[size_]), bytes, count);
  size_ += words;
  return true;
}

// Borrowed storage is known by its address. False if it has to be spelled out.
SF_INLINE bool Fingerprint::add_storage(const Object* owner, const void* storage) {
  if (!(owner->flags & kShared) || !is_lasting(storage)) return false;
  reads_grid_ |= heap().memo.is_grid(storage);
  return add_word(reinterpret_cast<uint64_t>(storage));
}

bool Fingerprint::add_object(Object* object) {
  Kind kind = kind_of(object);
  if (!add_word(head_of(object))) return false;
  if (kind == Kind::Tuple) return add_all(tuple_items(object));
  if (kind == Kind::Float) return add_bytes(object + 1, sizeof(double));
  if (kind == Kind::Range) return add_bytes(object + 1, 3 * sizeof(int64_t));
  if (kind != Kind::FrozenSet) {
    if (object->flags & kVisited) return false;
    object->flags |= kVisited;
    visited_.push_back(object);
  }
  switch (kind) {
    case Kind::ByteList: {
      const uint8_t* bytes = static_cast<List*>(object)->bytes;
      return add_storage(object, bytes) || add_bytes(bytes, object->size);
    }
    case Kind::List: {
      const Value* items = static_cast<List*>(object)->items;
      return add_storage(object, items) || (add_word(1) && add_all({items, object->size}));
    }
    case Kind::Dict:
    case Kind::Instance: {
      const Dict* dict = static_cast<Dict*>(object);
      const Keys* keys = dict->keys;
      if (dict->cls == kDefaultDict && !add(static_cast<const DefaultDict*>(dict)->factory)) return false;
      bool has_keys = keys->shared && is_lasting(keys)
                          ? add_word(reinterpret_cast<uint64_t>(keys))
                          : add_word(keys->used * 2 + 1) && add_all({keys->keys + 1, keys->used});
      return has_keys &&
             (add_storage(dict, dict->values) || (add_word(1) && add_all({dict->values, keys->used})));
    }
    case Kind::Set:
    case Kind::FrozenSet: {
      Set* set = static_cast<Set*>(object);
      if (set->order_unknown || (!set->table && set->size > kMostWords / 4)) return false;
      if (!add_word(with_table(set)->finger)) return false;
      return add_storage(set, set->table) ||
             (add_word(set->mask) && add_all({set->table, size_t{set->mask} + 1}));
    }
    default: return false;
  }
}

}  // namespace sf
