"""Reads a trace from an event log, ours or Schema's, or from a recording of the toolkit's."""

from collections.abc import Callable
from pathlib import Path

import msgspec

from schema_fast import _core
from schema_fast.core.actions import CLICK, Action
from schema_fast.core.errors import InputError
from schema_fast.core.frames import Answer
from schema_fast.core.grid import Grid, grid_from_json, grid_from_rows
from schema_fast.core.log_files import log_of
from schema_fast.core.log_rows import Numbering, decoded, read_rows
from schema_fast.core.packed import FLAGS, PackedTrace, unpack
from schema_fast.core.trace import Outcome, Step, Trace

_LIMIT = 2**15

type RowListener = Callable[[str | None, bytes, Step | None], None]
"""Takes a row's kind, its strict JSON with `grid` perhaps emptied, and the step that it adds, if any.

It may raise ValueError, to refuse the line.
"""


class _Row(msgspec.Struct):
    kind: str | None = None
    data: msgspec.Raw = msgspec.Raw()


class _TurnStarted(msgspec.Struct):
    env_step: int | None = None
    level: int | None = None
    legal: tuple[int, ...] | None = None
    grid: msgspec.Raw = msgspec.Raw()


class _ActionTaken(msgspec.Struct):
    action: int
    grid: list[list[int]]
    level: int
    seq: int | None = None
    step_index: int | None = None
    x: int | None = None
    y: int | None = None
    level_up: bool | None = None
    dead: bool | None = None
    win: bool | None = None


# Not strict, as a table that has been through pandas has 3.0 for 3.
_decode_row = msgspec.json.Decoder(_Row).decode
_decode_turn = msgspec.json.Decoder(_TurnStarted, strict=False).decode
_decode_action = msgspec.json.Decoder(_ActionTaken, strict=False).decode
_decode_answer = msgspec.json.Decoder(Answer, strict=False).decode
_decode_fields = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode


def read_trace(path: Path | str) -> Trace:
    """`path` is a log or a recording, plain or gzipped, or the folder of a run."""
    return unpack(read_packed(Path(path)))


def read_packed(path: Path, on_row: RowListener | None = None) -> PackedTrace:
    path = log_of(path)
    reading = _Reading(on_row)
    read_rows(path, reading.add)
    if not reading.records:
        raise InputError(
            f"{path} is not a trace: it has no turn_started row with a grid, and no recorded frame"
        )
    return PackedTrace(reading.records, reading.legal)


class _Reading:
    def __init__(self, on_row: RowListener | None) -> None:
        self._on_row = on_row
        self._step: Step | None = None
        self.records: _core.Trace | None = None
        self.legal: tuple[int, ...] = ()
        self._level, self._numbering = 0, Numbering()
        self._cut_grid = _core.GridScanner().cut

    def add(self, line: bytes) -> None:
        rest, grid = self._cut_grid(line)
        rest, row = decoded(rest, _decode_row)
        if row.kind == "action_taken":
            self._add_action(rest, grid)
        elif row.kind == "turn_started":
            self._add_turn(_decode_turn(rest), grid)
        elif row.kind is None and _is_answer(row.data):
            self._add_answer(_decode_answer(row.data))
        if self._on_row:
            step, self._step = self._step, None
            self._on_row(row.kind, rest, step)

    def _add_turn(self, turn: _TurnStarted, grid: Grid | None) -> None:
        if not self.records and turn.grid:
            was_cut = bytes(turn.grid) == b"[]"
            self._open(grid if grid and was_cut else grid_from_json(turn.grid), turn.level or 0)
            self._numbering.due = turn.env_step
        if self.records and turn.legal:
            self.legal = turn.legal

    def _add_action(self, line: bytes, grid: Grid | None) -> None:
        if not self.records:
            raise ValueError("an action comes before any turn_started row with the opening grid")
        row = _decode_action(line)
        self._numbering.take(row.step_index, row.seq)
        x, y = (row.x, row.y) if row.action == CLICK else (None, None)
        outcome = Outcome(bool(row.level_up), bool(row.dead), bool(row.win))
        grid = grid if grid and not row.grid else grid_from_rows(row.grid)
        self._append(Action(row.action, x, y), grid, row.level, outcome)

    def _add_answer(self, answer: Answer) -> None:
        if answer.frame is None:
            raise ValueError("it has no frames: record with include_frame_data=True")
        if not answer.frame:
            return  # The game was over, and ignored the action.
        grid = grid_from_json(answer.frame[-1])
        self.legal = answer.available_actions or self.legal
        if not self.records:
            self._open(grid, answer.level)
        elif answer.action_input:
            outcome = Outcome.of(answer.state, answer.level > self._level)
            self._append(answer.action_input.action(), grid, answer.level, outcome)
        else:
            raise ValueError("it has no action_input")

    def _open(self, grid: Grid, level: int) -> None:
        if abs(level) >= _LIMIT:
            raise ValueError(f"the level {level} is out of range")
        self.records, self._level = _core.Trace(grid, level), level

    def _append(self, action: Action, grid: Grid, level: int, outcome: Outcome) -> None:
        assert self.records
        if max(abs(action.id), abs(action.x or 0), abs(action.y or 0), abs(level)) >= _LIMIT:
            raise ValueError(f"the action {action} at level {level} is out of range")
        self.records.append(action, grid, level, FLAGS[outcome])
        self._level = level
        if self._on_row:
            self._step = Step(action, grid, level, outcome)


def _is_answer(data: msgspec.Raw) -> bool:
    """A recording has other rows too, such as a scorecard."""
    return bytes(data).startswith(b"{") and not {"frame", "action_input"}.isdisjoint(_decode_fields(data))
