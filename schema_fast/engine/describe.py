"""Explains to csrc/python/import.cpp the objects that are not plain ints, strings or containers."""

import collections
import copy
import enum
import functools
import gc
import typing
from collections.abc import Callable, Hashable
from itertools import batched
from types import BuiltinMethodType, CellType, FunctionType, MethodType, SimpleNamespace
from typing import Any

import numpy as np

from schema_fast import _core
from schema_fast.engine import library_objects
from schema_fast.engine.classes import COPY_HOOKS, ClassFacts, Generated, Recipe, TupleField, class_facts
from schema_fast.engine.cpython import MODULE_NAME
from schema_fast.engine.library_objects import UNBOUND, Native, StandIns


class Tag(enum.IntEnum):
    OPAQUE = 0
    NATIVE = enum.auto()
    FUNCTION = enum.auto()
    GENERATED = enum.auto()
    CLASS = enum.auto()
    INSTANCE = enum.auto()
    MEMBER = enum.auto()
    NAMED_TUPLE = enum.auto()
    MAPPING = enum.auto()
    DEQUE = enum.auto()
    ARRAY = enum.auto()
    SCALAR = enum.auto()
    DTYPE = enum.auto()
    DESCRIPTOR = enum.auto()
    METHOD = enum.auto()
    CELL = enum.auto()
    SAME = enum.auto()


class Descriptor(enum.IntEnum):
    PROPERTY = 0
    CACHED_PROPERTY = enum.auto()
    STATIC = enum.auto()
    CLASS_METHOD = enum.auto()
    FIELD = enum.auto()


type Description = tuple[Any, ...]
type FindCode = Callable[[FunctionType], tuple[int, tuple[str, ...]] | None]
"""The address of a function's compiled code, and the variables that it captures."""

_OPAQUE = (Tag.OPAQUE,)
_MAPPINGS = (collections.defaultdict, collections.Counter, collections.OrderedDict)
LRU_CACHE = type(functools.cache(len))


