#include <bit>
#include <span>

#include "memo.h"
#include "runtime/array/array.h"
#include "runtime/containers.h"

namespace sf {
namespace {

constexpr const char* kUncopyable = "a result that cannot be remembered";

// A value, or an offset in the block.
struct Reference {
  Value value;
  bool is_inside = false;
};

template <class T>
T* lasting_copy(const T* original, size_t bytes = sizeof(T)) {
  return static_cast<T*>(std::memcpy(heap().memo.allocate(bytes), original, bytes));
}

bool is_transient(const void* address) { return heap().is_scratch(address) || heap().memo.is_grid(address); }

class Draft {
 public:
  explicit Draft(const char* watermark) : watermark_(watermark) {
    block_.clear();
    pointers_.clear();
    placed_.clear();
  }
  ~Draft() {
    for (auto [original, copy] : placed_) original->flags &= ~kVisited;
  }

  Blueprint finish(Value result) {
    Reference root = visit(result);
    return {root.value,
            root.is_inside,
            static_cast<uint32_t>(block_.size()),
            static_cast<uint32_t>(pointers_.size()),
            block_.empty() ? nullptr : lasting_copy(block_.data(), block_.size() * 8),
            pointers_.empty() ? nullptr : lasting_copy(pointers_.data(), pointers_.size() * 4)};
  }

 private:
  SF_INLINE Reference visit(Value value) {
    if (!value.is_object())
      return value.is_int() || value.is_pair() ? void() : keep_immediate(value), Reference{value};
    if (!value || value.object()->flags & (kGlobal | kInterned)) return {value};
    return visit_object(value.object());
  }

  Reference visit_object(Object* object) {
    Nested nested;
    switch (kind_of(object)) {
      case Kind::Float: return immutable(object, sizeof(Float));
      case Kind::Range: return immutable(object, sizeof(Range));
      case Kind::BigInt: return immutable(object, sizeof(Object) + object->size * 8);
      case Kind::Tuple: return tuple(object);
      case Kind::FrozenSet: return immutable(borrowing_set(static_cast<Set*>(object)), sizeof(Set));
      default: break;
    }
    if (reinterpret_cast<const char*>(object) < watermark_) decline(kUncopyable);
    if (object->flags & kVisited) {
      spend(placed_.size() / 4);
      return std::ranges::find(placed_, object, &Placed::first)->second;
    }
    Reference copy = container(object);
    object->flags |= kVisited;
    placed_.emplace_back(object, copy);
    return copy;
  }

  static Reference immutable(const Object* object, size_t bytes) {
    Object* copy = lasting_copy(object, bytes);
    copy->flags |= kGlobal;
    return {copy};
  }

  // Appends words to the block.
  Reference place(const void* data, size_t bytes) {
    size_t start = block_.size();
    block_.resize(start + bytes / 8);
    std::memcpy(&block_[start], data, bytes);
    return {Value(start * 8), true};
  }

  void point(Reference holder, size_t offset, Reference target) {
    size_t word = (holder.value.bits + offset) / 8;
    block_[word] = target.value.bits;
    if (target.is_inside) pointers_.push_back(word);
  }

  // Values after one word of header. They are shared if none of them is in the block.
  Reference storage(Items items, uint64_t header) {
    Reference* parts = allocate_array<Reference>(items.size);
    bool is_flat = true;
    for (size_t i = 0; i < items.size; ++i) is_flat &= !(parts[i] = visit(items[i])).is_inside;
    if (is_flat) {
      auto* words = static_cast<uint64_t*>(heap().memo.allocate((items.size + 1) * 8));
      words[0] = header;
      for (size_t i = 0; i < items.size; ++i) words[i + 1] = parts[i].value.bits;
      return {Value(reinterpret_cast<uint64_t>(words))};
    }
    Reference start = place(&header, 8);
    block_.resize(block_.size() + items.size);
    for (size_t i = 0; i < items.size; ++i) point(start, (i + 1) * 8, parts[i]);
    return start;
  }

  Reference tuple(Object* original) {
    Reference copy = storage(tuple_items(original), std::bit_cast<uint64_t>(*original));
    if (!copy.is_inside) copy.value.object()->flags |= kGlobal;
    return copy;
  }

