"""The CPython objects that the runtime's natives and the compiler's library stand for."""

import importlib
import pkgutil
import sys
from dataclasses import dataclass
from functools import cache
from types import FunctionType, ModuleType
from typing import Any

from schema_fast import _core
from schema_fast.compiler import library

UNBOUND = object()
"""Becomes the runtime's absent value."""


@dataclass(frozen=True)
class Native:
    index: int


def resolve(dotted: str) -> Any:
    """UNBOUND if there is no such thing. Nothing is imported on a model's say-so alone."""
    module, *path = dotted.split(".")
    found = (
        importlib.import_module(module) if module in _known_modules() else sys.modules.get(module, UNBOUND)
    )
    for name in path:
        found = getattr(found, name, UNBOUND)
    return found


@cache
def _known_modules() -> set[str]:
    return {
        name.partition(".")[0] for name in (*_core.natives(), *_core.builtin_classes())
    } | _library_names()


@cache
def _library_names() -> set[str]:
    return {found.name for found in pkgutil.iter_modules(library.__path__)}


def library_module(name: str) -> ModuleType:
    return importlib.import_module(f"{library.__name__}.{name}")


@cache
def builtin_classes() -> list[type]:
    return [resolve(name) for name in _core.builtin_classes()]


@cache
def natives() -> dict[str, Native]:
    """But for constructors, which are reached through their classes."""
    classes = _core.builtin_classes()
    return {name: Native(index) for index, name in enumerate(_core.natives()) if name not in classes}


def stand_in(dotted: str) -> Any:
    """What the kernel uses for the library object of that name."""
    module, _, rest = dotted.partition(".")
    if dotted in natives():
        return natives()[dotted]
    if module in _library_names() and not rest.startswith("_"):
        function = vars(library_module(module)).get(rest.replace(".", "__"))
        if isinstance(function, FunctionType) and function.__module__.startswith(library.__name__):
            return function
    return resolve(dotted)


class StandIns:
    """Finds the stand-in for a library object that a model keeps among its data."""

    def __init__(self, library_names: list[str]) -> None:
        self._by_id: dict[int, tuple[Any, Any]] = {}
        for dotted in (*natives(), *library_names):
            original, replacement = resolve(dotted), stand_in(dotted)
            if original is not UNBOUND and original is not replacement:
                self._by_id[id(original)] = original, replacement

    def get(self, original: object) -> Any:
        return self._by_id.get(id(original), (None, None))[1]
