"""Fits and experiments in words, for an agent and for the terminal."""

import json
from collections.abc import Sequence
from itertools import groupby
from math import prod
from typing import Any

from schema_fast.core.actions import spaced
from schema_fast.core.grid import Grid, painted
from schema_fast.core.trace import Outcome
from schema_fast.engine.hypotheses.experiment import Camp, Experiment, Theorist
from schema_fast.engine.hypotheses.messages import Assignment, Fit, Unknown
from schema_fast.harness.changes import tell_changes
from schema_fast.harness.perception import counted

_MOST_VALUES, _MOST_UNKNOWNS, _MOST_CAMPS, _MOST_LISTED = 8, 24, 8, 5
_LONGEST_VALUE = 60
_WHY_NO_EXPERIMENT = {
    "same": "They cannot be told apart from here: they predict the same, whatever is done",
    "fatal": "They cannot be told apart from here, but by an action on which some of them lose the level",
    "depth": "They cannot be told apart safely within that many actions",
    "time": "No safe way to tell them apart was found in the time",
}
_WHY_NOT_REACHED = {
    "unreachable": "No safe plan from here takes",
    "depth": "No safe plan of that many actions takes",
    "time": "No safe plan was found in the time that takes",
}


def _figure(count: float) -> str:
    return f"{count:,}" if isinstance(count, int) else f"{count:.3g}"


def _value(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}..."


def _some(items: Sequence[str], most: int, total: int | None = None, gap: str = ", ") -> str:
    rest = (len(items) if total is None else total) - min(most, len(items))
    return gap.join(items[:most]) + f", and {rest:,} more" * (rest > 0)


def tell_assignment(assignment: Assignment) -> str:
    return _some([f"{name} = {_value(value)}" for name, value in assignment.items()], _MOST_UNKNOWNS)


