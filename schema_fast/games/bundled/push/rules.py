"""Push every crate onto a pad. Crates move one at a time, and cannot be pulled."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from random import Random
from typing import NamedTuple

from schema_fast.games.bundled.puzzle import DIRECTIONS, Cell, Puzzle, explore, generate, grow_shape, shifted

TILES = 8
# Floor tiles, crates, and moves in the solution.
RECIPES = (
    (14, 1, range(6, 13)),
    (16, 2, range(10, 19)),
    (20, 2, range(16, 27)),
    (16, 3, range(18, 29)),
    (18, 3, range(24, 35)),
)


class Positions(NamedTuple):
    player: Cell
    crates: frozenset[Cell]


@dataclass
class Warehouse(Puzzle[Positions]):
    start: Positions
    floor: frozenset[Cell]
    pads: frozenset[Cell]

    def after(self, state: Positions, move: Cell) -> Positions:
        target = shifted(state.player, move)
        if target not in state.crates:
            return Positions(target, state.crates) if target in self.floor else state
        beyond = shifted(target, move)
        if beyond not in self.floor or beyond in state.crates:
            return state
        return Positions(target, state.crates ^ {target, beyond})

    def solved(self, state: Positions) -> bool:
        return state.crates == self.pads


@cache
def levels(seed: int) -> tuple[Warehouse, ...]:
    return generate(seed, _propose, RECIPES)


def _propose(random: Random, size: int, crates: int) -> Warehouse:
    """Plays backwards from the solved board, as far as that goes."""
    floor = grow_shape(random, size, range(1, TILES - 1))
    pads = frozenset(random.sample(sorted(floor), crates))
    solved = [Positions(cell, pads) for cell in sorted(floor - pads)]
    *_, (start, _) = explore(solved, DIRECTIONS, partial(_step_back, floor))
    return Warehouse(start, floor, pads)


def _step_back(floor: frozenset[Cell], state: Positions, move: Cell) -> Iterator[Positions]:
    target, behind = shifted(state.player, move), shifted(state.player, move, -1)
    if target in floor and target not in state.crates:
        yield Positions(target, state.crates)
        if behind in state.crates:
            yield Positions(target, state.crates ^ {behind, state.player})
