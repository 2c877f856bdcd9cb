#include "array/array.h"
#include "classes.h"
#include "containers.h"
#include "natives.h"

namespace sf {
namespace {

Span span_in(Value container, Value slice) {
  Slice* bounds = slice.as<Slice>();
  return span_of(bounds->start, bounds->stop, bounds->step, length(container).integer());
}

Value slice_of(Value container, Span span) {
  switch (kind_of(container)) {
    case Kind::ByteList:
    case Kind::List: return list_slice(container.as<List>(), span);
    case Kind::Str: {
      std::string_view text = ascii_of(container);
      std::string part(span.count, 0);
      for (int64_t i = 0; i < span.count; ++i) part[i] = text[span.start + i * span.step];
      return make_str(part);
    }
    case Kind::Pair:
    case Kind::Tuple: {
      Items items = items_of(container);
      if (span.step == 1 && static_cast<size_t>(span.count) == items.size) return to_tuple(container);
      if (span.step == 1) return make_tuple({items.at + span.start, static_cast<size_t>(span.count)});
      return to_tuple(list_slice(make_list(items).as<List>(), span));
    }
    case Kind::Range: {
      Range* range = container.as<Range>();
      if (std::abs(range->step) > INT32_MAX || std::abs(span.step) > INT32_MAX) decline("a step this large");
      int64_t start = range->start + span.start * range->step, step = range->step * span.step;
      return make_range(start, start + span.count * step, step);
    }
    default: decline("a slice of this value");
  }
}

[[noreturn]] void refuse(Value container) {
  Kind kind = kind_of(container);
  if (kind == Kind::None || kind == Kind::Int || is_set(kind) || is_tuple(kind)) raise(kTypeError);
  decline("a subscript on this value");
}

}  // namespace

Value make_slice(Value start, Value stop, Value step) {
  Slice* slice = make<Slice>(Kind::Slice, kSlice);
  slice->start = start;
  slice->stop = stop;
  slice->step = step;
  return slice;
}

Value get_item_slowly(Value container, Value key) {
  Kind kind = kind_of(container);
  if (kind == Kind::Dict) {
    Value value = lookup(container.as<Dict>(), key);
    return value ? value : missing_item(container.as<Dict>(), key);
  }
  if (kind == Kind::Array) return array_get(container.as<Array>(), key);
  if (Value method = special_method(container, "__getitem__")) return call(method, container, key);
  if (key.is(Kind::Slice)) return slice_of(container, span_in(container, key));
  auto position = [&] { return position_in(to_index(key), length(container).integer()); };
  switch (kind) {
    case Kind::ByteList:
    case Kind::List:
    case Kind::Deque: return container.as<List>()->at(position());
    case Kind::Tuple: return unpacked(container, position());
    case Kind::Pair: return position() ? second_of(container) : first_of(container);
    case Kind::Str:
      if (str_of(container)->is_bytes) return small_int(static_cast<uint8_t>(text_of(container)[position()]));
      return character(ascii_of(container)[position()]);
    case Kind::Range:
      return small_int(container.as<Range>()->start + position() * container.as<Range>()->step);
    case Kind::Class:
      for (Value member : tuple_items(or_else(container.as<Class>()->members, tuple_of()))) {
        if (get_attribute(member, literal("name")) == key) return member;
      }
      [[fallthrough]];
    default: refuse(container);
  }
}

Value get_named_slowly(Value container, Value name, Hint& hint) {
  Value value = kind_of(container) == Kind::Dict ? lookup(container.as<Dict>(), name, hint) : Value();
  return value ? value : get_item_slowly(container, name);
}

void set_named_slowly(Value container, Value name, Value item, Hint& hint) {
  set_item_slowly(container, name, item);
  if (container.is(Kind::Dict)) lookup(container.as<Dict>(), name, hint);
}

Value get_slice(Value container, Value start, Value stop) {
  if (is_list(kind_of(container)))
    return list_slice(container.as<List>(), span_of(start, stop, None, container.object()->size));
  return get_item_slowly(container, make_slice(start, stop, None));
}

void set_item_slowly(Value container, Value key, Value item) {
  Kind kind = kind_of(container);
  if (is_list(kind) && key.is(Kind::Slice))
    return assign_slice(container.as<List>(), span_in(container, key), item);
  if (is_list(kind) || kind == Kind::Deque) {
    return set_list_item(container.as<List>(), position_in(to_index(key), container.object()->size), item);
  }
  if (kind == Kind::Dict) return insert(container, key, item);
  if (kind == Kind::Array) return array_set(container.as<Array>(), key, item);
  Value method = special_method(container, "__setitem__");
  if (!method) refuse(container);
  call(method, container, key, item);
}

void delete_item(Value container, Value key) {
  Kind kind = kind_of(container);
  if (is_list(kind) && key.is(Kind::Slice)) {
    delete_slice(container.as<List>(), span_in(container, key));
  } else if (is_list(kind)) {
    pop_at(container.as<List>(), position_in(to_index(key), container.object()->size));
  } else if (kind != Kind::Dict) {
    decline("del on this value");
  } else if (!remove_key(container.as<Dict>(), key) && container.object()->cls != kCounter) {
    raise(kKeyError);
  }
}

Int length_slowly(Value container) {
  Kind kind = kind_of(container);
  if (Value method = special_method(container, "__len__")) {
    Value size = call(method, container);
    if (!size.is_int() || size.integer() < 0) decline("this __len__");
    return Int(size.bits);
  }
  if (kind <= Kind::FrozenSet && kind != Kind::Instance) return small_int(container.object()->size);
  switch (kind) {
    case Kind::Pair: return small_int(2);
    case Kind::Str:
      return small_int((str_of(container)->is_bytes ? text_of(container) : ascii_of(container)).size());
    case Kind::Range: return small_int(size_of(container.as<Range>()));
    case Kind::View: return small_int(container.as<View>()->dict->size);
    case Kind::Array: return small_int(array_length(container.as<Array>()));
    case Kind::None:
    case Kind::Int: raise(kTypeError);
    default:
      if (kind == Kind::Class && container.as<Class>()->members)
        return length(container.as<Class>()->members);
      decline("len() of this value");
  }
}

namespace {

const Natives kNatives = {
    {"builtins.len", "container /", [](Value container) { return Value(length(container)); }},
    {"builtins.slice", "first stop? step? /",
     [](Value first, Value stop, Value step) {
       return stop ? make_slice(first, stop, or_else(step, None)) : make_slice(None, first, None);
     }},
    {"builtins.slice.start", "@self", [](Value self) { return self.as<Slice>()->start; }},
    {"builtins.slice.stop", "@self", [](Value self) { return self.as<Slice>()->stop; }},
    {"builtins.slice.step", "@self", [](Value self) { return self.as<Slice>()->step; }},
};

}  // namespace
}  // namespace sf
