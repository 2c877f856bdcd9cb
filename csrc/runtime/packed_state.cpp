#include "packed_state.h"

#include "containers.h"
#include "support/varint.h"

namespace sf {
namespace {

// The first byte of a value. Those below kNone are ints, and those from kTerm hold the low bits of an id.
enum Lead : uint8_t { kNone = 160, kFalse, kTrue, kShort, kShortPair, kString, kWord, kTerm = 192 };

constexpr int64_t kLowestInt = -16, kTermsPerLead = 256 - kTerm;
constexpr size_t kLongestValue = 1 + sizeof(Value);
// A state opens with a number: 0 for a single value, or else one of these and its class.
constexpr Kind kContainers[] = {Kind::Dict, Kind::Instance, Kind::Tuple, Kind::List};

bool fits_byte(Value number) { return static_cast<uint64_t>(number.integer() - kLowestInt) < 256; }

template <class T>
uint8_t* write_after(Lead lead, T word, uint8_t* out) {
  *out = lead;
  return static_cast<uint8_t*>(std::memcpy(out + 1, &word, sizeof word)) + sizeof word;
}

template <class T>
T read(const uint8_t*& in) {
  T word;
  std::memcpy(&word, std::exchange(in, in + sizeof word), sizeof word);
  return word;
}

SF_INLINE uint8_t* write_value(uint8_t* out, Value value) {
  if (value.is_int()) {
    if (uint64_t lead = value.integer() - kLowestInt; lead < kNone) return *out = lead, out + 1;
    if (int16_t number = value.integer(); number == value.integer()) return write_after(kShort, number, out);
  } else if (value.is_object()) {
    uint32_t id = Terms::id_of(value);
    *out = kTerm + id % kTermsPerLead;
    return write_varint(out + 1, id / kTermsPerLead);
  } else if (value.is_pair() && fits_byte(first_of(value)) && fits_byte(second_of(value))) {
    uint16_t both = (first_of(value).integer() - kLowestInt) << 8 | (second_of(value).integer() - kLowestInt);
    return write_after(kShortPair, both, out);
  } else if (value == None || is_bool(value)) {
    return *out = value == None ? kNone : value == True ? kTrue : kFalse, out + 1;
  }
  if (!value.is_str()) return write_after(kWord, value.bits, out);
  *out = kString;
  return write_varint(out + 1, str_of(value)->id);
}

SF_INLINE Value read_value(const uint8_t*& in) {
  uint8_t lead = *in++;
  if (lead < kNone) return small_int(lead + kLowestInt);
  if (lead >= kTerm) return heap().terms.at(read_varint(in) * kTermsPerLead + lead - kTerm);
  switch (lead) {
    case kNone: return None;
    case kShort: return small_int(read<int16_t>(in));
    case kShortPair: {
      uint16_t both = read<uint16_t>(in);
      return pack_pair(small_int((both >> 8) + kLowestInt), small_int((both & 255) + kLowestInt));
    }
    case kString: return heap().strings.at(read_varint(in));
    case kWord: return Value(read<uint64_t>(in));
    default: return boolean(lead == kTrue);
  }
}

}  // namespace

sf_state StatePacker::pack(Value frozen) {
  uint32_t opening = 0;
  Items items{&frozen, 1};
  if (frozen.is_object() && may_be_loose(frozen.object()->kind, frozen.object()->size)) {
    opening = 1 + frozen.object()->cls * std::size(kContainers) +
              (std::ranges::find(kContainers, frozen.object()->kind) - kContainers);
    items = payload(frozen);
  }
  bytes_.resize(kLongestVarint + kMostLooseItems * kLongestValue);
  uint8_t* end = write_varint(bytes_.data(), opening);
  for (Value item : items) end = write_value(end, item);
  return {bytes_.data(), static_cast<uint32_t>(end - bytes_.data())};
}

Value unpack_state(sf_state state) {
  const uint8_t* in = state.bytes;
  uint32_t opening = read_varint(in);
  if (!opening--) return read_value(in);
  Tuple* loose = make<Tuple>(kContainers[opening % std::size(kContainers)], opening / std::size(kContainers),
                             0, state.size * sizeof(Value));
  Value* item = loose->items();
  while (in != state.bytes + state.size) *item++ = read_value(in);
  loose->size = item - loose->items();
  return loose;
}

}  // namespace sf
