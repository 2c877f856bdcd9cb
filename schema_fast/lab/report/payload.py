"""The data that a run's page shows, packed to fit: see web/data.js."""

import base64
import zlib
from collections.abc import Callable

import msgspec
from msgspec import Struct, structs

from schema_fast.core.grid import Grid
from schema_fast.harness.picture import PALETTE
from schema_fast.lab.report.frames import Reel
from schema_fast.lab.report.grading import Level
from schema_fast.lab.report.journal import LONGEST_TEXT, clipped
from schema_fast.lab.report.story import Entry, Move, Plan, Story, Verdict
from schema_fast.lab.report.versions import Change

_ROOM, _ACTIONS_IN_ROOM = 3_500_000, 2000
"""In base64, and with the rest of the page, that is under 5 MB. A longer run has room in proportion."""
_SHORTEST_CLIP = 300


class _Step(Struct, omit_defaults=True):
    """`predicted` indexes the grids: the opening, then each step's, then the predictions that differ."""

    action: str
    level: int
    verdict: Verdict
    outcome: str = ""
    predicted: int | None = None
    surprise: str = ""
    version: int | None = None


def payload(story: Story, levels: list[Level], changes: list[Change]) -> dict[str, str]:
    """Three parts, in base64. Texts and animations give way, if the whole is too large."""
    room = _ROOM * max(len(story.moves), _ACTIONS_IN_ROOM) // _ACTIONS_IN_ROOM
    facts = _game(story, levels, changes)
    plans = _fitted(story.plans, _clip_plan, (room - len(_packed(facts))) // 2)
    game = _packed(facts | {"plans": plans})
    journal = _packed(_fitted(story.entries, _clip_entry, (room - len(game)) // 2))
    animations = _animations([move.animation for move in story.moves], room - len(game) - len(journal))
    parts = {"game": game, "journal": journal, "animations": animations}
    return {name: base64.b64encode(part).decode() for name, part in parts.items()}


def _packed(value: object) -> bytes:
    return zlib.compress(msgspec.json.encode(value))


def _game(story: Story, levels: list[Level], changes: list[Change]) -> dict[str, object]:
    grids = [story.trace.grid, *(move.step.grid for move in story.moves)]
    steps = [_step(index, move, story, grids) for index, move in enumerate(story.moves)]
    spends = [*(move.spend for move in story.moves[:-1]), story.spend]
    return {
        "palette": PALETTE,
        "grids": Reel.of(grids),
        "steps": steps,
        "openingLevel": story.trace.level,
        "versions": changes,
        "levels": levels,
        "dollars": [0, *(round(spend.dollars, 6) for spend in spends)],
        "tokens": [0, *(spend.tokens for spend in spends)],
        "seconds": [0, *(round(spend.seconds, 3) for spend in spends)],
        "unpriced": story.spend.unpriced,
    }


def _step(index: int, move: Move, story: Story, grids: list[Grid]) -> _Step:
    """Adds the prediction to `grids`, unless it is the real one."""
    predicted = None
    if move.predicted == move.step.grid:
        predicted = index + 1
    elif move.predicted:
        predicted = len(grids)
        grids.append(move.predicted)
    level = story.trace.level_before(index)
    return _Step(
        str(move.step.action), level, move.verdict, move.ending, predicted, move.surprise, move.version
    )


def _fitted[T](items: list[T], clip: Callable[[T, int], T], room: int) -> list[T]:
    """The longest texts are cut first."""
    longest = LONGEST_TEXT
    while len(_packed(items)) > room and longest > _SHORTEST_CLIP:
        longest //= 4
        items = [clip(item, longest) for item in items]
    return items


def _clip_entry(entry: Entry, longest: int) -> Entry:
    return structs.replace(entry, text=clipped(entry.text, longest), given=clipped(entry.given, longest))


def _clip_plan(plan: Plan, longest: int) -> Plan:
    reason, note, expect = (clipped(text, longest) for text in (plan.reason, plan.note, plan.expect))
    return structs.replace(plan, reason=reason, note=note, expect=expect)


def _animations(reels: list[Reel], room: int) -> bytes:
    """The longest lose frames first."""
    kept, most = reels, max((reel.kept for reel in reels), default=0)
    while len(packed := _packed(kept)) > room and most:
        most = int(most * min(0.8, max(0.1, room / len(packed))))
        kept = [reel.thinned(most) for reel in reels]
    return packed
