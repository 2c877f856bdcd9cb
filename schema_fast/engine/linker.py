"""Joins a built kernel to one run of its model: fills its slots, and checks its assumptions."""

import ast
import builtins
import ctypes
import os
from functools import cache
from types import CodeType, FunctionType
from typing import Any

from schema_fast import _core
from schema_fast.compiler import library
from schema_fast.compiler.cache import Kernel
from schema_fast.compiler.manifest import MODEL, Assumption, Manifest, Place, Slot
from schema_fast.compiler.set_constants import folded_set, set_in_code
from schema_fast.engine import library_objects
from schema_fast.engine.cpython import Model
from schema_fast.engine.describe import Describer
from schema_fast.engine.library_objects import UNBOUND, StandIns
from schema_fast.engine.portrait import Portrait, portray

_ARRAY_METHOD = "numpy.ndarray."


class LoadedKernel:
    def __init__(self, kernel: Kernel) -> None:
        """Raises OSError."""
        self.manifest = kernel.manifest()
        # The kernel finds the runtime's symbols in the extension module.
        ctypes.CDLL(_core.__file__, os.RTLD_GLOBAL | os.RTLD_NOLOAD)
        table = ctypes.addressof(ctypes.c_char.in_dll(ctypes.CDLL(str(kernel.library)), "sf_codes"))
        self.codes = {
            function.place: (table + index * _core.CODE_SIZE, function.captures)
            for index, function in enumerate(self.manifest.functions)
        }


_NO_KERNEL = Manifest([], [], [], [], [], [])


class Linker:
    """What csrc/python/model_kernel.cpp asks of Python. With no kernel, all runs in CPython."""

    def __init__(self, model: Model, kernel: LoadedKernel | None) -> None:
        self.model, self._kernel = model, kernel
        self._manifest = kernel.manifest if kernel else _NO_KERNEL
        self.memo_sites, self.hints = self._manifest.memo_sites, self._manifest.hints
        self.refuted = ""
        """The name of a global that is not what the compiler took it for, if any."""
        names = [slot.text for slot in self._manifest.slots if slot.kind == "library"]
        array_methods = {
            name.removeprefix(_ARRAY_METHOD): library_objects.stand_in(name)
            for name in names
            if name.startswith(_ARRAY_METHOD) and name not in library_objects.natives()
        }
        self.describer = Describer(self._find_code, StandIns(names), array_methods)
        self._constant = cache(self._make_constant)
        self._place = cache(self._find_place)

    def entry_points(self) -> list[tuple[int, bool] | None]:
        slots = {slot: index for index, slot in enumerate(self._manifest.slots)}
        return [
            point and (slots.get(Slot("global", point[0]), -1), point[1]) for point in self.model.entry_points
        ]

    def slots(self) -> list[Any] | None:
        """None if the kernel cannot be used with the globals as they are."""
        self.refuted = next(
            (each.name for each in self._manifest.assumptions if not self._holds(each)), self.refuted
        )
        if not self._kernel or self.refuted:
            return None
        return [
            self._global(slot) if slot.kind == "global" else self._constant(slot)
            for slot in self._manifest.slots
        ]

    def portray(self, state: object) -> Portrait | None:
        return portray(self.model.names, state)

    def _global(self, slot: Slot) -> Any:
        names = (
            self.model.names if slot.module == MODEL else vars(library_objects.library_module(slot.module))
        )
        return names.get(slot.text, getattr(builtins, slot.text, UNBOUND))

    def _make_constant(self, slot: Slot) -> Any:
        if slot.kind == "library":
            return library_objects.stand_in(slot.text)
        if slot.kind == "set":
            return set_in_code(slot.text, self.model.code) if slot.module == MODEL else folded_set(slot.text)
        return ast.literal_eval(slot.text)

    def _holds(self, assumption: Assumption) -> bool:
        value = self._global(Slot("global", assumption.name))
        if assumption.kind == "library":
            return value is library_objects.resolve(assumption.text)
        if assumption.kind == "constant":
            return _is_same_constant(value, self._constant(Slot("constant", assumption.text)))
        is_models = isinstance(value, FunctionType) and value.__globals__ is self.model.names
        return is_models and (value.__code__.co_name, value.__code__.co_firstlineno) == (
            assumption.name,
            int(assumption.text),
        )

    def _find_code(self, function: FunctionType) -> tuple[int, tuple[str, ...]] | None:
        package, _, module = function.__globals__.get("__name__", "").rpartition(".")
        if (
            function.__globals__ is self.model.names
            and function.__code__.co_filename == self.model.code.co_filename
        ):
            module = MODEL
        elif package != library.__name__:
            return None
        return self._kernel.codes.get(self._place(module, function.__code__)) if self._kernel else None

    def _find_place(self, module: str, code: CodeType) -> Place:
        place = Place(module, code.co_name, code.co_firstlineno)
        if code.co_name != "<lambda>":
            return place
        spans = [(a, c or 0, b, d or 0) for a, b, c, d in code.co_positions() if a and b and (a, c) != (b, d)]
        around = [
            other
            for other in self._manifest.lambdas
            if (other.module, other.line) == (module, place.line) and other.body and spans
            if all(other.body[:2] <= span[:2] and span[2:] <= other.body[2:] for span in spans)
        ]
        return max(around, key=lambda other: other.body or (), default=place)


def _is_same_constant(value: Any, constant: Any) -> bool:
    if type(value) is not type(constant):
        return False
    if isinstance(constant, tuple):
        return len(value) == len(constant) and all(map(_is_same_constant, value, constant))
    return bool(value == constant)
