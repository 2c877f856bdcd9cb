"""A profile: all that distinguishes one agent from another. Its fields are the keys of its TOML file."""

import json
import math
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta, Struct, structs

from schema_fast.core.config import Table, as_toml, expanded, from_table, read_table, read_text, suggestion
from schema_fast.core.errors import InputError
from schema_fast.engine.results import EngineChoice, SearchOptions, Strategy, Technique
from schema_fast.engine.search.request import checked_options
from schema_fast.harness.learner_settings import LearnerSettings

Effort = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]
Player = Literal["llm", "model", "learner", "external"]
Ablation = Literal["backtest", "planner", "step_check"]
Hazard = Literal["death", "untested", "long"]
Count = Annotated[int, Meta(ge=1)]
Name = Annotated[str, Meta(min_length=1)]

OF_ONE_LLM = ("effort", "context", "prices")
CAPS = ("max_tokens", "max_cost", "max_minutes")
TEXTS = ("prompt", "instructions")
_LABELS = ("name", "folder")
_SETS = ("tools", "without", "gate.always_risky", "search.without")


def _least(asked: int | None, limit: int | None) -> int | None:
    return min((count for count in (asked, limit) if count is not None), default=None)


class GatePolicy(Struct, frozen=True, kw_only=True):
    """Which commits are risky. A plan is long from `long_plan` actions on."""

    declare_risk: bool = False
    always_risky: tuple[Hazard, ...] = ()
    long_plan: Count = 20
    reviewer: bool = True


class SearchPolicy(Struct, frozen=True, kw_only=True):
    strategy: Strategy = "auto"
    without: tuple[Technique, ...] = ()
    max_depth: Count | None = None
    threads: Count | None = None
    memory_mb: Count = SearchOptions().memory >> 20

    def __post_init__(self) -> None:
        checked_options(self.applied_to(SearchOptions()))

    def applied_to(self, asked: SearchOptions) -> SearchOptions:
        """A caller may choose another strategy, or ask for less."""
        memory = self.memory_mb << 20
        return structs.replace(
            asked,
            strategy=self.strategy if asked.strategy == "auto" else asked.strategy,
            without=[*asked.without, *self.without],
            max_depth=self.depth_for(asked.max_depth),
            threads=_least(asked.threads, self.threads),
            memory=memory if asked.memory == SearchOptions().memory else min(asked.memory, memory),
        )

    def depth_for(self, asked: int | None) -> int | None:
        return _least(asked, self.max_depth)


