// Calls whose results may be remembered: see memo/memo.h.
#pragma once

#include "context.h"

namespace sf {

// How remembering has paid for one function. Times are in cycles.
struct MemoSite {
  int64_t skips;  // Calls still to be made without it.
  int64_t next_skips;
  int64_t credit;
  int64_t cost;  // Of a call.
};

using Body = Value (*)(const Value* arguments);

SF_API Value call_remembering(MemoSite& site, Body body, Items arguments);

SF_INLINE bool is_worth_remembering(MemoSite& site) { return SF_UNLIKELY(--site.skips < 0); }

}  // namespace sf
