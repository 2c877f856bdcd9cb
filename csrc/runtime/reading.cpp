#include "reading.h"

#include <algorithm>

#include "compare.h"
#include "natives.h"

namespace sf {
namespace {

Reading& in_a_fit() {
  if (!reading) decline("this outside a fit");
  return *reading;
}

Natives entries{
    {"schema_fast.engine.hypotheses.reading.chosen", "unknown /",
     [](Value unknown) -> Value { return small_int(in_a_fit().read(unknown.integer())); }},
    {"schema_fast.engine.hypotheses.reading.lend", "copy twin /",
     [](Value copy, Value twin) { return in_a_fit().lend(copy, twin), copy; }},
};

}  // namespace

void Reading::begin_call() {
  for (uint64_t read : reads_) listed_until_[read >> 32] = 0;
  reads_.clear(), copies_.clear(), marked_ = 0;
}

uint32_t Reading::read(uint32_t unknown) {
  uint32_t candidate = choose_(unknown);
  if (unknown >= listed_until_.size()) listed_until_.resize(unknown + 1);
  if (listed_until_[unknown] <= marked_) {
    reads_.push_back(uint64_t{unknown} << 32 | candidate);
    listed_until_[unknown] = reads_.size();
  }
  return candidate;
}

void Reading::check_copies() const {
  for (auto [copy, twin] : copies_) {
    if (!equal(copy, twin)) decline("a change to a container of unknowns");
  }
}

Items Reading::reads_since(Mark mark) const {
  Value *distinct = allocate_array<Value>(reads_.size() - mark.reads), *end = distinct;
  for (size_t i = mark.reads; i < reads_.size(); ++i) {
    if (std::none_of(distinct, end, [&](Value known) { return known.bits == reads_[i]; }))
      *end++ = Value(reads_[i]);
  }
  return {distinct, static_cast<size_t>(end - distinct)};
}

bool Reading::gives_again(Items reads) {
  return std::ranges::all_of(reads,
                             [&](Value known) { return read(known.bits >> 32) == uint32_t(known.bits); });
}

}  // namespace sf
