"""A class as the runtime needs to know it: its bases, its own attributes, and how instances are made."""

import abc
import dataclasses
import enum
import functools
import inspect
import typing
from dataclasses import dataclass, field
from types import BuiltinFunctionType, FunctionType, MemberDescriptorType, SimpleNamespace
from typing import Any

from schema_fast.engine.library_objects import UNBOUND, builtin_classes


class Recipe(enum.IntEnum):
    """The functions of csrc/runtime/generated.cpp."""

    INIT = 0
    NEW_TUPLE = enum.auto()
    COMPARE = enum.auto()
    HASH = enum.auto()
    REPLACE = enum.auto()
    AS_DICT = enum.auto()
    MAKE = enum.auto()
    CACHED = enum.auto()
    NUMBA = enum.auto()


@dataclass(eq=False)
class Generated:
    """A function that Python's library generates, and the runtime has ready-made."""

    recipe: Recipe
    names: tuple[str, ...]
    captures: tuple[Any, ...] = ()
    defaults: tuple[Any, ...] = ()
    keyword_only: int = 0
    has_varargs: bool = False
    has_kwargs: bool = False


@dataclass(frozen=True)
class TupleField:
    index: int


@dataclass
class ClassFacts:
    mro: tuple[type, ...]
    own: dict[str, Any] = field(default_factory=dict)
    layout: str = "opaque"
    is_frozen: bool = False
    is_guarded: bool = False
    has_custom_checks: bool = False
    constructor: Any = UNBOUND
    members: Any = UNBOUND
    slot_names: Any = UNBOUND


_COMPARISONS = ("__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__")
# With one of these, the plainest operations on an instance might do anything.
_INTERCEPTORS = {
    "__new__",
    "__getattr__",
    "__getattribute__",
    "__setattr__",
    "__del__",
    "__get__",
    "__array__",
}
COPY_HOOKS = {
    "__deepcopy__",
    "__reduce__",
    "__reduce_ex__",
    "__getstate__",
    "__setstate__",
    "__getnewargs_ex__",
}
_INERT_BASES = {object, abc.ABC, typing.Generic}
_ENUM_BASES = {object, int, str, enum.Enum, enum.IntEnum, enum.StrEnum, enum.ReprEnum}
_CALLS_FACTORY = object()


def class_facts(cls: type, model_module: str) -> ClassFacts:
    facts = ClassFacts(cls.__mro__)
    if cls in builtin_classes():
        return facts
    facts.has_custom_checks = type(cls) is not type and not isinstance(cls, enum.EnumType)
    if cls.__module__ == "builtins" and _is_plain_exception(cls):
        facts.layout = "instance"
    if cls is SimpleNamespace:
        facts.layout = "instance"
        facts.own = {name: vars(cls)[name] for name in ("__init__", "__repr__", "__hash__", *_COMPARISONS)}
    if cls.__module__ != model_module and not _is_named_tuple(cls):
        return facts
    facts.has_custom_checks &= type(cls) is not abc.ABCMeta or "__subclasshook__" in vars(cls)
    facts.own = {name: value for name, value in vars(cls).items() if _is_wanted(name, value)}
    foreign = {base for base in cls.__mro__ if base.__module__ != model_module and not _is_named_tuple(base)}
    if isinstance(cls, enum.EnumType):
        if foreign <= _ENUM_BASES:
            _describe_enum(cls, facts)
    elif type(cls) in (type, abc.ABCMeta) and not _is_intercepted(cls, foreign):
        if tuple in foreign and foreign <= {tuple, *_INERT_BASES} and hasattr(cls, "_fields"):
            _describe_named_tuple(cls, facts)
        elif all(base in _INERT_BASES or _is_plain_exception(base) for base in foreign):
            _describe_plain_class(cls, facts)
    return facts


def _is_wanted(name: str, value: object) -> bool:
    is_machinery = name.startswith(("__", "_abc_")) and not (
        callable(value) or name in ("__hash__", "__match_args__")
    )
    return not is_machinery and not isinstance(value, MemberDescriptorType)


def _is_plain_exception(cls: type) -> bool:
    return issubclass(cls, BaseException) and not issubclass(cls, (UnicodeError, BaseExceptionGroup, OSError))


def _is_named_tuple(cls: type) -> bool:
    return cls.__bases__[:1] == (tuple,) and "_fields" in vars(cls)


def _is_generated(function: object) -> bool:
    return isinstance(function, FunctionType) and function.__code__.co_filename == "<string>"


def _is_intercepted(cls: type, foreign: set[type]) -> bool:
    for base in set(cls.__mro__) - foreign:
        for name, value in vars(base).items():
            is_library_made = _is_generated(value) or (name == "__new__" and _is_named_tuple(base))
            if name in _INTERCEPTORS and not is_library_made:
                return True
            if type(value).__module__ == cls.__module__ and hasattr(type(value), "__get__"):
                return True
    return False


