"""Walk a maze to its exit. A door takes the key of its colour, and only one key can be carried."""

from dataclasses import dataclass
from functools import cache
from random import Random
from typing import NamedTuple

from schema_fast.games.bundled.puzzle import DIRECTIONS, Cell, Puzzle, explore, generate, shifted

TILES = 11
COLOURS = (8, 9, 11)
# Tiles across, doors, and moves in the solution.
RECIPES = (
    (7, 1, range(10, 19)),
    (9, 1, range(20, 31)),
    (9, 2, range(26, 39)),
    (11, 2, range(34, 47)),
    (11, 3, range(42, 55)),
)


class Progress(NamedTuple):
    """Keys and doors go by their colours."""

    player: Cell
    carried: int | None = None
    opened: frozenset[int] = frozenset()


@dataclass
class Maze(Puzzle[Progress]):
    start: Progress
    floor: frozenset[Cell]
    keys: dict[Cell, int]
    doors: dict[Cell, int]
    exit: Cell

    def keys_left(self, state: Progress) -> dict[Cell, int]:
        return {cell: key for cell, key in self.keys.items() if key not in {state.carried, *state.opened}}

    def doors_left(self, state: Progress) -> dict[Cell, int]:
        return {cell: door for cell, door in self.doors.items() if door not in state.opened}

    def after(self, state: Progress, move: Cell) -> Progress:
        target = shifted(state.player, move)
        if target not in self.floor:
            return state
        if key := self.keys_left(state).get(target):
            return state if state.carried else Progress(target, key, state.opened)
        if door := self.doors_left(state).get(target):
            return Progress(target, None, state.opened | {door}) if state.carried == door else state
        return state._replace(player=target)

    def solved(self, state: Progress) -> bool:
        return state.player == self.exit


@cache
def levels(seed: int) -> tuple[Maze, ...]:
    return generate(seed, _propose, RECIPES)


def _propose(random: Random, size: int, doors: int) -> Maze:
    """Doors stand on the way to the farthest tile, and keys lie off it."""
    margin = (TILES - size) // 2 + 1
    span = range(margin, TILES - margin, 2)
    rooms = [(x, y) for x in span for y in span]
    while True:
        floor = _carve(random, rooms)
        route = _longest_route(floor, random.choice(rooms))
        gaps = [cell for cell in route if cell not in rooms]
        asides = [room for room in rooms if room not in route]
        if min(len(gaps), len(asides)) >= doors:
            break
    colours = random.sample(COLOURS, doors)
    return Maze(
        start=Progress(route[0]),
        floor=floor,
        keys=dict(zip(random.sample(asides, doors), colours, strict=True)),
        doors=dict(zip(random.sample(gaps, doors), colours, strict=True)),
        exit=route[-1],
    )


def _carve(random: Random, rooms: list[Cell]) -> frozenset[Cell]:
    """A random tree over the rooms, so that no door can be walked around."""
    joined, gaps = [random.choice(rooms)], []
    while len(joined) < len(rooms):
        room, direction = random.choice(joined), random.choice(DIRECTIONS)
        neighbour = shifted(room, direction, 2)
        if neighbour in rooms and neighbour not in joined:
            joined.append(neighbour)
            gaps.append(shifted(room, direction))
    return frozenset(rooms + gaps)


def _longest_route(floor: frozenset[Cell], start: Cell) -> list[Cell]:
    *_, (_, moves) = explore([start], DIRECTIONS, lambda cell, move: floor & {shifted(cell, move)})
    route = [start]
    for move in moves:
        route.append(shifted(route[-1], move))
    return route
