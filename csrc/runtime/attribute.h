// Attributes and method calls.
#pragma once

#include "dict.h"
#include "list.h"
#include "set.h"

namespace sf {

Value get_attribute(Value owner, Value name);
void set_attribute(Value owner, Value name, Value value);
SF_API Value get_attribute_slowly(Value owner, Value name, Hint& hint);
SF_API void set_attribute_slowly(Value owner, Value name, Value value, Hint& hint);
// The receiver is the first of `arguments`.
SF_API Value call_method_with(Value name, Items arguments, Value names);
// Likewise, with no keywords, for a name that the model's classes define.
SF_API Value call_plain_method(Value name, Items arguments, Hint& hint);
// A copy of owner.__dict__, and owner.__dict__.update(source).
SF_API Value copy_attributes(Value owner);
SF_API Value update_attributes(Value owner, Value source);
SF_API void delete_attribute(Value owner, Value name);
SF_API Value make_super(Value cls, Value self);
SF_API bool is_instance(Value value, Value classes);

SF_INLINE Value get_attribute(Value owner, Value name, Hint& hint) {
  if (owner.is_likely(Kind::Instance)) {
    if (is_at(owner.as<Dict>(), name, hint)) return owner.as<Dict>()->values[hint];
  }
  return get_attribute_slowly(owner, name, hint);
}

SF_INLINE void set_attribute(Value owner, Value name, Value item, Hint& hint) {
  if (owner.is_likely(Kind::Instance) &&
      SF_LIKELY(!(owner.object()->flags & (kShared | kGlobal | kGuarded)))) {
    if (is_at(owner.as<Dict>(), name, hint)) return void(owner.as<Dict>()->values[hint] = item);
  }
  set_attribute_slowly(owner, name, item, hint);
}

template <class... T>
SF_INLINE Value call_method(Value name, Value names, T... values) {
  Value arguments[] = {values...};
  return call_method_with(name, {arguments, sizeof...(values)}, names);
}

template <class... T>
SF_INLINE Value call_own_method(Hint& hint, Value name, T... values) {
  Value arguments[] = {values...};
  return call_plain_method(name, {arguments, sizeof...(values)}, hint);
}

// The commonest methods skip the lookup for the type that usually has them.
SF_API Value call_get(Value name, Value receiver, Value key, Value otherwise = Value());
SF_API Value call_append_slowly(Value name, Value receiver, Value item);
SF_API Value call_pop(Value name, Value receiver);
SF_API Value call_popleft(Value name, Value receiver);

template <class V>
SF_INLINE Value call_add(Value name, Value receiver, V member) {
  if (SF_UNLIKELY(!receiver.is(Kind::Set))) return call_method(name, Value(), receiver, member);
  set_add(receiver, member);
  return None;
}

SF_INLINE Value call_append(Value name, Value receiver, Value item) {
  if (SF_UNLIKELY(!receiver.is_object() || receiver.object()->kind > Kind::List))
    return call_append_slowly(name, receiver, item);
  push(receiver, item);
  return None;
}

}  // namespace sf
