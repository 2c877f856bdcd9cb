"""A world model of the game of lamps. All that it knows, it reads from the grid."""

Grid = list[list[int]]

LEFT, TOP, TILE, TILES = 4, 2, 11, 5
CENTRES = [
    (LEFT + TILE * i + TILE // 2, TOP + TILE * j + TILE // 2) for j in range(TILES) for i in range(TILES)
]
SPENT, LIT, UNLIT, BAR = 4, 11, 13, 14
CLICK = 6


def lamps(grid: Grid) -> list[tuple[int, int]]:
    return [(x, y) for x, y in CENTRES if grid[y][x] in (LIT, UNLIT)]


def switch(grid: Grid, x: int, y: int) -> None:
    old = grid[y][x]
    new = UNLIT if old == LIT else LIT
    for row in grid[y - 3 : y + 4]:
        for column in range(x - 3, x + 4):
            if row[column] == old:
                row[column] = new


def spend_step(grid: Grid) -> int:
    """Shortens the bar, and returns what is left of it."""
    remaining = grid[60].count(BAR) - 1
    grid[60][2 + remaining] = grid[61][2 + remaining] = SPENT
    return remaining


def step(grid: Grid, action: int, x: int, y: int) -> tuple[Grid, dict[str, bool]]:
    # A click anywhere on a tile counts as one on its centre.
    x += TILE // 2 - (x - LEFT) % TILE
    y += TILE // 2 - (y - TOP) % TILE
    panel = lamps(grid)
    if (x, y) not in panel:
        return grid, {}
    for lamp_x, lamp_y in panel:
        if abs(lamp_x - x) + abs(lamp_y - y) <= TILE:
            switch(grid, lamp_x, lamp_y)
    remaining = spend_step(grid)
    if all(grid[lamp_y][lamp_x] == LIT for lamp_x, lamp_y in panel):
        return grid, {"level_up": True}
    return grid, {"dead": remaining == 0}


def search_actions(state: object, grid: Grid) -> list[tuple[int, int, int]]:
    """Of the 4,096 possible clicks, one on each lamp is enough."""
    return [(CLICK, x, y) for x, y in lamps(grid)]
