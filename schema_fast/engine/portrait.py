"""A record of a model's globals by value, to tell whether running init_state again has changed them.

It is a pickle, as that keeps types, order and aliasing, and refuses what it cannot see into.
It is only ever compared, never loaded.
"""

import collections
import enum
import gc
import io
import pickle
import types
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from schema_fast.engine.cpython import MODULE_NAME, is_from_numba
from schema_fast.engine.describe import LRU_CACHE

_FIXED = (
    *(types.ModuleType, types.CodeType, types.GetSetDescriptorType, types.MemberDescriptorType),
    *(enum.Enum, type, types.FunctionType),
)
_WRAPPERS = (
    *(types.CellType, types.MappingProxyType, types.MethodType, property, staticmethod, classmethod),
    LRU_CACHE,
)
_FIELD_GETTER = type(vars(collections.namedtuple("Pair", "first second"))["first"])
_PICKLE_HOOKS = {"__reduce__", "__reduce_ex__", "__getstate__", "__getnewargs_ex__", "__getattr__"}


@dataclass
class Portrait:
    data: bytes
    held: list[object] = field(compare=False)
    """What `data` knows by address, which must not be used again."""


def portray(names: dict[str, Any], state: object) -> Portrait | None:
    """None if something cannot be recorded."""
    data = io.BytesIO()
    painter = _Painter(data, names)
    try:
        painter.dump(({name: value for name, value in names.items() if name != "__builtins__"}, state))
    except Exception:
        return None
    return Portrait(data.getvalue(), painter.held)


class _Painter(pickle.Pickler):
    def __init__(self, data: io.BytesIO, names: dict[str, Any]) -> None:
        super().__init__(data, pickle.HIGHEST_PROTOCOL)
        self._names = names
        self.held: list[object] = []

    def reducer_override(self, value: Any) -> Any:
        if value is tuple:
            return NotImplemented
        parts = self._parts(value)
        # As the state of a reduction, the parts may lead back to the value.
        return NotImplemented if parts is None else (tuple, (), parts)

    def _parts(self, value: Any) -> tuple[Any, ...] | None:
        """None where pickle's own account is whole."""
        if isinstance(value, types.FunctionType) and value.__globals__ is self._names:
            return value.__code__, value.__defaults__, value.__kwdefaults__, value.__closure__, vars(value)
        if isinstance(value, _FIXED) or (callable(value) and is_from_numba(value)):
            self.held.append(value)
            return id(value), self._attributes(value)
        if isinstance(value, _WRAPPERS):
            return type(value), [part for part in gc.get_referents(value) if type(part) is not object]
        if type(value) is np.ndarray:
            start = 0 if value.base is None else value.ctypes.data - value.base.ctypes.data
            cells = value.tolist() if value.dtype.hasobject else value.tobytes()
            return (
                value.dtype.str,
                value.shape,
                value.strides,
                value.flags.writeable,
                value.base,
                start,
                cells,
            )
        if any(_is_models(base) and _PICKLE_HOOKS & vars(base).keys() for base in type(value).__mro__):
            raise pickle.PicklingError("the model's own code would say what this holds")
        return None

    def _attributes(self, value: Any) -> dict[str, Any] | None:
        if isinstance(value, types.FunctionType):
            # A library's wrapper, as functools.singledispatch makes, may hold anything.
            return {"closure": value.__closure__}
        if not isinstance(value, type | enum.Enum) or not _is_models(value):
            return None
        return {name: part for name, part in vars(value).items() if not _is_bookkeeping(name, part)}


def _is_models(value: Any) -> bool:
    return bool(value.__module__ == MODULE_NAME)


def _is_bookkeeping(name: str, part: object) -> bool:
    """What Python and its library leave on a class, some of it on first use."""
    if isinstance(part, types.FunctionType):
        return False
    return (
        (name.startswith("__") and name.endswith("__")) or name == "_abc_impl" or type(part) is _FIELD_GETTER
    )
