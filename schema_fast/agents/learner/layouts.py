"""Finds where each level's tiles are: the lattice that describes its frames in the fewest bits."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from math import isqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from schema_fast.agents.learner.history import Attempt, by_level
from schema_fast.agents.learner.model.drawing import Layout
from schema_fast.agents.learner.strips import Strip, backdrop_of
from schema_fast.core.actions import CLICK
from schema_fast.core.grid import SIDE, Grid
from schema_fast.harness.cells import (
    STRIDE,
    WHOLE,
    Box,
    Cells,
    array_of,
    box_around,
    cells_where,
    differing,
    islands,
    union,
)
from schema_fast.harness.tiles import Lattice

_SIZES = range(2, SIDE // 3 + 1)
_SIZES_KEPT = 4
_SAMPLED_CHANGES = (0, 1, 2, 7, 15)
_BITS_A_LOOK, _BITS_A_CORNER, _BITS_A_TILE, _BITS_A_NEW_TILE = 6, 6, 0.12, 4
_WEIGHTS = np.random.default_rng(0).integers(1, 1 << 62, (2, SIDE), np.uint64)
_LEAST_ON_BOARD = 0.8
_LEAST_CARRIED = 0.9
_MOVES_MEASURED = 8
_FAVOUR = 0.75
_FEWEST_TILES_ACROSS = 1.5
"""Two, less a gap."""

type _Sizes = tuple[tuple[int, float], ...]
"""Each with a weight for its bits."""


class _Tiling(NamedTuple):
    """For each phase of one size, each tile's fingerprint and the number of corners in its look."""

    prints: NDArray[np.uint64]
    corners: NDArray[np.int64]


def find_layouts(attempts: list[Attempt], strips: tuple[Strip, ...]) -> dict[int, Layout]:
    """Levels on one lattice share a layout."""
    lattices: dict[int, Lattice] = {}
    boxes: dict[Lattice, int] = {}
    earlier = None
    for number, level in by_level(attempts).items():
        frames = _sample(level, strips)
        sizes = _sizes_that_fit_moves(level, strips)
        board = _board_box(frames)
        frames = tuple(_without_displays(frame, board) for frame in frames)
        sizes = _sizes_that_fit_board(sizes, frames, earlier[1].size if earlier else 0)
        lattice = _best_lattice(frames[:1], sizes, earlier)
        if not earlier or lattice != earlier[1]:
            lattice = _best_lattice(frames, sizes, earlier)
        lattices[number], earlier = lattice, (frames[0], lattice)
        boxes[lattice] = boxes.get(lattice, 0) | board
    return {
        level: _layout(lattice, box_around(boxes[lattice]), strips) for level, lattice in lattices.items()
    }


def _sample(level: list[Attempt], strips: tuple[Strip, ...]) -> tuple[Grid, ...]:
    frames = {_healed(level[0].entry, strips): None}
    for move in (move for attempt in level for move in attempt.moves):
        if move.after and move.goes_on:
            frames[_healed(move.after, strips)] = None
        if len(frames) > _SAMPLED_CHANGES[-1] + 1:
            break
    entry, *changed = frames
    return entry, *(changed[index] for index in _SAMPLED_CHANGES if index < len(changed))


def _sizes_that_fit_moves(level: list[Attempt], strips: tuple[Strip, ...]) -> _Sizes:
    """What a key moves, it moves by a whole number of tiles, and most likely by one."""
    moves = (m for attempt in level for m in attempt.moves if m.action.id != CLICK and m.goes_on)
    pairs = ((_healed(move.before, strips), _healed(move.after, strips)) for move in islice(moves, SIDE))
    changes = list(islice((pair for pair in pairs if pair[0] != pair[1]), _MOVES_MEASURED))
    shifts = [_shift(*pair) for pair in changes]
    changed = [differing(*pair).bit_count() for pair in changes]
    # Cells are the tiles only if what moves is itself one cell, which goes to the next.
    if 2 * list(zip(changed, shifts, strict=True)).count((2, (2, 1))) > len(changes):
        return ((1, 1),)
    # A sprite that turns on the spot may seem to shift, but few of its cells do.
    enough = max(sum(cells for cells, _ in shifts) / 2, sum(changed) / 4)
    fitting = (size for size in _SIZES if sum(cells for cells, by in shifts if by % size == 0) > enough)
    exact = {by for _, by in shifts if sum(cells for cells, other in shifts if other == by) > enough}
    return tuple((size, _FAVOUR if size in exact else 1) for size in list(fitting) or _SIZES)


