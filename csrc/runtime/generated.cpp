// The functions of dataclasses, named tuples and lru_cache. Each captures the description that
// engine/describe.py gives.
#include <algorithm>

#include "classes.h"
#include "containers.h"
#include "numbers.h"

namespace sf {
namespace {

Value fields_of(Value self, Value names) {
  Tuple* values = new_tuple(names.object()->size);
  std::ranges::transform(tuple_items(names), values->items(),
                         [self](Value name) { return get_attribute(self, name); });
  return make_tuple(tuple_items(values));
}

// Captures a dict from each field to (parameter, factory), the default that calls for a factory, and whether
// there is a __post_init__.
Value init(Function* function, const Value* parameters) {
  Dict* fields = function->captured()[0].as<Dict>();
  Dict* self = parameters[0].as<Dict>();
  if (kind_of(parameters[0]) != Kind::Instance) decline("this use of __init__");
  Value* values = allocate_array<Value>(fields->size);
  for (size_t i = 0; i < fields->size; ++i) {
    Items field = tuple_items(fields->values[i]);
    Value given = field[0] == None ? Value() : parameters[field[0].integer()];
    values[i] = given && given != function->captured()[1] ? given : call(field[1]);
  }
  if (self->size) {
    for (size_t i = 0; i < fields->size; ++i) insert(self, fields->keys->keys[i + 1], values[i]);
  } else {
    before_write(self);
    self->flags &= ~(kShared | kFromTerm);
    self->keys = fields->keys;
    self->values = values;
    self->size = fields->size;
  }
  if (function->captured()[2] == True) call_method(literal("__post_init__"), Value(), Value(self));
  return None;
}

Tuple* named_tuple(uint16_t cls, Items items) {
  Tuple* tuple = new_tuple(items.size, cls);
  std::ranges::copy(items, tuple->items());
  return tuple;
}

Value new_named_tuple(Function* function, const Value* parameters) {
  return named_tuple(parameters[0].object()->size, {parameters + 1, function->code->named - 1u});
}

// The rest capture the field names first.
Value compare_fields(Function* function, const Value* parameters) {
  if (class_id_of(parameters[0]) != class_id_of(parameters[1])) return NotImplemented;
  Value names = function->captured()[0];
  Cmp op = static_cast<Cmp>(function->captured()[1].integer());
  return compare_slowly(op, fields_of(parameters[0], names), fields_of(parameters[1], names));
}

Value hash_fields(Function* function, const Value* parameters) {
  return make_int(hash_of(fields_of(parameters[0], function->captured()[0])));
}

Value replace(Function* function, const Value* parameters) {
  Tuple* tuple = named_tuple(class_id_of(parameters[0]), items_of(parameters[0]));
  for_each_entry(parameters[1].as<Dict>(), [&](Value name, Value value) {
    int64_t index = find_item(function->captured()[0], name);
    if (index < 0 || index >= tuple->size) decline("_replace() of a field that is not there");
    tuple->items()[index] = value;
  });
  return tuple;
}

Value as_dict(Function* function, const Value* parameters) {
  Value dict = empty_dict();
  for (Value name : tuple_items(function->captured()[0]))
    insert(dict, name, get_attribute(parameters[0], name));
  return dict;
}

Value make_from(Function*, const Value* parameters) {
  return call_with(parameters[0], items_of(parameters[1]));
}

// Captures the function and its table, which has lru_cache's own keys.
Value cached(Function* function, const Value* parameters) {
  Frames frames(2);
  Value table = function->captured()[1], key = parameters[0], keywords = parameters[1];
  if (!table.is(Kind::Dict)) decline("a cache that holds keys of this kind");
  if (keywords.object()->size) {
    key = tuple_of(key, Ellipsis, to_tuple(call_method(literal("items"), Value(), keywords)));
  } else if (Items items = items_of(key); items.size == 1 && (is_integer(items[0]) || items[0].is_str())) {
    key = items[0];
  }
  if (Value known = lookup(table.as<Dict>(), key)) return known;
  Value result = call_spread(function->captured()[0], to_list(parameters[0]), keywords);
  insert(table, key, result);
  return result;
}

}  // namespace

Value (*generated_entry(Generated method))(Function*, const Value*) {
  switch (method) {
    case Generated::Init: return init;
    case Generated::NewTuple: return new_named_tuple;
    case Generated::Compare: return compare_fields;
    case Generated::Hash: return hash_fields;
    case Generated::Replace: return replace;
    case Generated::AsDict: return as_dict;
    case Generated::Make: return make_from;
    case Generated::Cached: return cached;
    default: return call_numba;
  }
}

}  // namespace sf
