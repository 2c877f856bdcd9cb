// Stored states to CPython's objects.
#include "bridge.h"
#include "runtime/array/array.h"
#include "runtime/containers.h"
#include "runtime/natives.h"
#include "runtime/numbers.h"
#include "runtime/packed_state.h"

namespace sf {

class Exporter {
 public:
  explicit Exporter(Bridge& bridge) : bridge_(bridge) {}

  py::object visit(Value frozen) {
    switch (Kind kind = kind_of(frozen)) {
      case Kind::Int: return py::int_(frozen.integer());
      case Kind::Pair: return py::make_tuple(first_of(frozen).integer(), second_of(frozen).integer());
      case Kind::Str:
        return str_of(frozen)->is_bytes ? py::object(py::bytes(text_of(frozen))) : py::str(text_of(frozen));
      case Kind::None: return py::none();
      case Kind::Bool: return py::bool_(frozen == True);
      case Kind::Marker:
        return py::reinterpret_borrow<py::object>(frozen == Ellipsis ? Py_Ellipsis : Py_NotImplemented);
      case Kind::Native: return bridge_.describer_.attr("native")(payload_of(frozen));
      case Kind::NumpyInt: return type_of(frozen)(payload_of(frozen));
      case Kind::Float: return type_of(frozen)(frozen.as<Float>()->number);
      case Kind::BigInt:
        return type_of(frozen).attr("from_bytes")(bytes(frozen.as<BigInt>()->limbs(), frozen.object()->size),
                                                  "little", py::arg("signed") = true);
      case Kind::Range:
        return type_of(frozen)(frozen.as<Range>()->start, frozen.as<Range>()->stop, frozen.as<Range>()->step);
      case Kind::ByteList:
        return py::list(
            py::bytes(reinterpret_cast<const char*>(byte_payload(frozen)), frozen.object()->size));
      default: return container(kind, frozen, payload(frozen));
    }
  }

 private:
  static py::bytes bytes(const void* words, size_t count) {
    return {static_cast<const char*>(words), count * 8};
  }
  py::object type_of(Value frozen) { return bridge_.classes_[class_id_of(frozen)]; }

  py::list visit_all(Items items) {
    py::list list(items.size);
    for (size_t i = 0; i < items.size; ++i) list[i] = visit(items[i]);
    return list;
  }

  py::dict entries(Value term, Items parts) {
    py::dict dict;
    Items keys = payload(parts[0]), values = parts.from(first_value(term.object()->cls));
    for (size_t i = 0; i < keys.size; ++i) dict[visit(keys[i])] = visit(values[i]);
    return dict;
  }

  py::object container(Kind kind, Value term, Items parts) {
    switch (kind) {
      case Kind::List: return visit_all(parts);
      case Kind::Tuple:
        if (term.object()->cls == kTuple) return py::tuple(visit_all(parts));
        return bridge_.classes_[kTuple].attr("__new__")(type_of(term), visit_all(parts));
      case Kind::Set:
      case Kind::FrozenSet: return type_of(term)(visit_all(parts));
      case Kind::Deque: return type_of(term)(visit_all(parts.from(1)), visit(parts[0]));
      case Kind::Dict:
        if (term.object()->cls == kDefaultDict) return type_of(term)(visit(parts[1]), entries(term, parts));
        return term.object()->cls == kDict ? entries(term, parts) : type_of(term)(entries(term, parts));
      case Kind::Instance:
        return bridge_.describer_.attr("build_instance")(type_of(term), entries(term, parts));
      case Kind::Array: {
        Array* array = thaw_array(term);
        const void* words = array->dtype == kFloat64 ? array->buffer->reals
                                                     : static_cast<const void*>(elements<int64_t>(array));
        return bridge_.describer_.attr("build_array")(bridge_.classes_[array->dtype], visit(parts[2]),
                                                      bytes(words, array->shape.count()));
      }
      case Kind::Alias: {
        if (!aliases_.contains(parts[0].bits)) {
          py::object shared = visit(parts[1]);
          aliases_[parts[0].bits] = shared;
        }
        return aliases_[parts[0].bits];
      }
      case Kind::Atom: return bridge_.atoms_[parts[0].integer()];
      default: return bridge_.describer_.attr("copy_opaque")(bridge_.opaque_states_[parts[0].integer()]);
    }
  }

  Bridge& bridge_;
  std::unordered_map<uint64_t, py::object> aliases_;
};

py::object Bridge::fetch_state(sf_state state) {
  heap_.begin_transition();
  heap_.timer_wound_at = 0;
  return Exporter(*this).visit(unpack_state(state));
}

}  // namespace sf
