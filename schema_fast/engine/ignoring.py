"""A model whose info["ignore"] is read too."""

import operator
from typing import Any

from schema_fast.core.grid import SIDE
from schema_fast.engine.cpython import Model
from schema_fast.engine.forecast import Rectangle

_MOST_RECTANGLES = SIDE * SIDE


def _rectangles(given: Any) -> tuple[Rectangle, ...] | None:
    try:
        if len(given) > _MOST_RECTANGLES:
            return None
        rectangles = []
        for x, y, width, height in (map(operator.index, rectangle) for rectangle in given):
            left, top = min(max(x, 0), SIDE), min(max(y, 0), SIDE)
            right, bottom = min(max(x + width, left), SIDE), min(max(y + height, top), SIDE)
            rectangles.append((left, top, right - left, bottom - top))
    except (TypeError, ValueError):
        return None
    return tuple(rectangles)


class IgnoringModel(Model):
    ignore: tuple[Rectangle, ...] | None = ()
    """Of the last step."""

    def _read_prediction(self, name: str, result: Any, state: Any) -> Any:
        info = result[1] if isinstance(result, tuple) and len(result) > 1 else None
        given = info.get("ignore") if isinstance(info, dict) else None
        self.ignore = () if given is None else _rectangles(given)
        answer = super()._read_prediction(name, result, state)
        return (*answer, self.ignore) if self.heeds_ignore and self.ignore else answer
