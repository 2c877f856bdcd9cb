// Terms to live values.
#include "array/array.h"
#include "containers.h"
#include "kernel.h"
#include "lazy.h"

namespace sf {
namespace {

Value thaw_term(Value term);

SF_INLINE Lazy* lazily(Value term) {
  Lazy* lazy = make<Lazy>(Kind::LazyTerm, term.object()->cls);
  lazy->term = term;
  return lazy;
}

SF_INLINE Value thaw_item(Value frozen) {
  if (is_direct(frozen)) return frozen;
  const Object* head = frozen.object();
  return head->kind == Kind::List && !(head->flags & (kFlat | kEager)) ? lazily(frozen) : thaw_term(frozen);
}

void thaw_into(Value* out, Items items) {
  for (Value item : items) *out++ = thaw_item(item);
}

void fill_list(List* list, Value term) {
  const Object* head = term.object();
  *static_cast<Object*>(list) = {head->kind, 0, kList, head->size};
  if (head->flags & kFlat) {
    list->flags = kShared | kFromTerm;
    list->bytes = const_cast<uint8_t*>(byte_payload(term));
    return;
  }
  list->items = allocate_array<Value>(head->size + 1) + 1;
  list->capacity() = head->size;
  thaw_into(list->items, payload(term));
}

void fill_dict(Dict* dict, Value term) {
  const Object* head = term.object();
  Items parts = payload(term), values = parts.from(first_value(head->cls));
  uint8_t flags = head->kind == Kind::Instance ? instance_flags(head->cls) : 0;
  *static_cast<Object*>(dict) = {head->kind, flags, head->cls, static_cast<uint32_t>(values.size)};
  dict->keys = heap().terms.index_of(parts[0]);
  if (head->flags & kFlat) {
    dict->flags |= kShared | kFromTerm;
    dict->values = const_cast<Value*>(values.at);
    return;
  }
  if (!dict->keys) {
    dict->keys = place_keys(allocate(keys_bytes(values.size)), values.size);
    for (Value key : payload(parts[0])) append_key(dict->keys, thaw_item(key));
  }
  dict->values = allocate_array<Value>(values.size);
  thaw_into(dict->values, values);
}

// deepcopy() adds the members one by one, which may leave them in another order.
Set* rebuild_set(Value term) {
  Set* set = new_set(term.object()->kind);
  for (Value member : payload(term)) set_add(set, thaw_item(member));
  return set;
}

Value thaw_alias(Items parts) {
  std::vector<Value>& aliases = heap().aliases;
  size_t number = parts[0].integer();
  if (number >= aliases.size()) aliases.resize(number + 1);
  if (!aliases[number]) {
    Value container = thaw_term(parts[1]);
    aliases[number] = container;
  }
  return aliases[number];
}

Value thaw_term(Value term) {
  const Object* head = term.object();
  Items parts = payload(term);
  switch (head->kind) {
    case Kind::ByteList:
    case Kind::List:
    case Kind::Dict:
    case Kind::Instance: {
      if (head->cls == kDefaultDict) {
        DefaultDict* dict = make<DefaultDict>(Kind::Dict, kDefaultDict);
        dict->factory = thaw_item(parts[1]);
        fill_dict(dict, term);
        return dict;
      }
      Lazy* lazy = lazily(term);
      if (head->flags & (kFlat | kEager)) force(lazy);
      return lazy;
    }
    case Kind::Tuple: {
      Tuple* tuple = new_tuple(head->size, head->cls);
      thaw_into(tuple->items(), parts);
      return tuple;
    }
    case Kind::Deque: {
      Deque* deque = new_deque(parts[0]);
      for (Value item : parts.from(1)) push_slowly(deque, thaw_item(item));
      return deque;
    }
    case Kind::Set:
    case Kind::FrozenSet:
      return head->flags & kFlat ? heap().set_cache.copy_of(term, rebuild_set) : rebuild_set(term);
    case Kind::Array: return thaw_array(term);
    case Kind::Alias: return thaw_alias(parts);
    case Kind::Atom:
      if (size_t number = parts[0].integer(); number < heap().atoms.size() && heap().atoms[number])
        return heap().atoms[number];
      [[fallthrough]];
    default: decline("a state that holds objects of a kind that the kernel lacks");
  }
}

}  // namespace

void force(Object* object) {
  Lazy lazy = *static_cast<Lazy*>(object);
  if (lazy.kind == Kind::LazyGrid) {
    fill_grid(static_cast<List*>(object), lazy.cells);
  } else if (lazy.cls == kList) {
    fill_list(static_cast<List*>(object), lazy.term);
  } else {
    fill_dict(static_cast<Dict*>(object), lazy.term);
  }
  object->flags |= lazy.flags;
}

Value thaw(Value frozen) {
  Value live = thaw_item(frozen);
  kind_of(live);
  return live;
}

Value thaw_grid(const uint8_t* cells) {
  Lazy* lazy = make<Lazy>(Kind::LazyGrid, kList);
  lazy->cells = cells;
  return lazy;
}

}  // namespace sf
