"""Reads a trace from an event log, ours or Schema's."""

import codecs
import io
from collections.abc import Iterator
from pathlib import Path

import msgspec
from isal import igzip, isal_zlib

from schema_fast import _core
from schema_fast.core.actions import CLICK, Action
from schema_fast.core.errors import InputError
from schema_fast.core.grid import Grid, grid_from_rows
from schema_fast.core.log_files import log_of
from schema_fast.core.packed import FLAGS, PackedTrace, unpack
from schema_fast.core.trace import Outcome, Trace

_GZIP_MAGIC = b"\x1f\x8b"
_BUFFER_BYTES = 128 << 10
_LIMIT = 2**15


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


_decode_row = msgspec.json.Decoder(_Row).decode
_decode_turn = msgspec.json.Decoder(_TurnStarted).decode
_decode_action = msgspec.json.Decoder(_ActionTaken).decode


def read_trace(path: Path | str) -> Trace:
    """`path` is a log, plain or gzipped, or the folder of a run."""
    return unpack(read_packed(Path(path)))


def read_packed(path: Path) -> PackedTrace:
    path = log_of(path)
    reading = _Reading()
    for number, line in enumerate(_lines(path), 1):
        try:
            reading.add(line)
        except (ValueError, RecursionError, msgspec.DecodeError) as error:
            # A writer that was killed leaves its last row unfinished.
            is_torn = not line.endswith((b"\n", b"\r")) and type(error) is msgspec.DecodeError
            if not line.isspace() and not (is_torn and reading.records):
                raise InputError(f"{path}, line {number}: {error}") from None
    if not reading.records:
        raise InputError(f"{path} has no turn_started row with the opening grid, so it is not a trace")
    return PackedTrace(reading.records, reading.legal)


def unreadable(path: Path, error: Exception) -> InputError:
    if isinstance(error, IsADirectoryError):
        return InputError(f"the folder {path} holds no trace: no file in it ends in .jsonl or .jsonl.gz")
    return InputError(f"cannot read the trace {path}: {getattr(error, 'strerror', None) or error}")


def _lines(path: Path) -> Iterator[bytes]:
    try:
        with io.BufferedReader(io.FileIO(path), _BUFFER_BYTES) as file:
            is_gzipped = file.peek().startswith(_GZIP_MAGIC)
            text = io.BufferedReader(igzip.open(file), _BUFFER_BYTES) if is_gzipped else file
            for line in text:
                line = line.removeprefix(codecs.BOM_UTF8)
                yield from line.splitlines(keepends=True) if b"\r" in line else (line,)
    except (OSError, EOFError, isal_zlib.error) as error:  # type: ignore[misc]  # Its stub is wrong.
        raise unreadable(path, error) from None


class _Reading:
    def __init__(self) -> None:
        self.records: _core.Trace | None = None
        self.legal: tuple[int, ...] = ()
        self._cut_grid = _core.GridScanner().cut

    def add(self, line: bytes) -> None:
        rest, grid = self._cut_grid(line)
        kind = _decode_row(rest).kind
        if kind == "action_taken":
            self._add_action(rest, grid)
        elif kind == "turn_started":
            self._add_turn(_decode_turn(rest), grid)

    def _add_turn(self, turn: _TurnStarted, grid: Grid | None) -> None:
        if not self.records and turn.grid:
            if abs(level := turn.level or 0) >= _LIMIT:
                raise ValueError(f"the level {level} is out of range")
            rows = msgspec.json.decode(turn.grid, type=list[list[int]])
            self.records = _core.Trace(grid if grid and not rows else grid_from_rows(rows), level)
        if self.records and turn.legal:
            self.legal = turn.legal

    def _add_action(self, line: bytes, grid: Grid | None) -> None:
        if not self.records:
            raise ValueError("an action comes before any turn_started row with the opening grid")
        row = _decode_action(line)
        x, y = (row.x, row.y) if row.action == CLICK else (None, None)
        if max(abs(row.action), abs(x or 0), abs(y or 0), abs(row.level)) >= _LIMIT:
            raise ValueError(f"the action {Action(row.action, x, y)} at level {row.level} is out of range")
        flags = FLAGS[Outcome(bool(row.level_up), bool(row.dead), bool(row.win))]
        grid = grid if grid and not row.grid else grid_from_rows(row.grid)
        self.records.append((row.action, x, y), grid, row.level, flags)
