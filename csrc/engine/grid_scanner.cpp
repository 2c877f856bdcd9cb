#include "grid_scanner.h"

namespace sf {
namespace {

void skip_spaces(std::string_view& text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
}

// Takes the mark, and the spaces after it.
bool take(std::string_view& text, char mark) {
  if (!text.starts_with(mark)) return false;
  text.remove_prefix(1);
  skip_spaces(text);
  return true;
}

// What follows the outermost object's key, or nothing.
std::string_view after_grid_key(std::string_view line) {
  constexpr std::string_view kKey = "\"grid\":";
  int depth = 0;
  for (size_t i = 0; i < line.size(); ++i) {
    depth += (line[i] == '{' || line[i] == '[') - (line[i] == '}' || line[i] == ']');
    if (line[i] != '"') continue;
    if (depth == 1 && line.substr(i).starts_with(kKey)) return line.substr(i + kKey.size());
    for (++i; i < line.size() && line[i] != '"';) i += line[i] == '\\' ? 2 : 1;
  }
  return {};
}

bool parse_row(std::string_view& text, uint8_t* cells) {
  auto digit = [&] { return text.empty() ? 10u : static_cast<unsigned>(text[0] - '0'); };
  for (size_t x = 0; x < SF_SIDE; ++x) {
    if (!take(text, x ? ',' : '[')) return false;
    unsigned colour = digit();
    if (colour > 9) return false;
    text.remove_prefix(1);
    if (colour == 1 && digit() < SF_COLOURS - 10) colour = 10 + digit(), text.remove_prefix(1);
    cells[x] = colour;
  }
  if (!text.starts_with(']')) return false;
  return text.remove_prefix(1), true;
}

}  // namespace

bool GridScanner::read_row(std::string_view& text, size_t y) {
  std::string& known = row_texts_[y];
  if (!known.empty() && text.starts_with(known)) return text.remove_prefix(known.size()), true;
  known.clear();
  std::string_view rest = text;
  if (!parse_row(rest, &cells_[y * SF_SIDE])) return false;
  known = text.substr(0, text.size() - rest.size());
  text = rest;
  return true;
}

std::optional<std::string_view> GridScanner::scan(std::string_view line) {
  std::string_view text = after_grid_key(line);
  skip_spaces(text);
  const char* start = text.data();
  for (size_t y = 0; y < SF_SIDE; ++y) {
    if (!take(text, y ? ',' : '[') || !read_row(text, y)) return std::nullopt;
  }
  if (!text.starts_with(']')) return std::nullopt;
  return std::string_view(start, text.data() + 1);
}

}  // namespace sf
