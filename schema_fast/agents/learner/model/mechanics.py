"""How a board of tiles changes. Tiles, crates and the player's looks go by name."""

from dataclasses import dataclass
from typing import NamedTuple

Cell = tuple[int, int]
Fact = tuple[str, ...]

CLICK = 6
NOWHERE = (-9, -9)
HEADINGS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}  # for walking


@dataclass
class Board:
    """The player and the crates stand on the ground. `stock` counts the tiles that the level began with."""

    ground: dict[Cell, str]
    crates: dict[Cell, str]
    player: Cell
    look: str
    start: Cell
    stock: dict[str, int]
    dead: bool = False


class Rule(NamedTuple):
    """What a tile does when it is touched. Its first rule whose `when` holds is the one that applies."""

    when: Fact = ()
    enters: bool = False  # What touched it moves onto it.
    kills: bool = False
    becomes: str = ""  # The tile turns into this one.
    wears: str = ""  # What touched it takes this look.
    turns: tuple[tuple[str, str], ...] = ()  # Other tiles that change: old, and new.  # for turning
    area: str | tuple[Cell, ...] = "board"  # Where they do.  # for turning
    sinks: bool = False  # The crate is gone.  # for pushing
    slides: bool = False  # The move goes on.  # for sliding
    sends_to: str = ""  # The player comes out on this tile, or else at the start.  # for portals


Rules = tuple[Rule, ...]
NOTHING = Rule()


class Game(NamedTuple):  # for learning
    """In a written model, each field is a global in capitals, and no function takes a `game`."""

    wins: list[tuple[Fact, ...]]
    keys: dict[int, str]
    walking: dict[str, Rules]
    stride: int
    faces: dict[str, str]
    faces_walls: bool
    pushing: dict[tuple[str, str], Rules]
    using: dict[tuple[int, str], Rules]
    clicking: dict[str, Rules]
    triggers: list[tuple[Fact, str, str]]


def after(game: Game, before: Board, action: int, cell: Cell) -> Board:
    """The board after an action. `cell` is the tile under a click."""
    board = Board(
        before.ground.copy(), before.crates.copy(), before.player, before.look, before.start, before.stock
    )
    if game.keys.get(action) in HEADINGS:  # for walking
        walk(game, board, game.keys[action])
    if game.keys.get(action) == "use":  # for using
        use(game, board, action)
    if action == CLICK and cell in board.ground:  # for clicking
        touch(choose(game.clicking.get(board.ground[cell], ()), board), board, cell)
    if game.triggers:  # for triggers
        due = {old: new for fact, old, new in game.triggers if holds(fact, board)}
        board.ground = {place: due.get(kind, kind) for place, kind in board.ground.items()}
    return board


def is_won(game: Game, board: Board) -> bool:
    """Whether all the facts hold of any one way to win."""
    return not board.dead and any(all(holds(fact, board) for fact in win) for win in game.wins)


def moves(game: Game, board: Board) -> list[tuple[int, Cell]]:
    """The actions that can do anything, each with the tile to click."""
    found: list[tuple[int, Cell]] = []
    found += [(action, NOWHERE) for action, meaning in game.keys.items() if meaning]  # for walking
    found += [(CLICK, cell) for cell, kind in board.ground.items() if game.clicking.get(kind)]  # for clicking
    return found


def choose(rules: Rules, board: Board, heading: str = "") -> Rule:
    for rule in rules:
        if not rule.when or rule.when == ("heading", heading) or holds(rule.when, board):
            return rule
    return NOTHING


def touch(rule: Rule, board: Board, cell: Cell) -> None:
    if rule.turns:  # for turning
        turns = dict(rule.turns)
        for other, kind in board.ground.items():
            if kind in turns and other != cell and reaches(rule.area, other[0] - cell[0], other[1] - cell[1]):
                board.ground[other] = turns[kind]
    if rule.becomes:
        board.ground[cell] = rule.becomes
    if rule.wears:
        board.look = rule.wears
    if rule.kills:
        board.dead = True


