"""The rows of a run's log. Each also gets `seq` and `ts` when it is written."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal

from msgspec import Struct

from schema_fast.core.actions import Action
from schema_fast.core.grid import Grid, grid_from_rows, grid_rows, painted, repainted
from schema_fast.core.trace import Outcome
from schema_fast.engine.results import EngineName, SearchOutcome
from schema_fast.games.catalogue import OnlineMode
from schema_fast.games.game import GameState
from schema_fast.harness.profile import Player, Profile

FORMAT_VERSION = 1
MAIN_AGENT = "main"
LEARNER_CALL = "learner-"
"""Starts the id of each tool call that the offline learner makes."""
REVIEWER = "(reviewer)"
"""No sub-agent can have this name."""

Expectation = Literal["level_up", "play_on", "dead"]
Judge = Literal["reviewer", "person", "nobody"]
MismatchKind = Literal["exception", "outcome", "grid"]

type Rows = list[list[int]]
type Tick = dict[str, list[list[int]]]


class Event(Struct, tag_field="kind"):
    pass


class RunStarted(Event, tag="run_started"):
    format_version: int
    run_id: str
    game_id: str
    seed: int
    provider: str | None
    model: str | None
    max_actions: int
    win_levels: int
    resumed: bool
    resumed_transitions: int
    game_digest: str | None
    online: OnlineMode | None
    sandbox: bool
    player: Player
    profile_name: str | None
    profile_hash: str
    settings: Profile


class TurnStarted(Event, tag="turn_started"):
    turn: int
    env_step: int
    state: GameState
    level: int
    win_levels: int
    legal: tuple[int, ...]
    grid: Rows


class ToolStarted(Event, tag="tool_started"):
    turn: int
    call_id: str
    name: str
    args: dict[str, Any]


class ToolFinished(Event, tag="tool_finished"):
    turn: int
    call_id: str
    name: str
    output: str
    is_error: bool


class TurnCommitted(Event, tag="turn_committed"):
    turn: int
    plan: list[Action]
    reason: str
    expect: Expectation | None = None
    note: str = ""
    probe: bool = False


class RiskDecided(Event, tag="risk_decided"):
    turn: int
    plan: list[Action]
    risks: list[str]
    judge: Judge
    cleared: bool
    reason: str


class ActionSent(Event, tag="action_sent"):
    turn: int
    step_index: int
    action: int
    x: int | None
    y: int | None


class ActionTaken(Event, tag="action_taken"):
    turn: int
    step_index: int
    action: int
    x: int | None
    y: int | None
    level_up: bool
    dead: bool
    win: bool
    state: GameState
    level: int
    grid: Rows
    ticks: list[Tick]


class ModelMispredicted(Event, tag="model_mispredicted"):
    turn: int
    step_index: int
    surprise: str
    predicted: Rows | None
    actual: Rows


class ModelConfirmed(Event, tag="model_confirmed"):
    """`cells` are the predicted (x, y, colour) wherever the real grid differs and that does not count."""

    turn: int
    step_index: int
    cells: list[list[int]]


class ModelInstalled(Event, tag="model_installed"):
    version: str


class ModelFitted(Event, tag="model_fitted"):
    assignment: dict[str, Any]
    survivors: int | float | None


class BacktestFinished(Event, tag="backtest_finished"):
    engine: EngineName
    transitions: int
    mismatches: list[int]
    ignored: int
    waived: list[int]


class Fault(Struct, frozen=True):
    """How a prediction was wrong: its ending, unless it raised, and the wrong cells as (x, y)."""

    kind: MismatchKind
    ending: Expectation | None
    cells: list[tuple[int, int]]

    def covers(self, later: "Fault") -> bool:
        """Whether `later` is this fault, or a part of it."""
        ends_no_worse = later.kind == "grid" or later.ending == self.ending
        return ends_no_worse and set(later.cells) <= set(self.cells)


class MismatchWaived(Event, tag="mismatch_waived"):
    step_index: int
    reason: str
    fault: Fault


class SearchFinished(Event, tag="search_finished"):
    engine: EngineName
    level: int
    outcome: SearchOutcome
    plan: list[Action] | None
    states: int
    transitions: int
    seconds: float


class LlmConfigured(Event, tag="llm_configured"):
    """`seconds` were spent before this row, chiefly on a new run's first request.

    `prompt` is the main agent's in full, since the built-in one is no part of a profile.
    """

    settings: Profile
    seconds: float
    prompt: str | None = None


class LlmTold(Event, tag="llm_told", omit_defaults=True):
    """What an agent's next request adds to its conversation. A briefing replaces all that came before."""

    agent: str
    cause: Literal["opening", "briefing", "message", "answer", "nudge", "advice", "warning"]
    text: str
    call_id: str | None = None
    is_error: bool = False
    png: bytes | None = None
    summary: str = ""


class LlmReplied(Event, tag="llm_replied"):
    """`message` is the whole reply, as pydantic-ai stores one. `cost` is in dollars."""

    text: str
    input_tokens: int
    output_tokens: int
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    reasoning_tokens: int = 0
    cost: float | None = None
    agent: str = MAIN_AGENT
    request: int = 0
    level: int = 0
    calls: int = 0
    message: dict[str, Any] | None = None


class Notice(Event, tag="notice"):
    text: str


class RunFinished(Event, tag="run_finished"):
    state: GameState
    levels: int
    win_levels: int
    actions: int
    transitions: int
    reason: str
    score: float | None


def ending_of(outcome: Outcome) -> Expectation:
    return "dead" if outcome.dead else "level_up" if outcome.clears else "play_on"


def frames_of(ticks: Iterable[Tick], grid: Grid) -> Iterator[Grid]:
    """The inverse of `ticks`, where `grid` came before them. Raises ValueError."""
    for tick in ticks:
        grid = painted(grid_from_rows(tick["g"]) if "g" in tick else grid, tick.get("d", ()))
        yield grid


def ticks(animation: Sequence[Grid]) -> Iterator[Tick]:
    """Each frame whole or, where that is shorter, as the cells that differ from the frame before."""
    for index, grid in enumerate(animation):
        changed = repainted(animation[index - 1], grid)
        if index and 4 * len(changed) < len(grid):
            yield {"d": changed}
        else:
            yield {"g": grid_rows(grid)}