class Describer:
    unbound = UNBOUND

    def __init__(
        self, find_code: FindCode, stand_ins: StandIns, array_methods: dict[str, FunctionType]
    ) -> None:
        self.builtin_classes = library_objects.builtin_classes()
        self._find_code, self._stand_ins = find_code, stand_ins
        self._facts: dict[type, ClassFacts] = {
            np.ndarray: ClassFacts(np.ndarray.__mro__, dict(array_methods))
        }
        self._leaves: dict[Hashable, int] = {}

    def describe(self, value: Any) -> Description:
        kind = type(value)
        if (stand_in := self._stand_ins.get(value)) is not None:
            return Tag.SAME, stand_in
        if typing.is_typeddict(value):
            return Tag.SAME, dict
        if isinstance(value, type):
            if value.__module__ == MODULE_NAME:
                self._facts.pop(value, None)  # Its attributes may have changed.
            return Tag.CLASS, self._facts_of(value)
        if isinstance(value, np.ndarray | np.generic | np.dtype):
            return self._describe_numpy(value)
        if kind in _MAPPINGS:
            return Tag.MAPPING, kind, dict(value.items()), getattr(value, "default_factory", None)
        if kind is collections.deque:
            return Tag.DEQUE, list(value), value.maxlen
        return self._describe_callable(value) or self._describe_instance(value)

    def _facts_of(self, cls: type) -> ClassFacts:
        if cls not in self._facts:
            self._facts[cls] = class_facts(cls, MODULE_NAME)
        return self._facts[cls]

    def _describe_instance(self, value: Any) -> Description:
        cls = type(value)
        facts = self._facts_of(cls)
        if facts.layout == "opaque" or isinstance(value, BaseException):
            return _OPAQUE
        if facts.members is not UNBOUND:
            own = {
                name: item
                for name, item in vars(value).items()
                if not name.startswith("_") or name[-1] != "_"
            }
            return Tag.MEMBER, cls, {"name": value.name, "value": value.value, **own}
        hooks = (
            vars(base).get(name)
            for base in cls.__mro__
            if base.__module__ == MODULE_NAME
            for name in COPY_HOOKS
        )
        if any(getattr(hook, "__module__", None) == MODULE_NAME for hook in hooks):
            return _OPAQUE
        if facts.layout == "tuple":
            return _OPAQUE if getattr(value, "__dict__", None) else (Tag.NAMED_TUPLE, cls)
        return Tag.INSTANCE, cls, _attributes(value, facts)

    def _describe_numpy(self, value: Any) -> Description:
        dtype = value if isinstance(value, np.dtype) else value.dtype
        if dtype.type not in self.builtin_classes or not dtype.isnative:
            return _OPAQUE
        if value is dtype:
            return Tag.DTYPE, dtype.type
        wide = value.astype(np.float64 if dtype.kind == "f" else np.int64)
        # NaN, and a uint64 beyond 63 bits, do not come through.
        if not (wide == value).all() or (dtype.kind == "u" and (wide < 0).any()):
            return _OPAQUE
        if type(value) is dtype.type:
            return Tag.SCALAR, dtype.type, value.item()
        if type(value) is not np.ndarray or value.ndim > 4:
            return _OPAQUE
        return Tag.ARRAY, dtype.type, value.shape, wide.tobytes(), value.flags.c_contiguous

    def _describe_callable(self, value: Any) -> Description | None:
        match value:
            case Native(index):
                return Tag.NATIVE, index
            case FunctionType():
                return self._describe_function(value)
            case Generated():
                defaults = value.defaults or (UNBOUND,) * len(value.names)
                shape = len(value.names) - value.keyword_only, value.has_varargs, value.has_kwargs
                return Tag.GENERATED, value.recipe, value.names, defaults, value.captures, shape
            case MethodType():
                return Tag.METHOD, value.__func__, value.__self__
            case BuiltinMethodType() if unbound := self._stand_ins.get(
                getattr(type(value.__self__), value.__name__, None)
            ):
                return Tag.METHOD, unbound, value.__self__
            case CellType():
                return Tag.CELL, next(iter(gc.get_referents(value)), UNBOUND)
            case property():
                return Tag.DESCRIPTOR, Descriptor.PROPERTY, value.fget, value.fset
            case functools.cached_property():
                return Tag.DESCRIPTOR, Descriptor.CACHED_PROPERTY, value.func, None
            case staticmethod():
                return Tag.DESCRIPTOR, Descriptor.STATIC, value.__func__, None
            case classmethod():
                return Tag.DESCRIPTOR, Descriptor.CLASS_METHOD, value.__func__, None
            case TupleField(index):
                return Tag.DESCRIPTOR, Descriptor.FIELD, index, None
            case functools.partial():
                return Tag.SAME, library_objects.stand_in("functools.partial")(
                    value.func, *value.args, **value.keywords
                )
        if type(value) is LRU_CACHE and not value.cache_parameters()["typed"]:
            captures = value.__wrapped__, _cached_results(value)
            return Tag.SAME, Generated(Recipe.CACHED, (), captures, has_varargs=True, has_kwargs=True)
        return None

    def _describe_function(self, function: FunctionType) -> Description:
        if not (found := self._find_code(function)):
            return _OPAQUE
        address, captured = found
        code = function.__code__
        names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        given = dict(
            zip(reversed(names[: code.co_argcount]), reversed(function.__defaults__ or ()), strict=False)
        )
        given |= function.__kwdefaults__ or {}
        cells = dict(zip(code.co_freevars, function.__closure__ or (), strict=True))
        if not cells.keys() >= set(captured):
            return _OPAQUE
        defaults = tuple(given.get(name, UNBOUND) for name in names)
        return Tag.FUNCTION, address, names, defaults, tuple(cells[name] for name in captured)

    # The way back, for export.cpp.

    @staticmethod
    def native(index: int) -> Any:
        return library_objects.resolve(_core.natives()[index])

    @staticmethod
    def build_instance(cls: type, attributes: dict[str, Any]) -> Any:
        instance: Any = SimpleNamespace() if cls is SimpleNamespace else object.__new__(cls)
        if hasattr(instance, "__dict__") and not hasattr(cls, "__slots__"):
            vars(instance).update(attributes)
        else:
            for name, value in attributes.items():
                object.__setattr__(instance, name, value)
        return instance

    @staticmethod
    def build_array(scalar_type: type, shape: tuple[int, ...], words: bytes) -> Any:
        return (
            np.frombuffer(words, np.float64 if scalar_type is np.float64 else np.int64)
            .astype(scalar_type)
            .reshape(shape)
        )

    # States that have no term stay in CPython.

    copy_opaque = staticmethod(copy.deepcopy)

    def keep_opaque(self, state: Any) -> tuple[Any, Any]:
        """The state, and a key: plain data that is equal for states that hold the same, if there is any."""
        try:
            return state, self._key(state)
        except Exception:
            return state, object()

    def _key(self, value: Any) -> Any:
        match value:
            case dict():
                return frozenset((self._leaf(key), self._key(item)) for key, item in value.items())
            case set() | frozenset():
                return frozenset(map(self._leaf, value))
            case list() | tuple() | collections.deque():
                return tuple(map(self._key, value))
            case np.ndarray():
                return self._leaf((value.shape, value.tobytes()))
            case bytearray():
                return self._leaf(bytes(value))
            case _ if hasattr(value, "__dict__") and not callable(value) and not isinstance(value, enum.Enum):
                return type(value).__name__, self._key(vars(value))
        return self._leaf(value)

    def _leaf(self, value: Hashable) -> int:
        return self._leaves.setdefault(value, len(self._leaves))


def _attributes(instance: Any, facts: ClassFacts) -> dict[str, Any]:
    slots = () if facts.slot_names is UNBOUND else facts.slot_names
    in_slots = {name: getattr(instance, name) for name in slots if hasattr(instance, name)}
    return in_slots | getattr(instance, "__dict__", {})


def _cached_results(wrapper: Any) -> dict[Any, Any]:
    """What an lru_cache holds, which only the garbage collector is told."""
    size, parts = wrapper.cache_info().currsize, gc.get_referents(wrapper)
    if wrapper.cache_parameters()["maxsize"] is not None:
        results = dict(zip(parts[1 : 3 * size : 3], parts[2 : 3 * size + 1 : 3], strict=True))
    else:
        results = next(part for part in parts if type(part) is dict)
    return {_runtime_key(key): result for key, result in results.items()}


def _runtime_key(key: Any) -> Any:
    """CPython puts a bare object between the positional arguments and the names and values of the rest."""
    kinds = list(map(type, key)) if type(key) is tuple else []
    if object not in kinds:
        return key
    mark = kinds.index(object)
    return key[:mark], ..., tuple(batched(key[mark + 1 :], 2))
