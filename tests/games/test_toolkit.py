import os
import subprocess
import sys

import pytest

from schema_fast.core.actions import RESET, Action
from schema_fast.games.catalogue import find_game
from schema_fast.games.game import GameError
from tests.games.helpers import write_game


@pytest.fixture
def game(tmp_path):
    return find_game("walk", write_game(tmp_path)).open()


def test_the_last_frame_is_the_grid_and_the_others_are_animation(game):
    frame = game.act(Action(3))
    assert [grid[0] for grid in (*frame.animation, frame.grid)] == [5, 8, 5, 8]


def test_a_reset_keeps_the_levels_when_the_game_has_just_restarted_one_itself(game):
    for action in (4, 4, 4, 5):
        game.act(Action(action))
    assert game.act(Action(RESET)).level == 1


def test_a_failing_action_names_its_cause(game):
    with pytest.raises(GameError, match=r"walk-aaaa failed on action 2: .*the game broke"):
        game.act(Action(2))


@pytest.mark.parametrize(("source", "cause"), [("def (", "invalid syntax"), ("", "`Walk` not found")])
def test_a_game_that_cannot_load_names_its_cause(tmp_path, source, cause):
    with pytest.raises(GameError, match=f"cannot be loaded: .*{cause}"):
        find_game("walk", write_game(tmp_path, source=source)).open()


def test_play_is_offline_and_silent_whatever_the_environment_says(tmp_path):
    write_game(tmp_path)
    (tmp_path / ".env").write_text("FROM_DOTENV=1\nOPERATION_MODE=competition\n")
    program = """
import os, pathlib, sys
from schema_fast.core.actions import Action
from schema_fast.games.catalogue import find_game

def forbid_network(event, _):
    if event in ("socket.connect", "socket.getaddrinfo"):
        os._exit(3)

sys.addaudithook(forbid_network)
assert find_game("walk", pathlib.Path()).open().act(Action(4)).grid[1] == 8
assert "FROM_DOTENV" not in os.environ
"""
    environment = os.environ | {"OPERATION_MODE": "competition", "ARC_BASE_URL": "http://127.0.0.1"}
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
