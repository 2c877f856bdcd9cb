"""When, in a run's log, a model was written."""

import re
from hashlib import sha256
from pathlib import PurePosixPath
from typing import Any

import msgspec
from msgspec import Struct

from schema_fast.core.trace import Step

_MODEL_FILE = re.compile(r"world_model.*\.py")


class _Row(Struct):
    version: Any = None
    call_id: Any = None
    name: Any = None
    args: Any = None
    is_error: Any = None


def _plain(source: str) -> list[str]:
    return source.removeprefix("\N{ZERO WIDTH NO-BREAK SPACE}").rstrip().splitlines()


class Authorship:
    """Is shown each row of a log. `written_at` is then the number of actions before the model, if known.

    Our logs name each version. In Schema's, the text is rebuilt from the writes and edits; if they lack it,
    the model is taken to be what the last one left.
    """

    def __init__(self, source: str) -> None:
        self._lines = _plain(source)
        endings = (source, source.replace("\n", "\r\n"))
        self._versions = [sha256(text.encode()).hexdigest() for text in endings]
        self._steps = 0
        self._has_versions = False
        self._installed: int | None = None
        self._written: int | None = None
        self._last_unseen: int | None = None
        self._calls: dict[str, tuple[str, str | None]] = {}
        """By id, each write's file and the text that was there, to put back if the write fails."""
        self._texts: dict[str, str | None] = {}
        self._before_call: tuple[int | None, int | None] = None, None

    @property
    def written_at(self) -> int | None:
        if self._has_versions:
            return self._installed
        return self._last_unseen if self._written is None else self._written

    def see(self, kind: str | None, line: bytes, step: Step | None) -> None:
        self._steps += step is not None
        if kind not in ("model_installed", "tool_started", "tool_finished"):
            return
        row = msgspec.json.decode(line, type=_Row)
        if kind == "model_installed":
            self._has_versions = True
            is_ours = row.version and any(each.startswith(str(row.version)) for each in self._versions)
            if is_ours and self._installed is None:
                self._installed = self._steps
        elif (
            kind == "tool_started" and row.name in ("write_file", "edit_file") and isinstance(row.args, dict)
        ):
            self._write(str(row.call_id), row.args, is_edit=row.name == "edit_file")
        elif kind == "tool_finished" and (call := self._calls.pop(str(row.call_id), None)) and row.is_error:
            self._texts[call[0]] = call[1]
            self._written, self._last_unseen = self._before_call

    def _write(self, call: str, arguments: dict[str, Any], *, is_edit: bool) -> None:
        name = PurePosixPath(
            str(arguments.get("path") or arguments.get("file_path") or "world_model.py")
        ).name
        if not _MODEL_FILE.fullmatch(name):
            return
        before = self._texts.get(name)
        self._calls[call], self._before_call = (name, before), (self._written, self._last_unseen)
        text = _edited(before, arguments) if is_edit else arguments.get("content")
        self._texts[name] = text if isinstance(text, str) else None
        self._last_unseen = None if isinstance(text, str) else self._steps
        if isinstance(text, str) and self._written is None and _plain(text) == self._lines:
            self._written = self._steps


def _edited(text: str | None, arguments: dict[str, Any]) -> str | None:
    old, new = (arguments.get(f"{side}_string", arguments.get(side)) for side in ("old", "new"))
    is_known = text and isinstance(old, str) and isinstance(new, str) and old in text
    return text.replace(old, new) if is_known else None  # type: ignore[union-attr, arg-type]
