"""How a bundled game looks and is steered. Its rules do not depend on that."""

from random import Random
from typing import NamedTuple

from schema_fast.core.grid import COLOURS
from schema_fast.games.bundled.puzzle import DIRECTIONS, Cell

type Pixels = list[list[int]]


class Guise(NamedTuple):
    """`colours` stand in for those of the art, and `directions` are those of the actions 1 to 4."""

    tile_size: int
    colours: list[int]
    directions: list[Cell]

    @classmethod
    def plain(cls, tile_size: int) -> "Guise":
        return cls(tile_size, list(range(COLOURS)), list(DIRECTIONS))

    @classmethod
    def shuffled(cls, tile_size: int, random: Random) -> "Guise":
        """Tiles may be smaller than their art, down to just over half."""
        size = random.randint(tile_size // 2 + 1, tile_size)
        return cls(size, random.sample(range(COLOURS), COLOURS), random.sample(DIRECTIONS, len(DIRECTIONS)))

    def resized(self, tile: Pixels) -> Pixels:
        kept = [(2 * index + 1) * len(tile) // (2 * self.tile_size) for index in range(self.tile_size)]
        return [[tile[y][x] for x in kept] for y in kept]

    def painted(self, pixels: Pixels) -> Pixels:
        return [[colour if colour < 0 else self.colours[colour] for colour in row] for row in pixels]
