"""Fills in a run's row from its log, which is the only store of what the run did."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import cast

from msgspec import structs

from schema_fast.agents.loop.errors import LLM_FAILED
from schema_fast.core.errors import InputError
from schema_fast.core.log_files import log_of
from schema_fast.core.log_rows import Head, skim_rows
from schema_fast.games.catalogue import find_game
from schema_fast.games.game import GameState
from schema_fast.harness.profile import Profile
from schema_fast.harness.rights import may_use
from schema_fast.harness.spend import Spend
from schema_fast.lab.scoring.scores import score_run
from schema_fast.lab.scoring.tally import Tally, read_tally
from schema_fast.lab.sweep.manifest import Manifest
from schema_fast.lab.sweep.rows import Row, RunRow, ToolUse


class _Entry(Head):
    """What is needed of a log's rows, whatever their kind."""

    sandbox: bool = True
    profile_hash: str | None = None
    settings: Profile = Profile()
    name: str = ""
    is_error: bool = False
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None
    reason: str = ""


_TALLIED = {"run_started", "tool_finished", "llm_replied", "run_finished"}


def refreshed(row: RunRow, sweep: Path, manifest: Manifest) -> RunRow:
    """A run's log can be ahead of its row, while it plays or after a kill, or it can have been deleted."""
    if (size := _log_bytes(row, sweep)) == row.log_bytes:
        return row
    if game := next((game for game in manifest.games if game.id == row.game), None):
        with suppress(InputError):  # Its job will report the damage.
            baselines = row.baselines or game.baselines
            if baselines is None:
                baselines = find_game(game.id, seed=row.seed).baselines
            return tally(structs.replace(row, baselines=baselines), sweep)
    return structs.replace(row, status="pending", score=None, log_bytes=size)


def brought_up_to_date(rows: Iterable[Row], sweep: Path, manifest: Manifest) -> list[Row]:
    """For a reader, to whom a finished run's row holds good even without its folder."""
    return [
        refreshed(row, sweep, manifest) if isinstance(row, RunRow) and row.status != "finished" else row
        for row in rows
    ]


def _log_bytes(run: RunRow, sweep: Path) -> int:
    log = log_of(sweep / run.folder)
    return log.stat().st_size if log.is_file() else 0


def tally(run: RunRow, sweep: Path) -> RunRow:
    """It is `pending` if play was cut short, or else scored by its `baselines`. Damage raises InputError."""
    size = _log_bytes(run, sweep)
    tools: dict[str, ToolUse] = defaultdict(ToolUse)
    sittings: list[_Entry] = []
    spend, last_cost, reason = Spend(), 0.0, None
    for entry in skim_rows(log_of(sweep / run.folder), _TALLIED, _Entry) if size else ():
        spend.pass_time(entry.kind, entry.ts if isinstance(entry.ts, float) else None)
        match entry.kind:
            case "run_started":
                sittings.append(entry)
                reason = None
            # A tool that the profile withholds is meant to be refused.
            case "tool_finished" if sittings and may_use(sittings[-1].settings, entry.name):
                tools[entry.name].calls += 1
                tools[entry.name].failures += entry.is_error
            case "llm_replied":
                spend.pay(entry.input_tokens + entry.output_tokens, entry.cost)
                last_cost = entry.cost or 0.0
            case "run_finished":
                reason = entry.reason
    error = reason if reason and reason.startswith(LLM_FAILED) else None
    if len({sitting.profile_hash for sitting in sittings}) > 1:
        error = f"another profile has played in {run.folder}: delete that folder to play it afresh"
    played, score = Tally(), None
    try:
        played = read_tally(sweep / run.folder) if sittings else played
        if run.baselines and reason is not None and not error:
            score = score_run(played, run.baselines, run.folder).score
    except InputError as contradiction:
        error = str(contradiction)  # What it cost still counts.
    return structs.replace(
        run,
        status="failed" if error else "pending" if reason is None else "finished",
        error=error,
        seconds=spend.seconds,
        score=score,
        state=cast(GameState, played.state) if sittings else None,
        levels=played.levels,
        win_levels=played.win_levels or 0,
        actions=played.actions,
        level_actions=tuple(played.level_actions),
        requests=spend.requests,
        tokens=spend.tokens,
        cost=spend.cost,
        last_request_cost=last_cost,
        reason=reason,
        sittings=len(sittings),
        sandbox=all(sitting.sandbox for sitting in sittings),
        tools=dict(tools),
        log_bytes=size,
    )
