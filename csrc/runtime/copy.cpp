// The copy module.
#include <algorithm>

#include "array/array.h"
#include "classes.h"
#include "containers.h"
#include "natives.h"

namespace sf {
namespace {

bool is_atomic(Value value) {
  if (!value.is_object() || value.object()->flags & kSingleton || is_term(value))
    return !value.is(Kind::Opaque);
  Kind kind = kind_of(value);
  return kind == Kind::Float || kind == Kind::BigInt || kind == Kind::Range || kind == Kind::Function;
}

void require_default_copying(Value value) {
  for (std::string_view name :
       {"__copy__", "__deepcopy__", "__reduce__", "__reduce_ex__", "__getstate__", "__setstate__"}) {
    if (special_method(value, name)) decline("a class with its own way of copying");
  }
}

Value shallow(Value value) {
  if (is_atomic(value)) return value;
  require_default_copying(value);
  switch (kind_of(value)) {
    case Kind::Tuple:
    case Kind::FrozenSet: return value;
    case Kind::Instance: return copy_dict(value.as<Dict>(), value.object()->cls);
    case Kind::Array: return copy_array(value.as<Array>());
    default: return call_method(literal("copy"), Value(), value);
  }
}

// Each original is marked, and a search of the copies made so far is needed only on meeting one again.
class DeepCopier {
 public:
  ~DeepCopier() {
    for (auto [original, copy] : copies_) original->flags &= ~kVisited;
  }

  Value copy(Value value) {
    if (is_atomic(value)) return value;
    if (value.object()->flags & kVisited) {
      spend(copies_.size() / 4);
      return std::ranges::find(copies_, value.object(), &Pair::first)->second;
    }
    Nested nested;
    if (is_model_object(value)) require_default_copying(value);
    switch (Kind kind = kind_of(value)) {
      case Kind::ByteList: return remember(value, copy_list(value.as<List>()));
      case Kind::Array: return remember(value, copy_array(value.as<Array>()));
      case Kind::List:
      case Kind::Deque: {
        Items items = items_of(value);
        List* list =
            kind == Kind::List ? new_list(kind, 0, items.size) : new_deque(value.as<Deque>()->maxlen);
        remember(value, list);
        for (Value item : items) push(list, copy(item));
        return list;
      }
      case Kind::Tuple: {
        Tuple* tuple = new_tuple(value.object()->size, value.object()->cls);
        std::ranges::transform(tuple_items(value), tuple->items(), [this](Value item) { return copy(item); });
        return tuple->cls == kTuple && std::ranges::equal(tuple_items(tuple), tuple_items(value)) ? value
                                                                                                  : tuple;
      }
      case Kind::Set:
      case Kind::FrozenSet: {
        Set* set = new_set(kind);
        set->order_unknown = value.as<Set>()->order_unknown;
        for (Value member : members_in_table_order(value.as<Set>())) set_add(set, copy(member));
        return remember(value, set);
      }
      case Kind::Dict:
      case Kind::Instance: return copy_entries(value.as<Dict>());
      default: decline("a deep copy of this value");
    }
  }

 private:
  using Pair = std::pair<Object*, Value>;

  Value remember(Value original, Value copy) {
    copies_.emplace_back(original.object(), copy);
    original.object()->flags |= kVisited;
    return copy;
  }

  Value copy_entries(Dict* original) {
    Dict* dict = copy_dict(original, original->cls);
    remember(original, dict);
    if (original->keys->mixed) {
      clear_dict(dict);
      for_each_entry(original, [&](Value key, Value value) { insert(dict, copy(key), copy(value)); });
    } else {
      for (uint32_t i = 0; i < dict->keys->used; ++i) dict->values[i] = copy(dict->values[i]);
    }
    return dict;
  }

  std::vector<Pair> copies_;
};

const Natives kNatives = {
    {"copy.copy", "x", shallow},
    {"copy.deepcopy", "x", [](Value value) { return DeepCopier().copy(value); }},
};

}  // namespace
}  // namespace sf
