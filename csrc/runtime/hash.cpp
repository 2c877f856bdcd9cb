// hash(), as CPython computes it with PYTHONHASHSEED=0.
#include "classes.h"
#include "containers.h"
#include "natives.h"
#include "numbers.h"

namespace sf {
namespace {

constexpr int64_t kNoneHash = 0xfca86420;
constexpr int64_t kInfinityHash = 314159;

int64_t hash_address(Value value) {
  heap().hashed_an_address = true;
  return value.bits >> 3;
}

// A float hashes as its exact value modulo 2^61 - 1, in which doubling is a rotation.
int64_t hash_double(double number) {
  if (std::isinf(number)) return number > 0 ? kInfinityHash : -kInfinityHash;
  int exponent;
  uint64_t mantissa = static_cast<uint64_t>(std::ldexp(std::frexp(std::fabs(number), &exponent), 53));
  int rotation = ((exponent - 53) % 61 + 61) % 61;
  int64_t hash = ((mantissa << rotation) & ((uint64_t{1} << 61) - 1)) | mantissa >> (61 - rotation);
  if (number < 0) hash = -hash;
  return hash == -1 ? -2 : hash;
}

int64_t hash_frozenset(Set* set) {
  heap().hashed_an_address |= set->order_unknown;
  if (set->hash != -1) return set->hash;
  uint64_t hash = (uint64_t{set->size} + 1) * 1927868237;
  for (Value member : members_in_any_order(set)) {
    uint64_t part = hash_of(member);
    hash ^= (part ^ 89869747 ^ part << 16) * 3644798167;
  }
  hash ^= hash >> 11 ^ hash >> 25;
  hash = hash * 69069 + 907133923;
  return set->hash = hash == UINT64_MAX ? 590923713 : hash;
}

int64_t hash_by_method(Value method, Value value) {
  if (method == None) raise(kTypeError);
  Value result = call(method, value);
  if (!is_integer(result)) decline("a __hash__ that does not return an int");
  bool fits_word = result.is_int() || result.object()->size == 1;
  int64_t hash = !fits_word        ? hash_integer(result)
                 : result.is_int() ? result.integer()
                                   : result.as<BigInt>()->limbs()[0];
  return hash == -1 ? -2 : hash;
}

}  // namespace

int64_t hash_slowly(Value value) {
  Kind kind = kind_of(value);
  if (Value method = special_method(value, "__hash__")) return hash_by_method(method, value);
  switch (kind) {
    case Kind::Tuple: {
      Nested nested;
      uint64_t state = kTupleHashSeed;
      for (Value item : tuple_items(value)) state = tuple_hash_step(state, hash_of(item));
      return tuple_hash_end(state, value.object()->size);
    }
    case Kind::None: return kNoneHash;
    case Kind::Bool:
    case Kind::NumpyInt: return hash_of(small_int(payload_of(value)));
    case Kind::Int:
    case Kind::BigInt: return hash_integer(value);
    case Kind::Float: return hash_double(value.as<Float>()->number);
    case Kind::FrozenSet: return hash_frozenset(value.as<Set>());
    case Kind::Instance:
      if (!class_of(value)->members) return hash_address(value);
      return hash_of(underlying(value) != value ? underlying(value) : get_attribute(value, literal("name")));
    case Kind::Marker:
    case Kind::Function:
    case Kind::Class:
    case Kind::Native: return hash_address(value);
    case Kind::ByteList:
    case Kind::List:
    case Kind::Deque:
    case Kind::Dict:
    case Kind::Set:
    case Kind::Array: raise(kTypeError);
    default: decline("the hash of this value");
  }
}

namespace {

Value hash(Value value) {
  bool earlier = std::exchange(heap().hashed_an_address, false);
  Value result = make_int(hash_of(value));
  if (heap().hashed_an_address) decline("a hash that depends on an address");
  heap().hashed_an_address = earlier;
  return result;
}

// CPython may have noted the id of a global, and shares immutable values in ways of its own.
Value id(Value value) {
  Kind kind = kind_of(value);
  bool is_mutable = is_list(kind) || kind == Kind::Dict || kind == Kind::Instance || kind == Kind::Set ||
                    kind == Kind::Deque;
  if (!is_mutable || value.as<char>() < heap().base) decline("id() of a global or of an immutable value");
  return special(kMarkerTag, value.bits);
}

const Natives kNatives = {{"builtins.hash", "value /", hash}, {"builtins.id", "value /", id}};

}  // namespace
}  // namespace sf
