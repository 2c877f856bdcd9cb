"""How each level went, beside its baseline."""

from collections.abc import Sequence

from msgspec import Struct

from schema_fast.core.score import actions_per_level
from schema_fast.lab.report.story import Story


class Level(Struct):
    """`at` is the number of actions taken when it began, and None if it was never reached."""

    number: int
    at: int | None
    actions: int
    cleared: bool
    baseline: int | None


def levels_of(story: Story, baselines: Sequence[int]) -> list[Level]:
    cleared = actions_per_level(story.trace)
    levels, at = [], 0
    for number in range(max(story.heading.win_levels, len(baselines), len(cleared) + (not story.is_won))):
        baseline = baselines[number] if number < len(baselines) else None
        if number < len(cleared):
            levels.append(Level(number, at, cleared[number], True, baseline))
            at += cleared[number]
        elif number == len(cleared) and not story.is_won:
            levels.append(Level(number, at, len(story.moves) - at, False, baseline))
        else:
            levels.append(Level(number, None, 0, False, baseline))
    return levels
