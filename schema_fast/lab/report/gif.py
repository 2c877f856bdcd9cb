"""A run as a GIF: each action's prediction beside the real grid, over the reason for it."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image, ImageColor, ImageDraw, ImageFont

from schema_fast.core.grid import COLOURS, SIDE, Grid
from schema_fast.harness.cells import array_of
from schema_fast.harness.picture import PALETTE
from schema_fast.lab.report.story import Move, Story, Verdict

type Pixels = NDArray[np.uint8]

_SCALE, _GAP, _LINE, _STRIP = 4, 12, 22, 6
_BOARD = SIDE * _SCALE
_PAPER, _INKS = "#16181d", ("#e8eaee", "#959ca9", "#4cc38a", "#ff6b6b", "#6ea8fe")
_PLAIN, _MUTED, _GOOD, _BAD, _PROBING = range(len(_INKS))
_SHADES = 8
"""Of each ink, from the paper's colour to its own. They follow the game's colours in the palette."""
_CLEAR = COLOURS + len(_INKS) * _SHADES
"""Stands for a pixel that stays as it was."""

_VERDICTS: dict[Verdict, tuple[str, int]] = {
    "held": ("as predicted", _GOOD),
    "refuted": ("mispredicted", _BAD),
    "probe": ("probe", _PROBING),
    "reset": ("reset", _MUTED),
    "modelless": ("no model yet", _PROBING),
    "unrecorded": ("", _MUTED),
}
_STEP_MS, _TICK_MS, _PAUSE_MS, _END_MS = 120, 40, 1400, 2500
_MOST_TICKS = 6
_LONGEST_LABEL = 150


class _Scene(NamedTuple):
    at: int
    grid: Grid
    milliseconds: int
    move: Move | None = None
    reason: str = ""


def gif_of(story: Story) -> bytes:
    """Pillow's own writer would hold every frame at once, so it is given one at a time."""
    stage, last = _Stage(story), None
    pieces: list[bytes] = []
    for scene in _scenes(story):
        pixels = stage.draw(scene)
        if last is None:
            first = Image.fromarray(pixels)
            first.putpalette(_palette())
            pieces += GifImagePlugin.getheader(first, info={"loop": 0, "optimize": False})[0]
        top, bottom, left, right = _extent(np.ones_like(pixels, bool) if last is None else pixels != last)
        patch = pixels if last is None else np.where(pixels == last, _CLEAR, pixels)
        pieces += GifImagePlugin.getdata(
            Image.fromarray(patch[top:bottom, left:right]),
            (left, top),
            duration=scene.milliseconds,
            disposal=1,
            transparency=_CLEAR,
        )
        last = pixels
    return b"".join([*pieces, b";"])


def _scenes(story: Story) -> Iterator[_Scene]:
    reasons = {plan.at + offset: plan.reason for plan in story.plans for offset in range(plan.taken)}
    yield _Scene(0, story.trace.grid, _PAUSE_MS)
    for at, move in enumerate(story.moves, 1):
        reason = reasons.get(at - 1, "")
        for frame in move.animation.frames(move.step.grid, _MOST_TICKS):
            yield _Scene(at, frame, _TICK_MS, move, reason)
        is_notable = move.verdict == "refuted" or move.ending
        pause = _END_MS if at == len(story.moves) else _PAUSE_MS if is_notable else _STEP_MS
        yield _Scene(at, move.step.grid, pause, move, reason)


