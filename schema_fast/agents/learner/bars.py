"""Fits the bar that counts steps: what it counts, how fast it shrinks, and whether it ends the level."""

from functools import lru_cache
from itertools import accumulate, product
from typing import NamedTuple

from schema_fast.agents.learner.history import Move
from schema_fast.agents.learner.model.drawing import Bar, Rectangle, full_marks, is_counted, marks_left
from schema_fast.agents.learner.scenes import Scene
from schema_fast.agents.learner.strips import Strip
from schema_fast.core.grid import SIDE, Grid, grid_rows

LARGEST_BUDGET = 1000
HARMLESS = 10_000
"""The grace of a bar whose running out does not end the level."""
_PACES = (1, 1 / 2, 2, 1 / 3, 3, 1 / 4, 4, 5)


class Clock(NamedTuple):
    """`timeouts` are the steps at which the bar ran out."""

    bar: Bar | None
    timeouts: set[int]


def fit_bar(strip: Strip, scenes: list[Scene]) -> Clock:
    """There is no bar unless it explains every frame."""
    box = strip.box
    blank = Bar(
        (box.left, box.top, box.width, box.height), strip.shrinks, strip.full, strip.spent, "", "", 1, {}, 0
    )
    marks = [_marks(blank[:4], scene.attempt.entry) for scene in scenes]
    readings = [
        [_reading(blank, its, turn.move) for turn in scene.turns if turn.move.goes_on]
        for scene, its in zip(scenes, marks, strict=True)
    ]
    for counts, rounds in product(("changes", "actions", "moves"), ("up", "down", "nearest")):
        counted = [steps_counted(counts, scene) for scene in scenes]
        seen: dict[int, set[tuple[int, int, int]]] = {}
        for scene, its, steps, lefts in zip(scenes, marks, counted, readings, strict=True):
            seen.setdefault(scene.attempt.level, set()).update(
                (len(its), *pair) for pair in zip([0, *steps], [len(its), *lefts], strict=False)
            )
        budgets = {level: _budgets(rounds, frozenset(sights)) for level, sights in seen.items()}
        if all(budgets.values()):
            sizes = {scene.attempt.level: len(its) for scene, its in zip(scenes, marks, strict=True)}
            return _timed(blank._replace(counts=counts, rounds=rounds), scenes, counted, budgets, sizes)
    # The bar is not understood, but a death at its very end is still its doing.
    return Clock(
        None,
        {
            scene.turns[-1].move.step
            for scene, its in zip(scenes, marks, strict=True)
            if scene.turns
            and scene.turns[-1].move.outcome.dead
            and 8 * sum(scene.turns[-1].move.before[y * SIDE + x] == strip.full for x, y, _, _ in its)
            <= len(its)
        },
    )


def steps_counted(counts: str, scene: Scene) -> list[int]:
    """After each turn."""
    return list(accumulate(int(not t.after or is_counted(counts, t.before, t.after)) for t in scene.turns))


@lru_cache(maxsize=64)
def _marks(look: tuple[Rectangle, str, int, int], entry: Grid) -> list[Rectangle]:
    return full_marks(Bar(*look, "", "", 1, {}, 0), grid_rows(entry))


def _reading(bar: Bar, marks: list[Rectangle], move: Move) -> int:
    """The marks that are left, or -1 if they do not look as they should."""
    colours = bytes((move.after or move.before)[y * SIDE + x] for x, y, _, _ in marks)
    left = colours.count(bar.full)
    return left if colours == bytes([bar.full]) * left + bytes([bar.spent]) * (len(marks) - left) else -1


@lru_cache(maxsize=256)
def _budgets(rounds: str, sights: frozenset[tuple[int, int, int]]) -> list[int]:
    """Each sight is the marks at the start, the steps counted, and the marks left."""
    budgets = list(range(1, LARGEST_BUDGET + 1))
    for marks, steps, left in sorted(sights, reverse=True):
        if steps or left != marks:
            budgets = [budget for budget in budgets if marks_left(rounds, marks, budget, steps) == left]
    return budgets


def _timed(
    bar: Bar,
    scenes: list[Scene],
    counted: list[list[int]],
    budgets: dict[int, list[int]],
    sizes: dict[int, int],
) -> Clock:
    survived, deaths = dict.fromkeys(budgets, 0), []
    for scene, steps in zip(scenes, counted, strict=True):
        for turn, step in zip(scene.turns, steps, strict=True):
            if turn.move.goes_on:
                survived[turn.level] = max(survived[turn.level], step)
            elif turn.move.outcome.dead:
                deaths.append((turn, step))
    grace = next(
        (grace for grace in (0, 1) if all(survived[level] < budgets[level][-1] + grace for level in budgets)),
        HARMLESS,
    )
    timeouts = set()
    for level in budgets:
        budgets[level] = [budget for budget in budgets[level] if budget + grace > survived[level]]
    for turn, step in deaths:
        if step - grace in budgets[turn.level]:
            budgets[turn.level] = [step - grace]
            timeouts.add(turn.move.step)
    pace = max(
        _PACES, key=lambda pace: sum(round(sizes[level] * pace) in budgets[level] for level in budgets)
    )
    exceptions: dict[int, int] = {}
    is_paced = all(round(sizes[level] * pace) in budgets[level] for level in budgets)
    for level, allowed in budgets.items():
        if not is_paced:
            last = next(reversed(exceptions.values()), allowed[-1])
            exceptions[level] = last if last in allowed else allowed[-1]
    return Clock(bar._replace(pace=pace, budgets=exceptions, grace=grace), timeouts)
