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

// What the last call noticed on its way.
typedef struct {
  // If the kernel is measuring: how far the win condition, or the goal that was asked about, is from holding.
  int is_measured;
  uint32_t unmet, distance;
  uint64_t parts_read, parts_failed;  // A bit for each of the model's conditions' parts.
  uint32_t line;                      // Of the model, if it raised.
  // If the kernel heeds info["ignore"], and the step gave one: a word for each row, with a bit for each cell.
  const uint64_t* ignored;
} sf_notes;

typedef enum { SF_OTHER, SF_NUMBER, SF_SEQUENCE } sf_field_kind;

// One named piece of a state. Equal data in the same place gives the same `name` and `data`.
typedef struct {
  uint64_t name, data;
  uint64_t gist;  // Flags and names as they are, a container's length, and nothing of a number.
  sf_field_kind kind;
  int32_t number;  // Or the sequence's length.
  const char* label;
  uint32_t label_size;
} sf_field;

typedef struct {
  const sf_field* at;
  uint32_t count;
} sf_fields;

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

  const sf_notes* notes;
  // Has `explore` forget what it has seen, and says whether the calls that follow are to be measured.
  void (*begin)(void* self, int measures);

  // These three leave a prediction valid.
  sf_fields (*fields)(void* self, sf_state state);
  // Writes a hash for each item of a field's data, or just one if there are more than `most`. Returns how
  // many.
  uint32_t (*items)(void* self, uint64_t data, uint64_t* hashes, uint32_t most);
  sf_state (*with_number)(void* self, sf_state state, uint64_t name, int32_t number);

  // The model's optional hooks. Each is null if the model lacks it.
  sf_status (*search_actions)(void* self, sf_state state, sf_grid grid, sf_moves* moves);
  sf_status (*is_win_condition)(void* self, sf_state state, sf_grid grid, int* holds);
  sf_status (*is_goal)(void* self, sf_state state, sf_grid grid, int* holds);
  sf_status (*is_subgoal)(void* self, sf_state state, sf_grid grid, uint32_t number, int* holds);
  sf_status (*search_key)(void* self, sf_state state, sf_grid grid, uint64_t* hash);
  sf_status (*heuristic)(void* self, sf_state state, sf_grid grid, double* steps);

  // Readies a kernel that can step this one's states alongside other helpers, or returns null. Helper 0 is
  // for this kernel's own thread. While any helper is at work, this kernel answers only `are_same` and
  // `hash`.
  const struct sf_kernel* (*helper)(void* self, uint32_t number);
} sf_kernel;

#ifdef __cplusplus
}
#endif
