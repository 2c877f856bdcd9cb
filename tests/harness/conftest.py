import pytest

from schema_fast.games.catalogue import find_game
from schema_fast.harness.profile import Profile
from schema_fast.harness.run import open_run
from tests.games.helpers import write_game


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "run"


@pytest.fixture
def sitting(tmp_path, folder):
    """Opens the one run of the corridor game, anew on each call."""
    games = write_game(tmp_path / "games", baseline_actions=[3, 3])
    return lambda **settings: open_run(find_game("walk", games), folder, Profile(engine="python", **settings))


@pytest.fixture
def run(sitting):
    with sitting() as opened:
        yield opened