def ahead(cell: Cell, heading: str) -> Cell:  # for walking
    dx, dy = HEADINGS[heading]
    return cell[0] + dx, cell[1] + dy


def walk(game: Game, board: Board, heading: str, length: int = 1) -> None:  # for walking
    if game.faces_walls:  # for facing
        board.look = game.faces.get(heading, board.look)
    target = ahead(board.player, heading)
    rule = choose(game.walking.get(board.ground.get(target, ""), ()), board, heading)
    if rule.enters and target in board.crates and not push(game, board, target, heading):  # for pushing
        return
    touch(rule, board, target)
    if not rule.enters:
        return
    board.player = target
    board.look = game.faces.get(heading, board.look)  # for facing
    if rule.sends_to:  # for portals
        ends = [cell for cell, kind in board.ground.items() if kind == rule.sends_to and cell != target]
        board.player = ends[0] if ends else board.start
        return
    if not rule.kills and (rule.slides or length < game.stride):  # for sliding
        walk(game, board, heading, length + 1)


def push(game: Game, board: Board, cell: Cell, heading: str) -> bool:  # for pushing
    """Whether the crate gives way."""
    crate, beyond = board.crates[cell], ahead(cell, heading)
    obstacle = board.crates.get(beyond) or board.ground.get(beyond, "")
    rule = choose(game.pushing.get((crate, obstacle), ()), board, heading)
    if not rule.enters or (beyond in board.crates and not push(game, board, beyond, heading)):
        return False
    del board.crates[cell]
    if not rule.sinks:
        board.crates[beyond] = rule.wears or crate
    if rule.becomes:
        board.ground[beyond] = rule.becomes
    return True


def at_hand(board: Board) -> list[Cell]:  # for using
    """The player's tile, and those beside it."""
    cells = [board.player] + [ahead(board.player, heading) for heading in HEADINGS]
    return [cell for cell in cells if cell in board.ground]


def use(game: Game, board: Board, action: int) -> None:  # for using
    for cell in at_hand(board):
        rule = choose(game.using.get((action, board.ground[cell]), ()), board)
        if rule != NOTHING:
            touch(rule, board, cell)
            return


def reaches(area: str | tuple[Cell, ...], dx: int, dy: int) -> bool:  # for turning
    match area:
        case "board":
            return True
        case "sides":
            return abs(dx) + abs(dy) == 1
        case "ring":
            return max(abs(dx), abs(dy)) == 1
        case "row and column":
            return dx == 0 or dy == 0
        case "row":
            return dy == 0
        case "column":
            return dx == 0
    return isinstance(area, tuple) and (dx, dy) in area


def count(board: Board, kind: str) -> int:
    return list(board.ground.values()).count(kind) + list(board.crates.values()).count(kind)


def taken(board: Board, kind: str) -> int:
    return board.stock.get(kind, 0) - count(board, kind)


def holds(fact: Fact, board: Board) -> bool:
    ground, crates = board.ground, board.crates
    match fact:
        case ("player on", kind):  # for walking
            return ground.get(board.player) == kind
        case ("wearing", look):  # for walking
            return board.look == look
        case ("none left", kind):
            return count(board, kind) == 0
        case ("took", kind):
            return taken(board, kind) > 0
        case ("took more", kind, other):
            return taken(board, kind) > taken(board, other)
        case ("crates cover", kind):  # for pushing
            return [ground[cell] for cell in crates].count(kind) == count(board, kind)
        case ("all on", crate, kind):  # for pushing
            return all(ground[cell] == kind for cell in crates if crates[cell] == crate)
        case ("weight on", kind):  # for walking
            return kind in [ground.get(cell) for cell in (board.player, *crates)]
        case ("no weight on", kind):  # for walking
            return not holds(("weight on", kind), board)
    return False
