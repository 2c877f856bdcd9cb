"""Reads back all that the game answered in a run, animations included."""

from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec import Struct, structs

from schema_fast.core.actions import Action
from schema_fast.core.errors import InputError
from schema_fast.core.grid import grid_from_rows
from schema_fast.core.log_files import LOG_NAME
from schema_fast.core.log_lines import numbered_lines
from schema_fast.core.log_rows import Numbering
from schema_fast.games.game import Frame, History
from schema_fast.harness.events import ActionTaken, TurnStarted, frames_of


class _Row(Struct):
    kind: str | None = None


def read_history(folder: Path) -> History | None:
    """None if the game has not been seen yet. The steps are read as they are asked for."""
    rows = _rows(folder / LOG_NAME)
    first = next(rows, None)
    if first is None:
        return None
    if isinstance(first, ActionTaken):
        raise InputError(f"{folder / LOG_NAME} has an action before its opening grid")
    opening = Frame(grid_from_rows(first.grid), first.state, first.level, first.win_levels, first.legal)
    return History(opening, _steps(opening, rows))


def _rows(path: Path) -> Iterator[TurnStarted | ActionTaken]:
    numbering = Numbering(0)
    for number, line in numbered_lines(path):
        try:
            if msgspec.json.decode(line, type=_Row).kind in ("turn_started", "action_taken"):
                row: TurnStarted | ActionTaken = msgspec.json.decode(line, type=TurnStarted | ActionTaken)
                if isinstance(row, ActionTaken):
                    numbering.take(row.step_index)
                yield row
        except ValueError as error:
            if line.endswith(b"\n"):
                raise InputError(f"{path}, line {number}: {error}") from None


def _steps(frame: Frame, rows: Iterator[TurnStarted | ActionTaken]) -> Iterator[tuple[Action, Frame]]:
    # A step is held back, as only the row after it tells which actions are then legal.
    action = None
    for row in rows:
        if isinstance(row, TurnStarted):
            frame = structs.replace(frame, legal=row.legal)
            continue
        if action:
            yield action, frame
        action = Action(row.action, row.x, row.y)
        try:
            grid, animation = grid_from_rows(row.grid), tuple(frames_of(row.ticks, frame.grid))
        except ValueError as error:
            raise InputError(f"the log's frames are damaged at step {row.step_index}: {error}") from None
        frame = Frame(grid, row.state, row.level, frame.win_levels, frame.legal, animation)
    if action:
        yield action, frame
