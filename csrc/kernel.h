// The one interface between a world model and the engine. Plain C, so that anything can sit behind it.
//
// A kernel serves one thread. What it hands out stays valid until its next call.
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { SF_SIDE = 64, SF_CELLS = SF_SIDE * SF_SIDE, SF_COLOURS = 16 };
enum { SF_RESET = 0, SF_CLICK = 6, SF_LAST_ACTION = 7, SF_NO_POINT = INT16_MIN };
enum { SF_LEVEL_UP = 1, SF_DEAD = 2, SF_WIN = 4 };

typedef enum {
  SF_OK,
  SF_RAISED,     // The model raised an error, which `error` describes.
  SF_TIMED_OUT,  // Likewise, and it took long to find out.
  SF_ABORTED,    // The kernel cannot go on. Its owner knows why.
  SF_REPEATED,   // Only from `explore`.
  SF_DEFERRED,   // Only from a helper, which leaves this call to the kernel that it helps.
} sf_status;

// The model's hidden state, packed. A copy of the bytes keeps its meaning until a level is next entered.
typedef struct {
  const uint8_t* bytes;
  uint32_t size;
} sf_state;

// SF_CELLS colours, row by row.
typedef const uint8_t* sf_grid;

typedef struct {
  int16_t id, x, y;
} sf_action;

typedef struct {
  // Rows may point into the grid that was passed in. The engine checks that they hold colours.
  const uint8_t* rows[SF_SIDE];
  sf_state state;
  uint64_t state_hash;  // Equal for states that are the same.
  uint32_t flags;
} sf_prediction;

// A move is one action or several: move `i` ends just before `actions[ends[i]]`.
typedef struct {
  const sf_action* actions;
  const uint32_t* ends;
  uint32_t count;
} sf_moves;

typedef struct sf_kernel {
  void* self;
  // Starts a level, or starts it again after a RESET. Steps that follow belong to this level.
  sf_status (*enter)(void* self, int32_t level, sf_grid entry, sf_state* state);
  sf_status (*step)(void* self, sf_state state, sf_grid grid, sf_action action, sf_prediction* prediction);
  // A step that may stop short with SF_REPEATED, if it would predict just what an earlier `explore` did.
  sf_status (*explore)(void* self, sf_state state, sf_grid grid, sf_action action, sf_prediction* prediction);
  // States are the same when they hold the same data, in whatever order or container.
  int (*are_same)(void* self, sf_state a, sf_state b);
  uint64_t (*hash)(void* self, sf_state state);
  // Why the last call failed.
  const char* (*error)(void* self);

  // The model's optional hooks. Each is null if the model lacks it.
  sf_status (*search_actions)(void* self, sf_state state, sf_grid grid, sf_moves* moves);
  sf_status (*is_win_condition)(void* self, sf_state state, sf_grid grid, int* holds);

  // Readies a kernel that can step this one's states alongside other helpers, or returns null. Helper 0 is
  // for this kernel's own thread. While any helper is at work, this kernel answers only `are_same` and
  // `hash`.
  const struct sf_kernel* (*helper)(void* self, uint32_t number);
} sf_kernel;

#ifdef __cplusplus
}
#endif
