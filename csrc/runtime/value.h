// Every Python value is one 64-bit word, told apart by its low bits:
//
//   ..1  an int of 63 bits
//   010  a tuple of two small ints; such a tuple has no other form
//   110  an interned string
//   100  None, a bool, a native function or a numpy integer
//   000  an object; all zeros means unbound, or absent
//
// Generated kernels include the headers that runtime.h lists. Those use no standard-library templates,
// which would double the time that a kernel takes to build.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define SF_INLINE inline __attribute__((always_inline))
#define SF_API __attribute__((visibility("default")))
#define SF_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define SF_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

namespace sf {

enum class Kind : uint8_t {
  ByteList,  // A list whose items are all ints from 0 to 255.
  List,
  Tuple,
  Deque,
  Dict,
  Instance,
  Set,
  FrozenSet,
  Float,
  BigInt,
  Range,
  Slice,
  Array,
  Buffer,
  Dtype,
  View,
  Iterator,
  Generator,
  Function,
  Method,
  Class,
  Cell,
  Descriptor,
  Super,
  Opaque,  // Something of CPython's that can be passed around, and no more.
  // Only in stored states.
  Keys,
  Alias,
  Atom,
  // Stand-ins that turn into the real container when it is first looked at. They are the last of the objects.
  LazyTerm,
  LazyGrid,
  // Immediates.
  Int,
  Pair,
  Str,
  None,
  Bool,
  Native,
  Marker,
  NumpyInt,
};

// The classes that the runtime knows by number, with the names that CPython finds them under.
#define SF_BUILTIN_CLASSES(X)                         \
  X(kObject, "builtins.object")                       \
  X(kType, "builtins.type")                           \
  X(kNoneType, "types.NoneType")                      \
  X(kBool, "builtins.bool")                           \
  X(kInt, "builtins.int")                             \
  X(kFloat, "builtins.float")                         \
  X(kStr, "builtins.str")                             \
  X(kList, "builtins.list")                           \
  X(kTuple, "builtins.tuple")                         \
  X(kDict, "builtins.dict")                           \
  X(kSet, "builtins.set")                             \
  X(kFrozenSet, "builtins.frozenset")                 \
  X(kBytes, "builtins.bytes")                         \
  X(kRange, "builtins.range")                         \
  X(kSlice, "builtins.slice")                         \
  X(kDeque, "collections.deque")                      \
  X(kDefaultDict, "collections.defaultdict")          \
  X(kCounter, "collections.Counter")                  \
  X(kOrderedDict, "collections.OrderedDict")          \
  X(kBaseException, "builtins.BaseException")         \
  X(kAssertionError, "builtins.AssertionError")       \
  X(kAttributeError, "builtins.AttributeError")       \
  X(kIndexError, "builtins.IndexError")               \
  X(kNameError, "builtins.NameError")                 \
  X(kKeyError, "builtins.KeyError")                   \
  X(kStopIteration, "builtins.StopIteration")         \
  X(kTypeError, "builtins.TypeError")                 \
  X(kValueError, "builtins.ValueError")               \
  X(kZeroDivisionError, "builtins.ZeroDivisionError") \
  X(kNdarray, "numpy.ndarray")                        \
  X(kNumpyBool, "numpy.bool")                         \
  X(kUInt8, "numpy.uint8")                            \
  X(kInt8, "numpy.int8")                              \
  X(kUInt16, "numpy.uint16")                          \
  X(kInt16, "numpy.int16")                            \
  X(kUInt32, "numpy.uint32")                          \
  X(kInt32, "numpy.int32")                            \
  X(kUInt64, "numpy.uint64")                          \
  X(kInt64, "numpy.int64")                            \
  X(kFloat64, "numpy.float64")

enum ClassId : uint16_t {
#define SF_ENUMERATOR(id, name) id,
  SF_BUILTIN_CLASSES(SF_ENUMERATOR)
#undef SF_ENUMERATOR
      kBuiltinClasses,
  kNoClass = UINT16_MAX,  // Iterators, functions and the like, whose type() a model cannot have.
};

enum Flag : uint8_t {
  kShared = 1,      // The storage is borrowed, and is copied before a write.
  kGlobal = 2,      // Outlives the transition, so a write must be noted.
  kGuarded = 4,     // An instance whose class has a say in assignments.
  kFromTerm = 8,    // The borrowed storage is that of a stored term.
  kMixed = 16,      // A set with a member that is not plain.
  kSingleton = 32,  // Has one identity for the whole job, and is never copied.
  kVisited = 64,    // Met already in the walk that is under way.
  kInterned = 128,  // A term: see terms.h.
};

struct Object {
  Kind kind;
  uint8_t flags;
  uint16_t cls;
  uint32_t size;

  SF_INLINE bool is_writable() const { return !(flags & (kShared | kGlobal)); }
};

struct Value {
  uint64_t bits = 0;

  constexpr Value() = default;
  SF_INLINE constexpr explicit Value(uint64_t word) : bits(word) {}
  SF_INLINE Value(const Object* object) : bits(reinterpret_cast<uint64_t>(object)) {}

  SF_INLINE constexpr explicit operator bool() const { return bits; }
  SF_INLINE constexpr bool operator==(const Value& other) const { return bits == other.bits; }

