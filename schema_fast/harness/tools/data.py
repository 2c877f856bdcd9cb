"""What answers hold for a player that is a program: the facts of their text, and no others."""

from msgspec import Struct

from schema_fast.core.actions import Action
from schema_fast.core.grid import Grid
from schema_fast.core.trace import Outcome
from schema_fast.harness.review import Review
from schema_fast.harness.run import Run

_MISMATCHES_TOLD = 6

type Runs = list[tuple[int, bytes]]
"""Where cells differ from the grid before: the place of the first of each run, and the new colours."""


class Position(Struct, frozen=True):
    """A game that is won has no actions left."""

    level: int
    steps: int
    actions_left: int
    is_lost: bool
    legal: tuple[int, ...]

    @classmethod
    def of(cls, run: Run) -> "Position":
        frame = run.gate.frame
        left = 0 if frame.state == "WIN" else run.gate.actions_left
        legal = frame.legal if frame.state == "NOT_FINISHED" else ()
        return cls(frame.level, len(run.trace.steps), left, frame.state == "GAME_OVER", legal)


class Sight(Struct, frozen=True):
    """A whole grid. The present one comes with the position and the last note."""

    grid: Grid
    position: Position | None = None
    note: str = ""


class ExactStep(Struct, frozen=True):
    """`level` is the one that it was taken in. If it cleared that, `last_frame` may show how."""

    level: int
    action: Action
    outcome: Outcome
    changes: Runs
    last_frame: Runs | None

    def grid_after(self, before: Grid) -> Grid:
        return _patched(before, self.changes)

    def last_frame_after(self, before: Grid) -> Grid | None:
        return None if self.last_frame is None else _patched(before, self.last_frame)


class Exact(Struct, frozen=True):
    steps: list[ExactStep]


class Verdict(Struct, frozen=True):
    """The steps that stand in the way of a certificate, if they are few enough to be named."""

    is_green: bool
    mismatches: list[int] | None

    @classmethod
    def of(cls, review: Review) -> "Verdict":
        return cls(review.green, review.mismatches if len(review.mismatches) <= _MISMATCHES_TOLD else None)


class Found(Struct, frozen=True):
    plan: list[Action] | None


class Committed(Struct, frozen=True):
    """The actions that were taken, and how the last one ended."""

    actions: list[Action]
    outcome: Outcome
    position: Position


def _patched(grid: Grid, runs: Runs) -> Grid:
    cells = bytearray(grid)
    for start, colours in runs:
        cells[start : start + len(colours)] = colours
    return bytes(cells)
