#include <algorithm>

#include "classes.h"
#include "containers.h"
#include "natives.h"

namespace sf {
namespace {

bool takes_self(Value attribute) {
  return attribute.is(Kind::Function) ||
         (kind_of(attribute) == Kind::Native && native_of(attribute).is_method);
}

Value make_method(Value function, Value self) {
  Method* method = make<Method>(Kind::Method, kNoClass);
  method->function = function;
  method->self = self;
  return method;
}

// What a class's attribute gives when it is reached through `self`, or through the class if that is absent.
Value bind_attribute(Value attribute, Value name, Value self, Class* cls) {
  if (attribute.is(Kind::Opaque)) decline("a method or attribute that is not compiled");
  if (self && takes_self(attribute)) return make_method(attribute, self);
  if (kind_of(attribute) == Kind::Native && native_of(attribute).is_property) {
    return self ? call(attribute, self) : attribute;
  }
  if (!attribute.is(Kind::Descriptor)) return attribute;
  Descriptor* descriptor = attribute.as<Descriptor>();
  if (descriptor->size == Descriptor::kStatic) return descriptor->getter;
  if (descriptor->size == Descriptor::kClassMethod) return make_method(descriptor->getter, cls);
  if (!self) decline("a property of a class itself");
  if (descriptor->size == Descriptor::kField) return unpacked(self, descriptor->getter.integer());
  Value value = call(descriptor->getter, self);
  if (descriptor->size == Descriptor::kCachedProperty) insert(self, name, value);
  return value;
}

Value through_super(Super* super, Value name) {
  bool is_class = super->self.is(Kind::Class);
  Class* cls = is_class ? super->self.as<Class>() : class_of(super->self);
  const Value* after = std::ranges::find(cls->mro, super->cls);
  while (after != cls->mro.end() && ++after != cls->mro.end()) {
    if (Value attribute = lookup(after->as<Class>()->own, name)) {
      return bind_attribute(attribute, name, is_class ? Value() : super->self, cls);
    }
  }
  decline("this attribute of super()");
}

Value of_class(Class* cls, Value name) {
  if (Value attribute = lookup(cls->attributes, name)) return bind_attribute(attribute, name, Value(), cls);
  if (name == literal("__name__")) return cls->name;
  decline("this attribute of a class");
}

bool is_certainly_missing(Value owner, Value name) {
  std::string_view text = text_of(name);
  if (text.starts_with('_') && text.ends_with('_')) return false;
  return std::ranges::all_of(class_of(owner)->mro, [&](Value base) {
    size_t id = base.object()->size;
    if (id >= kBuiltinClasses) return !is_subclass(base.as<Class>(), class_at(kBaseException));
    return !(*heap().builtin_attributes)[id].contains(text);
  });
}

void set_guarded(Value owner, Value name, Value value) {
  Class* cls = class_of(owner);
  Value inherited = lookup(cls->attributes, name);
  bool is_property =
      inherited && inherited.is(Kind::Descriptor) && inherited.object()->size == Descriptor::kProperty;
  if (cls->is_frozen || cls->members) decline("an assignment to a frozen object");
  if (is_property) {
    call(inherited.as<Descriptor>()->setter, owner, value);
  } else if (!cls->slot_names || find_item(cls->slot_names, name) >= 0) {
    insert(owner, name, value);
  } else {
    raise(kAttributeError);
  }
}

Value checked_name(Value name) {
  if (class_id_of(name) != kStr) decline("an attribute name that is not a string");
  return name;
}

// Properties may raise AttributeError too.
Value attribute_or_absent(Value owner, Value name) {
  try {
    return find_attribute(owner, checked_name(name));
  } catch (const Raised& raised) {
    if (!is_instance(raised.exception, class_at(kAttributeError))) throw;
    return Value();
  }
}

}  // namespace

Value find_attribute(Value owner, Value name) {
  Kind kind = kind_of(owner);
  if (kind == Kind::Instance) {
    if (Value value = lookup(owner.as<Dict>(), name)) return value;
  }
  if (kind == Kind::Class) return of_class(owner.as<Class>(), name);
  if (kind == Kind::Super) return through_super(owner.as<Super>(), name);
  Class* cls = class_of(owner);
  if (Value attribute = lookup(cls->attributes, name)) return bind_attribute(attribute, name, owner, cls);
  if (name == literal("__class__")) return cls;
  if (!is_certainly_missing(owner, name)) decline("this attribute or method");
  return Value();
}

// For a named tuple's field, the hint is its class above its index. No dict is that large.
static Hint field_hint(Value tuple, uint32_t index) { return Hint{tuple.object()->cls} << 32 | index; }

__attribute__((noinline)) static Value get_attribute_and_learn(Value owner, Value name, Hint& hint) {
  if (owner.is(Kind::Tuple)) {
    Value field = lookup(class_at(owner.object()->cls)->attributes, name);
    if (field && field.is(Kind::Descriptor) && field.object()->size == Descriptor::kField)
      hint = field_hint(owner, field.as<Descriptor>()->getter.integer());
  }
  Value value = kind_of(owner) == Kind::Instance ? lookup(owner.as<Dict>(), name, hint) : Value();
  return value ? value : get_attribute(owner, name);
}

Value get_attribute_slowly(Value owner, Value name, Hint& hint) {
  bool is_field = owner.is(Kind::Tuple) && hint == field_hint(owner, hint);
  return is_field ? unpacked(owner, hint) : get_attribute_and_learn(owner, name, hint);
}

void set_attribute_slowly(Value owner, Value name, Value value, Hint& hint) {
  set_attribute(owner, name, value);
  lookup(owner.as<Dict>(), name, hint);
}

Value get_attribute(Value owner, Value name) {
  Value value = find_attribute(owner, name);
  if (!value) raise(kAttributeError);
  return value;
}

void set_attribute(Value owner, Value name, Value value) {
  if (kind_of(owner) != Kind::Instance) decline("an assignment to an attribute of this object");
  if (owner.object()->flags & kGuarded) return set_guarded(owner, name, value);
  insert(owner, name, value);
}

Value call_plain_method(Value name, Items arguments, Hint& hint) {
  Value self = arguments[0];
  if (self.is(Kind::Instance) && !find_key(self.as<Dict>()->keys, name)) {
    const Dict* attributes = class_at(self.object()->cls)->attributes;
    Value method = is_at(attributes, name, hint) ? attributes->values[hint] : lookup(attributes, name, hint);
    if (method && method.is(Kind::Function)) return call_function(method.as<Function>(), arguments, Value());
  }
  return call_method_with(name, arguments, Value());
}

Value call_method_with(Value name, Items arguments, Value names) {
  Value self = arguments[0];
  Kind kind = kind_of(self);
  if (kind != Kind::Class && kind != Kind::Super &&
      !(kind == Kind::Instance && lookup(self.as<Dict>(), name))) {
    Value attribute = lookup(class_of(self)->attributes, name);
    if (attribute && attribute.is(Kind::Function))
      return call_function(attribute.as<Function>(), arguments, names);
    if (attribute && takes_self(attribute)) return call_native(native_of(attribute), arguments, names);
  }
  return call_with(get_attribute(self, name), arguments.from(1), names);
}

static Dict* open_attributes(Value owner) {
  bool is_open = kind_of(owner) == Kind::Instance && !(owner.object()->flags & kSingleton) &&
                 !class_of(owner)->slot_names;
  if (!is_open) decline("the __dict__ of this object");
  return owner.as<Dict>();
}

Value copy_attributes(Value owner) {
  Value copy = empty_dict();
  for_each_entry(open_attributes(owner), [copy](Value name, Value value) { insert(copy, name, value); });
  return copy;
}

Value update_attributes(Value owner, Value source) {
  Dict* attributes = open_attributes(owner);
  for_each_entry(to_dict(source).as<Dict>(), [&](Value name, Value value) {
    if (attributes->flags & kGuarded && lookup(class_of(owner)->attributes, name))
      decline("hiding a property");
    insert(attributes, checked_name(name), value);
  });
  return None;
}

void delete_attribute(Value owner, Value name) {
  open_attributes(owner);
  if (class_of(owner)->is_frozen || lookup(class_of(owner)->attributes, name) ||
      special_method(owner, "__delattr__"))
    decline("del of this attribute");
  if (!remove_key(owner.as<Dict>(), name)) raise(kAttributeError);
}

Value make_super(Value cls, Value self) {
  Super* super = make<Super>(Kind::Super, kNoClass);
  super->cls = cls;
  super->self = self;
  return super;
}

Value call_get(Value name, Value receiver, Value key, Value otherwise) {
  if (kind_of(receiver) == Kind::Dict)
    return or_else(lookup(receiver.as<Dict>(), key), or_else(otherwise, None));
  return otherwise ? call_method(name, Value(), receiver, key, otherwise)
                   : call_method(name, Value(), receiver, key);
}

Value call_append_slowly(Value name, Value receiver, Value item) {
  if (Kind kind = kind_of(receiver); is_list(kind)) {
    push(receiver, item);
  } else if (kind == Kind::Deque) {
    deque_append(receiver.as<Deque>(), item);
  } else {
    return call_method(name, Value(), receiver, item);
  }
  return None;
}

Value call_pop(Value name, Value receiver) {
  if (!is_list(kind_of(receiver))) return call_method(name, Value(), receiver);
  return pop_at(receiver.as<List>(), position_in(-1, receiver.object()->size));
}

Value call_popleft(Value name, Value receiver) {
  if (!receiver.is(Kind::Deque)) return call_method(name, Value(), receiver);
  return deque_pop(receiver.as<Deque>(), position_in(0, receiver.object()->size));
}

namespace {

const Natives kNatives = {
    {"builtins.getattr", "owner name default? /",
     [](Value owner, Value name, Value otherwise) {
       return otherwise ? or_else(attribute_or_absent(owner, name), otherwise)
                        : get_attribute(owner, checked_name(name));
     }},
    {"builtins.hasattr", "owner name /",
     [](Value owner, Value name) { return boolean(!!attribute_or_absent(owner, name)); }},
    {"builtins.setattr", "owner name value /",
     [](Value owner, Value name, Value value) {
       set_attribute(owner, checked_name(name), value);
       return None;
     }},
};

}  // namespace
}  // namespace sf
