"""Writes to the terminal. Text from models and traces may hold escape codes, which are never passed on."""

import json
import sys

import msgspec

from schema_fast.core.text import printable as printable


def say(text: str) -> None:
    print(printable(text), flush=True)


def warn(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def as_json(value: object) -> str:
    return json.dumps(msgspec.to_builtins(value, enc_hook=str))


def print_json(value: object) -> None:
    print(as_json(value), flush=True)
