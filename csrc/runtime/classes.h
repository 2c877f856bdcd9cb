// Classes. The model's are copied from CPython as data; the builtin ones get their methods from natives.h.
#pragma once

#include <optional>

#include "heap.h"
#include "runtime.h"

namespace sf {

// `size` is the class's number.
struct Class : Object {
  Kind layout;      // Instance or Tuple for the model's classes; Opaque if instances cannot be made.
  bool is_guarded;  // Assigning to an instance's attribute needs a look at the class.
  bool is_frozen;
  bool has_custom_checks;  // isinstance() depends on more than the bases.
  Value name;
  Items mro;
  Dict* own;         // The attributes that it defines itself.
  Dict* attributes;  // Those and the inherited ones.
  Value constructor;
  Value members;     // Of an enum: a tuple.
  Value slot_names;  // If instances have no __dict__: a tuple.
};

struct Descriptor : Object {
  enum Type : uint32_t { kProperty, kCachedProperty, kStatic, kClassMethod, kField };  // In `size`.
  Value getter;  // For a named tuple's field, its index.
  Value setter;
};

struct Method : Object {
  Value function, self;
};

struct Super : Object {
  Value cls, self;
};

void define_builtin_classes();
Class* new_class(uint16_t id, Value name);
// Fills in `attributes` from the classes in `mro`.
void inherit(Class* cls);

uint16_t class_id_of(Value value);
inline Class* class_at(uint16_t id) {
  if (id >= heap().classes.size() || !heap().classes[id]) decline("a class that was made in a step");
  return heap().classes[id];
}
// Declines for values whose class the runtime lacks.
Class* class_of(Value value);
bool is_subclass(const Class* cls, const Class* base);
bool matches_classes(const Class* cls, Value classes);

inline bool is_model_object(Value value) {
  return value.is_object() && value.object()->cls >= kBuiltinClasses && value.object()->cls != kNoClass;
}
// The model's own definition of a special method such as "__eq__", or absent.
Value special_method(Value value, std::string_view name);
// The int or str that a member of an IntEnum or StrEnum also is; otherwise the value itself.
Value underlying(Value value);

// Absent if there is no such attribute.
Value find_attribute(Value owner, Value name);
Value construct(Class* cls, Items arguments, Value names);
Value bind_and_call(Function* function, Items arguments, Value names);

SF_INLINE Value call_function(Function* function, Items arguments, Value names) {
  constexpr size_t kMostFilled = 8;
  if (!names && arguments.size == function->size) return function->code->entry(function, arguments.at);
  bool needs_only_defaults = !names && arguments.size < function->size && function->size <= kMostFilled &&
                             function->defaults && function->defaults[arguments.size];
  if (!needs_only_defaults) return bind_and_call(function, arguments, names);
  Value filled[kMostFilled];
  for (size_t i = 0; i < function->size; ++i)
    filled[i] = (i < arguments.size ? arguments.at : function->defaults)[i];
  return function->code->entry(function, filled);
}

Value call_with_self(Value function, Value self, Items arguments, Value names = Value());

// The functions that dataclasses, named tuples and lru_cache generate, for which there is no source to
// compile.
enum class Generated { Init, NewTuple, Compare, Hash, Replace, AsDict, Make, Cached, Numba };
Value (*generated_entry(Generated method))(Function*, const Value*);
Value call_numba(Function* function, const Value* parameters);

}  // namespace sf
