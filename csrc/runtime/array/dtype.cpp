#include "array.h"
#include "runtime/classes.h"
#include "runtime/containers.h"
#include "runtime/natives.h"
#include "runtime/numbers.h"

namespace sf {
namespace {

template <Dtype dtype>
Value scalar(Value value) {
  return unwrapped(as_array(or_else(value, small_int(0)), dtype));
}

Value python_number(Value self) {
  if (class_id_of(self) == kNumpyBool) return boolean(truth(self));
  return self.is(Kind::Float) ? make_float(to_double(self)) : plain_number(self);
}

#define SF_SCALAR_TYPE(name, dtype)                                                               \
  {"numpy." name, "value? /", scalar<dtype>}, {"numpy." name ".item", "self /", python_number}, { \
    "numpy." name ".tolist", "self /", python_number                                              \
  }

const Natives kNatives = {
    SF_SCALAR_TYPE("bool", kNumpyBool),  SF_SCALAR_TYPE("uint8", kUInt8),   SF_SCALAR_TYPE("int8", kInt8),
    SF_SCALAR_TYPE("uint16", kUInt16),   SF_SCALAR_TYPE("int16", kInt16),   SF_SCALAR_TYPE("uint32", kUInt32),
    SF_SCALAR_TYPE("int32", kInt32),     SF_SCALAR_TYPE("uint64", kUInt64), SF_SCALAR_TYPE("int64", kInt64),
    SF_SCALAR_TYPE("float64", kFloat64),
};

}  // namespace

Dtype dtype_from(Value description) {
  if (description.is(Kind::Dtype)) return description.object()->size;
  for (uint16_t id = 0; id < kBuiltinClasses; ++id) {
    if (description != class_at(id) && description != class_at(id)->name) continue;
    if (id >= kNumpyBool) return id;
    if (id >= kBool && id <= kFloat) return id == kBool ? kNumpyBool : id == kInt ? kInt64 : kFloat64;
  }
  decline("this dtype");
}

Value dtype_value(Dtype dtype) { return make<Object>(Kind::Dtype, kNoClass, dtype); }

int item_size(Dtype dtype) {
  return dtype == kNumpyBool ? 1 : dtype == kFloat64 ? 8 : 1 << (dtype - kUInt8) / 2;
}

// The ids run from narrow to wide, unsigned before signed.
Dtype promote(Dtype a, Dtype b) {
  auto [low, high] = std::minmax(a, b);
  if (is_unsigned(high) && is_signed_int(low)) return std::min<Dtype>(high + 3, kFloat64);
  return is_unsigned(low) && high == low + 1 ? std::min<Dtype>(high + 2, kFloat64) : high;
}

int64_t wrap(int64_t number, Dtype dtype) {
  switch (dtype) {
    case kNumpyBool: return number != 0;
    case kUInt8: return static_cast<uint8_t>(number);
    case kInt8: return static_cast<int8_t>(number);
    case kUInt16: return static_cast<uint16_t>(number);
    case kInt16: return static_cast<int16_t>(number);
    case kUInt32: return static_cast<uint32_t>(number);
    case kInt32: return static_cast<int32_t>(number);
    default:
      if (dtype == kUInt64 && number < 0) decline("a uint64 beyond 63 bits");
      return number;
  }
}

Value make_scalar(int64_t number, Dtype dtype) {
  Value scalar = special(kFirstNumpyTag + dtype - kNumpyBool, number);
  if (payload_of(scalar) != number) decline("a numpy int beyond 56 bits");
  return scalar;
}

Dtype dtype_of_scalar(Value scalar) {
  if (scalar.is_int()) return kInt64;
  uint16_t cls = class_id_of(scalar);
  if (cls >= kNumpyBool && cls <= kFloat64) return cls;
  return cls == kBool ? kNumpyBool : cls == kFloat ? kFloat64 : kNoClass;
}

}  // namespace sf
