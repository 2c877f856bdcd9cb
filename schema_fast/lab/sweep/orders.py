"""What passes between the driver, a worker and its runner. None of it holds a key."""

from msgspec import Struct

from schema_fast.core.config import Table
from schema_fast.engine.results import EngineChoice, SearchOptions
from schema_fast.lab.sweep.manifest import Game, Harness
from schema_fast.lab.sweep.rows import Row


class Plays(Struct, tag=True):
    """An agent's runs. `models` has the hash of the world model that it is given for each game."""

    profile: Table
    models: dict[str, str]
    games: dict[str, Game]
    games_folder: str | None


class ModelJobs(Struct, tag=True):
    """A model's searches or, with no `options`, its backtests. The rows' paths start from `folder`."""

    source: str
    name: str
    engine: EngineChoice
    folder: str
    options: SearchOptions | None


type Work = Plays | ModelJobs
"""What a lane's jobs have in common."""


class Share(Struct, frozen=True):
    """Of a machine, for one job. It is stopped if it passes `most_memory` bytes, or `most_seconds`."""

    cores: int
    search_memory: int | None
    most_memory: int | None
    most_seconds: float | None


class Terms(Struct, frozen=True):
    """What holds for every job of one call. Pulses are published under `topic`."""

    folder: str
    harness: Harness
    sandbox: bool
    share: Share
    slice_seconds: float
    topic: str


class Order(Struct):
    """The runner does the first row's job, and those after it until a slice of time has passed.

    `allowance` is what a run may have cost, in all its sittings, before it is paused.
    """

    terms: Terms
    work: Work
    rows: list[Row]
    allowance: float | None = None


class Pulse(Struct, frozen=True, tag=True):
    """Of a run that is under way. `request_cost` is of its last request, if it has made one."""

    id: str
    levels: int
    actions: int
    cost: float
    request_cost: float | None


class Done(Struct, tag=True):
    """The first of an order's rows, filled in."""

    rows: list[Row]
    seconds: float = 0.0
