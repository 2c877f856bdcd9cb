"""What the examiner's worker is asked, and what it answers."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from schema_fast.core.actions import Action
from schema_fast.core.grid import COLOURS, SIDE
from schema_fast.core.trace import Outcome
from schema_fast.engine.results import Report
from schema_fast.engine.unknowns import Choices

_Coordinate = Annotated[int, Meta(ge=0, lt=SIDE)]

type Assignment = dict[str, Any]
"""Each unknown's value, as JSON can hold it."""


class FitOptions(Struct, frozen=True, kw_only=True):
    """`most` is the most assignments to list."""

    seconds: float = 60.0
    most: int = 10_000


class Unknown(Struct, frozen=True):
    """`left` of its `candidates` occur in the answer. `values` lists the first thousand of those."""

    name: str
    candidates: int
    left: int
    values: list[Any]


class Fit(Report, kw_only=True):
    """With no `survivors`, `nearest` lists the assignments that have the fewest `mismatches`.

    `count` is of all the survivors, or all the nearest, out of so many `assignments`. Past 2**53, both are
    floats. Unless it is `complete`, the time ran out, and there may be more survivors, or nearer misses.
    """

    survivors: list[Assignment]
    nearest: list[Assignment]
    mismatches: int
    count: int | float
    assignments: int | float
    tried: int
    complete: bool
    unknowns: list[Unknown]


class Claim(Struct, frozen=True):
    """That the plan is safe and, if it `clears`, that it clears the level."""

    plan: list[Action]
    clears: bool


class Subject(Struct, frozen=True):
    """`kernel` is the folder of the build to use, if any."""

    source: str
    name: str
    kernel: str | None = None


class RunFit(Struct, tag=True, kw_only=True):
    """`sample` says how many rivals to pick, and `claim` that they must be ones that deny it."""

    subject: Subject
    trace: bytes
    options: FitOptions = FitOptions()
    waived: list[int] = []
    heeds_ignore: bool = True
    wants_nearest: bool = False
    """Proved so, rather than the result of one greedy pass."""
    wants_first: bool = False
    """If so, the other survivors may be left out, and the report is then not complete."""
    in_force: Choices = {}
    """What to fall back on, or to start from, if there are too many to try."""
    sample: int = 0
    claim: Claim | None = None
    level: int | None = None
    """If given, the claim is about the entry of this level, rather than the end of the trace."""
    is_brief: bool = False
    """If so, it gives up when the time does, rather than make do."""


class Rival(Struct, frozen=True):
    model: str
    choices: Choices
    assignment: Assignment


class Fitted(Struct):
    """`best` is the first survivor, or else the first of the nearest."""

    report: Fit
    best: Rival
    sample: list[Rival]


Aim = Literal["split", "win", "first"]


class RunSeek(Struct, tag=True, kw_only=True):
    """For a safe plan that will `split` the rivals, `win` under all, or clear the level of the `first`."""

    subjects: list[Subject]
    rivals: list[Rival]
    trace: bytes
    legal: tuple[int, ...]
    actions: list[Action] | None
    aim: Aim
    max_depth: int | None
    seconds: float
    is_brief: bool = False


class Change(Struct, frozen=True):
    """What one action does: each cell that changes, as `(x, y, colour)`, and the outcome; or an error."""

    cells: list[tuple[_Coordinate, _Coordinate, Annotated[int, Meta(ge=0, lt=COLOURS)]]]
    outcome: Outcome
    error: str | None = None

    @property
    def seen(self) -> tuple[object, ...]:
        """What the game can bear out or refute."""
        return self.cells, self.outcome.clears, self.error is None


SeekOutcome = Literal["found", "same", "fatal", "depth", "time"]


class Sought(Report, kw_only=True):
    """`predictions` has each rival's, up to the end of the plan or of the level.

    Rivals that cannot be told apart by it have the same number in `leaders`.
    """

    outcome: SeekOutcome
    plan: list[Action] | None = None
    leaders: list[int] = field(default_factory=list)
    predictions: list[list[Change]] = field(default_factory=list)


class Answer[T](Struct):
    """`found` is None if a brief job needs more time."""

    found: T | None
