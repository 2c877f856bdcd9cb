// Functions that work along an axis, or over all of an array.
#include <numeric>
#include <span>

#include "array.h"
#include "runtime/containers.h"
#include "runtime/natives.h"
#include "runtime/numbers.h"

namespace sf {
namespace {

// An array as equally long lanes, one for each element of the result.
struct Lanes {
  Lanes(Value value, Value axis, Value keepdims) : array(view_of(as_array(value))) {
    Shape whole = array->shape;
    Extents strides = array->strides;
    unsigned reduced = is_given(axis) ? 0 : ~0u;
    if (is_given(axis)) {
      for (Value each : is_tuple(kind_of(axis)) ? items_of(axis) : Items{&axis, 1}) {
        unsigned bit = 1 << axis_from(each, whole.dimensions);
        if (reduced & bit) raise(kValueError);
        reduced |= bit;
      }
    }
    array->shape = {};
    for (bool last : {false, true}) {
      for (int i = 0; i < whole.dimensions; ++i) {
        if ((reduced >> i & 1) != last) continue;
        array->strides[array->shape.dimensions] = strides[i];
        array->shape.append(whole[i]);
        if (last) length *= whole[i];
      }
    }
    for (int i = 0; i < whole.dimensions; ++i) {
      if (!(reduced >> i & 1) || (keepdims && truth(keepdims))) shape.append(reduced >> i & 1 ? 1 : whole[i]);
    }
  }

  // `fold` gets each lane's ends, as bytes, words or floats.
  template <class Fold>
  Value reduce(Dtype dtype, Fold fold) const {
    int64_t count = shape.count();
    Array* result = new_array(shape, dtype, false);
    auto each_lane = [&](const auto* data) {
      for (int64_t i = 0; i < count; ++i, data += length) {
        auto folded = fold(data, data + length);
        dtype == kFloat64 ? void(result->buffer->reals[i] = folded) : void(result->buffer->words[i] = folded);
      }
    };
    if (array->buffer->is_narrow) {
      each_lane(elements<uint8_t>(array));
    } else {
      array->dtype == kFloat64 ? each_lane(elements<double>(array)) : each_lane(elements<int64_t>(array));
    }
    if (dtype != kFloat64) result = array_of_words(shape, dtype, result->buffer->words);
    result->buffer->may_be_permuted = true;
    return unwrapped(result);
  }

  void require_elements() const {
    if (!length) decline("a reduction of nothing");
  }

