"""Light every lamp. A click switches a lamp and the lamps next to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from random import Random

from schema_fast.games.bundled.puzzle import DIRECTIONS, Cell, Puzzle, generate, grow_shape, shifted

type Dark = frozenset[Cell]

TILES = 5
# Lamps, clicks that scramble them, and clicks in the solution.
RECIPES = (
    (5, 2, range(2, 3)),
    (7, 3, range(3, 4)),
    (9, 4, range(4, 5)),
    (11, 5, range(5, 6)),
    (12, 6, range(6, 7)),
)


@dataclass
class Panel(Puzzle[Dark]):
    start: Dark
    lamps: frozenset[Cell]

    @cached_property
    def _wiring(self) -> dict[Cell, frozenset[Cell]]:
        return {
            lamp: self.lamps & {lamp, *(shifted(lamp, direction) for direction in DIRECTIONS)}
            for lamp in sorted(self.lamps)
        }

    @property
    def moves(self) -> Sequence[Cell]:
        return list(self._wiring)

    def after(self, state: Dark, move: Cell) -> Dark:
        return state ^ self._wiring.get(move, frozenset())

    def solved(self, state: Dark) -> bool:
        return not state


@cache
def levels(seed: int) -> tuple[Panel, ...]:
    return generate(seed, _propose, RECIPES)


def _propose(random: Random, size: int, clicks: int) -> Panel:
    panel = Panel(frozenset(), grow_shape(random, size, range(TILES)))
    for lamp in random.sample(panel.moves, clicks):
        panel.start = panel.after(panel.start, lamp)
    return panel