def _describe_enum(cls: Any, facts: ClassFacts) -> None:
    if "_missing_" in vars(cls) or any(name in cls.__members__ for name in ("name", "value")):
        return
    facts.layout, facts.is_guarded, facts.members = "instance", True, tuple(cls)
    methods = {
        name: value for name, value in facts.own.items() if not (name.startswith("_") and name.endswith("_"))
    }
    special = {
        name: value
        for name, value in facts.own.items()
        if getattr(value, "__module__", None) == cls.__module__
    }
    facts.own = methods | special | dict(cls.__members__)
    # Enum's own text forms are not native, and must not be taken for a plain object's.
    for name in ("__repr__", "__str__", "__format__"):
        facts.own.setdefault(name, getattr(cls, name))


def _generated_like(recipe: Recipe, function: Any, captures: tuple[Any, ...]) -> Generated:
    parameters = inspect.signature(function).parameters.values()
    defaults = [UNBOUND if each.default is each.empty else each.default for each in parameters]
    keyword_only = sum(each.kind is each.KEYWORD_ONLY for each in parameters)
    return Generated(recipe, tuple(each.name for each in parameters), captures, tuple(defaults), keyword_only)


def _describe_named_tuple(cls: Any, facts: ClassFacts) -> None:
    if any("__init__" in vars(base) for base in cls.__mro__[:-1]):
        return
    facts.layout = "tuple"
    facts.constructor = _generated_like(Recipe.NEW_TUPLE, cls.__new__, ())
    if _is_named_tuple(cls):
        fields = (cls._fields,)
        facts.own |= {name: TupleField(index) for index, name in enumerate(cls._fields)}
        facts.own["_replace"] = Generated(Recipe.REPLACE, ("self ",), fields, has_kwargs=True)
        facts.own["_asdict"] = Generated(Recipe.AS_DICT, ("self",), fields)
        facts.own["_make"] = classmethod(Generated(Recipe.MAKE, ("cls", "iterable")))  # type: ignore[arg-type]


def _describe_plain_class(cls: Any, facts: ClassFacts) -> None:
    facts.layout = "opaque" if inspect.isabstract(cls) else "instance"
    for name, value in facts.own.items():
        # These take no `self`, though the functions that stand in for them would.
        if isinstance(value, BuiltinFunctionType | functools.partial):
            facts.own[name] = staticmethod(value)
    attributes = {name: value for base in reversed(cls.__mro__) for name, value in vars(base).items()}
    slots = tuple(name for name, value in attributes.items() if isinstance(value, MemberDescriptorType))
    if slots and not issubclass(cls, BaseException):
        facts.slot_names = slots
    facts.is_frozen = _is_generated(cls.__setattr__)
    has_property = any(isinstance(value, property) for value in attributes.values())
    facts.is_guarded = facts.is_frozen or has_property or facts.slot_names is not UNBOUND
    if "__dataclass_fields__" in vars(cls):
        _describe_dataclass(cls, facts)


def _describe_dataclass(cls: Any, facts: ClassFacts) -> None:
    fields = dataclasses.fields(cls)
    facts.own["__field_names__"] = tuple(each.name for each in fields)
    compared = tuple(each.name for each in fields if each.compare)
    for operator, name in enumerate(_COMPARISONS):
        if _is_generated(vars(cls).get(name)):
            facts.own[name] = Generated(Recipe.COMPARE, ("self", "other"), (compared, operator))
    if _is_generated(vars(cls).get("__hash__")):
        hashed = tuple(each.name for each in fields if (each.compare if each.hash is None else each.hash))
        facts.own["__hash__"] = Generated(Recipe.HASH, ("self",), (hashed,))
    if not _is_generated(cls.__init__) or any(
        isinstance(getattr(cls, each.name, None), property) for each in fields
    ):
        return
    init = _generated_like(Recipe.INIT, cls.__init__, ())
    if set(init.names[1:]) != {each.name for each in fields if each.init}:
        return  # It has an InitVar.
    plan: dict[str, tuple[int | None, Any]] = {}
    defaults = list(init.defaults)
    for each in fields:
        factory = None if each.default_factory is dataclasses.MISSING else each.default_factory
        position = init.names.index(each.name) if each.init else None
        if position and factory:
            defaults[position] = _CALLS_FACTORY
        if position or factory:
            plan[each.name] = position, factory
        elif facts.slot_names is not UNBOUND:
            return
    init.defaults, init.captures = tuple(defaults), (plan, _CALLS_FACTORY, hasattr(cls, "__post_init__"))
    if "__init__" in vars(cls):
        facts.own["__init__"] = init
    facts.own["__replaceable__"] = init.names[1:]
