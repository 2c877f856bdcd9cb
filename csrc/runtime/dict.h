// Dicts, and the attributes of instances. Keys and their index are apart from the values and are shared
// between copies, so a copy costs only its values.
#pragma once

#include "str.h"

namespace sf {

struct Keys {
  Value* keys;      // In insertion order from keys[1], with Deleted in the gaps. keys[0] is absent.
  uint32_t* index;  // Open addressing over positions in `keys`.
  uint32_t used;
  uint32_t capacity;
  uint32_t shift;
  bool shared;
  bool mixed;  // Some key is not plain.
  Value term;  // The stored form, once known.
};

struct Dict : Object {
  Keys* keys;
  Value* values;  // values[position - 1]
};

constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;

SF_INLINE uint64_t home_slot(const Keys* keys, int64_t hash) { return hash * kGoldenRatio >> keys->shift; }

SF_INLINE bool is_at(const Dict* dict, Value name, Hint hint) {
  return SF_LIKELY(hint < dict->keys->used) && SF_LIKELY(dict->keys->keys[hint + 1] == name);
}

SF_API Value empty_dict();
SF_API void insert(Value dict, Value key, Value value);
// {**dict, **mapping}, in place.
SF_API void merge(Value dict, Value mapping);
SF_API Value to_dict(Value source);

// A display whose keys are constants, and those of `prototype`.
template <class... T>
SF_INLINE Value dict_like(Value prototype, T... values) {
  Dict* dict = make<Dict>(Kind::Dict, kDict, sizeof...(values), sizeof...(values) * sizeof(Value));
  dict->keys = prototype.as<Dict>()->keys;
  Value* value = dict->values = reinterpret_cast<Value*>(dict + 1);
  ((*value++ = values), ...);
  return dict;
}

}  // namespace sf
