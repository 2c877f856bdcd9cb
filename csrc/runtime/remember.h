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

// Whether the rest of the step, which reads only these, is known to repeat an earlier one: see
// memo/repeats.h.
// The last `holders` are dicts of which only some entries are read, and those are among the rest.
SF_API bool is_repeat(Items live, size_t holders);

// At any other `depth`, it is the model that has called its stepper.
SF_INLINE bool wants_checkpoint(int32_t depth) { return context.depth == depth && context.wants_checkpoint; }

template <class... T>
SF_INLINE bool repeats(size_t holders, T... values) {
  Value live[sizeof...(values) + 1] = {values...};
  return is_repeat({live, sizeof...(values)}, holders);
}

// See memo/prelude.h.
SF_API void save_prelude(Items variables);
SF_INLINE bool wants_prelude(int32_t depth) { return context.depth == depth && context.wants_prelude; }
SF_INLINE bool is_resumed(int32_t depth) { return context.depth == depth && context.resumed; }

template <class... T>
SF_INLINE void save_variables(T... values) {
  Value variables[sizeof...(values) + 1] = {values...};
  save_prelude({variables, sizeof...(values)});
}

// The entry, or all of the holder if that is not plainly a dict with such an entry.
SF_API Value named_or_all(Value holder, Value name);

}  // namespace sf
