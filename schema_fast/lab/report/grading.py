"""A game's score, as `score` gives it, and how each level went beside its baseline."""

from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec import Struct

from schema_fast.core.errors import InputError
from schema_fast.core.score import actions_per_level
from schema_fast.lab.report.story import Story
from schema_fast.lab.scoring.scores import score_run
from schema_fast.lab.scoring.tally import Tally, read_tally

_MOST_UNREACHED = 100


class Level(Struct):
    """`at` is the number of actions taken when it began, and None if it was never reached."""

    number: int
    at: int | None
    actions: int
    cleared: bool
    baseline: int | None


class Grade(Struct):
    """Of the best of the `plays`, as a restart of the game begins another. A `fault` leaves no score."""

    levels: list[Level]
    plays: int
    score: float | None
    fault: str | None

    @property
    def cleared(self) -> int:
        return sum(level.cleared for level in self.levels)

    @property
    def has_baselines(self) -> bool:
        return any(level.baseline for level in self.levels)


def grade(story: Story, log: Path, find_baselines: Callable[[Tally], Sequence[int]]) -> Grade:
    plays = [actions_per_level(story.trace)]
    try:
        tally = read_tally(log)
        # A run that is still going may have cleared a level since its story was read.
        if tally.actions == len(story.moves):
            plays = tally.plays
        tally.plays = plays
        if not (baselines := find_baselines(tally)):
            raise InputError(f"there are no baselines for {tally.game_id}")
        run = score_run(tally, baselines, str(log))
    except InputError as error:
        return Grade(_levels(story, plays, max(plays, key=len), ()), len(plays), None, str(error))
    return Grade(_levels(story, plays, run.level_actions, baselines), len(plays), run.score, None)


def _levels(story: Story, plays: list[list[int]], best: list[int], baselines: Sequence[int]) -> list[Level]:
    steps, earlier = story.trace.steps, sum(map(len, plays[: plays.index(best)]))
    ends = [count for count, step in enumerate(steps, 1) if step.outcome.clears][earlier:][: len(best)]
    spans: list[tuple[int | None, int]] = [
        (end - count, count) for end, count in zip(ends, best, strict=False)
    ]
    if not (ends and steps[ends[-1] - 1].outcome.win):
        start = ends[-1] if ends else 0
        restarts = (at for at in range(start, len(steps)) if steps[at].level < story.trace.level_before(at))
        spans.append((start, next(restarts, len(steps)) - start))
    first, count = story.trace.level, max(story.heading.win_levels, len(baselines))
    spans += [(None, 0)] * min(_MOST_UNREACHED, count - first - len(spans))
    figures = dict(enumerate(baselines))
    return [
        Level(number, at, actions, number - first < len(ends), figures.get(number))
        for number, (at, actions) in enumerate(spans, first)
    ]
