// Live values to terms.
#include <algorithm>
#include <unordered_map>

#include "array/array.h"
#include "containers.h"
#include "lazy.h"
#include "numbers.h"

namespace sf {
namespace {

// A first pass takes the state for a tree. If it meets a container twice, a second pass numbers those.
class Freezer {
 public:
  explicit Freezer(Value loose) : loose_(loose) {}
  ~Freezer() { unmark(); }

  Value run(Value live) {
    keep_immediate(live);
    Value frozen = visit(live);
    if (repeated_.empty()) return frozen;
    unmark();
    numbering_ = true;
    return visit(live);
  }

 private:
  struct Mark {
    Object* object;
    Mark* previous;
  };
  struct Repeat {
    Value term;
    bool is_open = false;
  };

  SF_INLINE Value visit(Value live) {
    if (!live.is_object() || is_term(live)) return live;
    if (live.object()->kind == Kind::LazyTerm && !(live.object()->flags & kVisited) && !numbering_)
      return mark(live.object()), live.as<Lazy>()->term;
    return visit_object(live.object());
  }

  Value visit_object(Object* object) {
    Nested nested;
    if (object->flags & kSingleton) {
      Value number = small_int(heap().atom_numbers.at(object));
      return terms_.intern(Kind::Atom, kNoClass, {&number, 1});
    }
    switch (object->kind) {
      case Kind::Float: return terms_.intern_bytes(Kind::Float, object->cls, 0, object + 1, sizeof(double));
      case Kind::Range: return terms_.intern_bytes(Kind::Range, kRange, 0, object + 1, 3 * sizeof(int64_t));
      case Kind::BigInt:
        return terms_.intern_bytes(Kind::BigInt, kInt, object->size, object + 1, object->size * 8);
      case Kind::Tuple: return sequence(Kind::Tuple, object->cls, {}, tuple_items(object), object);
      case Kind::FrozenSet: return set(static_cast<Set*>(object));
      default: return numbering_ ? numbered(object) : first_meeting(object);
    }
  }

  Value first_meeting(Object* object) {
    if (object->flags & kVisited) {
      repeated_[object];
      return None;
    }
    mark(object);
    return container(object);
  }

  SF_INLINE void mark(Object* object) {
    object->flags |= kVisited;
    marks_ = new (allocate(sizeof(Mark))) Mark{object, marks_};
  }

  Value numbered(Object* object) {
    auto found = repeated_.find(object);
    if (found == repeated_.end()) return container(object);
    Repeat& repeat = found->second;
    if (repeat.term) return repeat.term;
    if (std::exchange(repeat.is_open, true)) decline("a state that contains itself");
    Value parts[] = {small_int(alias_count_++), container(object)};
    return repeat.term = terms_.intern(Kind::Alias, kNoClass, {parts, 2});
  }

  Value container(Object* object) {
    switch (object->kind) {
      case Kind::LazyTerm: return static_cast<Lazy*>(object)->term;
      case Kind::LazyGrid: force(object); [[fallthrough]];
      case Kind::ByteList:
      case Kind::List: return list(static_cast<List*>(object));
      case Kind::Deque: {
        Deque* deque = static_cast<Deque*>(object);
        return sequence(Kind::Deque, kDeque, {&deque->maxlen, 1}, {deque->items, deque->size});
      }
      case Kind::Dict:
      case Kind::Instance: return dict(static_cast<Dict*>(object));
      case Kind::Set: return set(static_cast<Set*>(object));
      case Kind::Array: return freeze_array(static_cast<Array*>(object));
      default: decline("a function, iterator or view in the state");
    }
  }

  Value sequence(Kind kind, uint16_t cls, Items prefix, Items items, Value live = None) {
    size_t size = prefix.size + items.size;
    Tuple* draft = make<Tuple>(kind, cls, size, size * sizeof(Value));
    Value* next = draft->items();
    for (Value item : prefix) *next++ = item;
    for (Value item : items) *next++ = visit(item);
    if (live != loose_ || !may_be_loose(kind, size)) return terms_.intern(kind, cls, tuple_items(draft));
    for (Value item : tuple_items(draft)) keep_immediate(item);
    return draft;
  }

  Value list(List* live) {
    if (live->flags & kFromTerm) return reinterpret_cast<Object*>(live->bytes) - 1;
    if (live->kind == Kind::List) live = narrowed(live);
    if (live->kind == Kind::List) return sequence(Kind::List, kList, {}, {live->items, live->size}, live);
    return terms_.intern_bytes(Kind::ByteList, kList, live->size, live->bytes, live->size);
  }

  Value dict(Dict* live) {
    if (live->flags & kFromTerm) return reinterpret_cast<Object*>(live->values - first_value(live->cls)) - 1;
    close_gaps(live);
    Keys* keys = live->keys;
    Value prefix[2] = {keys->term};
    if (!prefix[0]) {
      prefix[0] = sequence(Kind::Keys, kNoClass, {}, {keys->keys + 1, keys->used});
      if (keys->used && is_direct(prefix[0])) keys->term = prefix[0];
    }
    if (live->cls == kDefaultDict) prefix[1] = visit(static_cast<DefaultDict*>(live)->factory);
    return sequence(live->kind, live->cls, {prefix, first_value(live->cls)}, {live->values, live->size},
                    live);
  }

  Value set(Set* live) {
    if (live->term) return live->term;
    Value term = sequence(live->kind, live->cls, {}, members_in_table_order(live));
    if (live->kind == Kind::FrozenSet && term.object()->flags & kFlat) live->term = term;
    return term;
  }

  void unmark() {
    for (; marks_; marks_ = marks_->previous) marks_->object->flags &= ~kVisited;
  }

  Terms& terms_ = heap().terms;
  Value loose_;
  Mark* marks_ = nullptr;
  std::unordered_map<Object*, Repeat> repeated_;
  bool numbering_ = false;
  int64_t alias_count_ = 0;
};

}  // namespace

Value freeze(Value live) { return Freezer(Value()).run(live); }
Value freeze_state(Value live) { return Freezer(live.is_object() ? live : Value()).run(live); }

}  // namespace sf
