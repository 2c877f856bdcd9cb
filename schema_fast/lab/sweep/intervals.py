"""Confidence intervals over games and seeds."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from math import pi, sqrt, tan
from statistics import fmean, variance

import numpy as np
from msgspec import Struct

CONFIDENCE = 0.95

type Scores = Mapping[tuple[str, int], float]
"""By game and seed."""


class Interval(Struct, frozen=True):
    """A mean with its 95% bounds, which are None if it is of a single run."""

    mean: float
    low: float | None
    high: float | None


def interval(scores: Scores, least: float = 0.0, most: float = 100.0) -> Interval:
    """Student's interval over the games' means or, with only one game, over its seeds.

    Seeds of one game are not independent evidence about games, so they do not add degrees of freedom.
    """
    by_game = defaultdict(list)
    for (game, _), score in scores.items():
        by_game[game].append(score)
    groups = list(by_game.values()) if len(by_game) > 1 else [[score] for score in scores.values()]
    means = [fmean(group) for group in groups]
    mean = fmean(means)
    if len(means) == 1:
        return Interval(mean, None, None)
    # Means that agree by luck are no surer than the spread of their seeds allows.
    from_seeds = fmean(variance(group) / len(group) if group[1:] else 0 for group in groups)
    margin = _student(len(means) - 1) * sqrt(max(variance(means), from_seeds) / len(means))
    return Interval(mean, max(least, mean - margin), min(most, mean + margin))


@cache
def _student(freedom: int) -> float:
    """The two-sided critical value. If t = sqrt(freedom) tan(a), a has the density cos(a)^(freedom - 1)."""
    edges = np.linspace(0, pi / 2, 20_001)
    mass = np.cumsum(np.cos((edges[:-1] + edges[1:]) / 2) ** (freedom - 1))
    return sqrt(freedom) * tan(float(np.interp(CONFIDENCE * mass[-1], mass, edges[1:])))
