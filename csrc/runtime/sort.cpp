// sorted(), min() and max(). A stable sort has one answer if the order is total, whatever the algorithm.
#include <algorithm>
#include <span>

#include "classes.h"
#include "containers.h"
#include "natives.h"
#include "numbers.h"

namespace sf {
namespace {

struct Keyed {
  Value key, item;
};

// Unlike std::stable_sort, this stays in bounds under any __lt__ that a model may write.
template <class Before>
void merge_sort(Keyed* first, size_t count, Keyed* spare, Before before) {
  if (count <= 12) {
    for (size_t i = 1; i < count; ++i) {
      Keyed moving = first[i];
      size_t j = i;
      for (; j && before(moving, first[j - 1]); --j) first[j] = first[j - 1];
      first[j] = moving;
    }
    return;
  }
  size_t half = count / 2;
  merge_sort(first, half, spare, before);
  merge_sort(first + half, count - half, spare, before);
  std::merge(first, first + half, first + half, first + count, spare, before);
  std::copy_n(spare, count, first);
}

void require_total_order(Value key) {
  Kind kind = kind_of(key);
  if (is_set(kind) || kind == Kind::View) decline("sorting sets, whose order is partial");
  if (kind != Kind::List && kind != Kind::Tuple) return;
  Nested nested;
  for (Value part : items_of(key)) {
    if (part.is_object()) require_total_order(part);
  }
}

SF_INLINE bool less(Value a, Value b) {
  if (!a.is_pair() || !b.is_pair()) return holds<Cmp::Lt>(a, b);
  return static_cast<int64_t>(a.bits ^ 0x80000000) < static_cast<int64_t>(b.bits ^ 0x80000000);
}

template <Cmp beats>
Value extreme(Value first, Value key, Value otherwise, Value others) {
  Items rest = others ? items_of(others) : Items{};
  if (rest.size && otherwise) decline("a default with several arguments");
  if (first.is(Kind::ByteList) && first.object()->size && !rest.size && !is_given(key)) {
    std::span bytes(first.as<List>()->bytes, first.object()->size);
    spend(bytes.size() / 8);
    return small_int(beats == Cmp::Lt ? std::ranges::min(bytes) : std::ranges::max(bytes));
  }
  Keyed best;
  auto consider = [&](Value item) {
    Value measure = is_given(key) ? call(key, item) : item;
    if (!best.item || holds<beats>(measure, best.key)) best = {measure, item};
  };
  if (rest.size) {
    consider(first);
    std::ranges::for_each(rest, consider);
  } else {
    for_each(first, consider);
  }
  if (!best.item && !otherwise) raise(kValueError);
  return or_else(best.item, otherwise);
}

Value sorted(Value iterable, Value key, Value reverse) {
  bool any_order = is_set(kind_of(iterable)) && !(iterable.object()->flags & kMixed) && !is_given(key);
  List* list =
      (any_order ? make_list(members_in_any_order(iterable.as<Set>())) : to_list(iterable)).as<List>();
  sort_list(list, or_else(key, None), reverse && to_index(reverse));
  return list;
}

const Natives kNatives = {
    {"builtins.sorted", "iterable / * key? reverse?", sorted},
    {"builtins.min", "first / *others key? default?", extreme<Cmp::Lt>},
    {"builtins.max", "first / *others key? default?", extreme<Cmp::Gt>},
};

}  // namespace

Value least_of(Value iterable) { return extreme<Cmp::Lt>(iterable, Value(), Value(), Value()); }
Value greatest_of(Value iterable) { return extreme<Cmp::Gt>(iterable, Value(), Value(), Value()); }

void sort_list(List* list, Value key, bool reverse) {
  size_t count = list->size;
  spend(count);
  Keyed* entries = allocate_array<Keyed>(2 * count);
  for (size_t i = 0; i < count; ++i) entries[i].item = list->at(i);
  // CPython too shows the key function an empty list.
  clear_list(list);
  try {
    for (size_t i = 0; i < count; ++i) {
      entries[i].key = key == None ? entries[i].item : call(key, entries[i].item);
      if (entries[i].key.is_object()) require_total_order(entries[i].key);
    }
    merge_sort(entries, count, entries + count, [reverse](const Keyed& a, const Keyed& b) {
      return reverse ? less(b.key, a.key) : less(a.key, b.key);
    });
  } catch (const Raised&) {
    decline("a sort that fails part-way");
  }
  if (list->size) decline("a list that changes while it is sorted");
  for (size_t i = 0; i < count; ++i) push(list, entries[i].item);
}

}  // namespace sf
