"""Adds up what a run has spent, as the rows of its log go by."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass
class Spend:
    """Of all agents and sittings. `dollars` leaves out the `unpriced` requests."""

    requests: int = 0
    tokens: int = 0
    dollars: float = 0.0
    unpriced: int = 0
    seconds: float = 0.0
    _clock: float = 0.0

    @property
    def cost(self) -> float | None:
        return None if self.unpriced else self.dollars

    def pay(self, tokens: int, cost: float | None) -> None:
        """For one reply of an LLM."""
        self.requests += 1
        self.tokens += tokens
        self.dollars += cost or 0.0
        self.unpriced += cost is None

    def pass_time(self, kind: str | None, now: float | None) -> None:
        """Up to a row of that kind. The time between sittings does not count."""
        if kind == "run_started":
            self._clock = 0.0
        if now:
            self.seconds += max(0.0, now - (self._clock or now))
            self._clock = now


def total_cost(costs: Iterable[float | None]) -> float | None:
    """None if any of them is unknown."""
    costs = list(costs)
    return None if None in costs else sum((cost or 0.0 for cost in costs), 0.0)
