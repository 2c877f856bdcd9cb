// Takes the grid out of each row of a JSON log, as it is nearly all of the text.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "frames.h"

namespace sf {

class GridScanner {
 public:
  // Where the value of the object's "grid" is, if it is 64 rows of 64 plainly written colours. Anything else,
  // and all the rest of the line, is left for a JSON library to judge.
  std::optional<std::string_view> scan(std::string_view line);
  const Cells& cells() const { return cells_; }

 private:
  bool read_row(std::string_view& text, size_t y);

  Cells cells_{};
  // What each row of cells was read from. Most are the same on the next line, and are not parsed again.
  std::array<std::string, SF_SIDE> row_texts_;
};

}  // namespace sf
