"""The parts of a row that a report can do without. Other people's logs leave them out, or vary their form."""

import json
from typing import Any

import msgspec

from schema_fast.core.actions import CLICK


class Fields:
    def __init__(self, values: Any) -> None:
        self.values: dict[str, Any] = values if isinstance(values, dict) else {}

    @classmethod
    def of(cls, line: bytes) -> "Fields":
        return cls(msgspec.json.decode(line.decode(errors="replace")))

    def text(self, name: str) -> str:
        return as_text(self.values.get(name))

    def number(self, name: str) -> float | None:
        return self._as(name, float)

    def whole(self, name: str) -> int | None:
        return self._as(name, int)

    def flag(self, name: str) -> bool:
        return bool(self.values.get(name))

    def items(self, name: str) -> list[Any]:
        return self._as(name, list) or []

    def part(self, name: str) -> "Fields":
        return Fields(self.values.get(name))

    def plan(self, name: str) -> list[str]:
        """In the form `6:10,20`."""
        return [_action(given) for given in self.items(name)]

    def _as[T](self, name: str, kind: type[T]) -> T | None:
        value = self.values.get(name)
        try:
            return None if isinstance(value, str) else msgspec.convert(value, kind, strict=False)
        except msgspec.ValidationError:
            return None


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)


def _action(given: Any) -> str:
    match given:
        case [action, x, y] | {"action": action, "x": x, "y": y} if action == CLICK:
            return f"{CLICK}:{x},{y}"
        case [action, *_] | {"action": action}:
            return as_text(action)
    return as_text(given)