  Array* array;
  Shape shape;
  int64_t length = 1;
};

Dtype sum_dtype(Dtype dtype) { return dtype == kFloat64 ? kFloat64 : is_unsigned(dtype) ? kUInt64 : kInt64; }

// numpy adds floats in an order of its own, which does not show if no sum is rounded.
template <class T>
auto exact_sum(const T* first, const T* last) {
  if constexpr (std::is_same_v<T, double>) {
    if (last - first > 1 << 20 || std::any_of(first, last, [](double x) {
          return !is_whole(x * 256) || std::fabs(x) > 0x1p24 || (x == 0 && std::signbit(x));
        })) {
      decline("a sum of these floats");
    }
    return std::accumulate(first, last, 0.0);
  } else {
    if (std::is_same_v<T, int64_t> && std::any_of(first, last, [&](int64_t x) {
          return x != static_cast<int32_t>(x) || (last - first) >> 21;
        })) {
      decline("a sum of ints this large");
    }
    return std::accumulate(first, last, int64_t{0});
  }
}

Value sum(Value value, Value axis, Value keepdims) {
  Lanes lanes(value, axis, keepdims);
  return lanes.reduce(sum_dtype(lanes.array->dtype),
                      [](auto first, auto last) { return exact_sum(first, last); });
}

Value mean(Value value, Value axis, Value keepdims) {
  Lanes lanes(value, axis, keepdims);
  lanes.require_elements();
  return lanes.reduce(kFloat64, [](auto first, auto last) {
    return static_cast<double>(exact_sum(first, last)) / (last - first);
  });
}

template <bool wants_largest, bool wants_index>
Value extreme(Value value, Value axis, Value keepdims) {
  if (wants_index && is_given(axis)) to_index(axis);
  Lanes lanes(value, axis, keepdims);
  lanes.require_elements();
  return lanes.reduce(wants_index ? Dtype{kInt64} : lanes.array->dtype, [](auto first, auto last) {
    auto best = *first;
    for (auto next = first; next != last; ++next)
      best = wants_largest ? std::max(best, *next) : std::min(best, *next);
    if constexpr (wants_index) {
      return std::find(first, last, best) - first;
    } else {
      return best;
    }
  });
}

template <bool wants_all>
Value quantify(Value value, Value axis, Value keepdims) {
  return Lanes(value, axis, keepdims).reduce(kNumpyBool, [](auto first, auto last) {
    uint8_t found = 0;
    for (; first != last; ++first) found |= wants_all == (*first == 0);
    return wants_all != found;
  });
}

Array* flat_or_declined(Value value) {
  Array* array = as_array(value);
  if (array->shape.dimensions != 1) decline("this function of an array that is not flat");
  return array;
}

// The positions of the elements in stable sorted order.
Value sorted_positions(Value value, Value kind) {
  Array* array = flat_or_declined(value);
  int64_t count = array->shape[0];
  spend(count * 4);
  int64_t* order = allocate_array<int64_t>(count);
  std::iota(order, order + count, 0);
  auto sort_by = [&](const auto* keys) {
    std::stable_sort(order, order + count, [keys](int64_t a, int64_t b) { return keys[a] < keys[b]; });
    bool has_ties = std::adjacent_find(order, order + count, [keys](int64_t a, int64_t b) {
                      return keys[a] == keys[b];
                    }) != order + count;
    if (has_ties && kind != literal("stable")) decline("argsort() of ties without kind='stable'");
  };
  array->dtype == kFloat64 ? sort_by(elements<double>(array)) : sort_by(elements<int64_t>(array));
  return array_of_words(array->shape, kInt64, order);
}

Value count_bins(Value value, Value least) {
  Array* array = flat_or_declined(value);
  if (array->dtype == kFloat64 || array->dtype == kUInt64) decline("bincount() of this dtype");
  std::span<const int64_t> numbers(elements<int64_t>(array), array->shape[0]);
  int64_t bins = checked_size(least ? to_index(least) : 0);
  for (int64_t number : numbers) bins = std::max<int64_t>(bins, checked_size(number) + 1);
  int64_t* counts = allocate_array<int64_t>(bins);
  std::fill_n(counts, bins, 0);
  for (int64_t number : numbers) ++counts[number];
  return array_of_words({1, {bins}}, kInt64, counts);
}

Value running_sum(Value value, Value axis) {
  Array* array = as_array(value);
  if (array->dtype == kFloat64) decline("cumsum() of floats");
  Shape shape = is_given(axis) ? array->shape : Shape{1, {array->shape.count()}};
  int along = is_given(axis) ? axis_from(axis, shape.dimensions) : 0;
  int64_t count = shape.count(), stride = contiguous_strides(shape)[along];
  const int64_t* numbers = elements<int64_t>(array);
  exact_sum(numbers, numbers + count);
  int64_t* sums = allocate_array<int64_t>(count);
  for (int64_t i = 0; i < count; ++i)
    sums[i] = numbers[i] + (i / stride % shape[along] ? sums[i - stride] : 0);
  Array* result = array_of_words(shape, sum_dtype(array->dtype), sums);
  result->buffer->may_be_permuted = !keeps_c_order(array);
  return result;
}

#define SF_REDUCTION(name, ...)                                    \
  {"numpy." name, "a axis? * keepdims?", __VA_ARGS__}, {           \
    "numpy.ndarray." name, "self / axis? * keepdims?", __VA_ARGS__ \
  }

const Natives kNatives = {
    SF_REDUCTION("sum", sum),
    SF_REDUCTION("mean", mean),
    SF_REDUCTION("max", extreme<true, false>),
    SF_REDUCTION("min", extreme<false, false>),
    SF_REDUCTION("argmax", extreme<true, true>),
    SF_REDUCTION("argmin", extreme<false, true>),
    SF_REDUCTION("all", quantify<true>),
    SF_REDUCTION("any", quantify<false>),
    {"numpy.bool.all", "self /", [](Value self) { return self; }},
    {"numpy.bool.any", "self /", [](Value self) { return self; }},
    {"numpy.argsort", "a * kind?", sorted_positions},
    {"numpy.ndarray.argsort", "self / * kind?", sorted_positions},
    {"numpy.bincount", "x / * minlength?", count_bins},
    {"numpy.cumsum", "a axis?", running_sum},
    {"numpy.ndarray.cumsum", "self / axis?", running_sum},
};

}  // namespace
}  // namespace sf
