"""Recorded play: an opening grid, and what each action led to."""

from msgspec import Struct, field

from schema_fast.core.actions import RESET, Action
from schema_fast.core.errors import InputError
from schema_fast.core.grid import Grid


class Outcome(Struct, frozen=True):
    level_up: bool = False
    dead: bool = False
    win: bool = False

    @classmethod
    def of(cls, state: str, level_rose: bool) -> "Outcome":
        """`state` is the game's after the action."""
        return cls(level_up=level_rose or state == "WIN", dead=state == "GAME_OVER", win=state == "WIN")

    @property
    def clears(self) -> bool:
        return self.level_up or self.win

    def __str__(self) -> str:
        words = ["the level is cleared"] * self.clears + ["the player dies"] * self.dead
        return " and ".join(words) or "play goes on"


class Step(Struct, frozen=True):
    """One action, with the grid and the level after it."""

    action: Action
    grid: Grid
    level: int
    outcome: Outcome = Outcome()


class Trace(Struct):
    """`grid` and `level` are where play opened; `legal` holds the action ids last on offer."""

    grid: Grid
    level: int = 0
    legal: tuple[int, ...] = ()
    steps: list[Step] = field(default_factory=list)

    @property
    def last_grid(self) -> Grid:
        return self.steps[-1].grid if self.steps else self.grid

    @property
    def last_level(self) -> int:
        return self.steps[-1].level if self.steps else self.level

    @property
    def entry_grid(self) -> Grid:
        """Where the present level began."""
        entries = (
            step.grid for index, step in enumerate(self.steps) if step.level != self.level_before(index)
        )
        return [self.grid, *entries][-1]

    @property
    def is_under_way(self) -> bool:
        """Whether an action has been taken since the level began, or was last restarted."""
        return bool(self.steps) and self.steps[-1].action.id != RESET and not self.steps[-1].outcome.clears

    def level_before(self, index: int) -> int:
        return self.steps[index - 1].level if index else self.level

    def grid_before(self, index: int) -> Grid:
        return self.steps[index - 1].grid if index else self.grid

    def after_reset(self) -> "Trace":
        reset = Step(Action(RESET), self.entry_grid, self.last_level)
        return Trace(self.grid, self.level, self.legal, [*self.steps, reset])

    def at_entry(self, level: int) -> "Trace":
        """A trace with no steps, which opens where this one first entered `level`."""
        places: list[Trace | Step] = [self, *self.steps]
        for place in places:
            if place.level == level:
                return Trace(place.grid, level, self.legal)
        reached = ", ".join(map(str, sorted({place.level for place in places})))
        raise InputError(f"the trace never enters level {level}: its levels are {reached}")
