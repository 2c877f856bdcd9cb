"""Ways to play and to make up games, for any test."""

import json
import os
from importlib import import_module

from schema_fast.core.actions import CLICK, Action
from schema_fast.games.bundled.cabinet import BOARD_LEFT, BOARD_TOP
from schema_fast.games.bundled.puzzle import DIRECTIONS

CORRIDOR = """
from arcengine import ARCBaseGame, Level, Sprite

print("a game that prints")


class Walk(ARCBaseGame):
    \"""4 walks right, and three steps clear a level. 1 loses. 2 raises. 3 blinks. 5 restarts the level.\"""

    def __init__(self):
        levels = [Level([Sprite([[colour]], "walker")]) for colour in (8, 9)]
        self.blinks = 0
        super().__init__("walk", levels, available_actions=[1, 2, 3, 4, 5])

    def step(self):
        walker, action = self.current_level.get_sprites()[0], self.action.id.value
        if action == 1:
            self.lose()
        elif action == 2:
            raise RuntimeError("the game broke")
        elif action == 3:
            self.blinks += 1
            walker.set_visible(self.blinks % 4 % 2 == 0)
            if self.blinks % 4:
                return
        elif action == 4:
            walker.move(1, 0)
            if walker.x == 3:
                self.next_level()
        elif action == 5:
            self.level_reset()
        self.complete_action()
"""


def write_game(games, version="aaaa", source=CORRIDOR, **metadata):
    """Lays a game out as the toolkit's downloads are."""
    folder = games / "environment_files" / "walk" / version
    folder.mkdir(parents=True, exist_ok=True)
    # The cache remembers where a game's code was last played from, so parallel tests each need their own.
    (folder / "walk.py").write_text(f"{source}\n# {os.environ.get('PYTEST_XDIST_WORKER')}\n")
    (folder / "metadata.json").write_text(json.dumps({"game_id": f"walk-{version}", **metadata}))
    return games


def solutions(name, seed=0):
    """The generator's own solution of each level of a bundled game, as actions."""
    levels = import_module(f"schema_fast.games.bundled.{name}.rules").levels(seed)
    game = import_module(f"schema_fast.games.bundled.{name}.game").Game

    def action(move):
        if CLICK not in game.actions:
            return Action(DIRECTIONS.index(move) + 1)
        return Action(CLICK, BOARD_LEFT + move[0] * game.tile_size, BOARD_TOP + move[1] * game.tile_size)

    return [list(map(action, level.solution)) for level in levels]
