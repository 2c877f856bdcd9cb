"""What the learner means to do. It goes in each commit's note, from which a resumed run takes it up."""

import re
from typing import NamedTuple

from schema_fast.core.actions import Action, parse_actions, spaced

_PLACE = r"(?:6[0-3]|[1-5]?\d)"
_ACTION = rf"[0-57]|6:{_PLACE},{_PLACE}"
_NOTE = re.compile(rf"From step (\d{{1,9}}), (?:explore until step (\d{{1,9}})|play((?: (?:{_ACTION}))+))")


class Intent(NamedTuple):
    """From the step `start`, it follows a plan, or with none it explores until the step `end`."""

    start: int
    end: int
    plan: tuple[Action, ...] = ()
    reason: str = ""

    @classmethod
    def to_play(cls, start: int, plan: list[Action], reason: str) -> "Intent":
        return cls(start, start + len(plan), tuple(plan), reason)

    @classmethod
    def from_note(cls, note: str) -> "Intent | None":
        """None for somebody else's note."""
        if not (parts := _NOTE.fullmatch(note)):
            return None
        if parts[2]:
            return cls(int(parts[1]), int(parts[2]))
        return cls.to_play(int(parts[1]), parse_actions(parts[3]), "Plan: the rest of the last one")

    @property
    def note(self) -> str:
        what = f"play {spaced(self.plan)}" if self.plan else f"explore until step {self.end}"
        return f"From step {self.start}, {what}"
