"""A sweep's table has a row for each job. A row says what the job is and, once it has run, how it went."""

from typing import Literal

from msgspec import Struct, structs

from schema_fast.agents.loop.keys import without_keys
from schema_fast.engine.results import EngineName, SearchOutcome
from schema_fast.games.game import GameState

_LONGEST_ERROR = 2000

Status = Literal["pending", "finished", "paused", "failed"]
"""A job is `paused` for want of money. One that lost its game, or found no plan, is `finished`."""


class _Row(Struct, frozen=True, kw_only=True, tag_field="kind"):
    """A `retired` row is of a job that the configuration no longer asks for."""

    id: str
    status: Status = "pending"
    error: str | None = None
    seconds: float = 0.0
    retired: bool = False


class ToolUse(Struct):
    calls: int = 0
    failures: int = 0


class RunRow(_Row, frozen=True, kw_only=True, tag="run"):
    """`folder` is relative to the sweep's. `score` is None unless the run is finished and has baselines.

    `cost` is in dollars, and None if a request had no price. `log_bytes` is the size of its log.
    """

    game: str
    agent: str
    seed: int
    folder: str
    is_fallback: bool = False
    score: float | None = None
    state: GameState | None = None
    levels: int = 0
    win_levels: int = 0
    actions: int = 0
    level_actions: tuple[int, ...] = ()
    baselines: tuple[int, ...] = ()
    requests: int = 0
    tokens: int = 0
    cost: float | None = 0.0
    last_request_cost: float = 0.0
    reason: str | None = None
    sittings: int = 0
    sandbox: bool = True
    tools: dict[str, ToolUse] = {}
    log_bytes: int = 0

    @property
    def next_request_cost(self) -> float | None:
        """It is taken to be like the last, if there has been one."""
        return self.last_request_cost if self.requests else None


class _ModelRow(_Row, frozen=True, kw_only=True):
    model: str
    model_hash: str
    trace: str
    engine: EngineName | None = None
    transitions: int | None = None
    fallbacks: int | None = None


class BacktestRow(_ModelRow, frozen=True, kw_only=True, tag="backtest"):
    verdict: Literal["green", "red"] | None = None
    mismatches: int | None = None
    first_mismatch: int | None = None
    win_condition_mismatches: int | None = None
    stopped_early: bool | None = None


class SearchRow(_ModelRow, frozen=True, kw_only=True, tag="search"):
    """`search` names the table that gave its options. `plan` is spelled as `--actions` is."""

    search: str
    level: int | None
    outcome: SearchOutcome | None = None
    plan: str | None = None
    plan_length: int | None = None
    optimal: bool | None = None
    states: int | None = None
    depth: int | None = None
    resumed: bool | None = None


type Row = RunRow | BacktestRow | SearchRow


def failed(row: Row, error: object) -> Row:
    text = without_keys(str(error)).encode(errors="replace").decode()
    return structs.replace(row, status="failed", error=text[:_LONGEST_ERROR])
