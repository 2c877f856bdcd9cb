"""Goes through the rows of a log, with the line's number on any error."""

import json
from collections.abc import Callable, Container, Iterator
from pathlib import Path
from typing import Any

import msgspec

from schema_fast.core.errors import InputError
from schema_fast.core.log_lines import numbered_lines


class Head(msgspec.Struct):
    """What a row of any kind has."""

    kind: str | None = None
    ts: Any = None


def skim_rows[R: Head](path: Path, kinds: Container[str | None], form: type[R]) -> Iterator[R]:
    """Only the rows of those `kinds` are read beyond their heads. An unfinished last one is left out."""
    for number, line in numbered_lines(path):
        try:
            head = msgspec.json.decode(line, type=Head)
            yield msgspec.json.decode(line, type=form) if head.kind in kinds else form(head.kind, head.ts)
        except (ValueError, RecursionError) as error:
            if line.endswith(b"\n"):
                raise InputError(f"{path}, line {number}: {error}") from None


def read_rows(path: Path, take: Callable[[bytes], object]) -> bool:
    """`take` may raise ValueError. True if the last row is unfinished, as a killed writer leaves it."""
    for count, (number, line) in enumerate(numbered_lines(path)):
        try:
            take(line)
        except RecursionError:
            raise InputError(f"{path}, line {number}: it is nested too deeply") from None
        except (ValueError, msgspec.DecodeError) as error:
            if count and not line.endswith((b"\n", b"\r")) and type(error) is msgspec.DecodeError:
                return True
            raise InputError(f"{path}, line {number}: {error}") from None
    return False


def decoded[R](line: bytes, decode: Callable[[bytes], R]) -> tuple[bytes, R]:
    """Python's json module writes NaN and halves of surrogate pairs, so such a line is made strict first."""
    try:
        return line, decode(line)
    except msgspec.DecodeError as error:
        try:
            value = json.loads(line.decode(), parse_constant=lambda _: None)
        except ValueError:
            raise error from None
    line = json.dumps(value, ensure_ascii=False).encode(errors="replace")
    return line, decode(line)


class Numbering:
    """Checks that no action's row is missing, repeated or out of order. `due` is None until that is known."""

    def __init__(self, due: int | None = None) -> None:
        self.due = due
        self._seq: int | None = None

    def take(self, step_index: int | None, seq: int | None = None) -> None:
        """Raises ValueError."""
        if step_index is None and seq is not None and seq == self._seq:
            raise ValueError(f"the action with seq {seq} is repeated")
        if step_index is not None and self.due not in (None, step_index):
            fault = "an action is missing" if step_index > (self.due or 0) else "an action is repeated"
            raise ValueError(f"step_index is {step_index} where {self.due} is due: {fault}, or out of order")
        last = self.due if step_index is None else step_index
        self.due, self._seq = None if last is None else last + 1, seq
