"""Relative human action efficiency (RHAE), the score of ARC-AGI-3."""

from collections.abc import Sequence

from schema_fast.core.trace import Trace

LEVEL_CAP = 115.0


def actions_per_level(trace: Trace) -> list[int]:
    """How many actions each cleared level took, RESETs included."""
    ends = [count for count, step in enumerate(trace.steps, 1) if step.outcome.clears]
    return [end - start for start, end in zip([0, *ends], ends, strict=False)]


def game_score(actions: Sequence[int], baselines: Sequence[int]) -> float:
    """From 0 to 100. `actions` covers the cleared levels, and `baselines` every level of the game."""
    weights = range(1, len(baselines) + 1)
    earned = sum(
        weight * min(LEVEL_CAP, 100 * (baseline / taken) ** 2)
        for weight, baseline, taken in zip(weights, baselines, actions, strict=False)
    )
    return min(earned, 100 * sum(weights[: len(actions)])) / sum(weights)
