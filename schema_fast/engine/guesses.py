"""The actions of a plan that lean on branches which no recorded step has taken."""

from collections.abc import Sequence
from functools import lru_cache

from schema_fast.core.actions import RESET, Action
from schema_fast.core.errors import InputError
from schema_fast.core.trace import Trace
from schema_fast.engine.branches import Branches
from schema_fast.engine.forecast import Forecast, RemoteFollower
from schema_fast.engine.results import Guess, Prediction, Simulation
from schema_fast.engine.search.request import checked_moves
from schema_fast.engine.unknowns import Choices

_MOST_BRANCHES = 6

branches_of = lru_cache(maxsize=2)(Branches)


def guesses_in(plan: Sequence[Action], forecasts: Sequence[Forecast], source: str) -> list[Guess]:
    return [
        Guess(index, action, branches)
        for index, (action, forecast) in enumerate(zip(plan, forecasts, strict=False))
        if forecast.untried and (branches := branches_of(source).outermost(forecast.untried))
    ]


def dry_run(
    follower: RemoteFollower,
    source: str,
    trace: Trace,
    plan: Sequence[Action],
    choices: Choices,
    level: int | None = None,
) -> Simulation:
    """From where the trace ends, or from the entry of `level`. The plan may open with a RESET.

    The `follower` is a new one, and is of no use afterwards.
    """
    start = trace if level is None else trace.at_entry(level)
    resets = [Action(RESET)] * (bool(plan) and plan[0][0] == RESET)
    if not (moves := checked_moves(plan[len(resets) :])):
        raise InputError("a dry run needs at least one action that is not a RESET")
    if start.steps and (start.steps[-1].outcome.win or (start.steps[-1].outcome.dead and not resets)):
        ending = "the game won" if start.steps[-1].outcome.win else "the level lost"
        remedy = "" if start.steps[-1].outcome.win else f", or start with a RESET ({RESET})"
        raise InputError(f"the trace ends with {ending}: give a level{remedy}")
    follower.follow(trace.after_reset() if resets and level is None else trace, source, choices, afresh=True)
    forecasts = [Forecast(start.entry_grid) for _ in resets] + follower.simulate(moves, level)
    predictions = [Prediction(each.grid, each.outcome, each.error) for each in forecasts]
    return Simulation(predictions, guesses_in(resets + moves, forecasts, source))


def tell_guesses(guesses: Sequence[Guess]) -> list[str]:
    """A line for each branch, with the actions that take it, counted from 1."""
    takers: dict[str, list[int]] = {}
    for guess in guesses:
        for branch in guess.branches:
            takers.setdefault(str(branch), []).append(guess.index + 1)
    lines = [f"  {_actions(numbers)}, branch {branch}" for branch, numbers in takers.items()]
    if len(lines) > _MOST_BRANCHES:
        rest = sorted(
            {number for numbers in list(takers.values())[_MOST_BRANCHES - 1 :] for number in numbers}
        )
        lines[_MOST_BRANCHES - 1 :] = [f"  {_actions(rest)}, {len(lines) - _MOST_BRANCHES + 1} more branches"]
    return lines and ["Guesses, as no recorded step has taken these branches of the model:", *lines]


def tell_no_guesses(source: str) -> str:
    if not branches_of(source).names:
        return "Guesses cannot be told, as the model has no branches that run in CPython."
    return "No guesses: recorded steps have taken every branch of the model that this took."


def _actions(numbers: list[int]) -> str:
    """As in "actions 2 5-9"."""
    present = set(numbers)
    firsts = [number for number in numbers if number - 1 not in present]
    lasts = [number for number in numbers if number + 1 not in present]
    runs = [f"{a}-{b}" if a < b else str(a) for a, b in zip(firsts, lasts, strict=True)]
    return f"action{'s' * (len(numbers) > 1)} {' '.join(runs[:8])}{' ...' * (len(runs) > 8)}"