def _sizes_that_fit_board(sizes: _Sizes, frames: tuple[Grid, ...], earlier: int) -> _Sizes:
    """A small board takes few bits as one or two large tiles, which explain nothing."""
    drawn = union(cells_where(array != backdrop_of(array)) for array in map(array_of, frames))
    box = box_around(drawn or WHOLE.cells)
    largest = max(box.width, box.height) / _FEWEST_TILES_ACROSS
    return tuple(option for option in sizes if option[0] <= largest or option[0] == earlier) or sizes


@lru_cache(maxsize=256)
def _shift(before: Grid, after: Grid) -> tuple[int, int]:
    """How many cells moved along a row or a column, and how far. It must explain nearly all of them."""
    old, new = array_of(before), array_of(after)
    changed = differing(before, after)
    colours = [
        (cells_where(old == colour) & changed, cells_where(new == colour) & changed)
        for colour in set(old[old != new].tolist())
    ]

    def carried(by: int) -> int:
        return sum((was << by & is_ | is_ << by & was).bit_count() for was, is_ in colours)

    cells, shift = max((carried(shift * unit), shift) for shift in range(1, SIDE) for unit in (1, STRIDE))
    return (cells if cells >= _LEAST_CARRIED * changed.bit_count() else 0), shift


@lru_cache(maxsize=1024)
def _healed(grid: Grid, strips: tuple[Strip, ...]) -> Grid:
    """Each strip takes the colours beside it, from the side of the nearer edge where there is one."""
    array = array_of(grid).copy()
    for box, shrinks, _, _ in strips:
        is_upright = shrinks in ("up", "down")
        view = array.T if is_upright else array
        start, first, end, last = (box.top, box.left, box.bottom, box.right) if is_upright else box
        sides = [row for row in (first - 1, last + 1) if 0 <= row < SIDE]
        view[first : last + 1, start : end + 1] = view[sides[0 if first < SIDE // 2 else -1], start : end + 1]
    return array.tobytes()


def _without_displays(grid: Grid, board: Cells) -> Grid:
    """Digits and icons beside the board must have no say in where its tiles begin."""
    array, inside = array_of(grid), box_around(board).slices
    bare = np.full_like(array, backdrop_of(array))
    bare[inside] = array[inside]
    return bare.tobytes()


@lru_cache(maxsize=64)
def _best_lattice(frames: tuple[Grid, ...], sizes: _Sizes, earlier: tuple[Grid, Lattice] | None) -> Lattice:
    """The looks of the level before cost nothing, so that a tile is cut the same way in each."""

    def least_bits(seen: tuple[Grid, ...], size: int, weight: float) -> float:
        return weight * float(_costs(seen, size, earlier).sum(axis=0).min())

    likely = sorted(sizes, key=lambda option: least_bits(frames[:1], *option))[:_SIZES_KEPT]
    size, _ = min(likely, key=lambda option: least_bits(frames, *option))
    detail, structure = _costs(frames, size, earlier)
    ties = np.argwhere(structure.reshape(size, size) == structure[(detail + structure).argmin()])
    if earlier and earlier[1].size == size and [earlier[1].y, earlier[1].x] in ties.tolist():
        return earlier[1]
    # The middle of the phases that make the same map leaves sprites in the middle of their tiles.
    turns = np.exp(2j * np.pi * ties / size)
    y, x = ties[np.abs(turns - turns.mean(axis=0)).sum(axis=1).round(6).argmin()].tolist()
    return Lattice(size, x, y)


@lru_cache(maxsize=256)
def _costs(frames: tuple[Grid, ...], size: int, earlier: tuple[Grid, Lattice] | None) -> NDArray[np.float64]:
    """For each phase, the bits that go on the detail of the looks, and those that go on all else."""
    tilings = [_tiling(frame, size) for frame in frames]
    prints, corners = (np.concatenate(parts, axis=1) for parts in zip(*tilings, strict=True))
    order = prints.argsort(axis=1)
    ranked = np.take_along_axis(prints, order, 1)
    is_new = np.pad(ranked[:, 1:] != ranked[:, :-1], ((0, 0), (1, 0)), constant_values=True)
    if earlier and earlier[1].size == size:
        is_new &= ~np.isin(ranked, _tiling(earlier[0], size).prints[earlier[1].y * size + earlier[1].x])
    # The map of tiles is itself a picture, in which only corners are news.
    entry = tilings[0].prints
    board = entry.reshape(size * size, -1, isqrt(entry.shape[1]))
    board = np.pad(board, ((0, 0), (1, 0), (1, 0)), constant_values=entry[0, 0])
    here, above, left, across = board[:, 1:, 1:], board[:, :-1, 1:], board[:, 1:, :-1], board[:, :-1, :-1]
    news = (here != np.where(left == across, above, left)).sum(axis=(1, 2))
    news += sum((tiling.prints != entry).sum(axis=1) for tiling in tilings)
    detail = _BITS_A_CORNER * (np.take_along_axis(corners, order, 1) * is_new).sum(axis=1)
    structure = _BITS_A_LOOK * is_new.sum(axis=1) + _BITS_A_NEW_TILE * news + _BITS_A_TILE * entry.shape[1]
    return np.array([detail, structure], np.float64)


@lru_cache(maxsize=128)
def _tiling(frame: Grid, size: int) -> _Tiling:
    across = -(-SIDE // size) + 1
    span, array = across * size, array_of(frame)
    padded = np.pad(array, (size, span - SIDE - 1), constant_values=backdrop_of(array)).astype(np.uint64)
    lines = sum(_WEIGHTS[0, x] * (padded[:, x : x + span] + np.uint64(1)) for x in range(size))
    assert isinstance(lines, np.ndarray)
    prints = sum(_WEIGHTS[1, y] * lines[y : y + span] for y in range(size))
    assert isinstance(prints, np.ndarray)

    def in_windows(marks: NDArray[np.bool_], height: int, width: int) -> NDArray[np.int64]:
        total = np.pad(marks.cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))
        bands = total[height : height + span] - total[:span]
        return bands[:, width : width + span] - bands[:, :span]

    # A picture is fixed by its corners and by its first row and column, whatever its scale.
    beside, below = padded[:, 1:] != padded[:, :-1], padded[1:] != padded[:-1]
    corners = (beside[1:] | beside[:-1]) & (below[:, 1:] | below[:, :-1])
    detail = sum(
        in_windows(*part)
        for part in ((corners, size - 1, size - 1), (beside, 1, size - 1), (below, size - 1, 1))
    )
    assert isinstance(detail, np.ndarray)

    def by_phase(windows: NDArray[Any]) -> NDArray[Any]:
        return windows.reshape(across, size, across, size).transpose(1, 3, 0, 2).reshape(size * size, -1)

    return _Tiling(by_phase(prints), by_phase(detail))


@lru_cache(maxsize=64)
def _board_box(frames: Sequence[Grid]) -> int:
    """Its cells. If a closed shape holds most of what is drawn and changes, the rest is a display."""
    array = array_of(frames[0])
    drawn = cells_where(array != backdrop_of(array))
    shapes = list(islice(islands(drawn, diagonal=True), SIDE * 4))
    if not shapes:
        return WHOLE.cells
    main = max(shapes, key=int.bit_count)
    box = box_around(main)
    floor = cells_where(array == np.bincount(array[box.slices].ravel()).argmax())
    rim = box.cells & ~Box(box.left + 1, box.top + 1, max(box.left, box.right - 1), box.bottom - 1).cells
    is_closed = any(5 * (main & cells).bit_count() >= 2 * cells.bit_count() for cells in (box.cells, rim))
    board = box_around(main | union(shape for shape in shapes if shape & floor)).cells
    changed = union(cells_where(array_of(frame) != array) for frame in frames)
    holds_most = all(
        (cells & board).bit_count() >= share * cells.bit_count()
        for cells, share in ((drawn, _LEAST_ON_BOARD), (changed, 0.5))
    )
    return board if is_closed and holds_most else WHOLE.cells


def _layout(lattice: Lattice, box: Box, strips: tuple[Strip, ...]) -> Layout:
    """The whole tiles that reach into the box, but for lines at its rim that a strip mostly hides."""
    size = lattice.size

    def starts(phase: int, low: int, high: int, hidden: list[range]) -> list[int]:
        lines = [
            start for start in range(phase, SIDE - size + 1, size) if low < start + size and start <= high
        ]
        shown = [
            start
            for start in lines
            if all(2 * sum(at in strip for at in range(start, start + size)) <= size for strip in hidden)
        ]
        return list(range(shown[0], shown[-1] + 1, size)) if shown else [phase]

    upright = [s.box for s in strips if s.shrinks in ("up", "down")]
    lying = [s.box for s in strips if s.box not in upright]
    lefts = starts(lattice.x, box.left, box.right, [range(b.left, b.right + 1) for b in upright])
    tops = starts(lattice.y, box.top, box.bottom, [range(b.top, b.bottom + 1) for b in lying])
    return Layout(lefts[0], tops[0], size, len(lefts), len(tops))
