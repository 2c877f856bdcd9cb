"""Models whose `step` or `predict` is a numba.njit function over arrays: see docs/numba.md."""

import copy
import importlib
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from schema_fast.core.errors import ModelError
from schema_fast.core.grid import COLOURS, SIDE, Grid
from schema_fast.core.packed import FLAG_BITS
from schema_fast.engine import limits
from schema_fast.engine.classes import Generated, Recipe
from schema_fast.engine.cpython import Failure, Model, is_from_numba
from schema_fast.engine.linker import Linker

_C_SIGNATURE = "int64(CPointer(int8), CPointer(int64), int64, int64, int64, int64)"
_INFOS = tuple({flag: bool(flags & bit) for flag, bit in FLAG_BITS.items()} for flags in range(8))


def is_numba(model: Model) -> bool:
    return is_from_numba(model.names[model.stepper])


class NumbaModel(Model):
    """Hooks and init_state are ordinary Python. In CPython, a step goes through numba's own dispatcher."""

    def __init__(self, loaded: Model) -> None:
        vars(self).update(vars(loaded))
        self.entry_points = [(self.stepper, True), *loaded.entry_points[1:]]
        started = time.perf_counter()
        try:
            self._step, self.c_function = self._attempt(self._compile, limits.LOAD_SECONDS)
        except Failure as failure:
            raise ModelError(f"numba cannot compile {self.stepper}: {failure}") from None
        self.compile_seconds = time.perf_counter() - started

    def with_globals_of(self, fresh: Model) -> "NumbaModel":
        """Another run of the model, which shares the functions that numba has compiled for this one."""
        twin = copy.copy(self)
        twin.names = fresh.names
        twin.names.update({name: value for name, value in self.names.items() if is_from_numba(value)})
        return twin

    def enter(self, level: int, entry: Grid) -> Any:
        state = super().enter(level, entry) if "init_state" in self.names else ()
        try:
            return np.array(state, np.int64).reshape(-1)
        except (TypeError, ValueError, OverflowError):
            raise Failure(f"{self.code.co_filename}: init_state must return an array of ints") from None

    def _predict(self, state: Any, grid: Grid, action: tuple[int | None, ...]) -> Any:
        cells = np.frombuffer(grid, np.int8).reshape(SIDE, SIDE).copy()
        flags = self._step(cells, state, *(-1 if number is None else number for number in action))
        return cells, _INFOS[flags], state

    def _attempt(self, call: Callable[[], Any], seconds: float) -> Any:
        try:
            return super()._attempt(call, seconds)
        finally:
            limits.set_hard_limit(limits.STEP_SECONDS)

    def _compile(self) -> tuple[Any, Any]:
        numba = importlib.import_module("numba")

        given, takes_state = self.names[self.stepper], self.stepper == "predict"
        call = (
            given if takes_state else numba.njit(lambda state, grid, action, x, y: given(grid, action, x, y))
        )
        grid_type, state_type = numba.int8[:, ::1], numba.int64[::1]
        arguments = (state_type, grid_type, numba.int64, numba.int64, numba.int64)
        probe = numba.njit(arguments)(lambda state, grid, action, x, y: call(state, grid, action, x, y))
        whole = numba.njit(_completed(probe.nopython_signatures[0].return_type))

        def checked(grid: Any, state: Any, action: int, x: int, y: int) -> int:
            after, flags, successor = whole(call(state, grid, action, x, y), state)
            if after.shape != grid.shape or successor.shape != state.shape or not 0 <= flags < 8:
                raise ValueError(
                    "a step returns a 64x64 grid, flags from 0 to 7, and a state of the same size"
                )
            all_bits = 0
            for row in range(SIDE):
                for column in range(SIDE):
                    all_bits |= after[row, column]
            if not 0 <= all_bits < COLOURS:
                raise ValueError("a predicted grid holds only colours, 0 to 15")
            if after.ctypes.data != grid.ctypes.data or after.strides != grid.strides:
                grid[:] = after
            state[:] = successor
            return int(flags)

        step = numba.njit((grid_type, state_type, *arguments[2:]))(checked)

        def c_function(grid: Any, state: Any, size: int, action: int, x: int, y: int) -> Any:
            try:
                return step(numba.carray(grid, (SIDE, SIDE)), numba.carray(state, size), action, x, y)
            except Exception:
                return -1

        return step, numba.cfunc(_C_SIGNATURE)(c_function)


def _completed(returned: Any) -> Callable[[Any, Any], Any]:
    """What turns a result of this numba type into (grid, flags, state)."""
    match len(getattr(returned, "types", ())):
        case 0:
            return lambda result, state: (result, 0, state)
        case 2:
            return lambda result, state: (result[0], result[1], state)
    return lambda result, state: result


class NumbaLinker(Linker):
    model: NumbaModel

    def __init__(self, model: NumbaModel) -> None:
        super().__init__(model, None)

    def entry_points(self) -> list[tuple[int, bool] | None]:
        return [(0, True), *super().entry_points()[1:]]

    def slots(self) -> list[Any]:
        captures = self.model.c_function.address, int(2 * limits.STEP_SECONDS), _INFOS
        return [Generated(Recipe.NUMBA, ("state", "grid", "action", "x", "y"), captures)]