class Profile(Struct, frozen=True, kw_only=True):
    """`llm` is `provider:model`. `prices` are dollars for a million tokens in, and for a million out.

    Actions, tokens, dollars and minutes count over the whole run, and requests since play last finished.
    `world_model` is a path from `folder`. With no `tools`, the agent has them all.
    """

    name: Name | None = None
    player: Player | None = None
    llm: Name | None = None
    world_model: Name | None = None
    folder: str | None = None
    prompt: str | None = None
    instructions: str = ""
    tools: tuple[str, ...] | None = None
    without: tuple[Ablation, ...] = ()
    engine: EngineChoice = "auto"
    max_actions: int = 2000
    max_requests: int = 500
    seconds: float = SearchOptions().seconds
    max_tokens: int | None = None
    max_cost: float | None = None
    max_minutes: float | None = None
    min_requests: int = 50
    effort: Effort | None = None
    context: int | None = None
    prices: tuple[float, float] | None = None
    llm_timeout: float = 1800.0
    gate: GatePolicy = GatePolicy()
    search: SearchPolicy = SearchPolicy()
    learner: LearnerSettings = LearnerSettings()

    def __post_init__(self) -> None:
        if self.max_actions < 0:
            raise InputError(f"the limit on actions cannot be negative, as {self.max_actions} is")
        if self.max_requests < 1:
            raise InputError(f"the limit on requests must be at least 1, not {self.max_requests}")
        if self.min_requests < 0:
            raise InputError(f"the floor on requests cannot be negative, as {self.min_requests} is")
        for meaning, value in {
            "the seconds for a search": self.seconds,
            "the limit on tokens": self.max_tokens,
            "the limit on cost": self.max_cost,
            "the limit on minutes": self.max_minutes,
            "the size of the context": self.context,
            "the seconds to wait for the LLM": self.llm_timeout,
        }.items():
            if value is not None and not 0 < value < math.inf:
                raise InputError(f"{meaning} must be a number above 0, not {value}")
        if self.prices is not None and [0 <= price < math.inf for price in self.prices] != [True, True]:
            raise InputError(f"the prices must be two numbers, 0 or above, not {self.prices}")
        if self.effort not in (None, *get_args(Effort)):
            raise InputError(f"the effort must be one of {', '.join(get_args(Effort))}, not {self.effort}")
        for name in (*CAPS, *OF_ONE_LLM):
            if self.llm is None and getattr(self, name) is not None:
                where = "with it" if self.name is None else "in the profile"
                raise InputError(f"--{name.replace('_', '-')} applies to an LLM, and none is given {where}")
        if self.plays == "llm" and self.llm is None:
            raise InputError("the player is an LLM, and `llm` names none")
        if self.plays != "model" and self.world_model is not None:
            raise InputError('give an LLM or a world model, not both, unless `player` is "model"')

    @property
    def plays(self) -> Player:
        """Who plays when `play` is called."""
        return self.player or ("llm" if self.llm else "model" if self.world_model else "learner")

    @property
    def hash(self) -> str:
        """Of its values, however they were written."""
        return sha256(json.dumps(self.values(), sort_keys=True).encode()).hexdigest()[:16]

    def checked(self) -> "Profile":
        """With each value of its key's own type, so that 5 and 5.0 are the same. Raises InputError."""
        return from_table(msgspec.to_builtins(self), Profile, "the profile")

    def table(self) -> Table:
        """Its whole contents, as `profile_from_table` takes them."""
        table: Table = json.loads(msgspec.json.encode(self.checked()), object_hook=_without_nulls)
        return table

    def as_file(self) -> str:
        """Its whole contents as TOML, under a comment with its hash."""
        return f"# {self.hash}\n{as_toml(self.table())}"

    def values(self) -> dict[str, Any]:
        """All that bears on play, by dotted key."""
        values = dotted(self.table()) | {"player": self.plays}
        return {
            key: sorted(set(value)) if key in _SETS else value
            for key, value in values.items()
            if key not in _LABELS
        }

    def model_file(self, game: str) -> Path | None:
        if self.world_model is None:
            return None
        return Path(self.folder or "") / expanded(self.world_model.replace("{game}", game))


class Difference(Struct, frozen=True):
    """None stands for a key that is not set."""

    key: str
    first: Any
    second: Any


def load_profile(path: Path | str) -> Profile:
    return profile_from_table(read_table(Path(path)), Path(path))


def profile_from_table(table: Table, source: Path, key: str = "") -> Profile:
    """`key` is where the table stands in the file `source`, from whose folder its paths start."""
    from schema_fast.harness.tools import TOOLS  # They need a run, which needs a profile.

    table, prefix = (
        {"name": key.rpartition(".")[2] or source.stem} | table,
        f"{source}: {key}{'.' * bool(key)}",
    )
    for text in TEXTS:
        if (file := table.pop(f"{text}_file", None)) is not None:
            if text in table or not isinstance(file, str):
                raise InputError(f"{prefix}{text}_file must be a path, and stands in place of `{text}`")
            table[text] = read_text(source.parent / expanded(file))
        if isinstance(table.get(text), str):
            table[text] = table[text].replace("\r\n", "\n").strip()
    profile = from_table(table, Profile, source, key)
    for tool in profile.tools or ():
        if tool not in TOOLS:
            raise InputError(f"{prefix}tools: there is no tool `{tool}`: {suggestion(tool, TOOLS)}")
    if profile.world_model is None:
        return profile
    return structs.replace(profile, folder=str(source.parent.absolute() / (profile.folder or "")))


def differences(first: Profile, second: Profile) -> list[Difference]:
    ones, others = first.values(), second.values()
    pairs = (Difference(key, ones.get(key), others.get(key)) for key in ones | others)
    return [pair for pair in pairs if pair.first != pair.second]


def dotted(table: Table, prefix: str = "") -> dict[str, Any]:
    """{"a": {"b": 1}} becomes {"a.b": 1}."""
    values: dict[str, Any] = {}
    for key, value in table.items():
        values |= dotted(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
    return values


def _without_nulls(table: Table) -> Table:
    return {key: value for key, value in table.items() if value is not None}
