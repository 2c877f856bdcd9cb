// Writes to globals, as to a memo table. Whatever they reach becomes global where it lies in the arena.
#include <cstring>

#include "array/array.h"
#include "classes.h"
#include "containers.h"

namespace sf {
namespace {

class Keeper {
 public:
  void keep(Value value) {
    keep_immediate(value);
    if (!value || !value.is_object() || is_term(value) || value.object()->flags & kGlobal) return;
    kind_of(value);
    value.object()->flags |= kGlobal;
    pending_.push_back(value.object());
  }

  void finish() {
    while (!pending_.empty()) {
      Object* object = pending_.back();
      pending_.pop_back();
      keep_parts(object);
    }
  }

 private:
  void keep_all(Items items) {
    for (Value item : items) keep(item);
  }

  // Storage that is borrowed from the engine or from a cache is gone by the next transition.
  template <class T>
  static void own(T*& storage, size_t count) {
    if (heap().arena.holds(storage)) return;
    storage = static_cast<T*>(std::memcpy(allocate_array<T>(count), storage, count * sizeof(T)));
  }

  void keep_parts(Object* object) {
    switch (object->kind) {
      case Kind::ByteList:
        if (!(object->flags & kFromTerm)) own(static_cast<List*>(object)->bytes, object->size);
        return;
      case Kind::List:
      case Kind::Deque: return keep_all({static_cast<List*>(object)->items, object->size});
      case Kind::Tuple: return keep_all(tuple_items(object));
      case Kind::Dict:
      case Kind::Instance: {
        Dict* dict = static_cast<Dict*>(object);
        if (dict->cls == kDefaultDict) keep(static_cast<DefaultDict*>(dict)->factory);
        keep_all({dict->keys->keys + 1, dict->keys->used});
        return keep_all({dict->values, dict->keys->used});
      }
      case Kind::Set:
      case Kind::FrozenSet: {
        Set* set = static_cast<Set*>(object);
        settle(set);
        if (!heap().arena.holds(set->table)) move_storage(set, allocate(storage_bytes(set)));
        return keep_all({set->order, set->size});
      }
      case Kind::Array: return keep(static_cast<Array*>(object)->buffer);
      case Kind::Buffer:
        if (Buffer* buffer = static_cast<Buffer*>(object); buffer->is_borrowed)
          own(buffer->bytes, buffer->size);
        return;
      case Kind::Cell: return keep(static_cast<Cell*>(object)->value);
      case Kind::Function: {
        Function* function = static_cast<Function*>(object);
        if (function->defaults) keep_all({function->defaults, function->code->named});
        return keep_all({function->captured(), function->captures});
      }
      case Kind::Dtype:
      case Kind::Float:
      case Kind::BigInt:
      case Kind::Range:
      case Kind::Slice: return;
      default: decline("an iterator, view or bound method in a global");
    }
  }

  std::vector<Object*> pending_;
};

}  // namespace

void Heap::keep_written() {
  Keeper keeper;
  for (Value value : written) keeper.keep(value);
  keeper.finish();
  keep_all();
}

}  // namespace sf
