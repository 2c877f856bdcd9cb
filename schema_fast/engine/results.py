"""What the engine is asked, and what it answers."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, get_args

from msgspec import Struct, field

from schema_fast.compiler.manifest import Obstacle
from schema_fast.core.actions import Action
from schema_fast.core.errors import check_choices
from schema_fast.core.grid import SIDE, Grid, differing_cells, is_grid
from schema_fast.core.trace import Outcome, Step

EngineChoice = Literal["auto", "native", "python"]
EngineName = Literal["native", "numba", "python"]
Strategy = Literal["auto", "all", "bfs", "astar", "wastar", "beam", "novelty", "width"]
Technique = Literal[
    "counters",
    "clicks",
    "gauges",
    "shortening",
    "reset",
    "bfs",
    "astar",
    "wastar",
    "beam",
    "novelty",
    "width",
    "variety",
    "hooks",
    "goal",
]
Way = Literal["true", "false", "called", "entered", "finished", "caught", "matched", "unmatched"]
SearchOutcome = Literal["found", "exhausted", "depth", "time", "memory", "incomplete"]


def check_engine(engine: str) -> None:
    check_choices("engine", [engine], get_args(EngineChoice))


class Prediction(Struct, frozen=True):
    """What the model expects of one action: a grid and an outcome, or else the error that it raised."""

    grid: Grid | None
    outcome: Outcome = Outcome()
    error: str | None = None

    def __post_init__(self) -> None:
        if self.error is None if self.grid is None else not is_grid(self.grid):
            raise ValueError("a prediction has a whole grid, or an error")

    def ending(self, number: int, planned: int) -> str:
        """For the last prediction of a dry run."""
        what = f"the model fails: {self.error}" if self.error else self.outcome
        return f"After action {number} of {planned}, {what}."


def has_right_outcome(prediction: Prediction, step: Step) -> bool:
    expected, real = prediction.outcome, step.outcome
    return prediction.grid is not None and (expected.clears, expected.dead) == (real.clears, real.dead)


def is_right(prediction: Prediction, step: Step) -> bool:
    return has_right_outcome(prediction, step) and (prediction.grid == step.grid or step.outcome != Outcome())


def difference(prediction: Prediction, step: Step) -> str | None:
    """In words, why a backtest would count the step as a mismatch; None if it would not."""
    if prediction.grid is None or is_right(prediction, step):
        return prediction.error
    if not has_right_outcome(prediction, step):
        return f"the model predicted that {prediction.outcome}, but {step.outcome}"
    cells = differing_cells(prediction.grid, step.grid)
    x, y = cells[0]
    count = "1 cell differs" if len(cells) == 1 else f"{len(cells)} cells differ, the first"
    at = y * SIDE + x
    return f"{count} at x={x}, y={y}: predicted {prediction.grid[at]}, but it is {step.grid[at]}"


class Mismatch(Struct, frozen=True):
    """`index` counts the trace's actions from 0, RESETs included."""

    index: int
    level: int
    action: Action
    reason: str
    predicted: Prediction


class Branch(Struct, frozen=True):
    """One `way` that the model's code can go at `text`: a test, a function, a loop, a handler or a case."""

    name: str
    line: int
    text: str
    way: Way

    def __str__(self) -> str:
        forms = {
            "entered": "the loop over `{}` is entered",
            "finished": "the loop over `{}` runs to its end",
            "matched": "the case `{}` matches",
            "unmatched": "no case matches `{}`",
        }
        return f"{self.name}: {forms.get(self.way, f'`{{}}` is {self.way}').format(self.text)}"


class Guess(Struct, frozen=True):
    """An action of a plan, by its `index` from 0, that takes `branches` which no recorded step has taken."""

    index: int
    action: Action
    branches: list[Branch]


class Simulation(Struct, frozen=True):
    """`predictions` go up to an error, a death or the level's end."""

    predictions: list[Prediction]
    guesses: list[Guess]


class Report(Struct, kw_only=True):
    """`notices` tell the user what ran in CPython, and why. `assignment` is of any unknowns, as fitted."""

    engine: EngineName = "python"
    fallbacks: int = 0
    transitions: int = 0
    seconds: float = 0.0
    compile_seconds: float = 0.0
    notices: list[str] = field(default_factory=list)
    assignment: dict[str, Any] | None = None


class Backtest(Report, kw_only=True):
    """`details` explains the first few mismatches of each level."""

    mismatches: list[int]
    details: list[Mismatch]
    win_condition_mismatches: list[int]
    stopped_early: bool
    """The model timed out too often, so the steps after the last mismatch were not checked."""
    init_seconds: float
    """The part of `seconds` that went on init_state, and on handing its results to the kernel."""

    @property
    def green(self) -> bool:
        return not self.mismatches


class Pairing(Struct, frozen=True):
    """One model on one trace, among many: a `report` without details, or else an `error`."""

    model: Path
    trace: Path
    report: Backtest | None
    error: str | None

    @property
    def verdict(self) -> Literal["green", "red", "error"]:
        return "error" if not self.report else "green" if self.report.green else "red"


class SearchOptions(Struct, frozen=True, kw_only=True):
    """With no `level`, the search starts where the trace ends. `memory` is in bytes.

    With no `threads`, it may use every core that the process may. `goal` and each of the `subgoals` is a
    Python expression over `state` and `grid`. `without` turns techniques off.
    """

    level: int | None = None
    actions: list[Action] | None = None
    strategy: Strategy = "auto"
    max_depth: int | None = None
    seconds: float = 60.0
    memory: int = 2 << 30
    threads: int | None = None
    goal: str | None = None
    subgoals: Sequence[str] = ()
    without: Sequence[Technique] = ()


class Condition(Struct, frozen=True):
    """One part of the win condition, or of a goal, which has no `line`."""

    line: int | None
    text: str


class Approach(Struct, frozen=True):
    """The way to a position that came close. `unmet` counts what is wrong there, and `distance` how far."""

    plan: list[Action]
    subgoals_left: int
    unmet: int
    distance: float
    failing: list[Condition]


class Fault(Struct, frozen=True):
    """The first error from one line of the model, and how many there were."""

    message: str
    count: int


class Progress(Struct, frozen=True, kw_only=True):
    """`plan` is the shortest so far, and has not been replayed yet."""

    seconds: float = 0.0
    states: int = 0
    transitions: int = 0
    depth: int = 0
    closest: Approach | None = None
    plan: list[Action] | None = None


class Search(Report, kw_only=True):
    """`errors` counts the calls on which the model raised; `first_error` is the first of them."""

    outcome: SearchOutcome
    plan: list[Action] | None
    optimal: bool
    states: int
    depth: int
    threads: int
    errors: int
    first_error: str | None
    faults: list[Fault]
    merged: list[str]
    """What was taken only to count, or to record, the moves."""
    closest: list[Approach]
    never_held: list[Condition]
    never_tested: list[Condition]
    """The whole win condition, if no step got as far as any of it."""
    dead_end: bool
    """No plan was found from the present position, so the rest is about a search after a RESET."""
    resumed: bool
    can_continue: bool
    """More time or memory may find a plan, or a shorter one."""
    guesses: list[Guess] | None = None
    """None if they were not looked for."""


class Compilation(Struct, kw_only=True):
    """`engine` is "python" if every step would meet one of the `obstacles`."""

    engine: EngineName
    functions: list[str]
    obstacles: list[Obstacle]
    compile_seconds: float
    cpp: str | None
