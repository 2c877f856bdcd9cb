#include <algorithm>

#include "containers.h"
#include "natives.h"

namespace sf {
namespace {

Set* as_set(Value iterable) {
  return is_set(kind_of(iterable)) ? iterable.as<Set>() : set_from(Kind::Set, iterable);
}

Value copy(Value self) { return self.is(Kind::FrozenSet) ? self : to_set(self); }

Value frozen(Value iterable) {
  if (!iterable) return new_set(Kind::FrozenSet);
  return iterable.is(Kind::FrozenSet) ? iterable : set_from(Kind::FrozenSet, iterable);
}

template <Op op>
Value combined(Value self, Value others) {
  Items rest = items_of(others);
  if (!rest.size) return set_from(self.object()->kind, self);
  Set* result = set_operator(op, self.as<Set>(), rest[0]);
  for (Value other : rest.from(1)) {
    if (op != Op::Or || other != self) set_operator_in_place(op, result, other);
  }
  return result;
}

template <Op op>
Value updated(Value self, Value others) {
  for (Value other : items_of(others)) set_operator_in_place(op, self.as<Set>(), other);
  return None;
}

Value symmetric_difference(Value self, Value other) { return set_operator(Op::Xor, self.as<Set>(), other); }

// Stops drawing from `other` at the first member for which `set` answers `decisive`.
bool any_answer(Set* set, Value other, bool decisive) {
  Cursor cursor = iterate(is_set(kind_of(other)) ? make_list(members_in_any_order(other.as<Set>())) : other);
  while (Value member = advance(cursor)) {
    if (hash_of(member), set_contains(set, member) == decisive) return true;
  }
  return false;
}

Value is_disjoint(Value self, Value other) {
  if (is_set(kind_of(other)) && other.object()->size > self.object()->size) std::swap(self, other);
  return boolean(!any_answer(self.as<Set>(), other, true));
}

Value is_within(Value self, Value other) { return boolean(is_subset(self.as<Set>(), as_set(other))); }
Value is_around(Value self, Value other) { return boolean(!any_answer(self.as<Set>(), other, false)); }

Value remove(Value self, Value member) {
  if (!set_discard(self.as<Set>(), member)) raise(kKeyError);
  return None;
}

#define SF_BOTH_SETS(name, signature, function) \
  {"builtins.set." name, signature, function}, { "builtins.frozenset." name, signature, function }

const Natives kNatives = {
    {"builtins.set", "iterable? /", [](Value iterable) { return iterable ? to_set(iterable) : empty_set(); }},
    {"builtins.frozenset", "iterable? /", frozen},
    SF_BOTH_SETS("copy", "self /", copy),
    SF_BOTH_SETS("union", "self / *others", combined<Op::Or>),
    SF_BOTH_SETS("intersection", "self / *others", combined<Op::And>),
    SF_BOTH_SETS("difference", "self / *others", combined<Op::Sub>),
    SF_BOTH_SETS("symmetric_difference", "self other /", symmetric_difference),
    SF_BOTH_SETS("isdisjoint", "self other /", is_disjoint),
    SF_BOTH_SETS("issubset", "self other /", is_within),
    SF_BOTH_SETS("issuperset", "self other /", is_around),
    {"builtins.set.update", "self / *others", updated<Op::Or>},
    {"builtins.set.intersection_update", "self / *others", updated<Op::And>},
    {"builtins.set.difference_update", "self / *others", updated<Op::Sub>},
    {"builtins.set.symmetric_difference_update", "self other /",
     [](Value self, Value other) { return set_operator_in_place(Op::Xor, self.as<Set>(), other), None; }},
    {"builtins.set.add", "self member /",
     [](Value self, Value member) { return set_add(self, member), None; }},
    {"builtins.set.discard", "self member /",
     [](Value self, Value member) { return set_discard(self.as<Set>(), member), None; }},
    {"builtins.set.remove", "self member /", remove},
    {"builtins.set.pop", "self /", [](Value self) { return set_pop(self.as<Set>()); }},
    {"builtins.set.clear", "self /", [](Value self) { return set_clear(self.as<Set>()), None; }},
};

}  // namespace
}  // namespace sf