  SF_INLINE constexpr bool is_int() const { return bits & 1; }
  SF_INLINE constexpr bool is_pair() const { return (bits & 7) == 2; }
  SF_INLINE constexpr bool is_str() const { return (bits & 7) == 6; }
  SF_INLINE constexpr bool is_object() const { return (bits & 7) == 0; }
  // Plain values are equal to each other exactly when their bits are.
  SF_INLINE constexpr bool is_plain() const { return bits & 3; }
  SF_INLINE constexpr bool is_byte() const { return (bits & ~uint64_t{0x1fe}) == 1; }
  // Does not see through lazy containers, as kind_of() does.
  SF_INLINE bool is(Kind kind) const { return is_object() && object()->kind == kind; }
  // A hint on a whole condition does not reach its parts.
  SF_INLINE bool is_likely(Kind kind) const {
    return SF_LIKELY(is_object()) && SF_LIKELY(object()->kind == kind);
  }

  SF_INLINE constexpr int64_t integer() const { return static_cast<int64_t>(bits) >> 1; }
  SF_INLINE Object* object() const { return reinterpret_cast<Object*>(bits); }
  template <class T>
  SF_INLINE T* as() const {
    return reinterpret_cast<T*>(bits);
  }
};

// A value that the compiler has proved to be a small int. Tag checks on it fold away.
struct Int : Value {
  SF_INLINE constexpr Int() : Value(uint64_t{1}) {}
  SF_INLINE constexpr explicit Int(uint64_t word) : Value(word) {
    if (!(word & 1)) __builtin_unreachable();
  }
  SF_INLINE constexpr bool is_int() const { return true; }
  SF_INLINE constexpr bool is_plain() const { return true; }
  SF_INLINE constexpr bool is_pair() const { return false; }
};

constexpr int64_t kMaxInt = INT64_MAX >> 1;
constexpr int64_t kMinInt = INT64_MIN >> 1;

SF_INLINE constexpr Int small_int(int64_t number) { return Int(static_cast<uint64_t>(number) << 1 | 1); }

SF_INLINE constexpr bool are_ints(Value a, Value b) { return a.bits & b.bits & 1; }
SF_INLINE constexpr bool are_ints(Value a, Int) { return a.is_int(); }
SF_INLINE constexpr bool are_ints(Int, Value b) { return b.is_int(); }
SF_INLINE constexpr bool are_ints(Int, Int) { return true; }

// Immediates tagged 100 keep their subtag in bits 3-7, and their payload above it.
enum Subtag : uint64_t { kNoneTag, kBoolTag, kNativeTag, kMarkerTag, kFirstNumpyTag };

SF_INLINE constexpr Value special(uint64_t subtag, int64_t payload) {
  return Value(static_cast<uint64_t>(payload) << 8 | subtag << 3 | 4);
}
SF_INLINE constexpr uint64_t subtag_of(Value value) { return value.bits >> 3 & 31; }
SF_INLINE constexpr int64_t payload_of(Value value) { return static_cast<int64_t>(value.bits) >> 8; }

constexpr Value None = special(kNoneTag, 0);
constexpr Value False = special(kBoolTag, 0);
constexpr Value True = special(kBoolTag, 1);
constexpr Value NotImplemented = special(kMarkerTag, 0);
constexpr Value Ellipsis = special(kMarkerTag, 1);
constexpr Value Deleted = special(kMarkerTag, 2);

// What id() returns. It can be hashed and tested for equality, and may not outlast the transition.
SF_INLINE constexpr bool is_address(Value value) {
  return (value.bits & 0xff) == (Deleted.bits & 0xff) && payload_of(value) > payload_of(Deleted);
}

SF_INLINE constexpr Value boolean(bool holds) { return special(kBoolTag, holds); }
SF_INLINE constexpr bool is_bool(Value value) { return (value.bits & 0xff) == False.bits; }

// A pair holds both ints with their tags on, so taking one out is a single shift.
template <class A, class B>
SF_INLINE constexpr bool fits_pair(A first, B second) {
  constexpr uint64_t kBias = 1 << 28;
  return SF_LIKELY(are_ints(first, second)) &&
         SF_LIKELY(((first.bits + kBias) | (second.bits + kBias)) < 2 * kBias);
}
SF_INLINE constexpr Value pack_pair(Value first, Value second) {
  return Value(first.bits << 32 | static_cast<uint32_t>(second.bits << 3) | 2);
}
SF_INLINE constexpr Int first_of(Value pair) { return Int(static_cast<int64_t>(pair.bits) >> 32); }
SF_INLINE constexpr Int second_of(Value pair) { return Int(static_cast<int64_t>(pair.bits << 32) >> 35); }

// Turns a lazy container into the real one, in place.
SF_API void force(Object* lazy);

SF_INLINE Kind kind_of(Value value) {
  if (value.is_int()) return Kind::Int;
  if (value.is_object()) {
    if (SF_UNLIKELY(value.object()->kind >= Kind::LazyTerm)) force(value.object());
    return value.object()->kind;
  }
  if (value.is_plain()) return value.is_pair() ? Kind::Pair : Kind::Str;
  uint64_t subtag = subtag_of(value) < kFirstNumpyTag ? subtag_of(value) : uint64_t{kFirstNumpyTag};
  return static_cast<Kind>(static_cast<uint64_t>(Kind::None) + subtag);
}

// Values that lie side by side, owned by someone else.
struct Items {
  const Value* at = nullptr;
  size_t size = 0;

  const Value* begin() const { return at; }
  const Value* end() const { return at + size; }
  Value operator[](size_t index) const { return at[index]; }
  Items from(size_t start) const { return {at + start, size - start}; }
};

}  // namespace sf
