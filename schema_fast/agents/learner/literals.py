"""Writes values as Python source, on one line where they fit."""

from collections.abc import Mapping
from textwrap import indent, wrap

_WIDTH = 96


def literal(value: object, names: Mapping[str, str]) -> str:
    """Strings that are in `names` go by those. A named tuple's defaults are left out."""

    def inner(part: object) -> str:
        return literal(part, names)

    match value:
        case str():
            return f'"{names.get(value, value)}"'
        case tuple() if fields := getattr(value, "_fields", None):
            defaults = getattr(value, "_field_defaults", {}).items()
            given = [pair for pair in zip(fields, value, strict=True) if pair not in defaults]
            return fitted(f"{type(value).__name__}(", [f"{name}={inner(part)}" for name, part in given], ")")
        case tuple((only,)) if "\n" not in (text := inner(only)):
            return f"({text},)"
        case tuple():
            return fitted("(", list(map(inner, value)), ")")
        case list():
            return fitted("[", list(map(inner, value)), "]")
        case dict():
            return fitted("{", [f"{inner(key)}: {inner(part)}" for key, part in value.items()], "}")
    return repr(value)


def fitted(opening: str, items: list[str], closing: str, width: int = _WIDTH) -> str:
    line = f"{opening}{', '.join(items)}{closing}"
    return line if len(line) <= width and "\n" not in line else spread(opening, items, closing)


def spread(opening: str, items: list[str], closing: str) -> str:
    lines = "".join(indent(f"{item},\n", "    ") for item in items)
    return f"{opening}\n{lines}{closing}" if items else opening + closing


def commented(sentence: str, source: str) -> str:
    lines = wrap(f"{sentence[0].upper()}{sentence[1:]}.", _WIDTH)
    return "".join(f"# {line}\n" for line in lines) + source
