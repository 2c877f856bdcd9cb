"""The parts of a row that a report can do without. Other people's logs leave them out, or vary their form."""

import json
from typing import Annotated, Any

import msgspec

from schema_fast.core.actions import CLICK, Action

_Amount = Annotated[float, msgspec.Meta(ge=0, le=1e18)]


class Fields:
    def __init__(self, values: Any) -> None:
        self.values: dict[str, Any] = values if isinstance(values, dict) else {}

    @classmethod
    def of(cls, line: bytes) -> "Fields":
        return cls(msgspec.json.decode(line.decode(errors="replace")))

    def text(self, name: str) -> str:
        return as_text(self.values.get(name))

    def number(self, name: str) -> float | None:
        return _converted(self.values.get(name), _Amount)

    def whole(self, name: str) -> int | None:
        return _converted(self.values.get(name), int)

    def flag(self, name: str) -> bool:
        return bool(_converted(self.values.get(name), bool))

    def items(self, name: str) -> list[Any]:
        return _converted(self.values.get(name), list) or []

    def part(self, name: str) -> "Fields":
        return Fields(self.values.get(name))

    def plan(self, name: str) -> list[str]:
        """In the form `6:10,20`."""
        return [_action(given) for given in self.items(name)]


def _converted[T](value: Any, kind: type[T]) -> T | None:
    try:
        return msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError:
        return None


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)


def _action(given: Any) -> str:
    if isinstance(given, dict):
        parts = [given.get(name) for name in ("action", "x", "y")]
    else:
        parts = given if isinstance(given, list) else [given]
    number, x, y = (_converted(part, int) for part in [*parts, None, None, None][:3])
    if number is None:
        return as_text(given)
    return str(Action(number, x, y) if number == CLICK else Action(number))
