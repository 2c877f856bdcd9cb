"""All that an improvement has proposed and decided. It is saved whole after each step."""

from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from schema_fast.core.errors import InputError
from schema_fast.core.files import write_whole
from schema_fast.harness.profile import Profile
from schema_fast.lab.improve.edits import Edit
from schema_fast.lab.improve.weaknesses import Weakness

FORMAT_VERSION = 1
JOURNAL_NAME, FIRST_NAME, BEST_NAME = "improve.json", "first.toml", "best.toml"

Verdict = Literal["promoted", "rejected", "refused"]


class Gain(Struct, frozen=True):
    """Mean scores without and with an edit, and on how many seeds it did better and worse."""

    before: float
    after: float
    better_seeds: int
    worse_seeds: int

    def __str__(self) -> str:
        seeds = f"better on {self.better_seeds} seeds, worse on {self.worse_seeds}"
        return f"from {self.before:.1f} to {self.after:.1f} ({seeds})"

    @property
    def harms(self) -> bool:
        return self.after < self.before

    def improves(self, min_gain: float) -> bool:
        return self.after - self.before > min_gain and self.better_seeds > max(1, self.worse_seeds)


class Proposal(Struct, kw_only=True):
    """It has no `verdict` until it is judged. `profile_hash` is of the best profile with the edit made.

    `told` is what the proposer hears of it. `cost` is of its runs, and its share of the proposer's request.
    """

    round: int
    edit: Edit
    evidence: Weakness | None
    verdict: Verdict | None = None
    why: str = ""
    train: Gain | None = None
    validation: Gain | None = None
    profile_hash: str | None = None
    told: str = ""
    runs: int = 0
    cost: float | None = 0.0


class Round(Struct):
    """`said`, `tokens` and `cost` are the proposer's."""

    weaknesses: list[Weakness]
    proposals: list[Proposal]
    said: str = ""
    tokens: int = 0
    cost: float | None = 0.0


class Journal(Struct, kw_only=True):
    """`terms` must stay the same for its verdicts to hold."""

    format_version: int = FORMAT_VERSION
    terms: dict[str, Any]
    best: Profile
    draft: Profile
    rounds: list[Round] = []

    @property
    def proposals(self) -> list[Proposal]:
        return [proposal for each in self.rounds for proposal in each.proposals]

    def save(self, folder: Path) -> None:
        write_whole(folder / JOURNAL_NAME, msgspec.json.format(msgspec.json.encode(self)))


def open_journal(folder: Path, terms: dict[str, Any], first: Profile) -> Journal:
    path = folder / JOURNAL_NAME
    if not path.exists():
        if taken := [name for name in (FIRST_NAME, BEST_NAME) if (folder / name).exists()]:
            raise InputError(f"{folder} is not an improvement's, and its {taken[0]} would be lost")
        return Journal(terms=terms, best=first, draft=first)
    try:
        journal = msgspec.json.decode(path.read_bytes(), type=Journal)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {error}") from None
    if journal.format_version != FORMAT_VERSION:
        raise InputError(f"{path} is in format {journal.format_version}, from a later schema-fast")
    if changed := [key for key in terms if terms[key] != journal.terms.get(key)]:
        raise InputError(f"{folder} holds an improvement with another {', '.join(changed)}: give a new --out")
    return journal
