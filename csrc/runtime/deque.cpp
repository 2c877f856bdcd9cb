// A deque is a list whose front is cheap to drop, and which may not change under a loop.
#include <algorithm>

#include "containers.h"
#include "natives.h"

namespace sf {

Deque* new_deque(Value maxlen) {
  Deque* deque = make<Deque>(Kind::Deque, kDeque);
  deque->items = new_list(Kind::List, 0, 32)->items;
  deque->maxlen = maxlen;
  deque->version = 0;
  return deque;
}

Value deque_pop(Deque* deque, size_t position) {
  ++deque->version;
  return pop_at(deque, position);
}

void deque_append(Deque* deque, Value item) {
  ++deque->version;
  push(deque, item);
  if (deque->maxlen != None && deque->size > deque->maxlen.integer()) pop_at(deque, 0);
}

namespace {

Deque* changed(Value self) {
  ++self.as<Deque>()->version;
  return self.as<Deque>();
}

Value append_left(Value self, Value item) {
  Deque* deque = changed(self);
  insert_at(deque, 0, item);
  if (deque->maxlen != None && deque->size > deque->maxlen.integer()) pop_at(deque, deque->size - 1);
  return None;
}

Value append(Value self, Value item) {
  deque_append(self.as<Deque>(), item);
  return None;
}

template <Value (*add)(Value, Value)>
Value add_all(Value self, Value iterable) {
  for_each(iterable == self ? to_list(self) : iterable, [self](Value item) { add(self, item); });
  return None;
}

Value construct(Value iterable, Value maxlen) {
  if (is_given(maxlen) && (!maxlen.is_int() || maxlen.integer() < 0)) decline("this maxlen");
  Deque* deque = new_deque(or_else(maxlen, None));
  if (iterable) add_all<append>(deque, iterable);
  return deque;
}

Value rotate(Value self, Value steps) {
  Deque* deque = changed(self);
  int64_t size = deque->size, right = steps ? to_index(steps) : 1;
  reserve(deque, size, Kind::List);
  if (size) std::rotate(deque->items, deque->items + (size - right % size) % size, deque->items + size);
  return None;
}

template <int64_t index>
Value pop(Value self) {
  return deque_pop(self.as<Deque>(), position_in(index, self.object()->size));
}

const Natives kNatives = {
    {"collections.deque", "iterable? maxlen?", construct},
    {"collections.deque.append", "self item /", append},
    {"collections.deque.appendleft", "self item /", append_left},
    {"collections.deque.extend", "self iterable /", add_all<append>},
    {"collections.deque.extendleft", "self iterable /", add_all<append_left>},
    {"collections.deque.pop", "self /", pop<-1>},
    {"collections.deque.popleft", "self /", pop<0>},
    {"collections.deque.rotate", "self steps? /", rotate},
    {"collections.deque.copy", "self /",
     [](Value self) { return construct(self, self.as<Deque>()->maxlen); }},
    {"collections.deque.maxlen", "@self", [](Value self) { return self.as<Deque>()->maxlen; }},
    {"collections.deque.remove", "self item /",
     [](Value self, Value item) { return pop_at(changed(self), index_of_item(self, item)), None; }},
    {"collections.deque.clear", "self /", [](Value self) { return clear_list(changed(self)), None; }},
    {"collections.deque.reverse", "self /", [](Value self) { return reverse_list(changed(self)), None; }},
};

}  // namespace
}  // namespace sf
