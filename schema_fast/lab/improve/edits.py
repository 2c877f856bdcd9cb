"""An edit of one key of a profile, and the keys that an edit may ever touch."""

from collections.abc import Collection, Iterable
from textwrap import shorten
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from schema_fast.agents.guide import prompt_of
from schema_fast.core.config import suggestion
from schema_fast.core.errors import InputError
from schema_fast.harness.learner_settings import LearnerSettings
from schema_fast.harness.profile import TEXTS, Profile
from schema_fast.harness.settings import DEFAULTS
from schema_fast.lab.improve.weaknesses import Cause, Weakness

EDITABLE = (
    *TEXTS,
    *("seconds", "min_requests", "effort", "context"),
    *("search.strategy", "search.without", "search.max_depth"),
    *(f"learner.{name}" for name in LearnerSettings.__struct_fields__),
)
"""Listed one by one, so that a right or a cap that is added later is out of reach too."""
LONGEST_TEXT = 2000
MOST_GROWTH = 10


class Edit(Struct, frozen=True):
    """In a text, `value` takes the place of the passage that it `replaces`, or else is added at the end."""

    key: str
    value: Any
    cause: Cause | None = None
    reason: str = ""
    replaces: str = ""

    def __str__(self) -> str:
        return shorten(f"{self.key} {'gets' if self.key in TEXTS else '='} {self.value!r}", 100)


class Proposed(NamedTuple):
    """An LLM's call that is malformed comes with its fault."""

    edit: Edit
    fault: str | None = None


class Tried(Struct, frozen=True):
    """`outcome` tells of the training runs alone."""

    edit: Edit
    outcome: str


class Brief(Struct, frozen=True):
    """All that a proposer is given. `score` and `weaknesses` are of the training runs of `profile`."""

    profile: Profile
    editable: list[str]
    score: float
    weaknesses: list[Weakness]
    tried: list[Tried]
    wanted: int


def editable_keys(declared: Iterable[str]) -> list[str]:
    """A table, such as `learner`, stands for those of its keys that may be edited."""
    keys: list[str] = []
    for name in declared:
        if not (named := [key for key in EDITABLE if name in (key, key.partition(".")[0])]):
            hint = suggestion(name, EDITABLE)
            raise InputError(f"`{name}` cannot be editable, and no right, cap or model can: {hint}")
        keys += named
    return list(dict.fromkeys(keys))


def apply(edit: Edit, profile: Profile, editable: Collection[str]) -> Profile:
    """Raises InputError, with the reason, for an edit that is refused."""
    if edit.key not in editable:
        raise InputError(f"`{edit.key}` is not editable")
    table, (outer, _, key) = profile.table(), edit.key.rpartition(".")
    (table[outer] if outer else table)[key] = _text(edit, profile) if key in TEXTS else edit.value
    try:
        edited = msgspec.convert(table, Profile, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"the value does not fit: {error}") from None
    value, *known = (each.values().get(edit.key) for each in (edited, profile, DEFAULTS))
    if value is None:
        raise InputError("it would lift the setting, and an edit may only change it")
    sizes = [size for size in known if isinstance(size, int | float)]
    if sizes and value > MOST_GROWTH * max(1, *sizes):
        raise InputError(f"it is not small: a number may grow at most {MOST_GROWTH} times")
    if edited.hash == profile.hash:
        raise InputError("it changes nothing")
    return edited


def _text(edit: Edit, profile: Profile) -> str:
    text = prompt_of(profile) if edit.key == "prompt" else profile.instructions
    if not isinstance(edit.value, str) or max(len(edit.value), len(edit.replaces)) > LONGEST_TEXT:
        raise InputError(f"an edit of `{edit.key}` is a text of at most {LONGEST_TEXT:,} characters")
    passage = "\n".join(edit.value.splitlines())
    if not edit.replaces:
        return f"{text.rstrip()}\n\n{passage}".strip()
    if (count := text.count(edit.replaces)) != 1:
        raise InputError(f"the passage to replace occurs {count} times: it must occur once")
    return text.replace(edit.replaces, passage).strip()
