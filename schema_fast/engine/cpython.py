"""The world-model contract, carried out in CPython. This is the judge of every kernel."""

import inspect
import sys
import traceback
from collections.abc import Callable
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from schema_fast.compiler.manifest import GOAL_HOOKS, HOOKS, SUBGOAL
from schema_fast.core.errors import ModelError
from schema_fast.core.grid import SIDE, Grid, grid_from_rows
from schema_fast.core.packed import FLAG_BITS
from schema_fast.engine import limits
from schema_fast.engine.unknowns import Unknowns

MODULE_NAME = "world_model"
_LONGEST_MESSAGE = 400
_UNFITTED = Unknowns({})
_READERS: dict[str, Callable[[Any], Any]] = {
    "search_actions": list,
    "search_key": lambda key: key,
    "bfs_heuristic": float,
}


class Failure(Exception):
    """The model's error, with its file and line."""

    def __init__(self, message: str, line: int = 0, *, timed_out: bool = False) -> None:
        super().__init__(message)
        self.line, self.timed_out = line, timed_out


def _rows(grid: Grid) -> list[list[int]]:
    rows: list[list[int]] = np.frombuffer(grid, np.uint8).reshape(SIDE, SIDE).tolist()
    return rows


def _takes_state(hook: Callable[..., Any]) -> bool:
    """A hook is f(grid) or f(state, grid), and may have further parameters with defaults."""
    parameters = list(inspect.signature(hook).parameters.values())
    positional = [parameter for parameter in parameters if parameter.kind <= parameter.POSITIONAL_OR_KEYWORD]
    return len(positional) > 1 and (
        positional[1].default is inspect.Parameter.empty or positional[0].name == "state"
    )


def is_from_numba(value: object) -> bool:
    return type(value).__module__.startswith("numba.")


class Model:
    """One run of a model's top level, and the globals that it left."""

    Failure = Failure
    heeds_ignore = False
    """If so, a step's answer may end in the rectangles of its info["ignore"]."""

    def __init__(self, code: CodeType, unknowns: Unknowns = _UNFITTED) -> None:
        self.code = code
        # Dataclasses look their module up by name.
        module = sys.modules[MODULE_NAME] = ModuleType(MODULE_NAME)
        self.names: dict[str, Any] = vars(module)
        self.names.update(np=np, numpy=np, ENTRY_GRID=None, CURRENT_LEVEL=None, unknown=unknowns)
        try:
            self._attempt(self._run_top_level, limits.LOAD_SECONDS)
        except Failure as failure:
            raise ModelError(f"the model failed to load: {failure}") from None
        self.stepper = stepper = "predict" if "predict" in self.names else "step"
        if not callable(self.names.get(stepper)):
            raise ModelError(
                f"{code.co_filename} defines neither predict(state, grid, ...) nor step(grid, ...)"
            )
        self.goal = next(filter(self.has_hook, GOAL_HOOKS), "")
        self.entry_points: list[tuple[str, bool] | None] = [
            (stepper, stepper == "predict"),
            *(
                (name, _takes_state(self.names[name])) if self.has_hook(name) else None
                for name in (*HOOKS, self.goal)
            ),
        ]
        """For the step and then each hook: its name, and whether it is given the state."""

    def has_hook(self, name: str) -> bool:
        return callable(self.names.get(name))

    def enter(self, level: int, entry: Grid) -> Any:
        self.names.update(CURRENT_LEVEL=level, ENTRY_GRID=_rows(entry))
        if "init_state" not in self.names:
            return {}
        return self._attempt(lambda: self.names["init_state"](_rows(entry)), limits.LOAD_SECONDS)

    def answer(self, entry: int, fetch_state: Callable[[], Any], grid: Grid, *action: int | None) -> Any:
        point = self.entry_points[entry]
        assert point
        name, takes_state = point

        def call() -> Any:
            state = fetch_state()
            if name == self.stepper:
                return self._read_prediction(name, self._predict(state, grid, action), state)
            result = self.names[name](*[state] * takes_state, _rows(grid), *action[: name == SUBGOAL])
            return _READERS.get(name, bool)(result)

        return self._attempt(call, limits.STEP_SECONDS)

    def _run_top_level(self) -> None:
        exec(self.code, self.names)

    def _predict(self, state: Any, grid: Grid, action: tuple[int | None, ...]) -> Any:
        return self.names[self.stepper](*[state] * (self.stepper == "predict"), _rows(grid), *action)

    def _read_prediction(self, name: str, result: Any, state: Any) -> tuple[Grid, int, Any]:
        parts = result if isinstance(result, tuple) and result else (result,)
        info = parts[1] if len(parts) > 1 and isinstance(parts[1], dict) else {}
        flags = sum(bit for flag, bit in FLAG_BITS.items() if info.get(flag))
        try:
            rows = parts[0].tolist() if isinstance(parts[0], np.ndarray) else parts[0]
            grid = grid_from_rows([row if type(row) is list else list(row) for row in rows])
        except ValueError as error:
            raise Failure(f"{self.code.co_filename}: {name} returned a malformed grid: {error}") from None
        except TypeError:
            found = type(parts[0]).__name__
            raise Failure(
                f"{self.code.co_filename}: {name} returned a {found} that is not a list of rows"
            ) from None
        return grid, flags, parts[2] if len(parts) > 2 else state

    def _attempt(self, call: Callable[[], Any], seconds: float) -> Any:
        try:
            with limits.Deadline(seconds):
                return call()
        except Failure:
            raise
        except BaseException as error:
            frames = traceback.walk_tb(error.__traceback__)
            line = [0, *(line for frame, line in frames if frame.f_globals is self.names)][-1]
            traceback.clear_frames(error.__traceback__)
            words = traceback.format_exception_only(error)[-1].strip()[:_LONGEST_MESSAGE]
            if isinstance(error, limits.TimedOut):
                words = f"still running after {seconds:g} s"
            place = f"{self.code.co_filename}, line {line}" if line else self.code.co_filename
            message = f"{place}: {words}".encode(errors="replace").decode()
            raise Failure(message, line, timed_out=isinstance(error, limits.TimedOut | MemoryError)) from None
