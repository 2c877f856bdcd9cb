"""Grids as short text: one hex digit a cell, under a ruler, with repeated rows folded."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from schema_fast.core.grid import SIDE, Grid, differing_cells

_HEX = bytes.maketrans(bytes(range(16)), b"0123456789abcdef")
_NEAR = 3
_MAX_REGIONS = 6


class Box(NamedTuple):
    """Its edges are included."""

    left: int = 0
    top: int = 0
    right: int = SIDE - 1
    bottom: int = SIDE - 1

    def __str__(self) -> str:
        return f"x {self.left}-{self.right}, y {self.top}-{self.bottom}"

    def grown(self, margin: int) -> "Box":
        left, top = max(0, self.left - margin), max(0, self.top - margin)
        return Box(left, top, min(SIDE - 1, self.right + margin), min(SIDE - 1, self.bottom + margin))

    def overlaps(self, other: "Box") -> bool:
        across = self.left <= other.right and other.left <= self.right
        return across and self.top <= other.bottom and other.top <= self.bottom


WHOLE = Box()


def show(*grids: Grid, box: Box = WHOLE) -> str:
    """The same part of each grid, side by side."""
    columns = range(box.left, box.right + 1)
    rulers = ["".join(str(x // 10) for x in columns), "".join(str(x % 10) for x in columns)]
    lines = [
        f"{label:>5} {' | '.join([ruler] * len(grids))}" for label, ruler in zip("x ", rulers, strict=True)
    ]

    def row(y: int) -> str:
        cells = slice(y * SIDE + box.left, y * SIDE + box.right + 1)
        return " | ".join(grid[cells].translate(_HEX).decode() for grid in grids)

    for text, run in groupby(range(box.top, box.bottom + 1), row):
        first, *rest = run
        label = f"{first}-{rest[-1]}" if rest else str(first)
        lines.append(f"{label:>5} {text}")
    return "\n".join(lines)


def contrast(a: Grid, b: Grid, caption: str) -> str:
    """Each region in which the grids differ, with a cell of its surroundings."""
    regions = _regions(differing_cells(a, b))
    if len(regions) > _MAX_REGIONS:
        regions = [_around(regions)]
    crops = [f"{box} ({caption}):\n{show(a, b, box=box.grown(1))}" for box in regions]
    return "\n".join(crops) or "No cell differs."


def _regions(cells: Iterable[tuple[int, int]]) -> list[Box]:
    regions: list[Box] = []
    for x, y in cells:
        box = Box(x, y, x, y)
        while near := set(_near(box, regions)):
            regions = [region for region in regions if region not in near]
            box = _around([box, *near])
        regions.append(box)
    return regions


def _near(box: Box, regions: list[Box]) -> Iterator[Box]:
    return filter(box.grown(_NEAR).overlaps, regions)


def _around(boxes: list[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))
