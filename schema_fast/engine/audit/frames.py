"""Finds the frames that a model carries with it, rather than reads from the game.

A row is known by where its colour changes, so it makes no difference which symbol stands for which colour.
"""

import ast
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from schema_fast.compiler.writes import root_name
from schema_fast.core.grid import COLOURS, SIDE
from schema_fast.core.trace import Trace
from schema_fast.engine.audit.findings import StoredFrames
from schema_fast.engine.audit.spellings import Spelling, literals_in
from schema_fast.engine.syntax import Excerpts

_LEAST_SHARE = 0.75
"""Of a frame's rows that are not of one colour."""
_FEWEST_SYMBOLS = SIDE * SIDE // 8
_SMALLEST_PICTURE = SIDE // 2
_PIECE = 1 << 20
_MIXER = 0x9E3779B97F4A7C15


def _outlines(symbols: NDArray[np.uint8]) -> NDArray[np.uint64]:
    """For the row that starts at each place, a bit for each change of symbol in it."""
    bits = np.append(symbols[1:] != symbols[:-1], False).astype(np.uint64)
    for width in (1, 2, 4, 8, 16, 32):
        bits = bits[:-width] | bits[width:] << np.uint64(width)
    return bits << np.uint64(1)  # The last is between this row and the next.


def _wholes(outlines: NDArray[np.uint64], stride: int) -> NDArray[np.uint64]:
    """For the frame that starts at each place, a hash of its rows, which lie `stride` apart."""
    for width in (1, 2, 4, 8, 16, 32):
        mixed = outlines[: -width * stride] * np.uint64(_MIXER + 2 * width)
        outlines = (mixed ^ mixed >> np.uint64(29)) + outlines[width * stride :]
    return outlines


class Recorded:
    """The frames of a trace."""

    def __init__(self, trace: Trace) -> None:
        steps = {step.grid: index for index, step in reversed(list(enumerate(trace.steps)))}
        grids: dict[bytes, int | None] = {**steps, trace.grid: None}
        self._steps = list(grids.values())
        rows = np.array([_outlines(np.frombuffer(grid, np.uint8))[::SIDE].copy() for grid in grids])
        self._wholes = _wholes(rows.ravel(), 1)[::SIDE]
        rows.sort(axis=1)
        rows[:, 1:][rows[:, 1:] == rows[:, :-1]] = 0
        self._rows, self._telling = rows, np.unique(rows[rows != 0])

    def among(self, value: object, place: str, line: int | None) -> StoredFrames | None:
        symbols = np.frombuffer(Spelling(value).symbols, np.uint8)
        if len(symbols) < _FEWEST_SYMBOLS:
            return None
        found, is_whole = [], np.zeros(len(self._steps), np.bool_)
        for start in range(0, len(symbols), _PIECE):
            rows = _outlines(symbols[start : start + _PIECE + SIDE * SIDE])
            found.append(np.unique(rows[np.isin(rows, self._telling)]))
            is_whole |= np.isin(self._wholes, _wholes(rows, SIDE))
        matched = np.isin(self._rows, np.concatenate(found)).sum(axis=1)
        shares = matched / np.maximum(np.count_nonzero(self._rows, axis=1), 1)
        if shares.max() < _LEAST_SHARE:
            return None
        best = int(np.lexsort((matched, is_whole, shares))[-1])
        count = len(set(self._wholes[is_whole].tolist()))
        return StoredFrames("frames", place, line, max(1, count), self._steps[best])


def stored_in_model(
    recorded: Recorded, tree: ast.Module, excerpts: Excerpts, loaded: Mapping[str, Any]
) -> Iterator[StoredFrames]:
    """`loaded` are the globals that the top level left, before the model was shown any frame."""
    homes: dict[ast.AST, str] = {}
    lines: dict[str, int] = {}
    for statement in tree.body:
        match statement:
            case ast.Assign([target, *_]) | ast.AnnAssign(target) if name := root_name(target):
                homes[statement] = name
                lines.setdefault(name, statement.lineno)
    told: set[str] = set()
    for name, value in loaded.items():
        if found := recorded.among(value, name, lines.get(name)):
            told.add(name)
            yield found
    for statement in tree.body:
        if homes.get(statement) not in told:
            yield from _written_out(recorded, statement, homes.get(statement), excerpts)


def _written_out(
    recorded: Recorded, statement: ast.stmt, name: str | None, excerpts: Excerpts
) -> Iterator[StoredFrames]:
    literals = sorted(literals_in(statement), key=lambda pair: (pair[0].lineno, pair[0].col_offset))
    place, is_told = name or excerpts.of(statement), False
    for node, value in literals:
        found = recorded.among(value, place, node.lineno)
        if not found and (count := _pictures(value)):
            found = StoredFrames("picture", place, node.lineno, count)
        if found:
            is_told = True
            yield found
    # As when each row is a statement of its own.
    if not is_told and (found := recorded.among([value for _, value in literals], place, statement.lineno)):
        yield found


def _pictures(value: Any) -> int:
    """How many blocks of colours it holds that are far too large for sprites."""
    if isinstance(value, dict):
        return sum(map(_pictures, value.values()))
    if isinstance(value, str):
        value = value.split()
    if not isinstance(value, list | tuple) or not value:
        return 0
    if all(isinstance(cell, int) for cell in value) or (len(value) == 1 and isinstance(value[0], str)):
        cells = value if isinstance(value[0], int) else value[0]
        is_whole = len(cells) == SIDE * SIDE and _is_row(cells)
        return int(is_whole and len(set(cells)) > 1)
    if len(value) >= _SMALLEST_PICTURE and all(map(_is_row, value)) and len(set(map(len, value))) == 1:
        return int(len(set(map(tuple, value))) > 1)
    return sum(map(_pictures, value))


def _is_row(row: Any) -> bool:
    if not isinstance(row, str | list | tuple) or len(row) < _SMALLEST_PICTURE:
        return False
    return len(set(row)) <= COLOURS if isinstance(row, str) else all(cell in range(COLOURS) for cell in row)
