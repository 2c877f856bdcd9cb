"""The model's versions, each as the edits that make it from the one before."""

from difflib import SequenceMatcher
from pathlib import Path

from msgspec import Struct

from schema_fast.core.log_files import log_of
from schema_fast.harness.errors import Refusal
from schema_fast.harness.workspace import MODEL_NAME, Workspace
from schema_fast.lab.report.story import Version


class Edit(Struct, array_like=True):
    """The old lines from `start` up to `end` give way to `lines`."""

    start: int
    end: int
    lines: list[str]


class Change(Struct):
    """`edits` is None if the text is not to be found. The next change then starts from the last that is."""

    name: str
    at: int | None
    edits: list[Edit] | None


def model_changes(versions: list[Version], log: Path) -> list[Change]:
    """Someone else's log names no versions, but the folder of its run may hold the last."""
    folder = log.parent
    if not versions:
        lines = _lines(folder, MODEL_NAME) if log == log_of(folder) else None
        return [Change(MODEL_NAME, None, _edits([], lines))] if lines else []
    changes: list[Change] = []
    old: list[str] = []
    for version in versions:
        new = _lines(folder, f"models/{version.name}.py")
        changes.append(Change(version.name, version.at, None if new is None else _edits(old, new)))
        old = old if new is None else new
    return changes


def _lines(folder: Path, name: str) -> list[str] | None:
    """A name or a link in someone else's run must not bring a file from elsewhere into the page."""
    try:
        text = Workspace(folder).read(name)
    except Refusal:
        return None
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n")


def _edits(old: list[str], new: list[str]) -> list[Edit]:
    opcodes = SequenceMatcher(None, old, new).get_opcodes()
    return [Edit(start, end, new[first:last]) for tag, start, end, first, last in opcodes if tag != "equal"]
