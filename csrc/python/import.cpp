// CPython's objects to runtime values.
#include <algorithm>
#include <cstring>

#include "bridge.h"
#include "runtime/array/array.h"
#include "runtime/containers.h"
#include "runtime/natives.h"
#include "runtime/numbers.h"

namespace sf {
namespace {

// A model that makes a class or function on every step gets no more numbers than this.
constexpr size_t kMostAtoms = 4096;

// The first item of a description, in the order of describe.Tag.
enum class Tag {
  Opaque,
  Native,
  Function,
  Generated,
  Class,
  Instance,
  Member,
  NamedTuple,
  Mapping,
  Deque,
  Array,
  Scalar,
  Dtype,
  Descriptor,
  Method,
  Cell,
  Same
};

size_t number_in(std::vector<py::object>& numbered, py::handle object) {
  size_t number = std::ranges::find_if(numbered, [&](const py::object& known) { return known.is(object); }) -
                  numbered.begin();
  if (number == numbered.size()) numbered.push_back(py::reinterpret_borrow<py::object>(object));
  return number;
}

Value from_int(py::handle number) {
  int overflow;
  int64_t small = PyLong_AsLongLongAndOverflow(number.ptr(), &overflow);
  if (!overflow) return make_int(small);
  size_t limbs = number.attr("bit_length")().cast<size_t>() / 64 + 1;
  std::string bytes = py::bytes(number.attr("to_bytes")(limbs * 8, "little", py::arg("signed") = true));
  return int_from_limbs(
      static_cast<uint64_t*>(std::memcpy(allocate(bytes.size()), bytes.data(), bytes.size())), limbs);
}

Value opaque() { return make<Object>(Kind::Opaque, kNoClass); }

Value from_str(py::handle string) {
  Py_ssize_t size;
  const char* text = PyUnicode_AsUTF8AndSize(string.ptr(), &size);
  if (!text) return PyErr_Clear(), opaque();
  return heap().strings.intern({text, static_cast<size_t>(size)},
                               PyUnicode_IS_ASCII(string.ptr()) ? Strings::Form::Ascii : Strings::Form::Utf8,
                               py::hash(string));
}

// Whether hashing it needs none of the model's code, which cannot run before the globals are all there.
bool hashes_natively(Value key) {
  if (!key.is_object()) return true;
  if (key.is(Kind::Tuple) && key.object()->cls == kTuple)
    return std::ranges::all_of(tuple_items(key), hashes_natively);
  return key.is(Kind::Float) || key.is(Kind::BigInt);
}

}  // namespace

class Importer {
 public:
  Importer(Bridge& bridge, bool is_global) : bridge_(bridge), is_global_(is_global) {}

  Value run(py::handle object) {
    Value value = visit(object);
    finish();
    return value;
  }

  void finish() {
    for (size_t i = 0; i < unfinished_classes_.size(); ++i) inherit(unfinished_classes_[i]);
    for (const auto& fill : unfinished_tables_) fill();
    for (Object* object : made_globals_) {
      if (is_set(object->kind)) settle(static_cast<Set*>(object));
    }
    for (Object* object : made_globals_)
      object->flags |= kGlobal | (is_list(object->kind) || object->kind == Kind::Set ? kShared : 0);
    if (!made_globals_.empty()) bridge_.heap_.keep_all();
  }

  Value visit(py::handle object) {
    PyObject* raw = object.ptr();
    PyTypeObject* type = Py_TYPE(raw);
    if (type == &PyLong_Type) return from_int(object);
    if (type == &PyUnicode_Type) return from_str(object);
    if (type == &PyBytes_Type) return make_bytes(object.cast<std::string_view>());
    if (raw == Py_None) return None;
    if (type == &PyBool_Type) return boolean(raw == Py_True);
    if (type == &PyFloat_Type)
      return std::isnan(PyFloat_AS_DOUBLE(raw)) ? opaque() : make_float(PyFloat_AS_DOUBLE(raw));
    if (raw == Py_Ellipsis) return Ellipsis;
    if (raw == Py_NotImplemented) return NotImplemented;
    if (raw == bridge_.unbound_.ptr()) return Value();
    Nested nested;
    if (type == &PyTuple_Type) return make_tuple(visit_all(object));
    if (auto known = copies().find(raw); known != copies().end()) return known->second.value;
    if (type == &PyList_Type) return list(object);
    if (type == &PyDict_Type) return entries(remember(object, new_dict(Kind::Dict, kDict)), object);
    if (type == &PySet_Type || type == &PyFrozenSet_Type) return set(object);
    if (type == &PySlice_Type)
      return make_slice(visit(object.attr("start")), visit(object.attr("stop")), visit(object.attr("step")));
    if (type == &PyRange_Type)
      return make_range(to_index(visit(object.attr("start"))), to_index(visit(object.attr("stop"))),
                        to_index(visit(object.attr("step"))));
    if (auto known = bridge_.globals_.find(raw);
        known != bridge_.globals_.end() && is_singleton(known->second.value))
      return known->second.value;
    return described(object, bridge_.describe_(object));
  }