  // Places a list's or a dict's header, whose last word points to `items`.
  template <class Header>
  Reference holding(Header header, Items items) {
    if (header.flags & kShared && !is_transient(items.at)) return place(&header, sizeof header);
    Reference values = storage(items, items.size);
    header.flags = (header.flags & kGuarded) | (values.is_inside ? 0 : kShared);
    Reference copy = place(&header, sizeof header);
    point(copy, std::is_base_of_v<Dict, Header> ? sizeof(Dict) - 8 : sizeof(List) - 8,
          {Value(values.value.bits + 8), values.is_inside});
    return copy;
  }

  Keys* lasting_keys(const Dict* dict) {
    if (!is_transient(dict->keys)) return dict->keys;
    Keys* keys = place_keys(heap().memo.allocate(keys_bytes(dict->size)), dict->size);
    for (Value key : Items{dict->keys->keys + 1, dict->size}) append_key(keys, lasting(key));
    keys->shared = true;
    return keys;
  }

  Value lasting(Value member) {
    Reference copy = visit(member);
    if (copy.is_inside) decline(kUncopyable);
    return copy.value;
  }

  Set* borrowing_set(Set* original) {
    settle(original);
    Set* set = new (allocate(sizeof(Set))) Set(*original);
    move_storage(set, heap().memo.allocate(storage_bytes(set)));
    set->flags &= kShared | kMixed;
    if (!(set->flags & kMixed)) {
      std::ranges::for_each(Items{set->order, set->size}, keep_immediate);
      return set;
    }
    Value* order = const_cast<Value*>(set->order);
    for (Value& slot : std::span(set->table, size_t{set->mask} + 1)) {
      if (is_member(slot)) *order++ = slot = lasting(slot);
    }
    return set;
  }

  Reference array(const Array* original) {
    if (!original->buffer->is_narrow || original->buffer->flags & kGlobal) decline(kUncopyable);
    Reference buffer = visit(original->buffer), copy = place(original, sizeof(Array));
    point(copy, sizeof(Object), buffer);
    return copy;
  }

  Reference container(Object* object) {
    switch (object->kind) {
      case Kind::ByteList: {
        List list = *static_cast<List*>(object);
        if (is_transient(list.bytes)) list.bytes = lasting_copy(list.bytes, list.size), list.flags = kShared;
        return place(&list, sizeof list);
      }
      case Kind::List:
        return holding(*static_cast<List*>(object), {static_cast<List*>(object)->items, object->size});
      case Kind::Dict:
      case Kind::Instance: {
        close_gaps(static_cast<Dict*>(object));
        DefaultDict dict{*static_cast<Dict*>(object), Value()};
        dict.keys = lasting_keys(&dict);
        if (dict.cls != kDefaultDict) return holding<Dict>(dict, {dict.values, dict.size});
        dict.factory = lasting(static_cast<DefaultDict*>(object)->factory);
        return holding(dict, {dict.values, dict.size});
      }
      case Kind::Set: return place(borrowing_set(static_cast<Set*>(object)), sizeof(Set));
      case Kind::Array: return array(static_cast<Array*>(object));
      case Kind::Buffer: {
        Buffer buffer = *static_cast<Buffer*>(object);
        buffer.bytes = lasting_copy(buffer.bytes, buffer.size);
        buffer.is_borrowed = true;
        return place(&buffer, sizeof buffer);
      }
      default: decline(kUncopyable);
    }
  }

  using Placed = std::pair<Object*, Reference>;

  const char* watermark_;
  static inline thread_local std::vector<uint64_t> block_;
  static inline thread_local std::vector<uint32_t> pointers_;
  static inline thread_local std::vector<Placed> placed_;
};

}  // namespace

Blueprint Blueprint::of(Value result, const char* watermark) { return Draft(watermark).finish(result); }

Value Blueprint::copy() const {
  if (!root_is_inside) return root;
  uint64_t* words = allocate_array<uint64_t>(size);
  std::copy_n(block, size, words);
  for (uint32_t word : std::span(pointers, pointer_count)) words[word] += reinterpret_cast<uint64_t>(words);
  return Value(root.bits + reinterpret_cast<uint64_t>(words));
}

}  // namespace sf
