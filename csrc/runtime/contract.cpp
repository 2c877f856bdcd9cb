#include "contract.h"

#include <bit>
#include <cstring>

#include "array/array.h"
#include "classes.h"
#include "containers.h"
#include "lazy.h"
#include "numbers.h"

namespace sf {
namespace {

constexpr const char* kMalformedGrid = "a malformed grid";

void point_rows(sf_prediction& prediction, const uint8_t* cells) {
  for (size_t y = 0; y < SF_SIDE; ++y) prediction.rows[y] = cells + y * SF_SIDE;
}

const uint8_t* row_bytes(Value row) {
  if (kind_of(row) == Kind::ByteList && row.object()->size == SF_SIDE) return row.as<List>()->bytes;
  Items cells = items_of(row);
  if (cells.size != SF_SIDE) decline(kMalformedGrid);
  uint8_t* bytes = allocate_array<uint8_t>(SF_SIDE);
  for (size_t x = 0; x < SF_SIDE; ++x) {
    Value colour = cells[x].is_int() ? cells[x] : plain_number(cells[x]);
    if (!colour.is_byte()) decline(kMalformedGrid);
    bytes[x] = colour.integer();
  }
  return bytes;
}

void read_grid(Value grid, sf_prediction& prediction) {
  if (grid.is(Kind::LazyGrid)) return point_rows(prediction, grid.as<Lazy>()->cells);
  if (grid.is(Kind::Array)) {
    Array* array = grid.as<Array>();
    if (!array->buffer->is_narrow) array = cast(array, kInt64);
    bool is_exact = grid.as<Array>()->dtype != kFloat64 ||
                    !array_contains(as_array(array_compare(Cmp::Eq, array, grid)), False);
    if (array->shape != Shape{2, {SF_SIDE, SF_SIDE}} || !array->buffer->is_narrow || !is_exact)
      decline(kMalformedGrid);
    return point_rows(prediction, elements<uint8_t>(array));
  }
  Items rows = items_of(grid);
  if (rows.size != SF_SIDE) decline(kMalformedGrid);
  if (!find_rows(rows.at, prediction.rows)) std::ranges::transform(rows, prediction.rows, row_bytes);
}

uint32_t read_flags(Value info) {
  if (info.is(Kind::Opaque)) decline("this info");
  if (kind_of(info) != Kind::Dict) return 0;
  // An info is a few entries, so going over them beats looking three up.
  Value level_up = literal("level_up"), dead = literal("dead"), win = literal("win");
  if (info.as<Dict>()->keys->mixed) decline("this info");
  uint32_t flags = 0;
  for_each_entry(info.as<Dict>(), [&](Value name, Value value) {
    uint32_t bit = name == level_up ? SF_LEVEL_UP : name == dead ? SF_DEAD : name == win ? SF_WIN : 0;
    if (value != False && bit && truth(value)) flags |= bit;
  });
  return flags;
}

// The int that `value` is, if it lies from 0 up to `limit`; otherwise -1.
int16_t number_below(Value value, int64_t limit) {
  Value number = plain_number(value);
  return number.is_int() && number.integer() >= 0 && number.integer() < limit ? number.integer() : -1;
}

}  // namespace

Value read_prediction(Value result, Value state, sf_prediction& prediction) {
  Items parts = result.is(Kind::Tuple) ? tuple_items(result) : Items{&result, 1};
  if (!parts.size) decline(kMalformedGrid);
  prediction.flags = parts.size > 1 ? read_flags(parts[1]) : 0;
  read_grid(parts[0], prediction);
  return parts.size > 2 ? parts[2] : state;
}

const uint64_t* IgnoredCells::read(Value result) {
  constexpr const char* kIrregular = "this info[\"ignore\"]";
  Items parts = result.is(Kind::Tuple) ? tuple_items(result) : Items{};
  if (parts.size < 2 || kind_of(parts[1]) != Kind::Dict) return nullptr;
  Value given = lookup(parts[1].as<Dict>(), literal("ignore"));
  if (!given || given == None) return nullptr;
  auto items_in = [&](Value value) {
    if (!is_list(kind_of(value)) && !is_tuple(kind_of(value))) decline(kIrregular);
    return items_of(value);
  };
  std::vector<std::array<int64_t, 4>> rectangles;
  for (Value rectangle : items_in(given)) {
    Items numbers = items_in(rectangle);
    if (numbers.size != 4 || rectangles.size() == SF_CELLS) decline(kIrregular);
    std::ranges::transform(numbers, rectangles.emplace_back().begin(), [&](Value number) {
      if (!(number = plain_number(number)).is_int()) decline(kIrregular);
      return number.integer();
    });
  }
  return cover(rectangles);
}

const uint64_t* IgnoredCells::cover(const std::vector<std::array<int64_t, 4>>& rectangles) {
  auto before = [](int64_t x) { return x <= 0 ? 0 : x >= SF_SIDE ? UINT64_MAX : (uint64_t{1} << x) - 1; };
  rows_ = {};
  for (auto [x, y, width, height] : rectangles) {
    for (int64_t row = std::max<int64_t>(y, 0); row < std::min<int64_t>(y + height, SF_SIDE); ++row)
      rows_[row] |= before(x + width) & ~before(x);
  }
  int cells = 0;
  for (uint64_t row : rows_) cells += std::popcount(row);
  return cells <= SF_CELLS / 2 ? rows_.data() : nullptr;
}

// An action is 3, (3,), (3, None, None) or (6, x, y), in a tuple or a list.
bool MoveList::add_action(Value action) {
  Kind kind = kind_of(action);
  Items parts = is_list(kind) || is_tuple(kind) || kind == Kind::Array ? items_of(action) : Items{&action, 1};
  if (parts.size != 1 && parts.size != 3) return false;
  int16_t id = number_below(parts[0], SF_LAST_ACTION + 1);
  if (id == SF_CLICK && parts.size == 3) {
    int16_t x = number_below(parts[1], SF_SIDE), y = number_below(parts[2], SF_SIDE);
    if (x < 0 || y < 0) return false;
    actions_.push_back({id, x, y});
    return true;
  }
  if (id <= SF_RESET || id == SF_CLICK || (parts.size == 3 && (parts[1] != None || parts[2] != None)))
    return false;
  actions_.push_back({id, SF_NO_POINT, SF_NO_POINT});
  return true;
}

sf_moves MoveList::read(Value result) {
  constexpr const char* kMalformedMove =
      "a move that is not an action from 1 to 7, a click (6, x, y) on the grid, or a list of those";
  actions_.clear();
  ends_.clear();
  for (Value move : items_of(result)) {
    if (!add_action(move)) {
      if (!is_list(kind_of(move)) || !move.object()->size) decline(kMalformedMove);
      for (Value action : items_of(move)) {
        if (!add_action(action)) decline(kMalformedMove);
      }
    }
    ends_.push_back(actions_.size());
  }
  return {actions_.data(), ends_.data(), static_cast<uint32_t>(ends_.size())};
}

bool MoveList::operator==(const MoveList& other) const {
  auto same = [](sf_action a, sf_action b) { return !std::memcmp(&a, &b, sizeof a); };
  return ends_ == other.ends_ && std::ranges::equal(actions_, other.actions_, same);
}

}  // namespace sf