 private:
  static bool is_singleton(Value value) { return value.is_object() && value.object()->flags & kSingleton; }
  Bridge::Copies& copies() { return is_global_ ? bridge_.globals_ : copies_; }

  template <class T>
  T* remember(py::handle original, T* copy) {
    copies().insert({original.ptr(), {py::reinterpret_borrow<py::object>(original), copy}});
    if (is_global_) made_globals_.push_back(copy);
    return copy;
  }

  template <class T>
  T* remember_atom(py::handle original, T* copy) {
    size_t number = number_in(bridge_.atoms_, original);
    Heap& heap = bridge_.heap_;
    heap.atoms.resize(std::max(heap.atoms.size(), number + 1));
    heap.atoms[number] = copy;
    heap.atom_numbers[copy] = number;
    copy->flags |= kSingleton;
    return remember(original, copy);
  }

  // Takes a list or a tuple.
  Items visit_all(py::handle sequence) {
    size_t size = PySequence_Fast_GET_SIZE(sequence.ptr());
    Value* items = allocate_array<Value>(size);
    for (size_t i = 0; i < size; ++i) items[i] = visit(PySequence_Fast_GET_ITEM(sequence.ptr(), i));
    return {items, size};
  }

  Value list(py::handle original) {
    List* copy = remember(original, new_list(Kind::ByteList, 0, PyList_GET_SIZE(original.ptr())));
    for (py::handle item : py::reinterpret_borrow<py::list>(original)) push(copy, visit(item));
    return copy;
  }

  Value entries(Dict* copy, py::handle source) {
    std::vector<std::pair<Value, Value>> pairs;
    for (auto [key, value] : py::reinterpret_borrow<py::dict>(source))
      pairs.push_back({visit(key), visit(value)});
    bool is_simple = std::ranges::all_of(pairs, [](auto& pair) { return hashes_natively(pair.first); });
    now_or_later(copy, is_simple, [copy, pairs = std::move(pairs), is_global = is_global_] {
      for (auto [key, value] : pairs) insert(copy, key, value);
      // Displays share their prototype's keys without looking.
      if (is_global && copy->size) copy->keys->shared = true;
    });
    return copy;
  }

  // The table is copied slot for slot, unless some member hashes differently here.
  Value set(py::handle original) {
    auto* source = reinterpret_cast<PySetObject*>(original.ptr());
    Set* copy = remember(original, new_set(PySet_CheckExact(original.ptr()) ? Kind::Set : Kind::FrozenSet));
    Value* table = allocate_array<Value>(source->mask + 1);
    bool is_simple = true;
    for (Py_ssize_t i = 0; i <= source->mask; ++i) {
      const setentry& entry = source->table[i];
      table[i] = !entry.key ? Value() : entry.hash == -1 ? Deleted : visit(entry.key);
      is_simple &= !is_member(table[i]) || hashes_natively(table[i]);
    }
    now_or_later(copy, is_simple, [copy, source, table] {
      bool hashes_agree = true, is_mixed = false;
      for (Py_ssize_t i = 0; i <= source->mask; ++i) {
        if (!is_member(table[i])) continue;
        hashes_agree &= hash_of(table[i]) == source->table[i].hash;
        is_mixed |= !table[i].is_plain();
      }
      if (!hashes_agree) {
        copy->order_unknown = true;
        std::for_each(table, table + source->mask + 1,
                      [copy](Value slot) { return is_member(slot) ? set_add(copy, slot) : void(); });
        return;
      }
      copy->bitmap = nullptr;
      copy->table = table;
      copy->size = source->used;
      copy->mask = source->mask;
      copy->fill = source->fill;
      copy->finger = source->finger;
      copy->flags |= is_mixed ? kMixed : 0;
    });
    return copy;
  }

  // A table with a key that cannot be hashed here costs only the steps that use it.
  template <class Fill>
  void now_or_later(Object* table, bool is_now, Fill fill) {
    if (is_now) return fill();
    unfinished_tables_.push_back([table, fill = std::move(fill)] {
      try {
        return fill();
      } catch (const Declined&) {
      } catch (const Raised&) {
      }
      *table = {Kind::Opaque, 0, kNoClass, 0};
    });
  }

  uint16_t class_number(py::handle type) {
    Value cls = visit(type);
    if (!cls.is(Kind::Class)) decline("this many classes");
    return cls.object()->size;
  }

