"""One run of a model in CPython, which goes through a growing history and can look ahead of it."""

from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from typing import Any, NamedTuple

from msgspec import structs

from schema_fast.core.actions import RESET, Action
from schema_fast.core.errors import ModelError
from schema_fast.core.grid import Grid
from schema_fast.core.packed import OUTCOMES
from schema_fast.core.trace import Outcome, Step, Trace
from schema_fast.engine.copying import deep_copy
from schema_fast.engine.coverage import Coverage
from schema_fast.engine.cpython import Failure
from schema_fast.engine.forecast import Followed, Forecast
from schema_fast.engine.ignoring import IgnoringModel
from schema_fast.engine.numba_model import NumbaModel, is_numba
from schema_fast.engine.portrait import portray
from schema_fast.engine.results import is_right
from schema_fast.engine.unknowns import Choices, Unknowns

_MOST_TIME_OUTS = 3


class _Move(NamedTuple):
    before: Grid
    action: Action
    forecast: Forecast
    state: Any
    timed_out: bool = False


class Pursuit:
    """One run of a model, on its way through a history by the backtest's rules."""

    _has_written: bool

    def __init__(self, source: str, name: str, history: Trace, choices: Choices) -> None:
        self._unknowns = Unknowns(choices)
        self.coverage, self._history = Coverage(source, name), history
        self.restart()

    def catch_up(self, end: int | None = None) -> Followed:
        """Stops before the step `end`, if that is given."""
        found, steps = Followed(), self._history.steps
        end = len(steps) if end is None else end
        while self._index < end and self._time_outs < _MOST_TIME_OUTS:
            index, step = self._index, steps[self._index]
            forecast = found.last = self._take(step)
            if forecast is None:
                continue
            found.transitions += 1
            if not is_right(forecast, step):
                found.mismatches[index] = forecast
            if not step.outcome.clears and self._misjudges_win(step.grid):
                found.win_condition_mismatches.append(index)
        found.stopped_early = self._index < end
        return found

    def skip_to(self, end: int) -> None:
        """Enters each level on the way once, and runs no step. The step `end` must begin an attempt."""
        for step in self._history.steps[self._index : end]:
            if step.action.id != RESET:
                with suppress(Failure):
                    self._enter_if_needed()
                self._is_entered = True
            self._pass(step)
        self._is_entered = False

    def go_back_to(self, level: int) -> None:
        """To a fresh run at that level's entry. Only what the history has exercised is kept."""
        self._history = self._history.at_entry(level)
        self.restart()

    def fingerprint(self) -> bytes | None:
        """Of all that a self-contained model carries from one attempt to the next. None if unknown."""
        portrait = None if self._time_outs else portray(self.model.names, None)
        return sha256(portrait.data).digest() if portrait else None

    def present_state(self, end: int | None = None) -> Any:
        """The hidden state before the step `end`, or after the last. It must not be changed."""
        if self.catch_up(end).stopped_early:
            raise ModelError("the model keeps timing out on the history, as a backtest will show")
        try:
            self._enter_if_needed()
        except Failure as failure:
            raise ModelError(str(failure)) from None
        return self._state

    def simulate(self, actions: Sequence[Action]) -> list[Forecast]:
        """From where the history ends, up to an error, a death or the level's end."""
        taken = [move.action for move in self._ahead]
        if taken and (self._ahead[0].before != self._grid or taken != list(actions[: len(taken)])):
            self._retreat()
        state, grid = self.present_state(), self._grid
        before = None if self._has_written else portray(self.model.names, None)
        forecasts = []
        for number, action in enumerate(actions):
            if number == len(self._ahead):
                self._ahead.append(self.move(state, grid, action))
                if self._ahead[number].forecast.untried:
                    self.coverage.rewind()
            forecast, state = self._ahead[number].forecast, self._ahead[number].state
            untried = tuple(name for name in forecast.untried if name not in self.coverage.tried)
            forecasts.append(structs.replace(forecast, untried=untried))
            if forecast.grid is None or forecast.outcome != Outcome():
                break
            grid = forecast.grid
        self._has_written = bool(self._ahead) and not (before and before == portray(self.model.names, None))
        return forecasts

    def move(self, state: Any, grid: Grid, action: Action) -> _Move:
        try:
            after, flags, successor = self.model.answer(0, lambda: deep_copy(state), grid, *action)
        except Failure as failure:
            return _Move(grid, action, self._failed(failure), state, failure.timed_out)
        ignore = getattr(self.model, "ignore", ())
        return _Move(
            grid, action, Forecast(after, OUTCOMES[flags], None, ignore, self.coverage.untried()), successor
        )

    def restart(self) -> None:
        self.coverage.rewind()
        model = IgnoringModel(self.coverage.code, self._unknowns)
        self.coverage.vouch_for(self.coverage.untried())
        self.model = NumbaModel(model) if is_numba(model) else model
        points = [point and point[0] for point in model.entry_points]
        self._win_hook = points.index("is_win_condition") if "is_win_condition" in points else None
        self._index = self._time_outs = 0
        self._grid = self._entry = self._history.grid
        self._level = self._history.level
        self._is_entered = False
        self._state: Any = None
        self._ahead: list[_Move] = []
        """Simulated moves. If the game goes on to take them, they are not run again."""
        self._has_written = False
        """Whether they may have changed a global."""

    def _retreat(self) -> None:
        """Takes back the simulated moves."""
        if self._has_written:
            steps = self._history.steps[: self._index]
            self.restart()
            for step in steps:
                self._take(step)
        else:
            self._ahead.clear()

    def _take(self, step: Step) -> Forecast | None:
        if self._ahead and self._ahead[0][:2] != (self._grid, step.action):
            self._retreat()
        forecast = None if step.action.id == RESET else self._predict(step.action)
        self._is_entered &= forecast is not None
        self._pass(step)
        return forecast

    def _pass(self, step: Step) -> None:
        self._index, self._grid = self._index + 1, step.grid
        if step.level != self._level:
            self._retreat()
            self._level, self._entry, self._is_entered = step.level, step.grid, False

    def _predict(self, action: Action) -> Forecast:
        try:
            self._enter_if_needed()
        except Failure as failure:
            self._time_outs += failure.timed_out
            return self._failed(failure)
        move = self._ahead.pop(0) if self._ahead else self.move(self._state, self._grid, action)
        self._has_written &= bool(self._ahead)
        self._time_outs += move.timed_out
        self._state = move.state
        self.coverage.vouch_for(move.forecast.untried)
        return move.forecast

    def _enter_if_needed(self) -> None:
        if not self._is_entered:
            try:
                self._state, self._is_entered = self.model.enter(self._level, self._entry), True
            finally:
                self.coverage.vouch_for(self.coverage.untried())

    def _misjudges_win(self, grid: Grid) -> bool:
        if self._win_hook is None or not self._is_entered:
            return False
        try:
            return bool(self.model.answer(self._win_hook, lambda: deep_copy(self._state), grid))
        except Failure as failure:
            self._time_outs += failure.timed_out
            return True
        finally:
            self.coverage.vouch_for(self.coverage.untried())

    def _failed(self, failure: Failure) -> Forecast:
        return Forecast(None, error=str(failure), untried=self.coverage.untried())
