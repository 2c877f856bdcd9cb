// The methods of strings.
#include <algorithm>
#include <cctype>

#include "classes.h"
#include "containers.h"
#include "natives.h"
#include "support/short_runs.h"

namespace sf {

std::string_view ascii_of(Value value) {
  if (!value.is_str()) value = underlying(value);
  if (!value.is_str() || !str_of(value)->is_ascii) decline("this operation on what is not an ASCII string");
  return text_of(value);
}

Value concatenate(Items strings) {
  size_t size = 0;
  for (Value part : strings) size += ascii_of(part).size();
  char* text = allocate_array<char>(size);
  for (uint8_t* next = reinterpret_cast<uint8_t*>(text); Value part : strings) {
    move_bytes(next, reinterpret_cast<const uint8_t*>(str_of(part)->text()), str_of(part)->size);
    next += str_of(part)->size;
  }
  return make_str({text, size});
}

namespace {

constexpr std::string_view kWhitespace = " \t\n\v\f\r\x1c\x1d\x1e\x1f";
constexpr size_t kNowhere = std::string_view::npos;

Value join(Value separator, Value iterable) {
  Items parts = items_of(iterable);
  if (ascii_of(separator).empty() || parts.size < 2) return concatenate(parts);
  Value* all = allocate_array<Value>(2 * parts.size);
  for (size_t i = 0; i < parts.size; ++i) all[2 * i] = parts[i], all[2 * i + 1] = separator;
  return concatenate({all, 2 * parts.size - 1});
}

Value split(Value self, Value separator, Value most) {
  std::string_view rest = ascii_of(self), mark = is_given(separator) ? ascii_of(separator) : "";
  if (is_given(separator) && mark.empty()) raise(kValueError);
  Value parts = empty_list();
  for (int64_t left = most ? to_index(most) : -1;; --left) {
    if (mark.empty()) {
      rest.remove_prefix(std::min(rest.find_first_not_of(kWhitespace), rest.size()));
      if (rest.empty()) return parts;
    }
    size_t end = left == 0 ? kNowhere : mark.empty() ? rest.find_first_of(kWhitespace) : rest.find(mark);
    push(parts, make_str(rest.substr(0, end)));
    if (end == kNowhere) return parts;
    rest.remove_prefix(end + mark.size());
  }
}

Value split_lines(Value self) {
  if (ascii_of(self).find_first_of("\v\f\r\x1c\x1d\x1e") != kNowhere) decline("these line breaks");
  List* lines = split(self, literal("\n"), Value()).as<List>();
  if (text_of(lines->at(lines->size - 1)).empty()) --lines->size;
  return lines;
}

template <bool left, bool right>
Value strip(Value self, Value characters) {
  std::string_view text = ascii_of(self),
                   unwanted = is_given(characters) ? ascii_of(characters) : kWhitespace;
  if (left) text.remove_prefix(std::min(text.find_first_not_of(unwanted), text.size()));
  if (right) text = text.substr(0, text.find_last_not_of(unwanted) + 1);
  return make_str(text);
}

template <bool at_start>
Value has_affix(Value self, Value affixes) {
  return boolean(std::ranges::any_of(affixes.is(Kind::Tuple) ? tuple_items(affixes) : Items{&affixes, 1},
                                     [self](Value affix) {
                                       return at_start ? ascii_of(self).starts_with(ascii_of(affix))
                                                       : ascii_of(self).ends_with(ascii_of(affix));
                                     }));
}

Value find(Value self, Value part, Value start) {
  int64_t from = is_given(start) ? to_index(start) : 0;
  if (from < 0) from = std::max<int64_t>(from + ascii_of(self).size(), 0);
  return small_int(ascii_of(self).find(ascii_of(part), from));
}

Value index(Value self, Value part, Value start) {
  Value position = find(self, part, start);
  if (position.integer() < 0) raise(kValueError);
  return position;
}

Value split_at(Value self, Value mark, Value most) {
  if (ascii_of(mark).empty()) decline("an empty pattern");
  return split(self, mark, most);
}

template <int (*convert)(int)>
Value converted(Value self) {
  std::string text(ascii_of(self));
  for (char& byte : text) byte = static_cast<char>(convert(byte));
  return make_str(text);
}

template <bool every_word>
Value capitalized(Value self) {
  std::string text(ascii_of(self));
  for (size_t i = 0; i < text.size(); ++i) {
    bool is_initial = !i || (every_word && !std::isalpha(text[i - 1]));
    text[i] = static_cast<char>(is_initial ? std::toupper(text[i]) : std::tolower(text[i]));
  }
  return make_str(text);
}

template <int (*test)(int)>
Value all_are(Value self) {
  return boolean(!ascii_of(self).empty() && std::ranges::all_of(ascii_of(self), test));
}

template <int (*wanted)(int), int (*unwanted)(int)>
Value has_case(Value self) {
  return boolean(std::ranges::any_of(ascii_of(self), wanted) &&
                 std::ranges::none_of(ascii_of(self), unwanted));
}

template <bool on_left>
Value justify(Value self, Value width, Value fill) {
  if (fill && ascii_of(fill).size() != 1) raise(kTypeError);
  Value padding =
      arithmetic(Op::Mul, or_else(fill, character(' ')), small_int(to_index(width) - ascii_of(self).size()));
  return on_left ? join_fields(self, padding) : join_fields(padding, self);
}

Value zero_fill(Value self, Value width) {
  std::string text(ascii_of(self));
  size_t zeros = checked_size(std::max<int64_t>(to_index(width) - text.size(), 0));
  spend(zeros);
  return make_str(text.insert(text.starts_with('-') || text.starts_with('+'), zeros, '0'));
}

template <bool from_left>
Value partition(Value self, Value mark) {
  std::string_view text = ascii_of(self);
  if (ascii_of(mark).empty()) raise(kValueError);
  size_t at = from_left ? text.find(ascii_of(mark)) : text.rfind(ascii_of(mark));
  Value empty = make_str("");
  if (at == kNowhere) return from_left ? tuple_of(self, empty, empty) : tuple_of(empty, empty, self);
  return tuple_of(make_str(text.substr(0, at)), mark, make_str(text.substr(at + ascii_of(mark).size())));
}

Value split_from_right(Value self, Value separator, Value most) {
  auto backwards = [](Value text) {
    return is_given(text) ? make_str(std::string(ascii_of(text).rbegin(), ascii_of(text).rend())) : text;
  };
  Value parts = empty_list();
  for (Value part : items_of(split(backwards(self), backwards(separator), most)))
    push(parts, backwards(part));
  return reverse_list(parts.as<List>()), parts;
}

template <bool at_start>
Value remove_affix(Value self, Value affix) {
  size_t size = ascii_of(affix).size();
  if (has_affix<at_start>(self, affix) == False) return self;
  return make_str(ascii_of(self).substr(at_start ? size : 0, ascii_of(self).size() - size));
}

int is_space(int byte) { return kWhitespace.find(static_cast<char>(byte)) != kNowhere; }

const Natives kNatives = {
    {"builtins.str.join", "self iterable /", join},
    {"builtins.str.split", "self / sep? maxsplit?", split},
    {"builtins.str.rsplit", "self / sep? maxsplit?", split_from_right},
    {"builtins.str.partition", "self separator /", partition<true>},
    {"builtins.str.rpartition", "self separator /", partition<false>},
    {"builtins.str.removeprefix", "self prefix /", remove_affix<true>},
    {"builtins.str.removesuffix", "self suffix /", remove_affix<false>},
    {"builtins.str.isspace", "self /", all_are<is_space>},
    {"builtins.str.splitlines", "self /", split_lines},
    {"builtins.str.strip", "self characters? /", strip<true, true>},
    {"builtins.str.lstrip", "self characters? /", strip<true, false>},
    {"builtins.str.rstrip", "self characters? /", strip<false, true>},
    {"builtins.str.startswith", "self prefix /", has_affix<true>},
    {"builtins.str.endswith", "self suffix /", has_affix<false>},
    {"builtins.str.find", "self part start? /", find},
    {"builtins.str.index", "self part start? /", index},
    {"builtins.str.rfind", "self part /",
     [](Value self, Value part) { return Value(small_int(ascii_of(self).rfind(ascii_of(part)))); }},
    {"builtins.str.count", "self part /",
     [](Value self, Value part) {
       return Value(small_int(split_at(self, part, Value()).object()->size - 1));
     }},
    {"builtins.str.replace", "self old new count? /",
     [](Value self, Value old, Value other, Value most) {
       return ascii_of(other), join(other, split_at(self, old, most));
     }},
    {"builtins.str.upper", "self /", converted<std::toupper>},
    {"builtins.str.lower", "self /", converted<std::tolower>},
    {"builtins.str.capitalize", "self /", capitalized<false>},
    {"builtins.str.title", "self /", capitalized<true>},
    {"builtins.str.isdigit", "self /", all_are<std::isdigit>},
    {"builtins.str.isalpha", "self /", all_are<std::isalpha>},
    {"builtins.str.isalnum", "self /", all_are<std::isalnum>},
    {"builtins.str.isupper", "self /", has_case<std::isupper, std::islower>},
    {"builtins.str.islower", "self /", has_case<std::islower, std::isupper>},
    {"builtins.str.ljust", "self width fill? /", justify<true>},
    {"builtins.str.rjust", "self width fill? /", justify<false>},
    {"builtins.str.zfill", "self width /", zero_fill},
    {"builtins.ord", "character /",
     [](Value text) -> Value {
       if (ascii_of(text).size() != 1) raise(kTypeError);
       return small_int(ascii_of(text)[0]);
     }},
    {"builtins.chr", "code /",
     [](Value code) {
       if (to_index(code) < 0 || to_index(code) > 127) decline("a character beyond ASCII");
       return character(static_cast<char>(to_index(code)));
     }},
};

}  // namespace
}  // namespace sf
