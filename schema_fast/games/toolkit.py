"""Plays a game on this machine through the official `arc-agi` toolkit. Slow to import.

The toolkit's `Arcade` goes online when the environment tells it to, whatever it was asked. So this uses
only the local wrapper beneath it, which has no network code.
"""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import cast
from unittest.mock import patch

from arcengine import FrameDataRaw, GameAction

from schema_fast.core.actions import CLICK, Action
from schema_fast.core.grid import grid_from_rows
from schema_fast.games.catalogue import Listing
from schema_fast.games.game import Frame, GameError, GameState

# The import would load ./.env, which could send an LLM's key to another server.
with patch.dict(os.environ, PYTHON_DOTENV_DISABLED="1"):
    from arc_agi import EnvironmentInfo, LocalEnvironmentWrapper


class LocalGame:
    def __init__(self, listing: Listing) -> None:
        self._id = listing.id
        info = EnvironmentInfo(
            game_id=listing.id, class_name=listing.class_name, local_dir=str(listing.folder)
        )
        logger = logging.Logger(listing.id, logging.ERROR)
        logger.addHandler(_Raise())
        with self._running("cannot be loaded"):
            self._wrapper = LocalEnvironmentWrapper(info, logger, scorecard_id="", seed=listing.seed)
            self.frame = _frame(self._wrapper.observation_space)

    def act(self, action: Action) -> Frame:
        point = {"x": action.x, "y": action.y} if action.id == CLICK else {}
        # A game that restarts a level by itself would take the next RESET as one of the whole game.
        with self._running(f"failed on action {action}"), patch.dict(os.environ, ONLY_RESET_LEVELS="true"):
            self.frame = _frame(self._wrapper.step(GameAction.from_id(action.id), point))
        return self.frame

    @contextmanager
    def _running(self, failure: str) -> Iterator[None]:
        try:
            with redirect_stdout(sys.stderr):
                yield
        except Exception as error:
            raise GameError(f"the game {self._id} {failure}: {error}") from error


class _Raise(logging.Handler):
    """The toolkit logs why something failed, and returns None."""

    def emit(self, record: logging.LogRecord) -> None:
        raise RuntimeError(record.getMessage())


def _frame(response: FrameDataRaw | None) -> Frame:
    if response is None or not response.frame:
        raise ValueError("it answered with no frame")
    *animation, grid = (grid_from_rows(layer.tolist()) for layer in response.frame)
    return Frame(
        grid=grid,
        state=cast(GameState, response.state.value),
        level=response.levels_completed,
        win_levels=response.win_levels,
        legal=tuple(response.available_actions),
        animation=tuple(animation),
    )
