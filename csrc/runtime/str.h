// Strings and bytes are interned, so equal ones are the same word.
#pragma once

#include "context.h"

namespace sf {

struct Str {
  int64_t hash;  // CPython's.
  uint32_t size;
  uint32_t id;
  bool is_ascii;  // Otherwise the text is UTF-8, and only whole-string operations are native.
  bool is_bytes;  // Not a str at all, and not counted as ASCII.
  bool is_kept;   // Something that outlasts the transition refers to it.

  const char* text() const { return reinterpret_cast<const char*>(this + 1); }
};

SF_INLINE const Str* str_of(Value value) { return reinterpret_cast<const Str*>(value.bits - 6); }

// One field of an f-string. `conversion` is 's', 'r' or 0.
SF_API Value format_field(Value value, int conversion, Value specification);
SF_API Value concatenate(Items strings);

template <class... T>
SF_INLINE Value join_fields(T... fields) {
  Value strings[] = {fields...};
  return concatenate({strings, sizeof...(fields)});
}

}  // namespace sf
