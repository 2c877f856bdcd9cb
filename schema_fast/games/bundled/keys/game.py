"""How the game of keys looks. The player wears the colour of the key that it carries."""

from collections.abc import Iterator

from schema_fast.games.bundled.cabinet import Cabinet, art, walls_around
from schema_fast.games.bundled.guise import Pixels
from schema_fast.games.bundled.keys.rules import Maze, Progress, levels
from schema_fast.games.bundled.puzzle import Cell

WALL = art("33333 33333 33333 33333 33333")
FLOOR = art("44444 44444 44444 44444 44444")
EXIT = art("fffff f777f f707f f777f fffff")
KEY = "..... **... ***** **.*. ....."
DOOR = "***** **5** **5** ***** *****"
PLAYER = "..a.. ***** .***. .***. .a.a."
EMPTY_HANDED = 0


class Game(Cabinet[Maze, Progress]):
    tile_size = 5

    def __init__(self, seed: int = 0) -> None:
        super().__init__("keys", levels(seed), seed)

    def tiles(self, puzzle: Maze, state: Progress) -> Iterator[tuple[Cell, Pixels]]:
        yield from ((cell, WALL) for cell in walls_around(puzzle.floor))
        yield from ((cell, FLOOR) for cell in puzzle.floor)
        yield from ((cell, art(KEY, colour)) for cell, colour in puzzle.keys_left(state).items())
        yield from ((cell, art(DOOR, colour)) for cell, colour in puzzle.doors_left(state).items())
        yield puzzle.exit, EXIT
        yield state.player, art(PLAYER, state.carried or EMPTY_HANDED)
