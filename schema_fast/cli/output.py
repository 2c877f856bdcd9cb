"""Writes to the terminal. Text from models and traces may hold escape codes, which are never passed on."""

import json
import sys
from collections.abc import Sequence

import msgspec

from schema_fast.core.text import printable as printable


def say(text: str) -> None:
    print(printable(text), flush=True)


def say_table(rows: Sequence[Sequence[object]]) -> None:
    """In aligned columns, with a dash for None."""
    cells = [["-" if cell is None else str(cell).replace("\n", " ") for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        say("  ".join(map(str.ljust, row, widths)).rstrip())


def warn(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def dollars(cost: float | None) -> str:
    return "unknown" if cost is None else f"${cost:,.2f}"


def as_json(value: object) -> str:
    return json.dumps(msgspec.to_builtins(value, enc_hook=str))


def print_json(value: object) -> None:
    print(as_json(value), flush=True)
