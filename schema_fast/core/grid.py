"""A grid is 4,096 bytes, row by row: `grid[y * SIDE + x]` is a colour from 0 to 15."""

from collections.abc import Iterable, Sequence

import msgspec

SIDE = 64
COLOURS = 16
_VALID = bytes(range(COLOURS))
_SHAPE = f"a grid is {SIDE} rows of {SIDE} colours, 0 to {COLOURS - 1}"

Grid = bytes


def grid_from_rows(rows: Sequence[Sequence[int]]) -> Grid:
    """Raises ValueError, naming the first fault, unless `rows` is a whole grid."""
    if len(rows) != SIDE:
        raise ValueError(f"the grid has {len(rows)} rows: {_SHAPE}")
    for y, row in enumerate(rows):
        if len(row) != SIDE:
            raise ValueError(f"row {y} of the grid has {len(row)} cells: {_SHAPE}")
    try:
        grid = b"".join(map(bytearray, rows))
        if is_grid(grid):
            return grid
    except (TypeError, ValueError):
        pass
    for y, row in enumerate(rows):
        for x, cell in enumerate(row):
            if cell not in range(COLOURS):
                raise ValueError(f"the cell at x={x}, y={y} is {cell!r}: {_SHAPE}")
    # Every cell equals a colour without being an int, as 3.0 does.
    return bytes(int(cell) for row in rows for cell in row)


def grid_from_json(text: msgspec.Raw) -> Grid:
    """Raises ValueError."""
    return grid_from_rows(msgspec.json.decode(text, type=list[list[int]], strict=False))


def is_grid(cells: bytes) -> bool:
    return len(cells) == SIDE * SIDE and not cells.translate(None, _VALID)


def grid_rows(grid: Grid) -> list[list[int]]:
    return [list(grid[start : start + SIDE]) for start in range(0, SIDE * SIDE, SIDE)]


def differing_cells(a: Grid, b: Grid) -> list[tuple[int, int]]:
    """The (x, y) of each cell in which the grids differ, row by row."""
    return [(i % SIDE, i // SIDE) for i, (p, q) in enumerate(zip(a, b, strict=True)) if p != q]


def repainted(old: Grid, new: Grid) -> list[list[int]]:
    """The [x, y, colour] of each cell of `new` that differs."""
    return [] if old == new else [[x, y, new[y * SIDE + x]] for x, y in differing_cells(old, new)]


def painted(grid: Grid, cells: Iterable[Sequence[int]]) -> Grid:
    """The inverse of `repainted`. Raises ValueError."""
    new = bytearray(grid)
    for x, y, colour in cells:
        if not (0 <= x < SIDE and 0 <= y < SIDE and 0 <= colour < COLOURS):
            raise ValueError(f"no grid has a cell at x={x}, y={y} of colour {colour}")
        new[y * SIDE + x] = colour
    return bytes(new)
