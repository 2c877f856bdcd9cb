"""Runs a list of puzzles as an `arcengine` game, with a step bar under the board."""

from abc import abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from itertools import product
from random import Random
from typing import Any, ClassVar

from arcengine import ARCBaseGame, Camera, GameAction, Level, Sprite

from schema_fast.core.actions import CLICK
from schema_fast.games.bundled.guise import Guise, Pixels
from schema_fast.games.bundled.puzzle import Cell, Puzzle, shifted

BOARD_LEFT, BOARD_TOP = 4, 2
BAR_LEFT, BAR_TOP, BAR_WIDTH, BAR_HEIGHT = 2, 60, 60, 2
BAR_FULL, BAR_SPENT, BACKDROP = 14, 4, 5


class Cabinet[Rules: Puzzle[Any], State: Hashable](ARCBaseGame):
    """A move that changes the board takes one column off the bar. The game is lost when none is left."""

    tile_size: ClassVar[int]
    actions: ClassVar[tuple[int, ...]] = (1, 2, 3, 4)
    is_shuffled: ClassVar[bool] = False

    def __init__(self, name: str, puzzles: Sequence[Rules], seed: int) -> None:
        self._puzzles = puzzles
        self._guise = Guise.plain(self.tile_size)
        if self.is_shuffled:
            self._guise = Guise.shuffled(self.tile_size, Random(f"{name} {seed}"))
        camera = Camera(background=self._guise.colours[BACKDROP])
        super().__init__(name, [Level() for _ in puzzles], camera, available_actions=list(self.actions))

    @abstractmethod
    def tiles(self, puzzle: Rules, state: State) -> Iterable[tuple[Cell, Pixels]]:
        """What to draw, from the back to the front."""

    def on_set_level(self, level: Level) -> None:
        self._puzzle = self._puzzles[self.level_index]
        self._board: State = self._puzzle.start
        self._budget = self._steps_left = min(BAR_WIDTH, 2 * len(self._puzzle.solution) + 10)
        self._draw()

    def step(self) -> None:
        move = self._move()
        board = self._board if move is None else self._puzzle.after(self._board, move)
        if board != self._board:
            self._board = board
            self._steps_left -= 1
            self._draw()
            if self._puzzle.solved(board):
                self.next_level()
            elif not self._steps_left:
                self.lose()
        self.complete_action()

    def _move(self) -> Cell | None:
        action: GameAction = self.action.id
        if action.value not in self.actions:
            return None
        if action.value != CLICK:
            return self._guise.directions[self.actions.index(action.value)]
        point, size = self.action.data, self._guise.tile_size
        return (point["x"] - BOARD_LEFT) // size, (point["y"] - BOARD_TOP) // size

    def _draw(self) -> None:
        level, guise = self.current_level, self._guise
        level.remove_all_sprites()
        for (column, row), pixels in self.tiles(self._puzzle, self._board):
            x, y = BOARD_LEFT + column * guise.tile_size, BOARD_TOP + row * guise.tile_size
            level.add_sprite(Sprite(guise.painted(guise.resized(pixels)), "tile", x, y))
        bar = [BAR_FULL] * self._steps_left + [BAR_SPENT] * (self._budget - self._steps_left)
        level.add_sprite(Sprite(guise.painted([bar] * BAR_HEIGHT), "bar", BAR_LEFT, BAR_TOP))


def art(picture: str, tint: int = 0) -> Pixels:
    """Rows of hex colours with spaces between. A dot is transparent, and a star takes the `tint`."""
    special = {".": -1, "*": tint}
    return [[special[mark] if mark in special else int(mark, 16) for mark in row] for row in picture.split()]


def walls_around(floor: frozenset[Cell]) -> set[Cell]:
    return {shifted(cell, (dx, dy)) for cell in floor for dx, dy in product((-1, 0, 1), repeat=2)} - floor
