"""What the history says of one version of the model."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from schema_fast.core.actions import RESET, Action
from schema_fast.core.grid import COLOURS, SIDE, Grid, differing_cells
from schema_fast.core.trace import Outcome, Step, Trace
from schema_fast.engine.forecast import Followed, Forecast, Rectangle
from schema_fast.engine.results import difference, has_right_outcome, is_right
from schema_fast.harness.cells import array_of
from schema_fast.harness.changes import is_at_most_a_tick
from schema_fast.harness.events import Fault, MismatchKind, ending_of
from schema_fast.harness.perception import colour_name

MOST_IGNORED = SIDE * SIDE // 2


@lru_cache(maxsize=256)
def _covered(rectangles: tuple[Rectangle, ...]) -> NDArray[np.bool_] | None:
    covered = np.zeros((SIDE, SIDE), np.bool_)
    for x, y, width, height in rectangles:
        covered[y : y + height, x : x + width] = True
    return covered if np.count_nonzero(covered) <= MOST_IGNORED else None


def excusing(forecast: Forecast, grid: Grid, real: Grid) -> Grid:
    """`grid`, with the real cells wherever the forecast may ignore them."""
    covered = _covered(forecast.ignore) if forecast.ignore else None
    return grid if covered is None else np.where(covered, array_of(real), array_of(grid)).tobytes()


def _count_changes(before: Grid, after: Grid) -> int:
    return int(np.count_nonzero(np.frombuffer(before, np.uint8) != np.frombuffer(after, np.uint8)))


@dataclass(frozen=True)
class Miss:
    """A step that the contract counts as a mismatch. Nothing in it is ignored unless it `may_ignore`."""

    index: int
    level: int
    before: Grid
    step: Step
    forecast: Forecast
    may_ignore: bool = True

    def __str__(self) -> str:
        return f"step {self.index} (level {self.level}, action {self.action}): {self.reason}"

    @property
    def action(self) -> Action:
        return self.step.action

    @cached_property
    def predicted(self) -> Forecast:
        """The forecast, made right where it is ignored."""
        if not self.may_ignore:
            return self.forecast
        grid = self.forecast.grid and excusing(self.forecast, self.forecast.grid, self.step.grid)
        return structs.replace(self.forecast, grid=grid)

    @cached_property
    def is_ignored(self) -> bool:
        return bool(self.forecast.ignore) and is_right(self.predicted, self.step)

    @cached_property
    def strict(self) -> "Miss":
        return replace(self, may_ignore=False)

    @cached_property
    def unforeseen(self) -> Grid:
        """The grid before, with only those real changes that the model got wrong."""
        said, real = array_of(self.forecast.grid or self.before), array_of(self.step.grid)
        return np.where(said == real, array_of(self.before), real).tobytes()

    @cached_property
    def fault(self) -> Fault:
        grid = self.predicted.grid
        cells = differing_cells(grid, self.step.grid) if grid and self.step.outcome == Outcome() else []
        return Fault(self.kind, ending_of(self.forecast.outcome) if grid else None, cells)

    @property
    def kind(self) -> MismatchKind:
        if self.forecast.grid is None:
            return "exception"
        return "grid" if has_right_outcome(self.forecast, self.step) else "outcome"

    @property
    def reason(self) -> str:
        return (
            difference(self.predicted, self.step) or 'it differs only inside info["ignore"]'
        ) + self._remark

    @cached_property
    def cause(self) -> str:
        """The same for steps that one wrong rule is likely to be behind."""
        if self.kind != "grid" or self.is_ignored:
            return self.reason
        assert self.predicted.grid
        before, predicted, real = (
            np.frombuffer(grid, np.uint8) for grid in (self.before, self.predicted.grid, self.step.grid)
        )
        wrong = np.flatnonzero(predicted != real)
        was, said, is_ = before[wrong].tobytes(), predicted[wrong].tobytes(), real[wrong].tobytes()
        how = "changed unforeseen" if said == was else "did not change" if is_ == was else "changed otherwise"
        # The rarest colour is the object's, and the others are what it stands on.
        counts = np.bincount(before, minlength=COLOURS).tolist()
        colour = min(set(said + is_), key=lambda colour: (counts[colour], colour))
        return f"cells in or under {colour_name(colour)} {how}{self._remark}"

    @property
    def _remark(self) -> str:
        if self.kind != "grid" or self.forecast.ignore == ():
            return ""
        if not self.may_ignore:
            return '; info["ignore"] hides most of what has changed so far, so it does not count'
        if self.forecast.ignore is None:
            return '; info["ignore"] is not a list of (x, y, width, height), so it does not count'
        is_too_much = _covered(self.forecast.ignore) is None
        return '; info["ignore"] covers most of the grid, so it does not count' * is_too_much


@dataclass
class Review:
    """It grows with the history. `steps` counts those that it has been shown, RESETs included.

    `previous` is of the version before, and is kept until the history grows.
    """

    version: str
    waived: Mapping[int, Fault]
    previous: "Review | None"
    steps: int = 0
    transitions: int = 0
    misses: dict[int, Miss] = field(default_factory=dict)
    win_condition_mismatches: list[int] = field(default_factory=list)
    stopped_early: bool = False
    last: Forecast | None = None
    assignment: dict[str, Any] = field(default_factory=dict)
    refitted: dict[str, Any] = field(default_factory=dict)
    """The part of the `assignment` that has changed since the last action."""
    why_unfitted: str = ""
    _changes: int = 0
    """Cells that changed, summed over the steps within a level, apart from an ignored step bar's."""
    _hidden: dict[int, int] = field(default_factory=dict)
    """By step, how many of those only info["ignore"] accounts for."""

    def add(self, found: Followed, trace: Trace) -> None:
        if 0 < self.steps < len(trace.steps):
            self.previous = None
        for index, step in enumerate(trace.steps[self.steps :], self.steps):
            if step.action.id != RESET and step.outcome == Outcome():
                self._changes += _count_changes(trace.grid_before(index), step.grid)
        self.steps, self.stopped_early, self.last = len(trace.steps), found.stopped_early, found.last
        self.transitions += found.transitions
        self.win_condition_mismatches += found.win_condition_mismatches
        for index, forecast in found.mismatches.items():
            level, before = trace.level_before(index), trace.grid_before(index)
            miss = self.misses[index] = Miss(index, level, before, trace.steps[index], forecast)
            if miss.is_ignored and (count := _count_changes(before, miss.unforeseen)):
                if is_at_most_a_tick(before, miss.unforeseen):
                    self._changes -= count
                else:
                    self._hidden[index] = count

    @property
    def unignored(self) -> dict[int, Miss]:
        """The misses that info["ignore"] does not excuse. It may hide at most half of what has changed."""
        hides_too_much = 2 * sum(self._hidden.values()) > self._changes
        return {
            index: miss.strict if miss.is_ignored else miss
            for index, miss in self.misses.items()
            if not miss.is_ignored or (hides_too_much and index in self._hidden)
        }

    @property
    def details(self) -> list[Miss]:
        """The misses that stand in the way of a certificate."""
        excused = set(self.excused)
        return [miss for index, miss in self.unignored.items() if index not in excused]

    @property
    def mismatches(self) -> list[int]:
        return [miss.index for miss in self.details]

    @property
    def ignored(self) -> list[int]:
        return sorted(self.misses.keys() - self.unignored.keys())

    @property
    def needed_waivers(self) -> list[int]:
        """The steps on which this version is wrong in no other way than was waived."""
        misses = self.unignored if self.waived else {}
        return sorted(i for i, fault in self.waived.items() if i in misses and fault.covers(misses[i].fault))

    @property
    def waives_too_much(self) -> bool:
        return 2 * len(self.needed_waivers) > self.transitions

    @property
    def excused(self) -> list[int]:
        """The waivers that count."""
        return [] if self.waives_too_much else self.needed_waivers

    @property
    def green(self) -> bool:
        return not self.stopped_early and not self.details
