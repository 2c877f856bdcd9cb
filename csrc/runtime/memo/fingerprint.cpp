#include <bit>

#include "memo.h"
#include "runtime/array/array.h"
#include "runtime/containers.h"
#include "runtime/lazy.h"

namespace sf {
namespace {

// Whether what lies there stays as it is until the memo is next emptied.
bool is_lasting(const void* address) { return !heap().is_scratch(address); }

// Low bytes that no value has.
constexpr uint64_t kHead = 0xfc, kMetBefore = 0xf4;

uint64_t head_of(const Object* object) {
  Object head = *object;
  head.flags = static_cast<uint8_t>(head.kind);
  head.kind = Kind{kHead};
  return std::bit_cast<uint64_t>(head);
}

}  // namespace

// The immediates go in one run, with a gap for each object, and the objects follow.
SF_INLINE bool Fingerprint::add_all(Items values) {
  if (size_ + values.size > kMostWords) return false;
  Value* out = words_.data() + std::exchange(size_, size_ + values.size);
  bool has_others = false;
  for (Value value : values) {
    if (SF_UNLIKELY(!value.is_plain()) && (value.is_object() || is_address(value)))
      has_others = true, value = Value();
    *out++ = value;
  }
  return !has_others || add_objects(values);
}

bool Fingerprint::take(Items arguments, uint32_t spelled, Items holders) {
  size_ = depth_ = 0;
  spelled_ = spelled;
  reads_grid_ = false;
  visited_.clear();
  bool is_taken = add_all(arguments);
  for (Value holder : holders)
    is_taken &= holder && holder.is_object() && holder.object()->flags & kVisited
                    ? add_met_before(holder.object())
                    : add_word(0);
  for (Object* object : visited_) object->flags &= ~kVisited;
  return is_taken;
}

SF_INLINE bool Fingerprint::add_word(uint64_t word) {
  if (size_ == kMostWords) return false;
  words_[size_++] = Value(word);
  return true;
}

SF_INLINE bool Fingerprint::add(Value value) {
  if (!value.is_object()) return !is_address(value) && add_word(value.bits);
  const Object* object = value.object();
  bool is_by_address = !value || (object->flags & (kGlobal | kInterned) &&
                                  !(object->kind == Kind::Tuple && object->size <= spelled_));
  if (is_by_address) return add_word(value.bits);
  return object->kind == Kind::Tuple ? add_word(head_of(object)) && add_all(tuple_items(value))
                                     : add_object(value.object());
}

bool Fingerprint::add_objects(Items values) {
  if (++depth_ == kDeepest) return false;
  for (Value value : values) {
    if (value.is_object() ? !add(value) : is_address(value)) return false;
  }
  --depth_;
  return true;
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
SF_INLINE bool Fingerprint::add_storage(bool is_borrowed, uint32_t size, const void* storage) {
  if (!is_borrowed || size <= spelled_ || !is_lasting(storage)) return false;
  reads_grid_ |= heap().memo.is_grid(storage);
  return add_word(reinterpret_cast<uint64_t>(storage));
}

bool Fingerprint::add_object(Object* object) {
  if (object->kind == Kind::Float) return add_word(head_of(object)) && add_bytes(object + 1, sizeof(double));
  if (object->kind == Kind::Range)
    return add_word(head_of(object)) && add_bytes(object + 1, 3 * sizeof(int64_t));
  if (object->kind == Kind::FrozenSet) return add_word(head_of(object)) && add_set(static_cast<Set*>(object));
  if (object->flags & kVisited) return add_met_before(object);
  if (object->kind == Kind::LazyTerm && static_cast<Lazy*>(object)->term.object()->size <= spelled_)
    force(object);
  object->flags |= kVisited;
  visited_.push_back(object);
  if (!add_word(head_of(object))) return false;
  bool is_shared = object->flags & kShared;
  switch (object->kind) {
    case Kind::LazyTerm: return add_word(static_cast<Lazy*>(object)->term.bits);
    case Kind::LazyGrid: return add_storage(true, SF_CELLS, static_cast<Lazy*>(object)->cells);
    case Kind::ByteList: {
      const uint8_t* bytes = static_cast<List*>(object)->bytes;
      return add_storage(is_shared, object->size, bytes) || add_bytes(bytes, object->size);
    }
    case Kind::List: {
      const Value* items = static_cast<List*>(object)->items;
      return add_storage(is_shared, object->size, items) || (add_word(1) && add_all({items, object->size}));
    }
    case Kind::Dict:
    case Kind::Instance: {
      const Dict* dict = static_cast<Dict*>(object);
      const Keys* keys = dict->keys;
      if (dict->cls == kDefaultDict && !add(static_cast<const DefaultDict*>(dict)->factory)) return false;
      bool has_keys = keys->term ? add_word(keys->term.bits)
                      : keys->shared && is_lasting(keys)
                          ? add_word(reinterpret_cast<uint64_t>(keys))
                          : add_word(keys->used * 2 + 1) && add_all({keys->keys + 1, keys->used});
      return has_keys && (add_storage(is_shared, dict->size, dict->values) ||
                          (add_word(1) && add_all({dict->values, keys->used})));
    }
    case Kind::Set: return add_set(static_cast<Set*>(object));
    case Kind::Array: return add_array(static_cast<Array*>(object));
    case Kind::Buffer: {
      const Buffer* buffer = static_cast<Buffer*>(object);
      return add_word(buffer->is_narrow << 3 | buffer->is_sealed << 2 | buffer->may_be_permuted << 1 | 1) &&
             (add_storage(buffer->is_borrowed, buffer->size, buffer->bytes) ||
              add_bytes(buffer->bytes, size_t{buffer->size} * (buffer->is_narrow ? 1 : 8)));
    }
    default: return false;
  }
}

bool Fingerprint::add_met_before(const Object* object) {
  return add_word((std::ranges::find(visited_, object) - visited_.begin()) << 8 | kMetBefore);
}

bool Fingerprint::add_set(Set* set) {
  if (set->order_unknown || (!set->table && set->size > kMostWords / 4)) return false;
  if (!add_word(with_table(set)->finger)) return false;
  if (add_storage(set->flags & kShared, set->size, set->table)) return true;
  if (!add_word(set->mask)) return false;
  if (set->flags & kMixed || set->mask >= 64) return add_all({set->table, size_t{set->mask} + 1});
  // A small table is mostly empty slots, for which one word will do.
  if (size_ + set->mask + 2 > kMostWords) return false;
  Value *occupied = &words_[size_], *out = occupied + 1;
  uint64_t slots = 0;
  for (Value slot : Items{set->table, size_t{set->mask} + 1})
    *out = slot, out += !!slot, slots = slots * 2 + !!slot;
  *occupied = Value(slots);
  size_ = out - words_.data();
  return true;
}

bool Fingerprint::add_array(const Array* array) {
  bool is_added = add_word(array->offset << 16 | array->dtype << 4 | array->shape.dimensions);
  for (int axis = 0; axis < array->shape.dimensions; ++axis)
    is_added &= add_word(array->shape[axis]) && add_word(array->strides[axis]);
  return is_added && add(array->buffer);
}

}  // namespace sf
