// Binds arguments to parameters. A call that does not fit is CPython's to complain about.
#include <algorithm>
#include <ranges>
#include <stdexcept>
#include <string>

#include "classes.h"
#include "containers.h"
#include "natives.h"

namespace sf {
namespace {

constexpr const char* kMisfit = "these arguments to this function";

size_t parameter_count(const Code& code) { return code.named + code.has_varargs + code.has_kwargs; }

// Leaves absent the parameters that get no argument.
template <class HasName>
Value* bind(const Code& code, Items arguments, Value names, HasName has_name) {
  Items keywords = names ? tuple_items(names) : Items{};
  size_t given = arguments.size - keywords.size, placed = std::min<size_t>(given, code.positional);
  Value* parameters = allocate_array<Value>(parameter_count(code));
  std::fill(std::copy_n(arguments.at, placed, parameters), parameters + code.named, Value());
  if (code.has_varargs) {
    parameters[code.named] = make_tuple({arguments.at + placed, given - placed});
  } else if (given > placed) {
    decline(kMisfit);
  }
  Value rest = code.has_kwargs ? parameters[parameter_count(code) - 1] = empty_dict() : Value();
  for (size_t k = 0; k < keywords.size; ++k) {
    size_t i = code.positional_only;
    while (i < code.named && !has_name(i, keywords[k])) ++i;
    if (i < code.named && !parameters[i]) {
      parameters[i] = arguments[given + k];
    } else if (i == code.named && rest) {
      insert(rest, keywords[k], arguments[given + k]);
    } else {
      decline(kMisfit);
    }
  }
  return parameters;
}

template <size_t... Index>
Value invoke(const Native& native, const Value* parameters, std::index_sequence<Index...>) {
  return reinterpret_cast<Value (*)(decltype(Value(Index))...)>(native.function)(parameters[Index]...);
}

template <size_t Arity = 0>
SF_INLINE Value invoke(const Native& native, const Value* parameters) {
  if constexpr (Arity < 6) {
    if (native.arity != Arity) return invoke<Arity + 1>(native, parameters);
  }
  return invoke(native, parameters, std::make_index_sequence<Arity>());
}

}  // namespace

Value bind_and_call(Function* function, Items arguments, Value names) {
  const Code& code = *function->code;
  auto has_name = [&](size_t i, Value name) { return tuple_items(function->names)[i] == name; };
  Value* parameters = bind(code, arguments, names, has_name);
  for (size_t i = 0; i < code.named; ++i) {
    if (!parameters[i] && function->defaults) parameters[i] = function->defaults[i];
    if (!parameters[i]) decline(kMisfit);
  }
  return code.entry(function, parameters);
}

std::vector<Native>& natives() {
  static std::vector<Native> all;
  return all;
}

void Native::parse(std::string_view signature, size_t parameters) {
  is_property = signature.starts_with("@self");
  is_method = signature.starts_with("self");
  bool keyword_only = false;
  for (auto part : signature | std::views::split(' ')) {
    std::string_view word(&*part.begin(), std::ranges::distance(part));
    if (word == "/") {
      shape.positional_only = shape.named;
    } else if (word.starts_with("**")) {
      shape.has_kwargs = true;
    } else if (word.starts_with('*')) {
      shape.has_varargs = word.size() > 1;
      keyword_only = true;
    } else {
      required |= uint32_t{!word.ends_with('?')} << shape.named++;
      shape.positional += !keyword_only;
      parameter_names.push_back(word.substr(0, word.find('?')));
    }
  }
  arity = parameter_count(shape);
  if (arity != parameters || arity > 6) throw std::logic_error("bad signature for " + std::string(name));
  for (uint16_t id = 0; id < kBuiltinClasses; ++id) {
    if (name.substr(0, name.rfind('.')) == kBuiltinClassNames[id]) owner = id;
  }
}

Value call_native(const Native& native, Items arguments, Value names) {
  const Code& shape = native.shape;
  if (!names && arguments.size <= shape.positional && native.arity == shape.named) {
    if (native.required >> arguments.size) decline(kMisfit);
    Value parameters[6];
    for (size_t i = 0; i < arguments.size; ++i) parameters[i] = arguments[i];
    return invoke(native, parameters);
  }
  auto has_name = [&](size_t i, Value name) { return native.parameter_names[i] == text_of(name); };
  Value* parameters = bind(shape, arguments, names, has_name);
  for (size_t i = 0; i < shape.named; ++i) {
    if (!parameters[i] && native.required >> i & 1) decline(kMisfit);
  }
  return invoke(native, parameters);
}

Value make_function(const Code* code, Value names, Items defaults, Items captured) {
  bool is_simple = parameter_count(*code) == code->positional;
  Function* function = make<Function>(Kind::Function, kNoClass, is_simple ? code->positional : UINT32_MAX,
                                      captured.size * sizeof(Value));
  function->code = code;
  function->names = names;
  function->captures = captured.size;
  std::ranges::copy(captured, function->captured());
  Value* kept_defaults = defaults.size ? allocate_array<Value>(defaults.size) : nullptr;
  std::ranges::copy(defaults, kept_defaults);
  function->defaults = kept_defaults;
  return function;
}

Value call_with_self(Value function, Value self, Items arguments, Value names) {
  Value* all = allocate_array<Value>(arguments.size + 1);
  all[0] = self;
  std::ranges::copy(arguments, all + 1);
  return call_with(function, {all, arguments.size + 1}, names);
}

Value call_with(Value callee, Items arguments, Value names) {
  switch (kind_of(callee)) {
    case Kind::Function: return call_function(callee.as<Function>(), arguments, names);
    case Kind::Class: return construct(callee.as<Class>(), arguments, names);
    case Kind::Method:
      return call_with_self(callee.as<Method>()->function, callee.as<Method>()->self, arguments, names);
    case Kind::Native: {
      const Native& native = native_of(callee);
      bool needs_self = native.is_method || native.is_property;
      if (needs_self && !(arguments.size && is_subclass(class_of(arguments[0]), class_at(native.owner))))
        decline(kMisfit);
      return call_native(native, arguments, names);
    }
    default:
      if (Value method = special_method(callee, "__call__"))
        return call_with_self(method, callee, arguments, names);
      decline("a call to something that is not compiled");
  }
}

void merge_keywords(Value keywords, Value mapping) {
  if (kind_of(mapping) != Kind::Dict) decline("** on something that is not a dict");
  for_each_entry(mapping.as<Dict>(), [&](Value name, Value value) {
    if (!name.is_str() || lookup(keywords.as<Dict>(), name)) decline(kMisfit);
    insert(keywords, name, value);
  });
}

Value call_spread(Value callee, Value positional, Value keywords) {
  if (keywords == None || !keywords.object()->size) return call_with(callee, items_of(positional));
  Dict* named = keywords.as<Dict>();
  for (Value value : Items{named->values, named->size}) push(positional, value);
  return call_with(callee, items_of(positional), make_tuple({named->keys->keys + 1, named->size}));
}

}  // namespace sf
