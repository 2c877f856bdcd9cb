"""How the pushing game looks. A pad's corners show around whatever stands on it."""

from collections.abc import Iterator

from schema_fast.games.bundled.cabinet import Cabinet, art, walls_around
from schema_fast.games.bundled.guise import Pixels
from schema_fast.games.bundled.push.rules import Positions, Warehouse, levels
from schema_fast.games.bundled.puzzle import Cell

WALL = art("dddddd5 dddddd5 dddddd5 5555555 dd5dddd dd5dddd 5555555")
FLOOR = art("4444444 " * 7)
PAD = art("bb...bb b.....b ....... ....... ....... b.....b bb...bb")
CRATE = art("....... .ccccc. .cdcdc. .ccccc. .cdcdc. .ccccc. .......")
PLAYER = art("....... ..999.. .90909. .99999. ..999.. .99.99. .......")


class Game(Cabinet[Warehouse, Positions]):
    tile_size = 7

    def __init__(self, seed: int = 0) -> None:
        super().__init__("push", levels(seed), seed)

    def tiles(self, puzzle: Warehouse, state: Positions) -> Iterator[tuple[Cell, Pixels]]:
        for cells, pixels in (
            (walls_around(puzzle.floor), WALL),
            (puzzle.floor, FLOOR),
            (puzzle.pads, PAD),
            (state.crates, CRATE),
            ([state.player], PLAYER),
        ):
            yield from ((cell, pixels) for cell in cells)
