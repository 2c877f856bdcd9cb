// Whole grids, which every step makes, copies and returns. Their rows' headers lie side by side.
#pragma once

#include "kernel.h"
#include "list.h"

namespace sf {

// The headers that a copy of one global grid starts with, as models copy the same background at each step.
struct RowTemplate {
  const Object* source = nullptr;
  List rows[SF_SIDE];
};

// Makes `grid` a list of rows that borrow `cells`.
void fill_grid(List* grid, const uint8_t* cells);
// Absent unless `grid` is a global whose rows can all be borrowed.
Value copy_global_grid(Value grid);
// False unless `rows` are all lists of SF_SIDE bytes.
bool find_rows(const Value* rows, const uint8_t** bytes);

}  // namespace sf
