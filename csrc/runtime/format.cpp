// Values as text: str(), repr(), f-strings, format() and %.
#include <algorithm>
#include <charconv>

#include "array/array.h"
#include "classes.h"
#include "containers.h"
#include "natives.h"
#include "numbers.h"

namespace sf {
namespace {

constexpr const char* kUnprintable = "printing this value";
constexpr const char* kUnknownFormat = "this format";

std::string float_digits(double number, std::chars_format format, auto... precision) {
  char text[512];
  return {text, std::to_chars(text, text + sizeof text, number, format, precision...).ptr};
}

std::string float_repr(double number) {
  double size = std::fabs(number);
  if (size != 0 && (size < 1e-4 || size >= 1e16)) return float_digits(number, std::chars_format::scientific);
  return float_digits(number, std::chars_format::fixed) + (is_whole(number) ? ".0" : "");
}

void append_all(std::string& out, Value iterable, std::string_view open, std::string_view close) {
  out += open;
  for (const char* separator = ""; Value item : items_of(iterable))
    append_repr(out += std::exchange(separator, ", "), item);
  out += close;
}

void append_quoted(std::string& out, std::string_view text) {
  char quote = text.find('\'') != text.npos && text.find('"') == text.npos ? '"' : '\'';
  out += quote;
  for (char c : text) {
    bool is_named = c == '\n' || c == '\t' || c == '\r';
    if (!is_named && (c < ' ' || c > '~')) decline(kUnprintable);
    if (is_named || c == quote || c == '\\') out += '\\';
    out += c == '\n' ? 'n' : c == '\t' ? 't' : c == '\r' ? 'r' : c;
  }
  out += quote;
}

// Takes a run of digits off the front, or returns -1.
int take_number(std::string_view& text) {
  int number = -1;
  text.remove_prefix(std::from_chars(text.begin(), text.end(), number).ptr - text.begin());
  if (number < -1 || number > 100) decline(kUnknownFormat);
  return number;
}

// The part of the format language that is [[fill]align][+][0][width][.precision][type].
std::string formatted(Value value, std::string_view spec) {
  auto is_align = [&](size_t at) {
    return spec.size() > at && (spec[at] == '<' || spec[at] == '>' || spec[at] == '^');
  };
  size_t prefix = is_align(1) ? 2 : is_align(0);
  char fill = prefix == 2 ? spec[0] : ' ', align = prefix ? spec[prefix - 1] : value.is_str() ? '<' : '>';
  spec.remove_prefix(prefix);
  bool is_signed = spec.starts_with('+');
  spec.remove_prefix(is_signed);
  bool zeros = spec.starts_with('0');
  if (spec.starts_with('-') || (is_signed && value.is_str()) || (zeros && (prefix || value.is_str())))
    decline(kUnknownFormat);
  int width = take_number(spec), precision = -1;
  if (spec.starts_with('.')) precision = take_number(spec = spec.substr(1));

  Value number = class_id_of(value) == kNumpyBool || is_model_object(value) ? Value() : plain_number(value);
  size_t base = spec == "b" ? 2 : spec == "x" || spec == "X" ? 16 : spec == "d" || spec.empty() ? 10 : 0;
  std::string text;
  if (value.is_str() && (spec.empty() || spec == "s") && precision < 0) {
    text = ascii_of(value);
  } else if (number && is_integer(number) && base && precision < 0) {
    text = integer_digits(number, base);
  } else if (number && spec == "f") {
    text = float_digits(to_double(number), std::chars_format::fixed, precision < 0 ? 6 : precision);
  } else {
    decline(kUnknownFormat);
  }
  if (spec == "X") std::ranges::transform(text, text.begin(), [](char c) { return std::toupper(c); });
  if (is_signed && !text.starts_with('-')) text.insert(text.begin(), '+');
  size_t padding = std::max<int>(width - text.size(), 0), before = align == '<'   ? 0
                                                                   : align == '^' ? padding / 2
                                                                                  : padding;
  if (zeros) return text.insert(is_signed || text.starts_with('-'), padding, '0');
  return text.insert(0, before, fill).append(padding - before, fill);
}

template <bool is_percent, class Format>
Value remembering_colours(Value value, Value format, Format format_afresh) {
  if (!value.is_byte() || value.integer() >= SF_COLOURS) return format_afresh();
  auto& known = heap().formatted_colours[value.integer() * 2 + is_percent];
  if (known.first != format) known = {format, format_afresh()};
  return known.second;
}

Value repr(Value value) {
  std::string text;
  append_repr(text, value);
  return make_str(text);
}

Value format_method(Value self, Value arguments, Value keywords) {
  std::string out;
  std::string_view rest = ascii_of(self);
  int64_t unnamed = 0;
  bool is_numbered = false;
  for (size_t at; (at = rest.find_first_of("{}")) != rest.npos;) {
    out += rest.substr(0, at);
    size_t end = rest.find_first_of("{}", at + 1);
    if (end == at + 1 && rest[end] == rest[at]) {
      out += rest[at];
    } else if (end == rest.npos || rest[at] != '{' || rest[end] != '}') {
      decline(kUnknownFormat);
    } else {
      std::string_view field = rest.substr(at + 1, end - at - 1), name = field.substr(0, field.find(':'));
      Value spec = make_str(field.substr(std::min(name.size() + 1, field.size())));
      int index = name.empty() ? unnamed++ : take_number(name);
      is_numbered |= index >= 0 && !field.empty() && field[0] != ':';
      if ((unnamed && is_numbered) || (index >= 0 && !name.empty()) || name.find_first_of("!.[") != name.npos)
        decline(kUnknownFormat);
      out += ascii_of(format_field(
          index >= 0 ? get_item(arguments, small_int(index)) : get_item(keywords, make_str(name)), 0, spec));
    }
    rest.remove_prefix(end + 1);
  }
  return make_str(out += rest);
}

template <int base>
Value prefixed(Value value) {
  std::string digits = integer_digits(is_integer(value) ? value : small_int(to_index(value)), base);
  return make_str(digits.insert(digits.starts_with('-'), base == 2 ? "0b" : "0x"));
}

const Natives kNatives = {
    {"builtins.str", "object?", [](Value value) { return value ? to_str(value) : make_str(""); }},
    {"builtins.repr", "value /", repr},
    {"builtins.format", "value spec? /",
     [](Value value, Value spec) { return format_field(value, 0, or_else(spec, make_str(""))); }},
    {"builtins.str.format", "self / *arguments **keywords", format_method},
    {"builtins.bin", "number /", prefixed<2>},
    {"builtins.hex", "number /", prefixed<16>},
    // A model's output goes nowhere on either engine.
    {"builtins.print", "*values sep? end? flush?", [](Value, Value, Value, Value) { return None; }},
};

}  // namespace

void append_repr(std::string& out, Value value) {
  Nested nested;
  Kind kind = kind_of(value);
  spend(out.size() / 1024);
  if (Value method = special_method(value, "__repr__")) return void(out += ascii_of(call(method, value)));
  switch (class_id_of(value)) {
    case kNoneType: out += "None"; return;
    case kBool: out += value == True ? "True" : "False"; return;
    case kInt: out += integer_digits(value, 10); return;
    case kFloat: out += float_repr(value.as<Float>()->number); return;
    case kList: return append_all(out, value, "[", "]");
    case kTuple: return append_all(out, value, "(", length(value).integer() == 1 ? ",)" : ")");
    case kSet:
    case kFrozenSet:
      if (!value.object()->size) return void(out += kind == Kind::Set ? "set()" : "frozenset()");
      return append_all(out, value, kind == Kind::Set ? "{" : "frozenset({", kind == Kind::Set ? "}" : "})");
    case kStr: return append_quoted(out, ascii_of(value));
    case kDict: {
      out += '{';
      const char* separator = "";
      for_each_entry(value.as<Dict>(), [&](Value key, Value item) {
        append_repr(out += std::exchange(separator, ", "), key);
        append_repr(out += ": ", item);
      });
      out += '}';
      return;
    }
    default: decline(kUnprintable);
  }
}

Value to_str(Value value) {
  if (class_id_of(value) == kStr) return value;
  if (class_id_of(value) == kNumpyBool) return repr(boolean(truth(value)));
  if (kind_of(value) == Kind::NumpyInt) return repr(plain_number(value));
  if (Value method = special_method(value, "__str__")) return make_str(ascii_of(call(method, value)));
  if (is_model_object(value) && (class_of(value)->members || is_instance(value, class_at(kBaseException))))
    decline(kUnprintable);
  return repr(value);
}

Value format_field(Value value, int conversion, Value specification) {
  if (conversion) value = conversion == 'r' ? repr(value) : to_str(value);
  if (special_method(value, "__format__")) decline(kUnknownFormat);
  return remembering_colours<false>(value, specification, [=] {
    return ascii_of(specification).empty() ? to_str(value)
                                           : make_str(formatted(value, ascii_of(specification)));
  });
}

static Value interpolate(Value format, Value arguments) {
  Items values = is_tuple(kind_of(arguments)) ? items_of(arguments) : Items{&arguments, 1};
  std::string out;
  std::string_view rest = ascii_of(format);
  for (size_t at; (at = rest.find('%')) != rest.npos;) {
    out += rest.substr(0, at);
    size_t end = rest.find_first_not_of("0123456789.", at + 1);
    if (end == rest.npos) decline(kUnknownFormat);
    std::string_view spec = rest.substr(at + 1, end - at);
    rest.remove_prefix(end + 1);
    if (spec == "%") {
      out += '%';
      continue;
    }
    if (!values.size || (spec != "s" && spec != "r" && spec.find_first_of("dxf") == spec.npos))
      decline(kUnknownFormat);
    bool is_conversion = spec == "s" || spec == "r";
    out +=
        ascii_of(format_field(values[0], is_conversion ? spec[0] : 0, make_str(is_conversion ? "" : spec)));
    values = values.from(1);
  }
  if (values.size) decline(kUnknownFormat);
  return make_str(out += rest);
}

Value percent_format(Value format, Value arguments) {
  return remembering_colours<true>(arguments, format, [=] { return interpolate(format, arguments); });
}

}  // namespace sf