class _Stage:
    def __init__(self, story: Story) -> None:
        self._story, self._is_paired = story, story.has_predictions
        self._width = _BOARD + (_GAP + _BOARD) * self._is_paired
        self._height = _LINE + _BOARD + _GAP + _STRIP + _LINE * (1 + bool(story.plans))
        inks = np.array([_VERDICTS[move.verdict][1] for move in story.moves] or [_MUTED], np.uint8)
        strip = inks[np.arange(self._width) * len(inks) // self._width]
        # A long run has several steps to a pixel.
        strip[np.flatnonzero(inks == _BAD) * self._width // len(inks)] = _BAD
        self._strip = _shade(strip, _SHADES - 1)

    def draw(self, scene: _Scene) -> Pixels:
        sheet = np.full((self._height + _GAP, self._width + 2 * _GAP), _shade(0, 0), np.uint8)
        inner, move = sheet[_GAP // 2 :, _GAP:-_GAP], scene.move
        boards, real = inner[_LINE : _LINE + _BOARD], slice(-_BOARD, None)
        boards[:, real] = _board(scene.grid)
        inner[:_LINE, real] = _label(self._title(scene), _MUTED, _BOARD)
        if self._is_paired:
            inner[:_LINE, :_BOARD] = _label("Predicted", _MUTED, _BOARD)
            boards[:, :_BOARD] = _board(move.predicted) if move and move.predicted else _no_board()
        strip, lines = np.split(inner[_LINE + _BOARD + _GAP // 2 :], [_STRIP])
        done = self._width * scene.at // max(1, len(self._story.moves))
        strip[:, :done], strip[:, done:] = self._strip[:done], _shade(_MUTED, 2)
        lines = lines[_GAP // 2 :]
        lines[:_LINE] = _label(*self._caption(scene), self._width)
        if self._story.plans:
            lines[_LINE : 2 * _LINE] = _label(scene.reason[:_LONGEST_LABEL], _MUTED, self._width)
        return sheet

    def _title(self, scene: _Scene) -> str:
        if not self._is_paired:
            return self._story.heading.game[:_LONGEST_LABEL]
        has_moved_on = scene.move and scene.move.ending == "cleared" and scene.grid == scene.move.step.grid
        return "Real: the next level" if has_moved_on else "Real"

    def _caption(self, scene: _Scene) -> tuple[str, int]:
        if not scene.move:
            return f"Level {self._story.trace.level}", _PLAIN
        verdict, ink = _VERDICTS[scene.move.verdict]
        place = f"Level {self._story.trace.level_before(scene.at - 1)}, step {scene.at - 1}"
        words = ", ".join(filter(None, [verdict, scene.move.ending]))
        return f"{place}: {words}" if words else place, ink if verdict else _PLAIN


def _board(grid: Grid) -> Pixels:
    return array_of(grid).repeat(_SCALE, 0).repeat(_SCALE, 1)


@cache
def _no_board() -> Pixels:
    board = np.full((_BOARD, _BOARD), _shade(0, 0), np.uint8)
    middle = (_BOARD - _LINE) // 2
    board[middle : middle + _LINE] = _label("no prediction", _MUTED, _BOARD, is_centred=True)
    board[[0, -1]] = board[:, [0, -1]] = _shade(_MUTED, 2)
    return board


@lru_cache(maxsize=16)
def _label(text: str, ink: int, width: int, *, is_centred: bool = False) -> Pixels:
    font, words = _font(), text.split()
    text = " ".join(words)
    while font.getlength(text) > width and words:
        words.pop()
        text = f"{' '.join(words)}..."
    mask = Image.new("L", (width, _LINE))
    ImageDraw.Draw(mask).text(((width - font.getlength(text)) // 2 * is_centred, 2), text, 255, font)
    return _shade(ink, np.asarray(mask) // (256 // _SHADES))


@cache
def _font() -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(14)


def _shade(ink: int | Pixels, strength: int | Pixels) -> Pixels:
    return np.where(strength, COLOURS + ink * _SHADES + strength, COLOURS).astype(np.uint8)


def _palette() -> bytes:
    paper, *inks = (ImageColor.getrgb(colour) for colour in (_PAPER, *_INKS))
    shades = [np.linspace(paper, ink, _SHADES) for ink in inks]
    return np.vstack([*map(ImageColor.getrgb, PALETTE), *shades, paper]).astype(np.uint8).tobytes()


def _extent(changed: NDArray[np.bool_]) -> tuple[int, int, int, int]:
    """Top, bottom, left and right. A frame has at least one pixel."""
    rows, columns = (
        np.flatnonzero(changed.any(1)).tolist() or [0],
        np.flatnonzero(changed.any(0)).tolist() or [0],
    )
    return rows[0], rows[-1] + 1, columns[0], columns[-1] + 1
