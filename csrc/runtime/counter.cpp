// collections.Counter, where it differs from a dict.
#include "containers.h"
#include "natives.h"

namespace sf {
namespace {

constexpr Value kZero = small_int(0);

Value count_of(Dict* counter, Value key) { return or_else(lookup(counter, key), kZero); }

template <Op op>
Value tally(Value self, Value source, Value keywords) {
  Dict* counter = self.as<Dict>();
  auto add = [counter](Value key, Value count) {
    insert(counter, key, binary<op, Value>(count_of(counter, key), count));
  };
  for (Value part : {source, keywords}) {
    if (!is_given(part)) continue;
    if (kind_of(part) != Kind::Dict) {
      for_each(part, [&](Value key) { add(key, small_int(1)); });
    } else if (op == Op::Add && !counter->size) {
      update_dict(counter, part);
    } else {
      for_each_entry(part.as<Dict>(), add);
    }
  }
  return None;
}

Value most_common(Value self, Value limit) {
  Value entries = to_list(call_method(literal("items"), Value(), self));
  static const Code kSecond{
      [](Function*, const Value* entry) { return second_of_two(entry[0]); }, 1, 1, 1, false, false};
  sort_list(entries.as<List>(), make_function(&kSecond, Value(), {}, {}), true);
  return is_given(limit) ? get_slice(entries, None, larger<Value>(limit, kZero)) : entries;
}

Value elements(Value self) {
  Value all = empty_list();
  for_each_entry(self.as<Dict>(), [all](Value key, Value count) { extend(all, repeat_item(key, count)); });
  return make_iterator(all);
}

Value total(Value self) {
  Value sum = kZero;
  for_each_entry(self.as<Dict>(), [&](Value, Value count) { sum = binary<Op::Add, Int>(sum, count); });
  return sum;
}

const Natives kNatives = {
    {"collections.Counter", "source? / **keywords",
     [](Value source, Value keywords) {
       Value counter = new_dict(Kind::Dict, kCounter);
       return tally<Op::Add>(counter, source, keywords), counter;
     }},
    {"collections.Counter.update", "self source? / **keywords", tally<Op::Add>},
    {"collections.Counter.subtract", "self source? / **keywords", tally<Op::Sub>},
    {"collections.Counter.most_common", "self n?", most_common},
    {"collections.Counter.elements", "self /", elements},
    {"collections.Counter.total", "self /", total},
};

}  // namespace

Value counter_operator(Op op, Dict* a, Dict* b) {
  if (op != Op::Add && op != Op::Sub && op != Op::Or && op != Op::And) decline("this operator on counters");
  Dict* result = new_dict(Kind::Dict, kCounter);
  auto keep_positive = [result](Value key, Value count) {
    if (holds<Cmp::Gt>(count, kZero)) insert(result, key, count);
  };
  for_each_entry(a, [&](Value key, Value count) {
    Value other = count_of(b, key);
    bool is_less = holds<Cmp::Lt>(count, other);
    keep_positive(key, op <= Op::Sub               ? arithmetic(op, count, other)
                       : is_less == (op == Op::Or) ? other
                                                   : count);
  });
  for_each_entry(b, [&](Value key, Value count) {
    if (op != Op::And && !lookup(a, key))
      keep_positive(key, op == Op::Sub ? arithmetic(op, kZero, count) : count);
  });
  return result;
}

}  // namespace sf
