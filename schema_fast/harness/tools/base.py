"""What every tool has in common."""

import re
from inspect import cleandoc
from typing import Annotated, Any, ClassVar, Self

import msgspec
from msgspec import Meta, Struct

from schema_fast.core.grid import SIDE
from schema_fast.harness.cells import WHOLE, Box
from schema_fast.harness.errors import Refusal
from schema_fast.harness.run import Run

Index = Annotated[int, Meta(ge=0)]


class Answer(Struct, frozen=True):
    """`png` is a picture to show beside the text.

    `data` is for a player that is a program. It holds nothing that the text does not, and is not logged.
    """

    output: str
    is_error: bool = False
    png: bytes | None = None
    data: Struct | None = None


class Tool(Struct, forbid_unknown_fields=True):
    name: ClassVar[str]
    acts: ClassVar[bool] = False
    """Whether it acts on the game."""

    @classmethod
    def description(cls) -> str:
        return cleandoc(cls.__doc__ or "")

    @classmethod
    def parameters(cls) -> dict[str, Any]:
        """The JSON schema of the arguments."""
        schema = msgspec.json.schema(cls)["$defs"][cls.__name__]
        return {key: value for key, value in schema.items() if key not in ("title", "description")}

    @classmethod
    def from_arguments(cls, arguments: dict[str, Any]) -> Self:
        """A null is an argument left out, and a plan may be a number or a list. Raises ValueError."""
        given = {
            key: value
            for key, value in arguments.items()
            if value is not None or key not in cls.__struct_fields__
        }
        if isinstance(plan := given.get("actions"), int | list):
            given["actions"] = " ".join(map(str, plan)) if isinstance(plan, list) else str(plan)
        return msgspec.convert(given, cls, strict=False)

    def use(self, run: Run) -> str | Answer:
        raise NotImplementedError


def parse_crop(text: str | None) -> Box:
    if not text:
        return WHOLE
    if not (edges := re.fullmatch(r"\W*?" + r"[,\s]+".join([r"(-?\d{1,4})"] * 4) + r"\W*", text)):
        raise Refusal(f'a crop is "left,top,right,bottom", as in "8,0,23,15", and {text!r} is not')
    left, top, right, bottom = map(int, edges.groups())
    box = Box(max(left, 0), max(top, 0), min(right, SIDE - 1), min(bottom, SIDE - 1))
    if box.width < 1 or box.height < 1:
        raise Refusal(f"the crop {text} is empty: it is left,top,right,bottom, from 0 to {SIDE - 1}")
    return box
