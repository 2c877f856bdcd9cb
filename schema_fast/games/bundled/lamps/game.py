"""How the game of lamps looks."""

from collections.abc import Iterator

from schema_fast.core.actions import CLICK
from schema_fast.games.bundled.cabinet import Cabinet, art
from schema_fast.games.bundled.guise import Pixels
from schema_fast.games.bundled.lamps.rules import Dark, Panel, levels
from schema_fast.games.bundled.puzzle import Cell

LAMP = """
    .444444444.
    44422222444
    442*****244
    42**0****24
    42*0*****24
    42*******24
    42*******24
    42*******24
    442*****244
    44422222444
    .444444444.
"""
LIT, UNLIT = art(LAMP, 11), art(LAMP, 13)


class Game(Cabinet[Panel, Dark]):
    tile_size = 11
    actions = (CLICK,)

    def __init__(self, seed: int = 0) -> None:
        super().__init__("lamps", levels(seed), seed)

    def tiles(self, puzzle: Panel, state: Dark) -> Iterator[tuple[Cell, Pixels]]:
        return ((lamp, UNLIT if lamp in state else LIT) for lamp in puzzle.lamps)
