"""What a sweep is asked to do. The fields are the keys of its TOML file."""

import math
import re
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct, structs

from schema_fast.agents.loop.keys import without_keys
from schema_fast.core.actions import parse_actions
from schema_fast.core.config import Table, expanded, from_table, read_table, suggestion
from schema_fast.core.errors import InputError
from schema_fast.core.sizes import parse_size
from schema_fast.engine.results import EngineChoice, SearchOptions, Strategy, Technique
from schema_fast.engine.search.request import checked_options
from schema_fast.harness.profile import Profile, load_profile, profile_from_table
from schema_fast.lab.sweep.manifest import Fallback

Count = Annotated[int, Meta(ge=1, le=1_000_000)]
Seed = Annotated[int, Meta(ge=0, le=2**63 - 1)]
Pattern = Annotated[str, Meta(min_length=1)]
Paths = Pattern | Annotated[list[Pattern], Meta(min_length=1)]

_ADDRESS = re.compile(r"((tcp|tls|wss?|ucx)://)?([\w.-]+|\[[\w:]+\]):\d{1,5}")
_SETS_A_KEY = re.compile(r"_API_KEY=[\"']?[\w-]")


class Backtests(Struct, frozen=True, kw_only=True):
    """Every model on every trace. With no `traces`, each model goes with those in its own folder."""

    models: Paths
    traces: Paths | None = None
    engine: EngineChoice = "auto"


class Searches(Backtests, frozen=True, kw_only=True):
    """With no `levels`, a search starts where its trace ends."""

    name: str | None = None
    levels: list[Annotated[int, Meta(ge=0, le=32_767)]] | Literal["all"] | None = None
    actions: str | None = None
    strategy: Strategy = "auto"
    max_depth: int | None = None
    seconds: float = SearchOptions().seconds
    goal: str | None = None
    subgoals: tuple[str, ...] = ()
    without: tuple[Technique, ...] = ()

    def __post_init__(self) -> None:
        checked_options(self.options())

    def options(self) -> SearchOptions:
        return SearchOptions(
            actions=None if self.actions is None else parse_actions(self.actions),
            strategy=self.strategy,
            max_depth=self.max_depth,
            seconds=self.seconds,
            goal=self.goal,
            subgoals=self.subgoals,
            without=self.without,
        )


class Budget(Struct, frozen=True, kw_only=True):
    """For all jobs together, but for the keys in `job_`. `providers` caps the requests under way."""

    cores: Count | None = None
    memory: str | None = None
    cost: float | None = None
    providers: dict[str, Count] = {}
    job_cores: Annotated[int, Meta(ge=1, le=1024)] = 1
    job_memory: str | None = None
    job_minutes: float | None = None

    def __post_init__(self) -> None:
        for name in ("memory", "job_memory"):
            if (size := getattr(self, name)) is not None and parse_size(size) < 100 << 20:
                raise InputError(f"`{name}` is {size}, and no job fits in less than 100M")
        if self.cost is not None and not 0 <= self.cost < math.inf:
            raise InputError(f"`cost` must be a number of dollars, not {self.cost}")
        if self.job_minutes is not None and not self.job_minutes > 0:
            raise InputError(f"`job_minutes` must be above 0, not {self.job_minutes}")
        if self.cores and self.job_cores > self.cores:
            raise InputError("`job_cores` is more than `cores`")
        if self.memory and self.job_memory and parse_size(self.job_memory) > parse_size(self.memory):
            raise InputError("`job_memory` is more than `memory`")


class Slurm(Struct, frozen=True, kw_only=True):
    """`jobs` allocations, each of `cores` and `memory`. `host` or `interface` leads them here."""

    jobs: Count = 1
    cores: Count
    memory: str
    host: str | None = None
    interface: str | None = None
    partition: str | None = None
    account: str | None = None
    walltime: str = "04:00:00"
    directives: tuple[str, ...] = ()
    prologue: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        parse_size(self.memory)
        if bool(self.host) == bool(self.interface):
            raise InputError("give either `host` or `interface`, to say how the nodes reach this machine")
        for line in (*self.directives, *self.prologue):
            if without_keys(line) != line or _SETS_A_KEY.search(line):
                raise InputError(
                    "the job script would hold a key: export it before the sweep, for Slurm to pass on"
                )


class Place(Struct, frozen=True, kw_only=True):
    """Where the jobs run. By default that is this machine, with a worker for each core."""

    workers: Annotated[int, Meta(ge=1, le=1024)] | None = None
    scheduler: str | None = None
    slurm: Slurm | None = None

    def __post_init__(self) -> None:
        if sum(each is not None for each in structs.astuple(self)) > 1:
            raise InputError("give only one of `workers`, `scheduler` and `slurm`")
        if self.scheduler is not None and not _ADDRESS.fullmatch(self.scheduler):
            raise InputError(f"the scheduler's address must be like tcp://HOST:8786, not {self.scheduler!r}")

    @property
    def is_local(self) -> bool:
        return self.scheduler is None and self.slurm is None


class Config(Struct, frozen=True, kw_only=True):
    """Paths start from `folder`. `seeds` is a list, or a count from 0.

    With no `games`, the agents play all in `games_folder`, or else the bundled ones. With no `agents`, the
    offline learner plays.
    """

    games: list[str] | None = None
    games_folder: str | None = None
    seeds: Annotated[list[Seed], Meta(min_length=1)] | Count = 1
    agents: dict[str, Profile] = {}
    fallback: Fallback | None = None
    backtest: list[Backtests] = []
    search: list[Searches] = []
    budget: Budget = Budget()
    cluster: Place = Place()
    folder: str = "."

    def __post_init__(self) -> None:
        if self.fallback and (name := self.fallback.agent) not in self.agents:
            hint = suggestion(name, self.agents) if self.agents else "name two under [agents]"
            raise InputError(f"there is no agent `{name}` for the fallback: {hint}")
        if self.fallback and len(self.agents) == 1:
            raise InputError("the fallback's agent plays only after another, and there is no other")
        for name, agent in self.agents.items():
            if agent.plays == "external":
                raise InputError(
                    f"the agent {name} is played from outside, and a sweep has nobody to do that"
                )
        in_use = sorted({provider for agent in self.agents.values() if (provider := provider_of(agent))})
        for name in self.budget.providers:
            if name not in in_use:
                hint = suggestion(name, in_use) if in_use else "none has an LLM"
                raise InputError(f"budget.providers: no agent uses `{name}`: {hint}")


def provider_of(profile: Profile) -> str | None:
    return profile.llm.partition(":")[0] if profile.llm else None


def load_config(path: Path | str) -> Config:
    path = Path(path)
    table = read_table(path)
    agents = table.get("agents", {})
    if not isinstance(agents, dict):
        raise InputError(f'{path}: agents must be a table, with lines such as `name = "profile.toml"`')
    # A table is taken for a list of one, as [backtest] is easily written for [[backtest]].
    table |= {key: [table[key]] for key in ("backtest", "search") if isinstance(table.get(key), dict)}
    table["agents"] = {name: _profile(agent, path, name) for name, agent in agents.items()}
    config = from_table(table, Config, path)
    return structs.replace(config, folder=str(path.parent.absolute() / config.folder))


def _profile(agent: str | Table, source: Path, name: str) -> Profile:
    if isinstance(agent, str):
        return load_profile(source.parent / expanded(agent))
    if not isinstance(agent, dict):
        raise InputError(f"{source}: agents.{name} must be a profile's file, or a table")
    return profile_from_table({"name": name} | agent, source, f"agents.{name}")
