"""What a model's reads of its unknowns go through in a fit. This text is added to the model's: see holes.py.

An unknown that is yet to be chosen is a hole, `(NotImplemented, its number, its candidates)`. A container
with holes in it is a shell, `(NotImplemented, -1, the container)`, or -2 if none of it can be changed.
"""

from typing import Any as _unknown_Any

from schema_fast.engine.hypotheses.reading import chosen as _unknown_chosen
from schema_fast.engine.hypotheses.reading import lend as _unknown_lend


def _unknown_parts(value: _unknown_Any) -> _unknown_Any:
    """Chooses a hole, and takes a shell off, leaving the holes in it."""
    if isinstance(value, tuple) and len(value) == 3 and value[0] is NotImplemented:
        return value[2] if value[1] < 0 else value[2][_unknown_chosen(value[1])]
    return value


def _unknown_is_shell(value: _unknown_Any) -> bool:
    return isinstance(value, tuple) and len(value) == 3 and value[0] is NotImplemented and value[1] < 0


def _unknown_filled(value: _unknown_Any) -> _unknown_Any:
    parts = _unknown_parts(value)
    if not _unknown_is_shell(value):
        return parts
    if type(parts) is dict:
        return {key: _unknown_filled(part) for key, part in parts.items()}
    items = [_unknown_filled(part) for part in parts]
    return items if type(parts) is list else tuple(items)


def _unknown_whole(value: _unknown_Any) -> _unknown_Any:
    if not _unknown_is_shell(value):
        return _unknown_parts(value)
    copy = _unknown_filled(value)
    return _unknown_lend(copy, _unknown_filled(value)) if value[1] == -1 else copy


def _unknown_members(value: _unknown_Any) -> _unknown_Any:
    """For `in` and `for`, which see only the keys of a dict."""
    return value[2] if _unknown_is_shell(value) and type(value[2]) is dict else _unknown_whole(value)
