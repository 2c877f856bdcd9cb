"""A world model of the game of keys. All that it knows, it reads from the grid."""

Grid = list[list[int]]

LEFT, TOP, TILE, TILES = 4, 2, 5, 11
BAR_LEFT, BAR_ROWS = 2, (60, 61)
EMPTY_HANDED, WALL, FLOOR, SKIN, BAR, EXIT = 0, 3, 4, 10, 14, 15
MOVES = {1: (0, -TILE), 2: (0, TILE), 3: (-TILE, 0), 4: (TILE, 0)}


def find_player(grid: Grid) -> tuple[int, int]:
    """The top left corner of the tile that has the player's head."""
    for top in range(TOP, TOP + TILES * TILE, TILE):
        if SKIN in grid[top]:
            return grid[top].index(SKIN) - 2, top
    raise ValueError("there is no player on the grid")


def draw_player(grid: Grid, left: int, top: int, shirt: int) -> None:
    grid[top][left : left + TILE] = [FLOOR, FLOOR, SKIN, FLOOR, FLOOR]
    grid[top + 1][left : left + TILE] = [shirt] * TILE
    grid[top + 2][left : left + TILE] = [FLOOR, shirt, shirt, shirt, FLOOR]
    grid[top + 3][left : left + TILE] = [FLOOR, shirt, shirt, shirt, FLOOR]
    grid[top + 4][left : left + TILE] = [FLOOR, SKIN, FLOOR, SKIN, FLOOR]


def step(grid: Grid, action: int, x: int | None, y: int | None) -> tuple[Grid, dict[str, bool]]:
    left, top = find_player(grid)
    carried = grid[top + 2][left + 2]
    dx, dy = MOVES[action]
    corner, centre = grid[top + dy][left + dx], grid[top + dy + 2][left + dx + 2]

    if corner == EXIT:
        return grid, {"level_up": True}
    if corner == WALL:
        return grid, {}
    if corner != FLOOR:  # A door, which uses up the key of its colour.
        if carried != corner:
            return grid, {}
        carried = EMPTY_HANDED
    elif centre != FLOOR:  # A key, which needs free hands.
        if carried != EMPTY_HANDED:
            return grid, {}
        carried = centre

    for row in range(top, top + TILE):
        grid[row][left : left + TILE] = [FLOOR] * TILE
    draw_player(grid, left + dx, top + dy, carried)

    steps_left = grid[BAR_ROWS[0]].count(BAR) - 1
    for row in BAR_ROWS:
        grid[row][BAR_LEFT + steps_left] = FLOOR
    return grid, {"dead": steps_left == 0}
