// Keeps account of what remembering saves and costs, in cycles, and leaves a site alone where it loses.
#pragma once

#include <algorithm>
#include <chrono>

#include "runtime/remember.h"

namespace sf {

// What a site may lose before it is left alone.
constexpr int64_t kAllowance = 30'000;

inline int64_t cycles() {
#if defined(__x86_64__)
  return __builtin_ia32_rdtsc();
#else
  return 3 * std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
#endif
}

inline void account(MemoSite& site, int64_t gain) {
  constexpr int64_t kMostCredit = 3'000'000, kMostSkips = 1 << 20;
  site.credit = std::min(site.credit + gain, kMostCredit);
  if (site.credit == kMostCredit) site.next_skips = 0;
  if (site.credit >= -kAllowance) return;
  site.skips = site.next_skips = std::clamp<int64_t>(site.next_skips * 8, 128, kMostSkips);
  site.credit = 0;
}

// One slow call, as the first often is, should not earn much.
inline void learn_cost(MemoSite& site, int64_t cost) {
  site.cost = site.cost ? std::min(cost, (site.cost * 7 + cost) / 8) : cost;
}

// For a call that cannot be remembered at all.
inline void give_up(MemoSite& site) { account(site, -kAllowance / 4); }

}  // namespace sf
