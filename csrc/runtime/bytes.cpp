// bytes, as far as models use them: as keys that stand for grids.
#include <cstring>

#include "array/array.h"
#include "classes.h"
#include "containers.h"
#include "natives.h"

namespace sf {
namespace {

Value bytes_from(const void* data, size_t size) { return make_bytes({static_cast<const char*>(data), size}); }

Value construct(Value source) {
  if (class_id_of(source) == kBytes) return source;
  Kind kind = kind_of(source);
  bool is_plain = is_list(kind) || is_tuple(kind) || kind == Kind::Generator;
  List* list = is_plain ? narrowed(to_list(source).as<List>()) : nullptr;
  if (!list || list->kind != Kind::ByteList) decline("bytes() of this value");
  return bytes_from(list->bytes, list->size);
}

Value join(Value self, Value iterable) {
  std::string joined;
  for (std::string_view separator; Value part : items_of(iterable)) {
    if (class_id_of(part) != kBytes) decline("joining what is not bytes");
    (joined += std::exchange(separator, text_of(self))) += text_of(part);
    spend(text_of(part).size());
  }
  return bytes_from(joined.data(), joined.size());
}

Value array_bytes(Value self) {
  Array* array = self.as<Array>();
  size_t count = array->shape.count(), width = item_size(array->dtype);
  if (array->dtype == kFloat64) return bytes_from(elements<double>(array), count * width);
  const int64_t* words = elements<int64_t>(array);
  char* bytes = allocate_array<char>(count * width + sizeof *words);
  for (size_t i = 0; i < count; ++i) std::memcpy(bytes + i * width, words + i, sizeof *words);
  return bytes_from(bytes, count * width);
}

const Natives kNatives = {
    {"builtins.bytes", "source", construct},
    {"builtins.bytes.join", "self iterable /", join},
    {"numpy.ndarray.tobytes", "self /", array_bytes},
};

}  // namespace
}  // namespace sf
