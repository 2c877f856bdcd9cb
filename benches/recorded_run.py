"""A run of the harness on a corpus game, of which there is only a recording."""

from contextlib import contextmanager

from schema_fast.core.actions import LAST_ACTION
from schema_fast.core.trace import Trace
from schema_fast.games.catalogue import Listing
from schema_fast.games.game import Frame
from schema_fast.harness.profile import Profile
from schema_fast.harness.run import open_run
from schema_fast.harness.workspace import MODEL_NAME


class Recording:
    """Answers each action with the next recorded frame."""

    def __init__(self, trace):
        self._steps, self._levels = iter(trace.steps), trace.last_level + 1
        self._show(trace, "NOT_FINISHED")

    def act(self, action):
        step = next(self._steps)
        self._show(step, "GAME_OVER" if step.outcome.dead else "NOT_FINISHED")
        return self.frame

    def _show(self, place, state):
        self.frame = Frame(place.grid, state, place.level, self._levels, tuple(range(1, LAST_ACTION + 1)))


class RecordedListing(Listing, frozen=True, kw_only=True):
    trace: Trace

    def open(self):
        return Recording(self.trace)


def open_recording(game, trace, folder, engine="native"):
    listing = RecordedListing(
        id=str(game), seed=0, folder=folder / "game", class_name=None, baselines=(), trace=trace
    )
    return open_run(listing, folder, Profile(engine=engine, max_actions=len(trace.steps) + 1))


@contextmanager
def recorded_run(game, level, folder):
    """Played up to the entry of `level`, with the game's model certified."""
    with open_recording(game, game.trace, folder) as run:
        for step in game.trace.steps:
            if run.trace.last_level == level:
                break
            run.gate.commit_actions([step.action], "as recorded", probe=True)
        run.workspace.write(MODEL_NAME, game.model.read_text())
        assert run.theory.backtest().green
        yield run
