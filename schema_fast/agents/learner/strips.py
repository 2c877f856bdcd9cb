"""Finds the strips of the grid that count steps, which are no part of the board."""

from collections import Counter, defaultdict
from functools import lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from schema_fast.agents.learner.history import Attempt, Move, by_level
from schema_fast.core.grid import SIDE, Grid
from schema_fast.harness.cells import Box, array_of, box_around, differing, islands

_THIN, _THICKEST = 4, 8
_SHORTEST = 6
_MARGIN = 4
_MOVES_A_LEVEL = 40
_MOST_PATCHES = 200
_LEAST_TICKING = 0.7
"""Of the steps that change a strip, the share that must do so as a bar would."""


class Strip(NamedTuple):
    """Its cells turn from `full` to `spent`, and the full part shrinks towards one end."""

    box: Box
    shrinks: str
    full: int
    spent: int


class _Tick(NamedTuple):
    """A rectangle that went from one colour to another."""

    box: Box
    old: int
    new: int

    @property
    def sort(self) -> tuple[str, set[int]]:
        return self.box.size, {self.old, self.new}

    def is_swap_with(self, other: "_Tick") -> bool:
        is_in_line = self.box.left == other.box.left or self.box.top == other.box.top
        return is_in_line and self.sort == other.sort and self.old == other.new


class _Lane(NamedTuple):
    """Rows from `first` to `last`, or columns if it is upright."""

    is_upright: bool
    first: int
    last: int
    old: int
    new: int

    def seen_in(self, grid: Grid) -> NDArray[np.uint8]:
        return array_of(grid).T if self.is_upright else array_of(grid)


def backdrop_of(array: NDArray[np.uint8]) -> int:
    return int(np.bincount(np.concatenate([array[0], array[-1], array[:, 0], array[:, -1]])).argmax())


def find_strips(attempts: list[Attempt]) -> tuple[Strip, ...]:
    """The busiest comes first."""
    levels = by_level(attempts).values()
    moves = [
        move
        for level in levels
        for move in islice((m for attempt in level for m in attempt.moves if m.goes_on), _MOVES_A_LEVEL)
    ]
    lanes: dict[_Lane, list[Box]] = defaultdict(list)
    for box, old, new in (tick for move in moves for tick in _ticks(move)):
        if box.height <= _THICKEST:
            lanes[_Lane(False, box.top, box.bottom, old, new)].append(box)
        if box.width <= _THICKEST:
            lanes[_Lane(True, box.left, box.right, old, new)].append(box)
    entries = tuple(level[0].entry for level in levels)
    found = [
        (len(ticks), is_drawn, strip.box.width * strip.box.height, strip)
        for lane, ticks in lanes.items()
        for is_drawn, strip in _strip_in(lane, ticks, entries)
        if _only_ticks(strip.box, moves)
    ]
    strips: list[Strip] = []
    for *_, strip in sorted(found, reverse=True):
        if not any(strip.box.cells & other.box.cells for other in strips):
            strips.append(strip)
    return tuple(strips)


@lru_cache(maxsize=1024)
def _ticks(move: Move) -> list[_Tick]:
    """Those that are not one half of a thing's move, nor like the thing that was clicked."""
    before, after, (_, x, y) = move.before, move.after or move.before, move.action
    old, new, ticks = array_of(before), array_of(after), []
    for patch in islice(islands(differing(before, after), diagonal=True), _MOST_PATCHES):
        box = box_around(patch)
        was, is_ = set(old[box.slices].tobytes()), set(new[box.slices].tobytes())
        if len(was) == len(is_) == 1:
            ticks.append(_Tick(box, *was, *is_))
    clicked = [t for t in ticks if x is not None and y is not None and t.box.holds(Box(x, y, x, y))]
    ticks = [t for t in ticks if not any(t.sort == other.sort for other in clicked)]
    # Plain moves go first, or they would take with them a tick of their size and colours.
    ticks = [t for t in ticks if not any(t.is_swap_with(other) for other in ticks)]
    left, reached = {(t.box.size, t.old) for t in ticks}, {(t.box.size, t.new) for t in ticks}
    return [t for t in ticks if (t.box.size, t.old) not in reached and (t.box.size, t.new) not in left]


@lru_cache(maxsize=1024)
def _track(lane: _Lane, entries: tuple[Grid, ...]) -> tuple[list[int], list[int]]:
    """Where the lane has its old colour, and where that also stands out from what is beside it."""
    coloured, drawn = np.zeros((2, SIDE), np.bool_)
    for entry in entries:
        view = lane.seen_in(entry)
        inside = (view[lane.first : lane.last + 1] == lane.old).all(axis=0)
        beside = view[[row for row in (lane.first - 1, lane.last + 1) if 0 <= row < SIDE]]
        coloured |= inside
        drawn |= inside & (beside != lane.old).all(axis=0)
    return np.flatnonzero(coloured).tolist(), np.flatnonzero(drawn).tolist()


def _strip_in(lane: _Lane, ticks: list[Box], entries: tuple[Grid, ...]) -> list[tuple[bool, Strip]]:
    """None or one. A bar is drawn from the start, or else it grows along an edge of the grid."""
    spans = [(box.top, box.bottom) if lane.is_upright else (box.left, box.right) for box in ticks]
    coloured, drawn = _track(lane, entries)
    is_drawn = len(drawn) >= max(_SHORTEST, 2 * (lane.last - lane.first + 1)) and spans[0][0] in drawn
    is_marginal = lane.last < _MARGIN or lane.first >= SIDE - _MARGIN
    if not (is_drawn or (is_marginal and len(coloured) >= 2 * _SHORTEST)):
        return []
    # A thick one could be a row of tiles, unless it is long, unbroken and spent a little at a time.
    is_plain = len(drawn) >= SIDE // 2 and len(drawn) == drawn[-1] - drawn[0] + 1
    if lane.last - lane.first >= _THIN and not (is_plain and all(b - a < _THICKEST for a, b in spans)):
        return []
    start, end = (drawn[0], drawn[-1]) if is_drawn else (coloured[0], coloured[-1])
    start, end = min(start, min(spans)[0]), max(end, max(spans)[1])
    gaps = Counter(b[0] > a[0] for a, b in pairwise(spans))
    rises = gaps[True] > gaps[False] if gaps else spans[0][0] - start < end - spans[0][1]
    if not is_drawn:
        start, end = (min(spans)[0], end) if rises else (start, max(spans)[1])
    if lane.is_upright:
        box, shrinks = Box(lane.first, start, lane.last, end), "down" if rises else "up"
    else:
        box, shrinks = Box(start, lane.first, end, lane.last), "right" if rises else "left"
    return [(is_drawn, Strip(box, shrinks, lane.old, lane.new))]


def _only_ticks(box: Box, moves: list[Move]) -> bool:
    changing = [
        move
        for move in moves
        if move.after
        and array_of(move.before)[box.slices].tobytes() != array_of(move.after)[box.slices].tobytes()
    ]
    ticking = sum(any(box.holds(tick.box) for tick in _ticks(m)) for m in changing)
    return ticking >= _LEAST_TICKING * len(changing)


@lru_cache(maxsize=4096)
def without_strips(grid: Grid, strips: tuple[Strip, ...]) -> Grid:
    """Each is shown as full."""
    array = array_of(grid).copy()
    for strip in strips:
        array[strip.box.slices] = strip.full
    return array.tobytes()
