"""Shares the budget out: cores and memory as equal slots, providers and money run by run."""

from collections import Counter
from dataclasses import dataclass

from schema_fast.core.errors import InputError
from schema_fast.core.sizes import parse_size
from schema_fast.lab.sweep.config import Budget, Slurm
from schema_fast.lab.sweep.lanes import Lane
from schema_fast.lab.sweep.orders import Share
from schema_fast.lab.sweep.rows import Row, RunRow

_GIB = 1 << 30
_BESIDE_A_SEARCH = _GIB
"""For a job's processes, its traces and the C++ compiler. It is also the least that a job gets by default."""
_USUAL_SHARE = 3 * _GIB


@dataclass(frozen=True)
class Capacity:
    """What is known of a cluster beforehand: how many jobs it takes at once, and the memory for them all.

    Unless that `is_reserved` for the sweep, a job gets no more than is usual without the budget's word.
    """

    slots: int | None = None
    memory: int | None = None
    is_reserved: bool = False


def slots_of_allocation(slurm: Slurm, budget: Budget) -> int:
    """Slurm holds each allocation to its own cores and memory, so the sums alone will not do."""
    own = Budget(job_cores=budget.job_cores, job_memory=budget.job_memory)
    if slurm.cores < budget.job_cores:
        raise InputError("`job_cores` is more than the `cores` of a Slurm job")
    return divide(own, Capacity(slurm.cores // budget.job_cores, parse_size(slurm.memory)))[0] or 1


def divide(budget: Budget, capacity: Capacity) -> tuple[int | None, Share]:
    """The most jobs at once, if there is a limit, and what each of them gets."""
    slots = _least(capacity.slots, budget.cores and budget.cores // budget.job_cores)
    each = parse_size(budget.job_memory) if budget.job_memory else None
    is_stated = budget.memory or budget.job_memory
    if total := _least(capacity.memory, parse_size(budget.memory) if budget.memory else None):
        if each and each > total:
            raise InputError(f"`job_memory` is {budget.job_memory}, and a machine has {total / _GIB:.1f}G")
        slots = _least(slots, max(1, total // (each or (_BESIDE_A_SEARCH if slots else _USUAL_SHARE))))
        each = each or total // (slots or 1)
        if not (is_stated or capacity.is_reserved):
            each = min(each, _USUAL_SHARE)
    return slots, Share(
        cores=budget.job_cores,
        search_memory=each and max(each // 2, each - _BESIDE_A_SEARCH),
        most_memory=each if is_stated else None,
        most_seconds=budget.job_minutes and 60 * budget.job_minutes,
    )


def _least(*limits: int | None) -> int | None:
    return min((limit for limit in limits if limit is not None), default=None)


def cost_of(row: Row | None) -> float:
    return row.cost or 0.0 if isinstance(row, RunRow) else 0.0


class Ledger:
    """A run makes one request at a time, so to limit a provider's runs is to limit its requests.

    Each run under way holds a grant of money, and pauses rather than pass it. The rest is granted again.
    While an agent's price is not known, no grant can be sure to cover a request, so it has one run under way.
    """

    def __init__(self, budget: Budget, spent: float) -> None:
        self._budget, self.spent = budget, spent
        self._grants: dict[str, float] = {}
        self._under_way: Counter[str] = Counter()
        self._asking_price: set[Lane] = set()

    def admits(self, lane: Lane) -> bool:
        """Whether its first job can start now."""
        if lane.provider is None:
            return True
        if self._under_way[lane.provider] == self._budget.providers.get(lane.provider):
            return False
        if (free := self._free()) is None:
            return True
        if lane.request_cost is None and lane in self._asking_price:
            return False
        return free > 0 and free >= _needs(lane, lane.rows[0])

    def could_start(self, waiting: Counter[str]) -> int:
        """How many of the runs that wait their providers have room for."""
        room = {name: limit - self._under_way[name] for name, limit in self._budget.providers.items()}
        return sum(min(count, room.get(name, count)) for name, count in waiting.items())

    def open(self, lane: Lane, row: Row, sharers: int) -> float | None:
        """The run's allowance, given that `sharers` runs could start now."""
        if lane.provider is None:
            return None
        self._under_way[lane.provider] += 1
        if (free := self._free()) is None:
            return None
        self._asking_price.add(lane)
        self._grants[row.id] = max(free / sharers, _needs(lane, row))
        return cost_of(row) + self._grants[row.id]

    def close(self, lane: Lane, row: Row) -> None:
        if lane.provider:
            self._under_way[lane.provider] -= 1
            self._grants.pop(row.id, None)
            self._asking_price.discard(lane)

    def _free(self) -> float | None:
        if self._budget.cost is None:
            return None
        # Rounded, so that the dust of a subtraction pays for no request.
        return round(self._budget.cost - self.spent - sum(self._grants.values()), 9)


def _needs(lane: Lane, row: Row) -> float:
    return (row.last_request_cost if isinstance(row, RunRow) else 0.0) or lane.request_cost or 0.0