  Value described(py::handle object, const py::tuple& parts) {
    switch (Tag tag = static_cast<Tag>(parts[0].cast<int>())) {
      case Tag::Function:
      case Tag::Generated:
      case Tag::Class:
      case Tag::Member: {
        if (bridge_.atoms_.size() >= kMostAtoms) return opaque();
        // These outlast any state that mentions them.
        bool was_global = std::exchange(is_global_, true);
        heap().is_loading = true;
        Value atom = tag == Tag::Class    ? class_from(object, parts)
                     : tag == Tag::Member ? instance(object, parts, true)
                                          : function(object, parts, tag);
        is_global_ = was_global;
        return atom;
      }
      case Tag::Native: return native_value(parts[1].cast<size_t>());
      case Tag::Same: return visit(parts[1]);
      case Tag::Instance: return instance(object, parts, false);
      case Tag::NamedTuple: {
        Items items = visit_all(object);
        Tuple* tuple = new_tuple(items.size, class_number(parts[1]));
        std::ranges::copy(items, tuple->items());
        return tuple;
      }
      case Tag::Mapping: {
        Dict* dict = remember(object, new_dict(Kind::Dict, class_number(parts[1])));
        if (dict->cls == kDefaultDict) static_cast<DefaultDict*>(dict)->factory = visit(parts[3]);
        return entries(dict, parts[2]);
      }
      case Tag::Deque: {
        Deque* deque = remember(object, new_deque(visit(parts[2])));
        for (Value item : visit_all(parts[1])) push(deque, item);
        return deque;
      }
      case Tag::Array: return array(object, parts);
      case Tag::Scalar: {
        Value number = visit(parts[2]);
        return number.is(Kind::Opaque) ? number : unwrapped(as_array(number, class_number(parts[1])));
      }
      case Tag::Dtype: return dtype_value(class_number(parts[1]));
      case Tag::Descriptor: {
        Descriptor* descriptor = make<Descriptor>(Kind::Descriptor, kNoClass, parts[1].cast<uint32_t>());
        descriptor->getter = visit(parts[2]);
        descriptor->setter = visit(parts[3]);
        return descriptor;
      }
      case Tag::Method: {
        Method* method = remember(object, make<Method>(Kind::Method, kNoClass));
        method->function = visit(parts[1]);
        method->self = visit(parts[2]);
        return method;
      }
      case Tag::Cell: {
        Cell* cell = remember(object, new_cell().as<Cell>());
        cell->value = visit(parts[1]);
        return cell;
      }
      default: return remember(object, opaque().object());
    }
  }

  Value instance(py::handle object, const py::tuple& parts, bool is_member) {
    uint16_t cls = class_number(parts[1]);
    // An enum's class leads back to its members.
    if (auto known = copies().find(object.ptr()); known != copies().end()) return known->second.value;
    Dict* copy = new_dict(Kind::Instance, cls);
    copy->flags |= instance_flags(cls);
    return entries(is_member ? remember_atom(object, copy) : remember(object, copy), parts[2]);
  }

  Value function(py::handle object, const py::tuple& parts, Tag tag) {
    py::tuple names = parts[2], captures = parts[4];
    const Code* code = reinterpret_cast<const Code*>(parts[1].cast<uintptr_t>());
    if (tag == Tag::Generated) {
      auto [positional, varargs, kwargs] = parts[5].cast<std::tuple<uint16_t, bool, bool>>();
      auto entry = generated_entry(static_cast<Generated>(parts[1].cast<int>()));
      code = new (allocate(sizeof(Code)))
          Code{entry, 0, positional, static_cast<uint16_t>(names.size()), varargs, kwargs};
    }
    std::vector<Value> blanks(captures.size());
    Function* copy = make_function(code, visit(names), {}, {blanks.data(), blanks.size()}).as<Function>();
    // A generated function is described anew each time, so no state can name it.
    tag == Tag::Generated ? remember(object, copy) : remember_atom(object, copy);
    copy->defaults = visit_all(parts[3]).at;
    std::ranges::copy(visit_all(captures), copy->captured());
    return copy;
  }

  Value class_from(py::handle type, const py::tuple& parts) {
    py::object about = parts[1];
    uint16_t id = number_in(bridge_.classes_, type);
    Class* cls = remember_atom(
        type, id < kBuiltinClasses ? class_at(id) : new_class(id, visit(type.attr("__name__"))));
    if (id >= kBuiltinClasses) {
      std::string layout = py::str(about.attr("layout"));
      cls->layout = layout == "instance" ? Kind::Instance : layout == "tuple" ? Kind::Tuple : Kind::Opaque;
      cls->is_frozen = py::bool_(about.attr("is_frozen"));
      cls->is_guarded = py::bool_(about.attr("is_guarded"));
      cls->has_custom_checks = py::bool_(about.attr("has_custom_checks"));
    }
    cls->mro = visit_all(about.attr("mro"));
    if (!std::ranges::all_of(cls->mro, [](Value base) { return base.is(Kind::Class); }))
      decline("this many classes");
    for (auto [name, attribute] : py::dict(about.attr("own")))
      insert(cls->own, visit(name), visit(attribute));
    if (id >= kBuiltinClasses) cls->constructor = visit(about.attr("constructor"));
    cls->members = visit(about.attr("members"));
    cls->slot_names = visit(about.attr("slot_names"));
    unfinished_classes_.push_back(cls);
    return cls;
  }

