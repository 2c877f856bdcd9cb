#include "classes.h"

#include <algorithm>
#include <ranges>

#include "containers.h"
#include "natives.h"

namespace sf {

const char* const kBuiltinClassNames[kBuiltinClasses] = {
#define SF_NAME(id, name) name,
    SF_BUILTIN_CLASSES(SF_NAME)
#undef SF_NAME
};

namespace {

bool is_exception(uint16_t id) { return id >= kBaseException && id <= kZeroDivisionError; }

Value last_name(std::string_view dotted) { return make_str(dotted.substr(dotted.rfind('.') + 1)); }

Value blank_instance(Value cls) {
  if (!cls.is(Kind::Class) || cls.as<Class>()->layout != Kind::Instance || cls.as<Class>()->members)
    decline("an instance of this class");
  Dict* instance = new_dict(Kind::Instance, cls.object()->size);
  instance->flags |= instance_flags(instance->cls);
  return instance;
}

Value is_callable(Value value) {
  Kind kind = kind_of(value);
  if (kind == Kind::Opaque) decline("callable() of a foreign object");
  bool is_function =
      kind == Kind::Function || kind == Kind::Method || kind == Kind::Native || kind == Kind::Class;
  return boolean(is_function || special_method(value, "__call__"));
}

Value enum_member(Class* cls, Items arguments, Value names) {
  if (names || arguments.size != 1) decline("these arguments to an enum");
  for (Value member : tuple_items(cls->members)) {
    if (equal(get_attribute(member, literal("value")), arguments[0])) return member;
  }
  raise(kValueError);
}

}  // namespace

Class* new_class(uint16_t id, Value name) {
  Class* cls = new (allocate(sizeof(Class))) Class();
  *static_cast<Object*>(cls) = {Kind::Class, kSingleton | kGlobal, kType, id};
  cls->layout = Kind::Opaque;
  cls->name = name;
  cls->own = cls->attributes = new_dict(Kind::Dict, kDict);
  if (heap().classes.size() <= id) heap().classes.resize(id + 1);
  return heap().classes[id] = cls;
}

// Their bases come from CPython, along with the model's classes.
void define_builtin_classes() {
  for (uint16_t id = 0; id < kBuiltinClasses; ++id) {
    Class* cls = new_class(id, last_name(kBuiltinClassNames[id]));
    if (is_exception(id) || id == kObject) cls->layout = Kind::Instance;
  }
  class_at(kObject)->is_guarded = class_at(kObject)->is_frozen = true;
  for (size_t index = 0; index < natives().size(); ++index) {
    const Native& native = natives()[index];
    if (native.owner != kNoClass)
      insert(class_at(native.owner)->own, last_name(native.name), native_value(index));
    for (uint16_t id = 0; id < kBuiltinClasses; ++id) {
      if (native.name == kBuiltinClassNames[id]) class_at(id)->constructor = native_value(index);
    }
  }
}

void inherit(Class* cls) {
  cls->attributes = new_dict(Kind::Dict, kDict);
  for (Value base : cls->mro | std::views::reverse) update_dict(cls->attributes, base.as<Class>()->own);
}

uint16_t class_id_of(Value value) {
  if (value.is_object()) return value.object()->cls;
  switch (kind_of(value)) {
    case Kind::Int: return kInt;
    case Kind::Pair: return kTuple;
    case Kind::Str: return str_of(value)->is_bytes ? kBytes : kStr;
    case Kind::None: return kNoneType;
    case Kind::Bool: return kBool;
    case Kind::NumpyInt: return kNumpyBool + subtag_of(value) - kFirstNumpyTag;
    default: return kNoClass;
  }
}

Class* class_of(Value value) {
  uint16_t id = class_id_of(value);
  if (id == kNoClass) decline("this use of a function, iterator or foreign object");
  return class_at(id);
}

bool is_subclass(const Class* cls, const Class* base) {
  return std::ranges::find(cls->mro, Value(base)) != cls->mro.end();
}

bool matches_classes(const Class* cls, Value classes) {
  if (classes.is(Kind::Tuple)) {
    return std::ranges::any_of(tuple_items(classes),
                               [cls](Value each) { return matches_classes(cls, each); });
  }
  if (!classes.is(Kind::Class) || classes.as<Class>()->has_custom_checks) decline("a test against this type");
  return is_subclass(cls, classes.as<Class>());
}

bool is_instance(Value value, Value classes) {
  if (classes.is(Kind::Class) && is_model_object(value) && !classes.as<Class>()->has_custom_checks) {
    for (Value base : class_at(value.object()->cls)->mro) {
      if (base == classes) return true;
    }
    return false;
  }
  if (class_id_of(value) != kNoClass || value.is(Kind::Opaque) || is_address(value))
    return matches_classes(class_of(value), classes);
  // Functions, iterators and views are instances of none of the classes whose instances the runtime knows.
  for (Value cls : classes.is(Kind::Tuple) ? tuple_items(classes) : Items{&classes, 1}) {
    bool is_known = cls.is(Kind::Class) &&
                    (cls.object()->size < kBuiltinClasses || cls.as<Class>()->layout != Kind::Opaque);
    if (!is_known || cls == class_at(kObject)) decline("a test of a function or iterator against this type");
  }
  return false;
}

uint8_t instance_flags(uint16_t cls) { return class_at(cls)->is_guarded ? kGuarded : 0; }

Value special_method(Value value, std::string_view name) {
  if (!is_model_object(value)) return Value();
  Value method = lookup(class_of(value)->attributes, literal(name));
  return method && kind_of(method) != Kind::Native ? method : Value();
}

Value underlying(Value value) {
  if (!value.is(Kind::Instance) || !(value.object()->flags & kSingleton)) return value;
  Class* cls = class_of(value);
  bool is_mixed_in = is_subclass(cls, class_at(kInt)) || is_subclass(cls, class_at(kStr));
  return is_mixed_in ? get_attribute(value, literal("value")) : value;
}

Value construct(Class* cls, Items arguments, Value names) {
  if (cls->members) return enum_member(cls, arguments, names);
  if (cls->size < kBuiltinClasses && cls->constructor)
    return call_native(native_of(cls->constructor), arguments, names);
  if (cls->layout == Kind::Tuple) return call_with_self(cls->constructor, cls, arguments, names);
  Value instance = blank_instance(cls);
  Value init = lookup(cls->attributes, literal("__init__"));
  if (call_with_self(init, instance, arguments, names) != None) decline("an __init__ that returns something");
  return instance;
}

void raise(ClassId error) { throw Raised{new_dict(Kind::Instance, error)}; }

void raise_value(Value exception) {
  if (exception.is(Kind::Class)) exception = construct(exception.as<Class>(), {}, Value());
  if (!is_instance(exception, class_at(kBaseException))) decline("raising what is not an exception");
  throw Raised{exception};
}

bool exception_matches(Value exception, Value classes) {
  for (Value cls : classes.is(Kind::Tuple) ? tuple_items(classes) : Items{&classes, 1}) {
    if (!cls.is(Kind::Class) || !is_subclass(cls.as<Class>(), class_at(kBaseException)))
      decline("this except clause");
  }
  return is_instance(exception, classes);
}

namespace {

const Natives kNatives = {
    {"builtins.type", "value /", [](Value value) { return Value(class_of(value)); }},
    {"builtins.isinstance", "value classes /",
     [](Value value, Value classes) { return boolean(is_instance(value, classes)); }},
    {"builtins.issubclass", "cls classes /",
     [](Value cls, Value classes) {
       if (!cls.is(Kind::Class)) decline("issubclass() of what is not a class");
       return boolean(matches_classes(cls.as<Class>(), classes));
     }},
    {"builtins.callable", "value /", is_callable},
    {"builtins.object.__new__", "cls /", blank_instance},
    {"types.SimpleNamespace.__init__", "namespace / **attributes",
     [](Value self, Value attributes) { return update_attributes(self, attributes); }},
    {"builtins.super", "cls self /", make_super},
    {"builtins.object.__init__", "self /", [](Value) { return None; }},
    {"builtins.BaseException.__init__", "self / *args", [](Value, Value) { return None; }},
    {"builtins.object.__setattr__", "self name value /",
     [](Value self, Value name, Value value) {
       bool is_plain = kind_of(self) == Kind::Instance && name.is_str();
       Value inherited = is_plain ? lookup(class_of(self)->attributes, name) : Value();
       if (!is_plain || (inherited && inherited.is(Kind::Descriptor))) decline("this use of __setattr__");
       insert(self, name, value);
       return None;
     }},
};

}  // namespace
}  // namespace sf
