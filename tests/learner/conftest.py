import pytest

from schema_fast import play
from schema_fast.harness.profile import Profile
from tests.learner.toys import write_toy

# With no model to write, it starts no worker, and plans in its head.
QUICK = ("observe", "read_history", "commit_actions", "search")


@pytest.fixture
def toy(tmp_path):
    """Plays a toy game. Keywords that `play` does not know go in the profile."""

    def play_toy(name, seed=0, run="run", on_event=None, tools=QUICK, **profile):
        profile = Profile(**{"engine": "python", "max_actions": 150, "tools": tools, **profile})
        games = write_toy(tmp_path / "games", name)
        return play("toy", games=games, seed=seed, run=tmp_path / run, on_event=on_event, profile=profile)

    return play_toy
