"""Writes to the terminal. Text from models and traces may hold escape codes, which are never passed on."""

import json
import re
import sys

import msgspec

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def say(text: str) -> None:
    print(printable(text), flush=True)


def warn(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def as_json(value: object) -> str:
    return json.dumps(msgspec.to_builtins(value, enc_hook=str))


def print_json(value: object) -> None:
    print(as_json(value), flush=True)
