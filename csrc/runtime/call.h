// Functions, closures and calls.
#pragma once

#include "context.h"

namespace sf {

struct Function;

// Parameters go in the order positional, keyword-only, *args, **kwargs.
struct Code {
  Value (*entry)(Function* self, const Value* parameters);
  uint16_t positional_only;
  uint16_t positional;
  uint16_t named;
  bool has_varargs;
  bool has_kwargs;
};

// `size` is the number of arguments with which a call needs no binding, if there is one.
struct Function : Object {
  const Code* code;
  Value names;            // A tuple with the name of each named parameter.
  const Value* defaults;  // One for each named parameter, absent where there is none. May be null.
  uint64_t captures;

  SF_INLINE Value* captured() { return reinterpret_cast<Value*>(this + 1); }
};

struct Cell : Object {
  Value value;
};

SF_INLINE Value new_cell() {
  Cell* cell = make<Cell>(Kind::Cell, kNoClass);
  cell->value = Value();
  return cell;
}

SF_INLINE Value& contents(Value cell) { return cell.as<Cell>()->value; }

SF_INLINE Value& writable_contents(Value cell) {
  before_write(cell.object());
  return contents(cell);
}

SF_API Value make_function(const Code* code, Value names, Items defaults, Items captured);

// Keyword arguments come last, and `names` is a tuple of their names, or absent.
SF_API Value call_with(Value callee, Items arguments, Value names = Value());
// callee(*positional, **keywords)
SF_API Value call_spread(Value callee, Value positional, Value keywords);
SF_API void merge_keywords(Value keywords, Value mapping);

template <class... T>
SF_INLINE Value call(Value callee, T... values) {
  Value arguments[sizeof...(values) + 1] = {values...};
  if (callee.is_likely(Kind::Function) && SF_LIKELY(callee.object()->size == sizeof...(values))) {
    return callee.as<Function>()->code->entry(callee.as<Function>(), arguments);
  }
  return call_with(callee, {arguments, sizeof...(values)});
}

template <class... T>
SF_INLINE Value call_named(Value callee, Value names, T... values) {
  Value arguments[] = {values...};
  return call_with(callee, {arguments, sizeof...(values)}, names);
}

}  // namespace sf