def _values(values: list[Any], total: int) -> str:
    """Runs of whole numbers are told by their ends."""
    if any(type(value) is not int for value in values):
        return _some(list(map(_value, values)), _MOST_VALUES, total)
    places = enumerate(sorted(values))
    runs = [[value for _, value in run] for _, run in groupby(places, lambda place: place[1] - place[0])]
    told = [f"{run[0]} to {run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs]
    return _some(told[:_MOST_VALUES], _MOST_VALUES, total - sum(len(run) - 1 for run in runs[:_MOST_VALUES]))


def _unknown(unknown: Unknown) -> str:
    is_open = 1 < unknown.left == unknown.candidates
    values = f"any of its {unknown.left:,} candidates" if is_open else _values(unknown.values, unknown.left)
    return f"  {unknown.name}: {values}"


def tell_fit(fit: Fit) -> list[str]:
    total, wrong = _figure(fit.assignments), counted(fit.mismatches, "step")
    if not fit.unknowns:
        return [f"The model declares no unknowns, and is wrong on {wrong}."]
    if fit.mismatches:
        scope = f"None of the {total} assignments" if fit.complete else "No assignment that was tried"
        lines = [f"{scope} explains the history. The nearest ({_figure(fit.count)}) are wrong on {wrong}:"]
    else:
        count = _figure(fit.count) + " or more" * (not fit.complete)
        lines = [f"The history allows {count} of {total} assignments:"]
    lines += map(_unknown, fit.unknowns[:_MOST_UNKNOWNS])
    if rest := fit.unknowns[_MOST_UNKNOWNS:]:
        lines.append(f"  and {counted(len(rest), 'unknown')} more")
    if fit.count * (1 + 1e-9) < min(prod(unknown.left for unknown in fit.unknowns), 1e308):
        doubtful = [each.name for each in fit.unknowns if each.left > 1]
        listed = (fit.survivors or fit.nearest)[:_MOST_LISTED]
        lines.append(
            f"Not in every combination. {'These do' if len(listed) == fit.count else 'Some that do'}:"
        )
        lines += [f"  {tell_assignment({name: each[name] for name in doubtful})}" for each in listed]
    if not fit.complete:
        lines.append("There was no time to try them all. Give it longer, or narrow the candidates.")
    return lines


def tell_experiment(report: Experiment, grid: Grid) -> list[str]:
    """`grid` is where it starts."""
    lines = [f"Refuted by the history, and left out: {', '.join(report.refuted)}."] * bool(report.refuted)
    if report.mismatches:
        lines.append(
            f"No rival explains the history: these are wrong on {counted(report.mismatches, 'step')}."
        )
    if report.outcome == "settled":
        return [*lines, "Only one theory is left, so there is nothing to tell apart."]
    if report.branch:
        return [*lines, *_aimed(report, grid)]
    sample = f", of which {report.searched} were searched" * (report.searched < report.rivals)
    lines.append(f"There are {_figure(report.rivals)} rivals{sample}.")
    if report.winning_plan:
        lines.append(f"One plan clears the level under all of them: {spaced(report.winning_plan)}")
    if not report.plan:
        scope = " (of those that were searched)" * bool(sample)
        return [*lines, f"{_WHY_NO_EXPERIMENT[report.outcome]}{scope}."]
    lines.append(
        f"Experiment: {spaced(report.plan)}. None of them predicts a death. "
        f"It has {len(report.camps)} results, and is worth {report.bits:.1f} bits:"
    )
    return [*lines, *_results(report, grid)]


def _aimed(report: Experiment, grid: Grid) -> list[str]:
    if not report.plan:
        return [f"{_WHY_NOT_REACHED[report.outcome]} the branch {report.branch}."]
    heading = f"Experiment: {spaced(report.plan)}. Its last action takes the branch {report.branch}."
    if len(report.camps) > 1:
        return [heading, *_results(report, grid)]
    return [heading, f"Predicted {_prediction(report.camps[0], len(report.camps[0].changes), grid)}"]


def _results(report: Experiment, grid: Grid) -> list[str]:
    lines, rivals = [], [rival for camp in report.camps for rival in camp.rivals]
    for camp in report.camps[:_MOST_CAMPS]:
        lines.append(f"  If {_creed(camp, rivals)}: {_prediction(camp, _parting(camp, report.camps), grid)}")
    if rest := report.camps[_MOST_CAMPS:]:
        lines.append(f"  and {counted(len(rest), 'other result')}")
    return lines


def _creed(camp: Camp, everyone: list[Theorist]) -> str:
    """What sets its rivals apart from the others."""
    creeds = []
    for model, group in groupby(camp.rivals, lambda rival: rival.model):
        own, rivals = list(group), [rival for rival in everyone if rival.model == model]
        others = [rival for rival in rivals if rival not in own]
        values = {name: [rival.assignment.get(name) for rival in own] for name in own[0].assignment}
        # The names that, each by itself, rule out the most of the others.
        excluded = {
            name: sum(other.assignment.get(name) not in held for other in others)
            for name, held in values.items()
        }
        telling = sorted((name for name in values if excluded[name]), key=lambda name: -excluded[name])
        if telling and excluded[telling[0]] == len(others):
            telling = telling[:1]
        terms = [model] * (len(rivals) < len(everyone))
        for name in telling[:3]:
            distinct = list({_value(value): value for value in values[name]}.values())
            terms.append(f"{name} {'is one of' if distinct[1:] else '='} {_values(distinct, len(distinct))}")
        creeds.append(" and ".join(terms) or f"{tell_assignment(own[0].assignment)}, or the like")
    return _some(creeds, _MOST_LISTED, gap="; or ")


def _parting(camp: Camp, camps: list[Camp]) -> int:
    """The actions after which no other camp has predicted the same."""
    own, *others = (
        [change.seen for change in each.changes] for each in sorted(camps, key=lambda each: each is not camp)
    )
    return next(
        (n for n in range(1, len(camp.changes)) if all(other[:n] != own[:n] for other in others)),
        len(camp.changes),
    )


def _prediction(camp: Camp, count: int, grid: Grid) -> str:
    for change in camp.changes[: count - 1]:
        grid = painted(grid, change.cells)
    last = camp.changes[count - 1]
    if last.error:
        return f"at action {count} the model fails, so it is wrong whatever happens: {last.error}"
    told = last.outcome if last.outcome != Outcome() else tell_changes(grid, painted(grid, last.cells), 4)
    return f"at action {count}, {told}"
