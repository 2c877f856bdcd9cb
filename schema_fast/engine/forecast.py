"""A prediction in full, and the host's end of the follower, which makes them."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from schema_fast.core.actions import Action
from schema_fast.core.trace import Trace
from schema_fast.engine.connection import Connection
from schema_fast.engine.launch import Launch
from schema_fast.engine.results import Prediction
from schema_fast.engine.unknowns import Choices

FOLLOWER = "schema_fast.engine.follower"

type Rectangle = tuple[int, int, int, int]


class Forecast(Prediction, frozen=True):
    """`ignore` is info["ignore"], cut to the grid, or None if that is malformed.

    `untried` holds the names of the branches that this step takes, and no recorded step before it.
    """

    ignore: tuple[Rectangle, ...] | None = ()
    untried: tuple[str, ...] = ()


class Follow(Struct, tag=True):
    """Extends the history by `news`. With a `source`, that model then starts from the first step."""

    news: Trace
    source: str | None
    name: str
    choices: Choices = {}


class Followed(Struct):
    """Of the steps that are new to the model. `last` is its forecast of the latest, right or wrong."""

    transitions: int = 0
    mismatches: dict[int, Forecast] = {}
    win_condition_mismatches: list[int] = []
    stopped_early: bool = False
    last: Forecast | None = None

    def extend(self, later: "Followed") -> None:
        self.transitions += later.transitions
        self.mismatches |= later.mismatches
        self.win_condition_mismatches += later.win_condition_mismatches
        self.stopped_early, self.last = later.stopped_early, later.last


class Simulate(Struct, tag=True):
    """With a `level`, from that level's entry, after which the follower has left the history for good."""

    actions: list[Action]
    level: int | None = None


class Feed:
    """What one process has been told of a history and a model, so that it is only told what is new."""

    def __init__(self, name: str) -> None:
        self._name, self._steps = name, 0
        self._model: tuple[str | None, Choices] = None, {}

    def update(self, trace: Trace, source: str | None, choices: Choices, *, afresh: bool = False) -> Follow:
        news = Trace(trace.grid, trace.level, trace.legal, trace.steps[self._steps :])
        is_new = afresh or (source, choices) != self._model
        self._steps, self._model = len(trace.steps), (source, choices)
        return Follow(news, source if is_new else None, self._name, choices)


class RemoteFollower:
    """One process serves every version of the model. Once it has died, it takes a new RemoteFollower."""

    def __init__(self, workspace: Path | None, name: str) -> None:
        self._connection, self._feed = Connection(Launch(FOLLOWER, workspace), name), Feed(name)

    @property
    def is_open(self) -> bool:
        return self._connection.is_open

    def follow(self, trace: Trace, source: str, choices: Choices, *, afresh: bool) -> Followed:
        followed: Followed = self._connection.ask(
            self._feed.update(trace, source, choices, afresh=afresh), Followed
        )
        return followed

    def simulate(self, actions: Sequence[Action], level: int | None = None) -> list[Forecast]:
        forecasts: list[Forecast] = self._connection.ask(Simulate(list(actions), level), list[Forecast])
        return forecasts

    def close(self) -> None:
        self._connection.close()
