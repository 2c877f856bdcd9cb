"""A backtest in words: what fails, why, and what the last edit did."""

from collections import Counter, defaultdict

from schema_fast.core.errors import InputError
from schema_fast.harness.changes import tell_apart
from schema_fast.harness.errors import Refusal
from schema_fast.harness.events import MismatchKind
from schema_fast.harness.hypothesis_words import tell_assignment
from schema_fast.harness.perception import contrast, counted, listed
from schema_fast.harness.review import Miss, Review
from schema_fast.harness.theory import Theory

_MOST_STEPS = 8
_MOST_CAUSES = 6
_MOST_EXPLAINED = 3
_KINDS: dict[MismatchKind, str] = {"outcome": "outcome error", "grid": "grid error", "exception": "exception"}


def standing(theory: Theory) -> str:
    try:
        review = theory.review()
    except Refusal:
        return "There is no model yet."
    except InputError:
        return "The model cannot be run."
    if not theory.backtests:
        return "The model is not backtested."
    if review.green:
        refit = f"Refitted to {tell_assignment(review.refitted)}. " * bool(review.refitted)
        return f"{refit}The model is certified."
    verdict = f"The model is not certified: it fails at steps {listed(review.mismatches, 4)}."
    return " ".join([verdict, *_void_waivers(review)])


def backtest_report(review: Review) -> str:
    failing = review.details
    lines = [_verdict(review, failing), *_since_last_version(review, failing)]
    if review.why_unfitted:
        lines.append(f"Its unknowns could not be fitted: {review.why_unfitted}.")
    elif review.assignment:
        which = "the first assignment that fits" if review.green else "a near miss, as no assignment fits"
        lines.append(f"That is with {which}: {tell_assignment(review.assignment)}.")
    if review.stopped_early:
        lines.append("The model timed out too often, so the later steps were not checked.")
    if ignored := review.ignored:
        lines.append(f'Not counted: {counted(len(ignored), "step")} that differ only inside info["ignore"].')
    if review.excused:
        lines.append(f"Waived: steps {listed(review.excused, _MOST_STEPS)}.")
    lines += _void_waivers(review)
    if wrong := review.win_condition_mismatches:
        lines.append(
            f"is_win_condition holds, or fails, where the level went on: steps {listed(wrong, _MOST_STEPS)}."
        )
    if len(failing) > 1:
        lines += _by_cause(failing)
    return "\n".join([*lines, *_first_in_each_level(failing)])


def explain(miss: Miss) -> str:
    predicted, step = miss.predicted.grid, miss.step
    # After a cleared level the real grid shows the next one, which no model can foresee.
    if predicted is None or step.outcome.clears:
        return f"At {miss}"
    if miss.is_ignored:
        predicted = miss.forecast.grid or predicted
    if predicted == step.grid:
        return f"At {miss}. The grid was as predicted."
    told = tell_apart(miss.before, predicted, step.grid, 5)
    words = [f"Predicted: {told[0]}", f"Real: {told[1]}"] if told else []
    return "\n".join([f"At {miss}", *words, contrast(predicted, step.grid, "predicted | real")])


def _void_waivers(review: Review) -> list[str]:
    lines = ["No waiver counts while most of the history needs one."] * review.waives_too_much
    if others := sorted((review.waived.keys() & review.unignored.keys()) - set(review.needed_waivers)):
        lines.append(f"What was waived at steps {listed(others, _MOST_STEPS)} was another mismatch.")
    return lines


def _verdict(review: Review, failing: list[Miss]) -> str:
    if review.green:
        how = "match" if not review.misses else "are accounted for"
        return f"Green: all {review.transitions} transitions {how}, so the model is certified."
    kinds = Counter(miss.kind for miss in failing)
    tally = ", ".join(counted(kinds[kind], noun) for kind, noun in _KINDS.items() if kinds[kind])
    return (
        f"Red: {len(failing)} of {review.transitions} transitions do not match{f': {tally}' * bool(tally)}."
    )


def _since_last_version(review: Review, failing: list[Miss]) -> list[str]:
    last = review.previous
    if last is None or last.stopped_early or review.stopped_early:
        return []
    then, now = set(last.mismatches), {miss.index for miss in failing if miss.index < last.steps}
    effects = [
        f"{verb} {counted(len(steps), 'step')} ({listed(sorted(steps), _MOST_STEPS)})"
        if steps
        else f"{verb} none"
        for verb, steps in (("fixed", then - now), ("broke", now - then))
    ]
    return [f"The last edit {' and '.join(effects)}."] if then or now else []


def _by_cause(failing: list[Miss]) -> list[str]:
    causes: dict[str, list[Miss]] = defaultdict(list)
    for miss in failing:
        causes[miss.cause].append(miss)
    lines = ["By cause:"]
    for cause, misses in sorted(causes.items(), key=lambda item: -len(item[1]))[:_MOST_CAUSES]:
        actions = listed(sorted({miss.action.id for miss in misses}), 7)
        steps = listed([miss.index for miss in misses], _MOST_STEPS)
        lines.append(f"  {len(misses)} x {cause} (action {actions}; steps {steps})")
    if len(causes) > _MOST_CAUSES:
        lines.append(f"  and {counted(len(causes) - _MOST_CAUSES, 'rarer cause')}")
    return lines


def _first_in_each_level(failing: list[Miss]) -> list[str]:
    """A cause is shown in full only once."""
    firsts: dict[int, Miss] = {}
    for miss in failing:
        firsts.setdefault(miss.level, miss)
    lines, shown = ["The first in each level, which may be behind the rest:"] * (len(failing) > 1), set[str]()
    for miss in firsts.values():
        is_new = miss.cause not in shown and len(shown) < _MOST_EXPLAINED
        lines.append(explain(miss) if is_new else f"At {miss}")
        shown.add(miss.cause)
    return lines
