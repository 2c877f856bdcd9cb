"""A world model of the pushing game. All that it knows, it reads from the grid."""

Grid = list[list[int]]

TILE = 7
LEFTS, TOPS = range(4, 60, TILE), range(2, 58, TILE)
BAR_START, BAR_TOP = 2, 60
FLOOR, PLAYER, PAD, CRATE, BAR = 4, 9, 11, 12, 14
ARROWS = {1: (0, -1), 2: (0, 1), 3: (-1, 0), 4: (1, 0)}


def occupant(grid: Grid, left: int, top: int) -> int:
    """The centre of a tile tells what stands on it, as its corner tells whether it is a pad."""
    return grid[top + 3][left + 3]


def find_player(grid: Grid) -> tuple[int, int]:
    return next((left, top) for top in TOPS for left in LEFTS if occupant(grid, left, top) == PLAYER)


def slide(grid: Grid, left: int, top: int, dx: int, dy: int) -> None:
    """Moves what stands on a tile, and leaves the tile's rim in place."""
    start, end = left + 1, left + TILE - 1
    for row in range(top + 1, top + TILE - 1):
        grid[row + dy][start + dx : end + dx] = grid[row][start:end]
        grid[row][start:end] = [FLOOR] * (TILE - 2)


def all_pads_filled(grid: Grid) -> bool:
    return all(occupant(grid, left, top) == CRATE for top in TOPS for left in LEFTS if grid[top][left] == PAD)


def step(grid: Grid, action: int, x: int | None, y: int | None) -> tuple[Grid, dict[str, bool]]:
    left, top = find_player(grid)
    dx, dy = ARROWS[action][0] * TILE, ARROWS[action][1] * TILE
    ahead = occupant(grid, left + dx, top + dy)
    pushes = ahead == CRATE and occupant(grid, left + 2 * dx, top + 2 * dy) == FLOOR
    if pushes:
        slide(grid, left + dx, top + dy, dx, dy)
    elif ahead != FLOOR:
        return grid, {}
    slide(grid, left, top, dx, dy)

    bar_end = BAR_START + grid[BAR_TOP].count(BAR) - 1
    grid[BAR_TOP][bar_end] = grid[BAR_TOP + 1][bar_end] = FLOOR
    if pushes and all_pads_filled(grid):
        return grid, {"level_up": True}
    return grid, {"dead": bar_end == BAR_START}
