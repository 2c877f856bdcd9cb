"""What the bundled games' rules share: puzzles on tiles, generated until a solver approves of one."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from random import Random
from typing import Any

type Cell = tuple[int, int]

# In the order of actions 1 to 4.
DIRECTIONS: tuple[Cell, ...] = ((0, -1), (0, 1), (-1, 0), (1, 0))


class Puzzle[State: Hashable](ABC):
    """One level. A move is a direction, or the tile that is clicked."""

    start: State

    @property
    def moves(self) -> Sequence[Cell]:
        return DIRECTIONS

    @abstractmethod
    def after(self, state: State, move: Cell) -> State: ...

    @abstractmethod
    def solved(self, state: State) -> bool: ...

    @cached_property
    def solution(self) -> tuple[Cell, ...]:
        """A shortest one, or no moves if there is none."""
        walk = explore([self.start], self.moves, lambda state, move: [self.after(state, move)])
        return next((path for state, path in walk if self.solved(state)), ())


def explore[State: Hashable](
    starts: Iterable[State], moves: Sequence[Cell], results: Callable[[State, Cell], Iterable[State]]
) -> Iterator[tuple[State, tuple[Cell, ...]]]:
    """Every state within reach, nearest first, with the moves that lead to it."""
    paths: dict[State, tuple[Cell, ...]] = dict.fromkeys(starts, ())
    queue = deque(paths)
    while queue:
        state = queue.popleft()
        yield state, paths[state]
        for move in moves:
            for result in results(state, move):
                if result not in paths:
                    paths[result] = (*paths[state], move)
                    queue.append(result)


def generate[Level: Puzzle[Any]](
    seed: int, propose: Callable[[Random, int, int], Level], recipes: Iterable[tuple[int, int, range]]
) -> tuple[Level, ...]:
    """A level for each recipe: its size, its number of pieces, and the lengths that its solution may have."""
    random = Random(str(seed))  # As a number, -1 would be the same seed as 1.
    levels = []
    for size, pieces, lengths in recipes:
        level = propose(random, size, pieces)
        while len(level.solution) not in lengths:
            level = propose(random, size, pieces)
        levels.append(level)
    return tuple(levels)


def shifted(cell: Cell, direction: Cell, times: int = 1) -> Cell:
    return cell[0] + times * direction[0], cell[1] + times * direction[1]


def grow_shape(random: Random, size: int, span: range) -> frozenset[Cell]:
    """`size` connected tiles, with both coordinates in `span`."""
    middle = span[len(span) // 2]
    shape = {(middle, middle)}
    while len(shape) < size:
        x, y = shifted(random.choice(sorted(shape)), random.choice(DIRECTIONS))
        if x in span and y in span:
            shape.add((x, y))
    return frozenset(shape)
