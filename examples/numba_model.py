"""A model-written world model of the bundled pushing game, in numba.

schema-fast play push --world-model examples/numba_model.py
"""

from typing import Any

from numba import njit

TILE = 7
BAR_START, BAR_TOP = 2, 60
FLOOR, PLAYER, PAD, CRATE, BAR = 4, 9, 11, 12, 14
ARROWS = ((0, 0), (0, -1), (0, 1), (-1, 0), (1, 0))
LEVEL_UP, DEAD = 1, 2


@njit
def find_tile(grid: Any, corner: int, centre: int, other_centre: bool) -> tuple[int, int]:
    """The first tile with that corner (any, if negative) and that centre, or some other centre."""
    for top in range(2, 58, TILE):
        for left in range(4, 60, TILE):
            if (corner < 0 or grid[top, left] == corner) and (
                grid[top + 3, left + 3] != centre
            ) == other_centre:
                return left, top
    return -1, -1


@njit
def slide(grid: Any, left: int, top: int, dx: int, dy: int) -> None:
    for row in range(top + 1, top + TILE - 1):
        for column in range(left + 1, left + TILE - 1):
            grid[row + dy, column + dx] = grid[row, column]
            grid[row, column] = FLOOR


@njit
def step(grid: Any, action: int, x: int, y: int) -> tuple[Any, int]:
    left, top = find_tile(grid, -1, PLAYER, False)
    dx, dy = ARROWS[action][0] * TILE, ARROWS[action][1] * TILE
    ahead = grid[top + dy + 3, left + dx + 3]
    pushes = ahead == CRATE and grid[top + 2 * dy + 3, left + 2 * dx + 3] == FLOOR
    if pushes:
        slide(grid, left + dx, top + dy, dx, dy)
    elif ahead != FLOOR:
        return grid, 0
    slide(grid, left, top, dx, dy)

    bar_end = BAR_START + (grid[BAR_TOP] == BAR).sum() - 1
    grid[BAR_TOP : BAR_TOP + 2, bar_end] = FLOOR
    if pushes and find_tile(grid, PAD, CRATE, True)[0] < 0:
        return grid, LEVEL_UP
    return grid, DEAD if bar_end == BAR_START else 0
