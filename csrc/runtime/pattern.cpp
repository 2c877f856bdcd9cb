#include "classes.h"
#include "containers.h"

namespace sf {
namespace {

Kind subject_kind(Value subject) {
  Kind kind = kind_of(subject);
  if (kind == Kind::Opaque) decline("matching a foreign object");
  return kind;
}

}  // namespace

bool is_sequence_subject(Value subject) {
  Kind kind = subject_kind(subject);
  return kind <= Kind::Deque || kind == Kind::Pair || kind == Kind::Range;
}

bool is_mapping_subject(Value subject) { return subject_kind(subject) == Kind::Dict; }

Value positional_part(Value subject, Value cls, Int index) {
  uint32_t id = cls.object()->size;
  if (id >= kBool && id <= kFrozenSet && index.integer() == 0) return subject;
  Items names = items_of(get_attribute(cls, literal("__match_args__")));
  if (static_cast<size_t>(index.integer()) >= names.size) decline("this many positional patterns");
  return find_attribute(subject, names[index.integer()]);
}

Value named_part(Value subject, Value name) { return find_attribute(subject, name); }

}  // namespace sf
