"""What the tools have told the learner of its run."""

from dataclasses import dataclass, field
from typing import NamedTuple

from schema_fast.core.actions import RESET, Action
from schema_fast.core.grid import Grid
from schema_fast.core.trace import Outcome, Step


class Move(NamedTuple):
    """`after` is the last frame of the same level, which a step that ends the level may not show."""

    step: int
    action: Action
    before: Grid
    after: Grid | None
    outcome: Outcome

    @property
    def goes_on(self) -> bool:
        return not (self.outcome.clears or self.outcome.dead)


@dataclass
class Attempt:
    """Play from a level's entry, or from a RESET."""

    level: int
    entry: Grid
    moves: list[Move] = field(default_factory=list)


class History:
    """It starts with `grid`, after `steps` steps."""

    def __init__(self, grid: Grid, level: int, steps: int = 0) -> None:
        self.grid, self.steps = grid, steps
        self.attempts = [Attempt(level, grid)]
        self.level_began = steps
        self._starts = [steps]

    @property
    def level(self) -> int:
        return self.attempts[-1].level

    def add(self, step: Step, last_frame: Grid | None) -> None:
        if step.action.id != RESET:
            shown = last_frame if step.outcome.clears and not step.outcome.win else step.grid
            self.attempts[-1].moves.append(Move(self.steps, step.action, self.grid, shown, step.outcome))
        self.grid, self.steps = step.grid, self.steps + 1
        if step.level != self.level and not step.outcome.win:
            self.level_began = self.steps
        if step.action.id == RESET or self.level_began == self.steps:
            self.attempts.append(Attempt(step.level, step.grid))
            self._starts.append(self.steps)

    def until(self, steps: int) -> list[Attempt]:
        """The attempts as they stood after that many steps."""
        return [
            Attempt(attempt.level, attempt.entry, attempt.moves[: steps - start])
            for attempt, start in zip(self.attempts, self._starts, strict=True)
            if start <= steps
        ]


def by_level(attempts: list[Attempt]) -> dict[int, list[Attempt]]:
    levels: dict[int, list[Attempt]] = {}
    for attempt in attempts:
        levels.setdefault(attempt.level, []).append(attempt)
    return levels
