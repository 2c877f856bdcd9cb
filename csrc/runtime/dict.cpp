#include <algorithm>
#include <bit>
#include <cstring>

#include "classes.h"
#include "containers.h"
#include "natives.h"

namespace sf {
namespace {

size_t index_slots(size_t capacity) {
  return std::bit_ceil(std::max<size_t>(capacity, 1) * (capacity <= 64 ? 4 : 2));
}

Keys* no_keys() {
  static constinit Value absent;
  static constinit uint32_t index[2];
  static constinit Keys keys{&absent, index, 0, 0, 63, true, false, Value()};
  return &keys;
}

// Gives the dict keys and values of its own, with no gaps.
void rebuild(Dict* dict, size_t capacity) {
  Keys* keys = place_keys(allocate(keys_bytes(checked_size(capacity))), capacity);
  Value* values = allocate_array<Value>(capacity);
  for_each_entry(dict, [&](Value key, Value value) {
    values[keys->used] = value;
    append_key(keys, key);
  });
  dict->keys = keys;
  dict->values = values;
  dict->flags &= ~(kShared | kFromTerm);
}

Value* copy_values(const Dict* dict) {
  Value* values = allocate_array<Value>(dict->keys->used);
  for (uint32_t i = 0; i < dict->keys->used; ++i) values[i] = dict->values[i];
  return values;
}

void own_values(Dict* dict) {
  before_write(dict);
  if (dict->flags & kShared) dict->values = copy_values(dict);
  dict->flags &= ~(kShared | kFromTerm);
}

Value last_key(Dict* dict) {
  uint32_t position = dict->keys->used;
  while (dict->keys->keys[position] == Deleted) spend(1), --position;
  return dict->keys->keys[position];
}

Value first_key(Dict* dict) {
  Cursor cursor = iterate(dict);
  return advance(cursor);
}

}  // namespace

size_t keys_bytes(size_t capacity) {
  return sizeof(Keys) + (capacity + 1) * sizeof(Value) + index_slots(capacity) * sizeof(uint32_t);
}

Keys* place_keys(void* memory, size_t capacity) {
  size_t slots = index_slots(capacity);
  Value* members = reinterpret_cast<Value*>(static_cast<Keys*>(memory) + 1);
  uint32_t* index = reinterpret_cast<uint32_t*>(members + capacity + 1);
  members[0] = Value();
  std::fill_n(index, slots, 0);
  uint32_t shift = 64 - std::countr_zero(slots);
  return new (memory) Keys{members, index, 0, static_cast<uint32_t>(capacity), shift, false, false, Value()};
}

void append_key(Keys* keys, Value key) {
  size_t slot = home_slot(keys, hash_of(key)), mask = UINT64_MAX >> keys->shift;
  while (keys->index[slot]) slot = (slot + 1) & mask;
  keys->keys[keys->index[slot] = ++keys->used] = key;
  keys->mixed |= !key.is_plain();
  keys->term = Value();
}

uint32_t find_any_key(const Keys* keys, Value key) {
  int64_t hash = hash_of(key);
  for (size_t slot = home_slot(keys, hash);; slot = (slot + 1) & (UINT64_MAX >> keys->shift)) {
    uint32_t position = keys->index[slot];
    Value known = keys->keys[position];
    if (known == key || !position) return position;
    if (known != Deleted && is_same_key(known, key, hash)) return position;
  }
}

Dict* new_dict(Kind kind, uint16_t cls) {
  Dict* dict = cls == kDefaultDict ? make<DefaultDict>(kind, cls) : make<Dict>(kind, cls);
  dict->keys = no_keys();
  dict->values = nullptr;
  return dict;
}

Value empty_dict() { return new_dict(Kind::Dict, kDict); }

Dict* copy_dict(Dict* dict, uint16_t cls) {
  Dict* copy = new_dict(dict->kind, cls);
  if (cls == kDefaultDict) {
    static_cast<DefaultDict*>(copy)->factory =
        dict->cls == cls ? static_cast<DefaultDict*>(dict)->factory : None;
  }
  if (!dict->keys->shared) dict->keys->shared = true;
  copy->flags = dict->flags & kGuarded;
  copy->size = dict->size;
  copy->keys = dict->keys;
  copy->values = copy_values(dict);
  return copy;
}

void insert(Value target, Value key, Value value) {
  Dict* dict = target.as<Dict>();
  uint32_t position = find_key(dict->keys, key);
  if ((dict->flags & (kGlobal | kShared)) == kGlobal) {
    // Only the entry is noted, or filling a memo table would take quadratic time.
    note_stored(key), note_stored(value);
  } else if (!dict->is_writable()) {
    own_values(dict);
  }
  if (!position) {
    if (dict->keys->shared || dict->keys->used == dict->keys->capacity)
      rebuild(dict, std::max<size_t>(8, 2 * dict->size));
    append_key(dict->keys, key);
    position = dict->keys->used;
    ++dict->size;
  }
  dict->values[position - 1] = value;
}

Value remove_key(Dict* dict, Value key) {
  if (!find_key(dict->keys, key)) return Value();
  own_values(dict);
  if (dict->keys->shared) rebuild(dict, dict->size);
  uint32_t position = find_key(dict->keys, key);
  dict->keys->keys[position] = Deleted;
  dict->keys->term = Value();
  --dict->size;
  return std::exchange(dict->values[position - 1], Deleted);
}

void clear_dict(Dict* dict) {
  own_values(dict);
  dict->size = 0;
  dict->keys = no_keys();
}

void close_gaps(Dict* dict) {
  if (dict->size == dict->keys->used) return;
  before_write(dict);
  rebuild(dict, dict->size);
}

Value missing_item(Dict* dict, Value key) {
  if (dict->cls == kCounter) return small_int(0);
  if (dict->cls != kDefaultDict || static_cast<DefaultDict*>(dict)->factory == None) raise(kKeyError);
  Value value = call(static_cast<DefaultDict*>(dict)->factory);
  insert(dict, key, value);
  return value;
}

void merge(Value dict, Value mapping) {
  if (kind_of(mapping) != Kind::Dict) decline("** on something that is not a dict");
  update_dict(dict.as<Dict>(), mapping);
}

void update_dict(Dict* dict, Value source) {
  if (kind_of(source) == Kind::Dict) {
    spend(source.object()->size);
    if (dict->size)
      return for_each_entry(source.as<Dict>(), [dict](Value key, Value value) { insert(dict, key, value); });
    Dict* copy = copy_dict(source.as<Dict>(), kDict);
    own_values(dict);
    dict->size = copy->size;
    dict->keys = copy->keys;
    dict->values = copy->values;
    return;
  }
  if (source.is(Kind::Instance)) decline("a dict made from an instance");
  for_each(source, [dict](Value entry) {
    Value two = unpack_two(entry);
    insert(dict, first_of_two(two), second_of_two(two));
  });
}

Value to_dict(Value source) {
  if (kind_of(source) == Kind::Dict) return copy_dict(source.as<Dict>(), kDict);
  Value dict = empty_dict();
  update_dict(dict.as<Dict>(), source);
  return dict;
}

bool equal_dicts(Dict* a, Dict* b) {
  if (a->cls == b->cls && (a->cls == kCounter || a->cls == kOrderedDict)) {
    if (a->cls == kOrderedDict) return equal(to_list(a), to_list(b)) && equal_dicts(copy_dict(a, kDict), b);
    bool same = true;
    for (Dict* side : {a, b}) {
      for_each_entry(side, [&](Value key, Value) {
        same = same && equal(get_item_slowly(a, key), get_item_slowly(b, key));
      });
    }
    return same;
  }
  bool same = a->size == b->size;
  for_each_entry(a, [&](Value key, Value value) {
    Value other = same ? lookup(b, key) : Value();
    same = other && equal(value, other);
  });
  return same;
}

Value dict_operator(Op op, Dict* a, Dict* b, bool in_place) {
  if (a->cls == kCounter && b->cls == kCounter && !in_place) return counter_operator(op, a, b);
  if (op != Op::Or || a->cls == kCounter || (b->cls != kDict && !in_place)) decline("this operator on dicts");
  Dict* result = in_place ? a : copy_dict(a, a->cls);
  update_dict(result, b);
  return result;
}

bool view_contains(View* view, Value item) {
  if (view->size == kViewOfKeys) return find_key(view->dict->keys, item);
  if (view->size == kViewOfValues) return find_item(view, item) >= 0;
  if (!is_tuple(kind_of(item)) || length(item).integer() != 2) return false;
  Value value = lookup(view->dict, first_of_two(item));
  return value && equal(value, second_of_two(item));
}

namespace {

Value update(Value self, Value source, Value keywords) {
  if (source) update_dict(self.as<Dict>(), source);
  if (keywords.object()->size) update_dict(self.as<Dict>(), keywords);
  return None;
}

template <ClassId cls>
Value construct(Value source, Value keywords) {
  Dict* dict = new_dict(Kind::Dict, cls);
  update(dict, source, keywords);
  return dict;
}

Value construct_default(Value factory, Value source, Value keywords) {
  Kind kind = kind_of(factory = or_else(factory, None));
  if (kind != Kind::None && kind != Kind::Class && kind != Kind::Function && kind != Kind::Native)
    decline("this factory");
  Value dict = construct<kDefaultDict>(source, keywords);
  dict.as<DefaultDict>()->factory = factory;
  return dict;
}

template <ViewOf part>
Value view(Value self) {
  View* made = make<View>(Kind::View, kNoClass, part);
  made->dict = self.as<Dict>();
  return made;
}

Value pop(Value self, Value key, Value otherwise) {
  Value value = or_else(self.object()->size ? remove_key(self.as<Dict>(), key) : Value(), otherwise);
  if (!value) raise(kKeyError);
  return value;
}

Value pop_item(Value self, Value last) {
  if (!self.object()->size) raise(kKeyError);
  Value key = !last || truth(last) ? last_key(self.as<Dict>()) : first_key(self.as<Dict>());
  return pair_of(key, remove_key(self.as<Dict>(), key));
}

Value set_default(Value self, Value key, Value otherwise) {
  if (Value value = lookup(self.as<Dict>(), key)) return value;
  insert(self, key, or_else(otherwise, None));
  return or_else(otherwise, None);
}

Value move_to_end(Value self, Value key, Value last) {
  uint32_t position = find_key(self.as<Dict>()->keys, key);
  if (!position) raise(kKeyError);
  key = self.as<Dict>()->keys->keys[position];
  Value value = remove_key(self.as<Dict>(), key);
  Value rest = !last || truth(last) ? Value() : to_dict(self);
  if (rest) clear_dict(self.as<Dict>());
  insert(self, key, value);
  if (rest) update_dict(self.as<Dict>(), rest);
  return None;
}

template <ClassId cls>
Value from_keys(Value keys, Value value) {
  Dict* dict = new_dict(Kind::Dict, cls);
  for_each(keys, [&](Value key) { insert(dict, key, or_else(value, None)); });
  return dict;
}

const Natives kNatives = {
    {"builtins.dict", "source? / **keywords", construct<kDict>},
    {"builtins.dict.update", "self source? / **keywords", update},
    {"builtins.dict.keys", "self /", view<kViewOfKeys>},
    {"builtins.dict.values", "self /", view<kViewOfValues>},
    {"builtins.dict.items", "self /", view<kViewOfItems>},
    {"builtins.dict.get", "self key default? /",
     [](Value self, Value key, Value otherwise) { return call_get(None, self, key, otherwise); }},
    {"builtins.dict.pop", "self key default? /", pop},
    {"builtins.dict.popitem", "self /", [](Value self) { return pop_item(self, True); }},
    {"builtins.dict.setdefault", "self key default? /", set_default},
    {"builtins.dict.clear", "self /", [](Value self) { return clear_dict(self.as<Dict>()), None; }},
    {"builtins.dict.copy", "self /",
     [](Value self) { return Value(copy_dict(self.as<Dict>(), self.object()->cls)); }},
    {"builtins.dict.fromkeys", "keys value? /", from_keys<kDict>},
    {"collections.defaultdict", "factory? source? / **keywords", construct_default},
    {"collections.OrderedDict", "source? / **keywords", construct<kOrderedDict>},
    {"collections.OrderedDict.fromkeys", "keys value?", from_keys<kOrderedDict>},
    {"collections.OrderedDict.popitem", "self last?", pop_item},
    {"collections.OrderedDict.move_to_end", "self key last?", move_to_end},
};

}  // namespace
}  // namespace sf
