"""What an improvement is asked to do. The fields are the keys of its TOML file."""

from itertools import combinations
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct, structs

from schema_fast.core.config import expanded, from_table, read_table
from schema_fast.core.errors import InputError
from schema_fast.games.catalogue import bare_name
from schema_fast.harness.profile import Effort, Profile, load_profile, profile_from_table
from schema_fast.lab.improve.edits import editable_keys
from schema_fast.lab.sweep import config as sweeps
from schema_fast.lab.sweep.plan import make_plan

SplitName = Literal["train", "validation", "test"]
SPLITS: tuple[SplitName, ...] = ("train", "validation", "test")


class Split(Struct, frozen=True, kw_only=True):
    """`seeds` is a list, or a count from 0."""

    games: Annotated[list[str], Meta(min_length=1)]
    seeds: list[sweeps.Seed] | sweeps.Count = 3

    def __post_init__(self) -> None:
        if len(self.every_seed) < 2:
            raise InputError("an edit is judged over repeated seeds, so give at least two")

    @property
    def every_seed(self) -> list[int]:
        return list(range(self.seeds)) if isinstance(self.seeds, int) else sorted(set(self.seeds))


class Proposer(Struct, frozen=True, kw_only=True):
    llm: str
    effort: Effort | None = None
    prices: tuple[float, float] | None = None


class Config(Struct, frozen=True, kw_only=True):
    """`proposals` is the most in a round. `min_gain` is in points of score. Paths start from `folder`."""

    profile: Profile
    editable: Annotated[list[str], Meta(min_length=1)]
    train: Split
    validation: Split
    test: Split
    games_folder: str | None = None
    proposer: Proposer | None = None
    rounds: sweeps.Count = 3
    proposals: sweeps.Count = 3
    min_gain: Annotated[float, Meta(ge=0, le=100)] = 0.5
    budget: sweeps.Budget = sweeps.Budget()
    cluster: sweeps.Place = sweeps.Place()
    folder: str = "."

    def __post_init__(self) -> None:
        values, keys = self.profile.values(), editable_keys(self.editable)
        if self.proposer is None and not any(isinstance(values.get(key), int | float) for key in keys):
            raise InputError("nothing editable is a number, so it takes an LLM to propose: give [proposer]")

    def split(self, name: SplitName) -> Split:
        split: Split = getattr(self, name)
        return split

    def sweep(self, name: SplitName, profiles: list[Profile], cost: float | None = None) -> sweeps.Config:
        """Each agent is named by its hash."""
        return sweeps.Config(
            games=self.split(name).games,
            games_folder=self.games_folder,
            seeds=self.split(name).every_seed,
            agents={profile.hash: profile for profile in profiles},
            budget=structs.replace(self.budget, cost=cost),
            cluster=self.cluster,
            folder=self.folder,
        )


def load_config(path: Path | str) -> Config:
    path = Path(path)
    table = read_table(path)
    if isinstance(profile := table.get("profile"), str):
        table["profile"] = load_profile(path.parent / expanded(profile))
    elif isinstance(profile, dict):
        table["profile"] = profile_from_table({"name": path.stem} | profile, path, "profile")
    config = from_table(table, Config, path)
    return structs.replace(config, folder=str(path.parent.absolute() / config.folder))


def check_splits(config: Config) -> None:
    """A bundled game has other levels on each seed, but a downloaded one is the same game on all."""
    played: dict[SplitName, set[str]] = {name: set() for name in SPLITS}
    for name in SPLITS:
        for game in make_plan(config.sweep(name, [config.profile])).manifest.games:
            if game.baselines is None:
                played[name] |= {f"{bare_name(game.id)} with seed {s}" for s in config.split(name).every_seed}
            elif game.baselines:
                played[name].add(bare_name(game.id))
            else:
                raise InputError(f"{game.id} has no baselines, and so no score to improve")
    for one, other in combinations(SPLITS, 2):
        if shared := played[one] & played[other]:
            raise InputError(f"the splits must not overlap, and {one} and {other} both have {min(shared)}")
