// The one interface between a world model and the engine. Plain C, so that anything can sit behind it.
//
// A kernel serves one thread. What it hands out stays valid until its next call, except states, which last
// until it next enters a level.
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
} sf_status;

// The model's hidden state: immutable, and opaque to the engine.
typedef uint64_t sf_state;

// SF_CELLS colours, row by row.
typedef const uint8_t* sf_grid;

typedef struct {
  int16_t id, x, y;
} sf_action;

typedef struct {
  // Rows may point into the grid that was passed in. The engine checks that they hold colours.
  const uint8_t* rows[SF_SIDE];
  sf_state state;
  uint32_t flags;
} sf_prediction;

// A move is one action or several: move `i` ends just before `actions[ends[i]]`.
typedef struct {
  const sf_action* actions;
  const uint32_t* ends;
  uint32_t count;
} sf_moves;

typedef struct {
  void* self;
  // Starts a level, or starts it again after a RESET. Steps that follow belong to this level.
  sf_status (*enter)(void* self, int32_t level, sf_grid entry, sf_state* state);
  sf_status (*step)(void* self, sf_state state, sf_grid grid, sf_action action, sf_prediction* prediction);
  // Equal for two states exactly when they hold the same data, in whatever order or container.
  uint64_t (*identity)(void* self, sf_state state);
  // Why the last call failed.
  const char* (*error)(void* self);

  // The model's optional hooks. Each is null if the model lacks it.
  sf_status (*search_actions)(void* self, sf_state state, sf_grid grid, sf_moves* moves);
  sf_status (*is_win_condition)(void* self, sf_state state, sf_grid grid, int* holds);
} sf_kernel;

#ifdef __cplusplus
}
#endif
