#include "memo.h"

#include "ledger.h"
#include "runtime/containers.h"
#include "runtime/reading.h"

namespace sf {
namespace {

constexpr size_t kMostRoom = 2 << 20;
// Deeper down, a copy might stand in for a call that would have hit CPython's recursion limit.
constexpr int32_t kDeepestCall = 40;

Items in_arena(Items words) {
  return {std::ranges::copy(words, allocate_array<Value>(words.size)).out - words.size, words.size};
}

bool same_words(Items a, Items b) {
  return a.size == b.size && (!a.size || !std::memcmp(a.at, b.at, a.size * sizeof(Value)));
}

}  // namespace

Value call_remembering(MemoSite& site, Body body, Items arguments) {
  site.skips = 0;
  return heap().memo.call(site, body, arguments);
}

Value Memo::call(MemoSite& site, Body body, Items arguments) {
  if (!heap().written.empty() || context.depth > kDeepestCall) return give_up(site), body(arguments.at);
  if (!fingerprint_.take(arguments)) return give_up(site), body(arguments.at);
  Entry wanted{&site, fingerprint_.reads_grid() ? grid_number() : 0, fingerprint_.words(), {}};
  uint64_t hash =
      hash_words(wanted.key.at, wanted.key.size, mix(reinterpret_cast<uint64_t>(&site), wanted.grid_number));
  const Entry* known = index_[hash >> (64 - kIndexBits)];
  if (!known || known->site != &site || known->grid_number != wanted.grid_number ||
      !same_words(known->key, wanted.key) || (known->reads.size && !reading->gives_again(known->reads))) {
    return call_and_keep(site, body, arguments, wanted, hash);
  }
  ++hits_;
  account(site, site.cost - 60 - 6 * wanted.key.size - known->result.size);
  return known->result.copy();
}

Value Memo::call_and_keep(MemoSite& site, Body body, Items arguments, Entry entry, uint64_t hash) {
  if (is_full_) return body(arguments.at);
  // The body may take fingerprints of its own.
  entry.key = in_arena(entry.key);
  Items containers = in_arena(fingerprint_.containers());
  const char* watermark = context.top;
  int64_t started = cycles();
  uint64_t gauged = heap().gauges.uses;
  Reading::Mark mark = reading ? reading->mark() : Reading::Mark{};
  Value result = body(arguments.at);
  int64_t finished = cycles();
  learn_cost(site, finished - started);
  if (heap().gauges.uses != gauged || (reading && reading->has_lent_since(mark)))
    return account(site, -kAllowance), result;
  // To put an equal container in the place of another is a change too.
  bool is_pure = heap().written.empty() && fingerprint_.take(arguments) &&
                 same_words(entry.key, fingerprint_.words()) &&
                 same_words(containers, fingerprint_.containers());
  if (!is_pure) return give_up(site), result;
  try {
    entry.result = Blueprint::of(result, watermark);
    if (reading) entry.reads = reading->reads_since(mark);
    for (Items* words : {&entry.key, &entry.reads}) {
      Value* kept = static_cast<Value*>(allocate(words->size * sizeof(Value)));
      words->at = std::ranges::copy(*words, kept).out - words->size;
    }
    index_[hash >> (64 - kIndexBits)] = new (allocate(sizeof(Entry))) Entry(entry);
  } catch (const Declined&) {
    if (!is_full_) account(site, -kAllowance);
  }
  // A little is staked on each call of a slow function, whose first hits may be some way off.
  account(site, site.cost / 64 - (cycles() - finished) - 100 - 6 * entry.key.size);
  return result;
}

bool is_repeat(Items live, size_t holders) { return heap().memo.is_repeat(live, holders); }

Value named_or_all(Value holder, Value name) {
  Value entry = holder && is_exact_dict(holder) ? lookup(holder.as<Dict>(), name) : Value();
  return tuple_of(entry ? entry : holder, boolean(!!entry), None);
}

bool Memo::is_repeat(Items live, size_t holders) {
  constexpr uint32_t kSpelled = 16, kTimedOneIn = 16;
  checkpoint_.skips = 0;
  if (!heap().written.empty() ||
      !fingerprint_.take({live.at, live.size - holders}, kSpelled, live.from(live.size - holders)))
    return give_up(checkpoint_), false;
  bool has_seen = repeats_.has_seen(fingerprint_.words(), fingerprint_.reads_grid() ? grid_number() : 0);
  // A repeat also spares the engine its work. The first come only after some way, so a little is staked.
  int64_t saved = checkpoint_.cost + 400;
  account(checkpoint_, (has_seen ? saved : saved / 32) - 60 - 8 * fingerprint_.words().size);
  is_noted_ = !has_seen;
  noted_at_ = is_noted_ && noted_++ % kTimedOneIn == 0 ? cycles() : 0;
  return has_seen;
}

void Memo::finish_step() {
  if (!is_noted_) return;
  repeats_.finish();
  if (noted_at_) learn_cost(checkpoint_, cycles() - noted_at_);
}

uint64_t Memo::grid_number() {
  if (!std::exchange(is_grid_checked_, true) &&
      (std::exchange(numbered_at_, grid_) != grid_ || std::memcmp(numbered_grid_.data(), grid_, SF_CELLS))) {
    std::copy_n(grid_, SF_CELLS, numbered_grid_.begin());
    ++grid_number_;
  }
  return grid_number_;
}

void* Memo::allocate(size_t bytes) {
  bytes = (bytes + 7) & ~size_t{7};
  if (used_ + bytes > std::min(pinned_ + room_, memory_.size())) {
    is_full_ = true;
    decline("a full memo");
  }
  used_ += bytes;
  memory_.populate_up_to(used_);
  return memory_.begin() + used_ - bytes;
}

// It starts small enough to stay in cache, and grows while it keeps being of use.
void Memo::begin_transition() {
  if (!is_full_) return;
  if (std::exchange(hits_, 0) && room_ < kMostRoom) {
    room_ *= 2;
    is_full_ = false;
  } else {
    forget();
  }
}

void Memo::forget() {
  repeats_.forget();
  prelude.forget();
  if (used_ != pinned_) std::ranges::fill(index_, nullptr);
  used_ = pinned_;
  is_full_ = pinned_ + room_ / 2 > memory_.size();
}

void Memo::after_global_writes() {
  size_t used = used_;
  forget();
  used_ = pinned_ = used;
}

void Memo::reset() {
  forget();
  used_ = pinned_ = 0;
  is_full_ = false;
}

}  // namespace sf
