"""How tiles look: rows of hex colours with spaces between, at the smallest scale that loses nothing.

A kind of thing is named by its look. A mark goes before that of a player or a crate, whose dots show the
ground, and an opened gate has the closed one's look before its own.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from math import lcm

import numpy as np

from schema_fast.agents.learner.model.drawing import Layout
from schema_fast.agents.learner.model.mechanics import Cell
from schema_fast.agents.learner.strips import Strip
from schema_fast.core.grid import SIDE, Grid
from schema_fast.harness.cells import array_of
from schema_fast.harness.perception import HEX

PLAYER, CRATE, OPENED = "@", "#", ">"
UNSEEN = "?"

type Tiles = dict[Cell, str]


def art_of(kind: str) -> str:
    return re.split(f"[{PLAYER}{CRATE}{OPENED}]", kind)[-1]


def colours_of(kind: str) -> set[str]:
    return set(art_of(kind)) - set(" .")


@lru_cache(maxsize=4096)
def tiles_of(grid: Grid, layout: Layout, strips: tuple[Strip, ...]) -> Tiles:
    """What a strip hides is UNSEEN."""
    left, top, size, columns, rows = layout
    array = array_of(grid.translate(HEX)).copy()
    for strip in strips:
        array[strip.box.slices] = ord(UNSEEN)
    board = array[top : top + rows * size, left : left + columns * size]
    pixels = np.ascontiguousarray(board.reshape(rows, size, columns, size).swapaxes(1, 2)).tobytes().decode()
    looks = [_look(pixels[start : start + size * size]) for start in range(0, len(pixels), size * size)]
    return dict(zip(_cells(columns, rows), looks, strict=True))


@lru_cache(maxsize=16)
def _cells(columns: int, rows: int) -> list[Cell]:
    return [(column, row) for row in range(rows) for column in range(columns)]


@lru_cache(maxsize=8192)
def _look(pixels: str) -> str:
    size = round(len(pixels) ** 0.5)
    for side in (side for side in range(1, size + 1) if size % side == 0):
        scale = size // side
        look = " ".join(pixels[y * size : (y + 1) * size : scale] for y in range(0, size, scale))
        if _pixels(look, size) == pixels:
            return look
    raise AssertionError("a look at its own size is itself")


@lru_cache(maxsize=8192)
def _pixels(look: str, size: int) -> str:
    rows = look.split()
    places = [at * len(rows) // size for at in range(size)]
    wide = ["".join(row[x] for x in places) for row in rows]
    return "".join(wide[y] for y in places)


def _aligned(looks: Sequence[str]) -> list[str]:
    """At one size: exactly, if they could share a tile."""
    sides = [look.count(" ") + 1 for look in looks]
    size = lcm(*sides) if lcm(*sides) <= SIDE // 2 else max(sides)
    return [_pixels(look, size) for look in looks]


@lru_cache(maxsize=1024)
def completed(look: str, whole: tuple[str, ...]) -> str:
    """A partly hidden look: the first of the `whole` ones that fits, or else with its commonest colour."""
    for other in whole:
        if all(mark in (UNSEEN, theirs) for mark, theirs in zip(*_aligned([look, other]), strict=True)):
            return other
    [pixels] = _aligned([look])
    seen = pixels.replace(UNSEEN, "") or "0"
    return _look(pixels.replace(UNSEEN, max(seen, key=seen.count)))


@lru_cache(maxsize=4096)
def sprite_of(sightings: tuple[tuple[str, str], ...]) -> str | None:
    """The one sprite that gives each look over its ground, if there is one."""
    layers = _aligned([look for sighting in sightings for look in sighting])
    marks = []
    for column in zip(*layers, strict=True):
        seen, grounds = column[::2], column[1::2]
        if seen != grounds and len(set(seen)) > 1:
            return None
        marks.append("." if seen == grounds else seen[0])
    return _look("".join(marks))


@lru_cache(maxsize=4096)
def laid_over(sprite: str, ground: str) -> str:
    layers = zip(*_aligned([sprite, ground]), strict=True)
    return _look("".join(below if above == "." else above for above, below in layers))


@lru_cache(maxsize=4096)
def agreement(look: str, other: str) -> float:
    ours, theirs = _aligned([look, other])
    return sum(map(str.__eq__, ours, theirs)) / len(ours)


@lru_cache(maxsize=4096)
def likeness(look: str, other: str, ground: str) -> float:
    """The share of what sets `look` apart from its ground that `other` has too, wherever in the tile."""
    ours, theirs, below = map(Counter, _aligned([look, other, ground]))
    ours, theirs = ours - below, theirs - below
    return (ours & theirs).total() / max(1, ours.total(), theirs.total() // 2)


def recolouring(look: str, other: str) -> dict[int, str] | None:
    """The change of one colour that turns the look into the other, as a table for `str.translate`."""
    changes = {(a, b) for a, b in zip(look, other, strict=False) if a != b}
    table = {ord(a): b for a, b in changes}
    return table if len(changes) == 1 and look.translate(table) == other else None
