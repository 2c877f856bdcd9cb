"""Plays profiles on the splits, within the budget. Each split is a sweep, so no run is played twice."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import fmean

from schema_fast.agents.loop.errors import is_outage
from schema_fast.core.errors import InputError
from schema_fast.harness.profile import Profile
from schema_fast.harness.spend import total_cost
from schema_fast.lab.improve.config import SPLITS, Config, SplitName
from schema_fast.lab.improve.journal import Gain
from schema_fast.lab.sweep.cluster import Cluster
from schema_fast.lab.sweep.driver import sweep
from schema_fast.lab.sweep.folder import is_sweep, read_sweep
from schema_fast.lab.sweep.rows import RunRow

type Runs = list[RunRow]


class OutOfBudget(Exception):
    """What was under way is paused, and goes on once the budget is raised."""


class RunsFailed(InputError):
    """Some runs broke, rather than lost."""


class Trials:
    """`held_back` is the part of the budget that may not be spent yet."""

    def __init__(self, config: Config, folder: Path, cluster: Cluster, tell: Callable[[str], object]) -> None:
        self._config, self._folder, self._cluster, self._tell = config, folder, cluster, tell
        self._played: dict[tuple[SplitName, str], Runs] = {}
        self.costs: dict[str, float | None] = {
            name: read_sweep(folder / name).cost if is_sweep(folder / name) else 0.0 for name in SPLITS
        }
        self.held_back = 0.0

    @property
    def left(self) -> float | None:
        """None if there is no limit. Nothing is left once anything has had no price."""
        if (budget := self._config.budget.cost) is None:
            return None
        spent = total_cost(self.costs.values())
        return 0.0 if spent is None else max(0.0, budget - spent - self.held_back)

    def play(self, split: SplitName, *profiles: Profile) -> None:
        """Side by side. Raises OutOfBudget."""
        wanted = {profile.hash: profile for profile in profiles if (split, profile.hash) not in self._played}
        if not wanted:
            return
        self._tell(f"  playing {' and '.join(wanted)} on {split}")
        cost = None if self.left is None else (self.costs[split] or 0.0) + self.left
        config = self._config.sweep(split, list(wanted.values()), cost)
        result = sweep(config, self._folder / split, cluster=self._cluster)
        self.costs[split] = result.cost
        for name in wanted:
            runs = [row for row in result.rows if isinstance(row, RunRow) and row.agent == name]
            if all(run.status != "paused" for run in runs):
                self._played[split, name] = runs
        if result.unfinished:
            raise OutOfBudget

    def runs(self, split: SplitName, profile: Profile) -> Runs:
        """Raises OutOfBudget, or RunsFailed: to count a broken run as 0 would promote whatever came next.

        An outage says nothing of the profile, and is a plain InputError.
        """
        self.play(split, profile)
        runs = self._played[split, profile.hash]
        errors = [run.error or "" for run in runs if run.status == "failed"]
        if outage := next(filter(is_outage, errors), None):
            raise InputError(f"{outage}. The same command goes on from here")
        if errors:
            raise RunsFailed(f"{len(errors)} of the {split} runs of {profile.hash} failed: {errors[0]}")
        return runs

    def known(self, profiles: Iterable[Profile]) -> Runs:
        """Those that have been played so far, on any split."""
        hashes = {profile.hash for profile in profiles}
        return [run for (_, name), runs in self._played.items() if name in hashes for run in runs]


def mean_score(runs: Runs) -> float:
    return fmean(run.score or 0.0 for run in runs)


def gain(before: Runs, after: Runs) -> Gain:
    old, new = _by_seed(before), _by_seed(after)
    leads = [mean_score(new[seed]) - mean_score(old[seed]) for seed in old]
    return Gain(
        mean_score(before),
        mean_score(after),
        sum(lead > 0 for lead in leads),
        sum(lead < 0 for lead in leads),
    )


def _by_seed(runs: Runs) -> dict[int, Runs]:
    grouped = defaultdict(list)
    for run in runs:
        grouped[run.seed].append(run)
    return grouped
