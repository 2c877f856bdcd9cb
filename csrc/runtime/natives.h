// Builtins that are written in C++. Each is one entry in the file of its type:
//
//   {"builtins.list.index", "self item start? stop? /", list_index}
//
// The name is where CPython keeps it; a class's own name stands for its constructor. The signature is
// Python's, with ? after optional parameters (absent when left out), *args as a tuple and **kwargs as a dict.
// A first parameter "self" makes a method, and "@self" a property.
#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "call.h"

namespace sf {

struct Native {
  template <class... Parameters>
  Native(const char* dotted_name, const char* signature, Value (*typed)(Parameters...))
      : name(dotted_name), function(reinterpret_cast<void (*)()>(typed)) {
    parse(signature, sizeof...(Parameters));
  }

  template <class Lambda>
  Native(const char* dotted_name, const char* signature, Lambda lambda)
      : Native(dotted_name, signature, +lambda) {}

  std::string_view name;
  void (*function)();
  Code shape{};
  std::vector<std::string_view> parameter_names;
  uint32_t required = 0;  // A bit for each parameter.
  uint16_t arity = 0;
  uint16_t owner = kNoClass;
  bool is_method = false;
  bool is_property = false;

 private:
  void parse(std::string_view signature, size_t parameters);
};

std::vector<Native>& natives();

struct Natives {
  Natives(std::initializer_list<Native> entries) { natives().insert(natives().end(), entries); }
};

extern const char* const kBuiltinClassNames[kBuiltinClasses];

inline Value native_value(size_t index) { return special(kNativeTag, index); }
inline const Native& native_of(Value value) { return natives()[payload_of(value)]; }
// A method's receiver has been checked already.
Value call_native(const Native& native, Items arguments, Value names);

inline Value or_else(Value optional, Value otherwise) { return optional ? optional : otherwise; }
inline bool is_given(Value optional) { return optional && optional != None; }

}  // namespace sf
