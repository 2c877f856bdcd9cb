"""How a board is read from the grid, and drawn on it."""

from typing import NamedTuple

from schema_fast.agents.learner.model.mechanics import NOWHERE, Board, Cell, Game, after, is_won

Rows = list[list[int]]
Rectangle = tuple[int, int, int, int]


class Layout(NamedTuple):
    """Where the tiles are."""

    left: int
    top: int
    size: int
    columns: int
    rows: int


class Bar(NamedTuple):  # for bar
    """A bar that counts steps. A level that is not in `budgets` has `pace` steps for each of its marks."""

    place: Rectangle
    shrinks: str
    full: int
    spent: int
    counts: str
    rounds: str
    pace: float
    budgets: dict[int, int]
    grace: int  # The steps that can be taken once it is empty.


class Screen(NamedTuple):
    """Art is rows of hex colours, in which a dot shows the ground. It is scaled to the size of a tile."""

    layouts: dict[int, Layout]  # Each holds from that level on.
    grounds: dict[str, str]
    crates: dict[str, str]
    players: dict[str, str]
    hidden: dict[int, dict[Cell, str]]  # By level, the ground that cannot be told from how it looks.
    ignore: list[Rectangle]
    bar: Bar | None  # for bar


class Level(NamedTuple):
    layout: Layout
    pixels: dict[str, list[int]]
    marks: list[Rectangle]
    budget: int


def scaled(art: str, size: int) -> list[int]:
    rows = art.split()
    marks = [rows[y * len(rows) // size][x * len(rows) // size] for y in range(size) for x in range(size)]
    return [-1 if mark == "." else int(mark, 16) for mark in marks]


def read_level(screen: Screen, grid: Rows, number: int) -> Level:
    layout = screen.layouts[max(first for first in screen.layouts if first <= number)]
    arts = screen.grounds | screen.crates | screen.players
    pixels = {name: scaled(art, layout.size) for name, art in arts.items()}
    level = Level(layout, pixels, [], 0)
    if bar := screen.bar:  # for bar
        marks = full_marks(bar, grid)
        level = Level(layout, pixels, marks, bar.budgets.get(number, round(len(marks) * bar.pace)))
    return level


def picture(level: Level, ground: str, mover: str) -> list[int]:
    if not mover:
        return level.pixels[ground]
    layers = zip(level.pixels[mover], level.pixels[ground], strict=True)
    return [below if above < 0 else above for above, below in layers]


def read_board(screen: Screen, level: Level, grid: Rows, number: int) -> Board:
    """A tile that is new, or partly hidden, is taken for the one that it is most like."""
    known: dict[tuple[int, ...], tuple[str, str]] = {}
    for mover in ["", *screen.players, *screen.crates]:
        for ground in screen.grounds:
            known.setdefault(tuple(picture(level, ground, mover)), (ground, mover))
    left, top, size, columns, rows = level.layout
    board = Board({}, {}, NOWHERE, "", NOWHERE, {})
    for cell in [(column, row) for row in range(rows) for column in range(columns)]:
        x, y = left + cell[0] * size, top + cell[1] * size
        tile = tuple(colour for line in grid[y : y + size] for colour in line[x : x + size])
        if tile not in known:
            known[tile] = known[max(known, key=lambda other: sum(map(int.__eq__, tile, other)))]
        board.ground[cell], mover = known[tile]
        if mover in screen.crates:
            board.crates[cell] = mover
        elif mover:
            board.player, board.start, board.look = cell, cell, mover
    board.ground.update(screen.hidden.get(number, {}))
    for kind in [*board.ground.values(), *board.crates.values()]:
        board.stock[kind] = board.stock.get(kind, 0) + 1
    return board


def showing(board: Board, cell: Cell) -> tuple[str, str]:
    return board.ground[cell], board.look if cell == board.player else board.crates.get(cell, "")


def draw_changes(level: Level, grid: Rows, before: Board, board: Board) -> None:
    left, top, size, _, _ = level.layout
    cells = [before.player, board.player, *before.crates, *board.crates]
    if board.ground != before.ground:
        cells = list(board.ground)
    for cell in cells:
        if cell != NOWHERE and showing(board, cell) != showing(before, cell):
            tile = picture(level, *showing(board, cell))
            x, y = left + cell[0] * size, top + cell[1] * size
            for row in range(size):
                grid[y + row][x : x + size] = tile[row * size : (row + 1) * size]


def full_marks(bar: Bar, grid: Rows) -> list[Rectangle]:  # for bar
    """From the last to be spent to the first."""
    left, top, width, height = bar.place
    marks = [(x, top, 1, height) for x in range(left, left + width)]
    if bar.shrinks in ("up", "down"):
        marks = [(left, y, width, 1) for y in range(top, top + height)]
    if bar.shrinks in ("right", "down"):
        marks.reverse()
    return [mark for mark in marks if grid[mark[1]][mark[0]] == bar.full]


def is_counted(counts: str, before: Board, board: Board) -> bool:  # for bar
    if counts == "moves":
        return board.player != before.player
    return counts == "actions" or board != before


def marks_left(rounds: str, marks: int, budget: int, steps: int) -> int:  # for bar
    share = marks * max(0, budget - steps) / max(1, budget)
    return round(share) if rounds == "nearest" else int(share) + (rounds == "up" and share > int(share))


def draw_bar(bar: Bar, level: Level, grid: Rows, steps: int) -> None:  # for bar
    left = marks_left(bar.rounds, len(level.marks), level.budget, steps)
    for index, (x, y, width, height) in enumerate(level.marks):
        for row in range(y, y + height):
            for column in range(x, x + width):
                grid[row][column] = bar.full if index < left else bar.spent


def take_step(
    game: Game, screen: Screen, level: Level, state: tuple[Board, int], grid: Rows, action: int, point: Cell
) -> tuple[Rows, dict[str, object], tuple[Board, int]]:
    """The state is the board, and the steps that have been counted."""
    before, steps = state
    board = after(game, before, action, cell_at(level.layout, point))
    draw_changes(level, grid, before, board)
    won, dead = is_won(game, board), board.dead
    if screen.bar and level.marks:  # for bar
        steps += is_counted(screen.bar.counts, before, board)
        draw_bar(screen.bar, level, grid, steps)
        dead = dead or steps >= level.budget + screen.bar.grace
    return grid, {"level_up": won, "dead": dead and not won, "ignore": screen.ignore}, (board, steps)


def cell_at(layout: Layout, point: Cell) -> Cell:
    return (point[0] - layout.left) // layout.size, (point[1] - layout.top) // layout.size


def middle(layout: Layout, cell: Cell) -> Cell:
    return (
        layout.left + cell[0] * layout.size + layout.size // 2,
        layout.top + cell[1] * layout.size + layout.size // 2,
    )
