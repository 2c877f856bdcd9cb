"""Reads a trace from an event log, ours or Schema's."""

import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path

import msgspec

from schema_fast.core.actions import CLICK, Action
from schema_fast.core.errors import InputError
from schema_fast.core.grid import grid_from_rows
from schema_fast.core.trace import Outcome, Step, Trace

LOG_NAME = "events.jsonl"


class _Row(msgspec.Struct):
    kind: str | None = None


class _TurnStarted(msgspec.Struct):
    level: int | None = None
    legal: tuple[int, ...] | None = None
    grid: msgspec.Raw = msgspec.Raw()


class _ActionTaken(msgspec.Struct):
    action: int
    grid: list[list[int]]
    level: int
    x: int | None = None
    y: int | None = None
    level_up: bool | None = None
    dead: bool | None = None
    win: bool | None = None


def read_trace(path: Path | str) -> Trace:
    """`path` is a log, plain or gzipped, or the folder of a run."""
    path = Path(path)
    if path.is_dir():
        path /= LOG_NAME
    trace: Trace | None = None
    for number, line in _lines(path):
        try:
            trace = _extend(trace, line)
        except (ValueError, msgspec.DecodeError) as error:
            # A writer that was killed leaves its last row unfinished.
            torn = not line.endswith("\n") and type(error) is msgspec.DecodeError and trace is not None
            if not torn:
                raise InputError(f"{path}, line {number}: {error}") from None
    if trace is None:
        raise InputError(f"{path} has no turn_started row with the opening grid, so it is not a trace")
    return trace


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
            yield from ((number, line) for number, line in enumerate(file, 1) if not line.isspace())
    except (OSError, EOFError, zlib.error, UnicodeError) as error:
        raise InputError(
            f"cannot read the trace {path}: {getattr(error, 'strerror', None) or error}"
        ) from None


def _extend(trace: Trace | None, line: str) -> Trace | None:
    kind = msgspec.json.decode(line, type=_Row).kind
    if kind == "turn_started":
        turn = msgspec.json.decode(line, type=_TurnStarted)
        if trace is None and turn.grid:
            rows = msgspec.json.decode(turn.grid, type=list[list[int]])
            trace = Trace(grid_from_rows(rows), turn.level or 0)
        if trace is not None and turn.legal:
            trace.legal = turn.legal
    elif kind == "action_taken":
        if trace is None:
            raise ValueError("an action comes before any turn_started row with the opening grid")
        row = msgspec.json.decode(line, type=_ActionTaken)
        action = Action(row.action, row.x, row.y) if row.action == CLICK else Action(row.action)
        if any(number is not None and abs(number) >= 2**15 for number in (*action, row.level)):
            raise ValueError(f"the action {action} at level {row.level} is out of range")
        outcome = Outcome(bool(row.level_up), bool(row.dead), bool(row.win))
        trace.steps.append(Step(action, grid_from_rows(row.grid), row.level, outcome))
    return trace
