import pytest

from schema_fast.games.catalogue import find_game
from schema_fast.harness.profile import Profile
from schema_fast.harness.run import open_run
from tests.games.helpers import write_game
from tests.harness.helpers import commit


@pytest.fixture
def games(tmp_path):
    return write_game(tmp_path / "games", baseline_actions=[3, 3])


@pytest.fixture
def sitting(tmp_path, games):
    return lambda: open_run(find_game("walk", games), tmp_path / "run", Profile(engine="python"))


@pytest.fixture
def won(sitting):
    """In two sittings. The first level takes six actions, with a death and a RESET, and the second three."""
    for plans in (["3", "1", "0", "4"], ["4 4", "4 4 4"]):
        with sitting() as run:
            for plan in plans:
                commit(run, plan, probe=True)
            run.finish("a test")
    return run.folder
