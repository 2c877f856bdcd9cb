// Stored states. A state is frozen into a tree of terms, each interned by value, so it costs what changed.
//
// A term is an Object followed by a flat payload:
//
//   ByteList                                    its bytes
//   Float, BigInt, Range, Tuple                 as when live, so many can be used without a copy
//   List, Set, FrozenSet                        the items, in iteration order
//   Deque                                       maxlen, then the items
//   Dict, Instance                              a Keys term, the default factory if any, then the values
//   Array                                       dtype, item size, the shape, then the data as ByteLists
//   Alias                                       a number, then a container that occurs more than once
//   Atom                                        the number of a function, class or enum member
//   Opaque                                      the number of a state that only CPython can hold, and its key
//
// A term keeps the state's exact form. Its canon stands for all terms with the same data, where order in
// dicts and sets, and the difference between list and tuple or between 1 and True, do not count.
#pragma once

#include <vector>

#include "dict.h"
#include "support/id_table.h"
#include "support/pool.h"

namespace sf {

// On terms, these bits of Object::flags take the place of the live ones.
enum TermFlag : uint8_t {
  kDirect = kShared,   // Usable as it is: immutable all the way down.
  kFlat = kMixed,      // Everything in the payload is usable as it is.
  kEager = kFromTerm,  // Holds a set or an alias, which thawing does not leave as they were.
};

inline bool is_term(Value value) { return value.is_object() && value.object()->flags & kInterned; }
inline bool is_direct(Value frozen) { return !frozen.is_object() || frozen.object()->flags & kDirect; }
inline Items payload(Value term) {
  return {reinterpret_cast<const Value*>(term.object() + 1), term.object()->size};
}
inline const uint8_t* byte_payload(Value term) { return reinterpret_cast<const uint8_t*>(term.object() + 1); }
inline size_t first_value(uint16_t dict_class) { return dict_class == kDefaultDict ? 2 : 1; }

Value canon(Value frozen);
// Readies a value that is not an object to outlast the transition.
void keep_immediate(Value value);

// The outermost container of a state is left loose: laid out as a term, but in the arena. It has no canon.
constexpr size_t kMostLooseItems = 32;
inline bool may_be_loose(Kind kind, size_t size) {
  return (kind == Kind::Dict || kind == Kind::Instance || kind == Kind::Tuple || kind == Kind::List) &&
         size <= kMostLooseItems;
}

// These take terms that may be loose, and go by their data alone.
uint64_t hash_data(Value frozen);
bool have_same_data(Value a, Value b);

// Threads share these, and a term never changes.
class Terms {
 public:
  // `items` are frozen already.
  Value intern(Kind kind, uint16_t cls, Items items);
  // For payloads that hold no values.
  Value intern_bytes(Kind kind, uint16_t cls, uint32_t size, const void* data, size_t bytes);
  // The index over a Keys term, or null if its keys need thawing.
  Keys* index_of(Value keys_term);

  static uint32_t id_of(Value term) { return term.as<uint64_t>()[-2]; }
  Value at(uint32_t id) const { return pool_.at<Object>(id) + 2; }
  size_t bytes() const { return pool_.bytes(); }

 private:
  Value add(Object head, const void* data, size_t words);
  Value find_canon(Value term);

  Pool<8> pool_;
  SharedIdTable exact_;
  IdTable by_data_;
};

// Declines for what cannot be stored: cycles, closures and iterators.
Value freeze(Value live);
// Likewise, but the result may be loose.
Value freeze_state(Value live);
// Like copy.deepcopy() of what was frozen. Containers are copied when they are first looked at.
Value thaw(Value frozen);
// A list of 64 lists over `cells`, which must last for the transition.
Value thaw_grid(const uint8_t* cells);

}  // namespace sf