  Value array(py::handle object, const py::tuple& parts) {
    Dtype dtype = class_number(parts[1]);
    Shape shape = shape_from(visit(parts[2]));
    std::string_view data = parts[3].cast<std::string_view>();
    Array* copy = new_array(shape, dtype, false);
    std::memcpy(copy->buffer->bytes, data.data(), data.size());
    if (dtype != kFloat64) copy = array_of_words(shape, dtype, copy->buffer->words);
    copy->buffer->may_be_permuted = !parts[4].cast<bool>();
    remember(object, copy);
    if (is_global_) {
      made_globals_.push_back(copy->buffer);
      seal_if_shared(object, copy->buffer);
    }
    return copy;
  }

  // Arrays that share memory are copied apart, and one would not see a write to the other.
  void seal_if_shared(py::handle array, Buffer* buffer) {
    py::object base = array.attr("base");
    buffer->is_sealed = !array.attr("flags").attr("writeable").cast<bool>();
    auto [first, is_new] = bridge_.buffers_.try_emplace(base.is_none() ? array.ptr() : base.ptr(), buffer);
    if (!is_new) first->second->is_sealed = buffer->is_sealed = true;
    if (!base.is_none() && !py::type::of(base).is(py::type::of(array))) buffer->is_sealed = true;
  }

  Bridge& bridge_;
  bool is_global_;
  Bridge::Copies copies_;
  std::vector<Object*> made_globals_;
  std::vector<Class*> unfinished_classes_;
  std::vector<std::function<void()>> unfinished_tables_;
};

Bridge::Bridge(Heap& heap, py::object describer, Numbering& numbering)
    : heap_(heap),
      describer_(describer),
      describe_(describer.attr("describe")),
      unbound_(describer.attr("unbound")),
      classes_(numbering.classes),
      atoms_(numbering.atoms),
      opaque_states_(numbering.opaque_states) {
  static const auto kAttributes = [&] {
    std::vector<std::set<std::string, std::less<>>> all;
    for (py::handle type : describer.attr("builtin_classes")) {
      auto& names = all.emplace_back();
      for (py::handle name : py::module_::import("builtins").attr("dir")(type))
        names.insert(name.cast<std::string>());
    }
    return all;
  }();
  heap.builtin_attributes = &kAttributes;
}

void Bridge::start_level() {
  classes_.clear();
  for (py::handle type : describer_.attr("builtin_classes"))
    classes_.push_back(py::reinterpret_borrow<py::object>(type));
  atoms_.clear();
  opaque_states_.clear();
}

void Bridge::load_globals(const py::list& slots) {
  globals_.clear();
  buffers_.clear();
  heap_.slots.assign(slots.size(), Value());
  heap_.drop_globals();
  Importer importer(*this, true);
  for (size_t i = 0; i < classes_.size(); ++i) importer.visit(py::object(classes_[i]));
  for (size_t i = 0; i < atoms_.size(); ++i) importer.visit(py::object(atoms_[i]));
  for (size_t i = 0; i < slots.size(); ++i) heap_.slots[i] = importer.visit(slots[i]);
  importer.finish();
  heap_.keep_all();
}

Value Bridge::copy_in(py::handle object) { return Importer(*this, false).run(object); }

Value Bridge::store_state(py::handle state) {
  heap_.begin_transition();
  try {
    return freeze_state(copy_in(state));
  } catch (const Declined&) {
  } catch (const Raised&) {
  }
  return store_opaque(state);
}

Value Bridge::store_opaque(py::handle state) {
  heap_.begin_transition();
  py::tuple kept = describer_.attr("keep_opaque")(state);
  opaque_states_.push_back(kept[0]);
  Value parts[] = {small_int(opaque_states_.size() - 1), Value()};
  try {
    parts[1] = freeze(copy_in(kept[1]));
  } catch (const Declined&) {
    // With no key, the state equals no other.
    parts[1] = freeze(pair_of(NotImplemented, parts[0]));
  }
  return heap_.terms.intern(Kind::Opaque, kNoClass, {parts, 2});
}

}  // namespace sf
