"""What a report tells of one game. An `at` counts the actions taken until then."""

from typing import Any, Literal

from msgspec import Struct

from schema_fast.core.grid import Grid
from schema_fast.core.trace import Step, Trace
from schema_fast.harness.spend import Spend
from schema_fast.lab.report.frames import Reel

type Verdict = Literal["held", "refuted", "probe", "reset", "modelless", "unrecorded"]
"""The last four say why there is no prediction to show."""

type EntryKind = Literal["said", "thought", "told", "tool", "work", "fit", "review", "notice", "model"]


class Move(Struct):
    """A step, and what the log says of it. `spend` is so far, and `version` indexes the predicting model."""

    step: Step
    animation: Reel
    spend: Spend
    verdict: Verdict
    predicted: Grid | None = None
    surprise: str = ""
    version: int | None = None

    @property
    def ending(self) -> str:
        outcome = self.step.outcome
        return "won" if outcome.win else "cleared" if outcome.level_up else "lost" if outcome.dead else ""


class Plan(Struct):
    """`taken` of its actions were played, from `at` on."""

    at: int
    actions: list[str]
    reason: str
    note: str = ""
    expect: str = ""
    probe: bool = False
    taken: int = 0


class Entry(Struct, omit_defaults=True):
    """Something that the player said or did between actions. `given` holds a tool's arguments."""

    at: int
    kind: EntryKind
    title: str
    text: str = ""
    given: str = ""
    failed: bool = False
    version: int | None = None


class Version(Struct):
    """Of the model. `at` is None if the log does not say when it was written."""

    name: str
    at: int | None


class Heading(Struct):
    """Who played what. `ending` is the reason that play stopped, and None if the log has no end."""

    game: str = ""
    seed: int | None = None
    win_levels: int = 0
    is_ours: bool = False
    players: list[str] = []
    settings: dict[str, Any] = {}
    profile: str = ""
    ending: str | None = None


class Story(Struct):
    heading: Heading
    trace: Trace
    moves: list[Move]
    plans: list[Plan]
    entries: list[Entry]
    versions: list[Version]
    spend: Spend

    @property
    def has_predictions(self) -> bool:
        return any(move.verdict in ("held", "refuted") for move in self.moves)

    @property
    def is_won(self) -> bool:
        return any(step.outcome.win for step in self.trace.steps)

    def count(self, verdict: Verdict) -> int:
        return sum(move.verdict == verdict for move in self.moves)
