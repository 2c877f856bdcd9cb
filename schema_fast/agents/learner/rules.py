"""Finds the shortest list of rules that explains what one kind of tile has done, and its rivals."""

from collections.abc import Iterable, Sequence

from schema_fast.agents.learner.model.mechanics import NOTHING, Cell, Fact, Rule, Rules, holds, reaches
from schema_fast.agents.learner.touches import Touch

type Turns = tuple[tuple[str, str], ...]
type Area = str | tuple[Cell, ...]

NEAR_AREAS = ("sides", "ring", "row and column", "row", "column")
_MOST_RULES = 3
_MOST_EFFECTS = 8
MOST_RIVALS = 3


def predicts(rule: Rule, touch: Touch) -> bool:
    seen, kind = touch.effect, touch.board.ground[touch.cell]
    if (rule.enters, rule.kills) != (seen.enters, seen.kills):
        return False
    return not touch.is_whole or (
        (rule.becomes or kind, rule.wears or touch.look) == (seen.becomes or kind, seen.wears or touch.look)
        and (rule.sinks, rule.sends_to) == (seen.sinks, seen.sends_to)
        and touch.slid in (None, rule.slides)
        and turned(rule.turns, rule.area, touch) == touch.remote
    )


def turned(turns: Turns, area: Area, touch: Touch) -> dict[Cell, str]:
    if not turns:
        return {}
    table, (x, y) = dict(turns), touch.cell
    return {
        cell: table[kind]
        for cell, kind in touch.board.ground.items()
        if kind in table and cell != touch.cell and reaches(area, cell[0] - x, cell[1] - y)
    }


def turns_in(touches: Iterable[Touch]) -> dict[str, str]:
    return {touch.board.ground[cell]: kind for touch in touches for cell, kind in touch.remote.items()}


def areas_of(touches: Iterable[Touch]) -> list[Area]:
    """The offsets at which tiles have changed: with their turns and mirror images, and then as they are."""
    offsets = {(x - touch.cell[0], y - touch.cell[1]) for touch in touches for x, y in touch.remote}
    mirrored = {
        (a * p, b * q) for x, y in offsets for p, q in ((x, y), (y, x)) for a in (1, -1) for b in (1, -1)
    }
    return [tuple(sorted(each)) for each in (mirrored, offsets) if 0 < len(each) <= 24]


def explain(
    touches: list[Touch], conditions: Sequence[Fact], spreads: Sequence[tuple[Turns, Area]], *, slides: bool
) -> list[Rules]:
    """The best comes first. `spreads` are the effects on other tiles to try, and `slides` is a default."""
    whole_first = sorted(touches, key=lambda touch: not touch.is_whole)
    effects = list(dict.fromkeys(touch.effect for touch in whole_first))[:_MOST_EFFECTS]
    ways = (slides, not slides) if any(touch.slid == (not slides) for touch in touches) else (slides,)
    candidates = [
        effect._replace(slides=way and effect.enters and not effect.kills, turns=turns, area=area)
        for effect in effects
        for way in ways
        for turns, area in (
            spreads if effect != NOTHING or any(t.remote for t in touches) else [((), "board")]
        )
    ]
    right = {rule: {i for i, touch in enumerate(touches) if predicts(rule, touch)} for rule in candidates}
    everything = set(range(len(touches)))
    if perfect := [rule for rule in right if right[rule] == everything]:
        return [_tidied([rule]) for rule in perfect[:MOST_RIVALS]]
    met = {fact: {i for i, touch in enumerate(touches) if _is_met(fact, touch)} for fact in conditions}
    commonest = max(right, key=lambda rule: len(right[rule]))
    # A rare slip is more likely to be a misreading than to need a long account.
    longest = _MOST_RULES if 5 * len(right[commonest]) < 4 * len(touches) else 2
    return _lists(everything, right, met, longest)[:MOST_RIVALS] or [_tidied([commonest])]


def _is_met(fact: Fact, touch: Touch) -> bool:
    return fact == ("heading", touch.heading) or holds(fact, touch.board)


def _lists(rest: set[int], right: dict[Rule, set[int]], met: dict[Fact, set[int]], most: int) -> list[Rules]:
    """Exceptions that let something happen come first, so that what is untried is taken to block."""
    if last := next((rule for rule in right if rest <= right[rule]), None):
        return [_tidied([last])]
    if most == 1:
        return []
    splits = [
        (rule._replace(when=fact), covered)
        for rule in sorted(right, key=lambda rule: (rule == NOTHING, rule.kills))
        for fact, holding in met.items()
        if (covered := holding & rest) and covered <= right[rule]
    ]
    pairs = [(rule, *tail) for rule, covered in splits for tail in _lists(rest - covered, right, met, 1)]
    if pairs or most == 2 or not splits:
        return pairs
    rule, covered = max(splits, key=lambda split: len(split[1]))
    return [(rule, *tail) for tail in _lists(rest - covered, right, met, most - 1)]


def _tidied(rules: list[Rule]) -> Rules:
    return tuple(rule for rule in rules if rule != NOTHING)
