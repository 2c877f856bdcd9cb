"""What the tools say: a run's position, and the results of backtests, searches and commits, in words."""

from collections.abc import Iterable

from schema_fast.core.actions import RESET, Action
from schema_fast.core.trace import Trace
from schema_fast.engine.results import Backtest, Mismatch, Search, SearchOutcome
from schema_fast.harness.gate import Commit
from schema_fast.harness.perception import contrast, show
from schema_fast.harness.run import Run

_MAX_INDICES = 20
_NO_PLAN: dict[SearchOutcome, str] = {
    "exhausted": "no state within reach clears the level, so the model lacks a rule or the level is lost",
    "depth": "the depth limit was reached",
    "time": "time ran out",
    "memory": "memory ran out",
    "incomplete": "the moves that were tried do not clear the level, though others might",
}


def position(run: Run) -> str:
    frame = run.gate.frame
    return (
        f"State {frame.state}, with {frame.level} of {frame.win_levels} levels cleared. "
        f"Legal actions: {_spaced(frame.legal)}. "
        f"Actions taken: {len(run.trace.steps)}; left: {run.gate.actions_left}. "
        f"The model is {'' if run.theory.certified else 'not '}certified."
    )


def backtest_report(report: Backtest, trace: Trace) -> str:
    if report.green:
        lines = [f"Green: all {report.transitions} transitions match, so the model is certified."]
    else:
        count, steps = len(report.mismatches), _spaced(report.mismatches[:_MAX_INDICES])
        lines = [
            f"Red: {count} of {report.transitions} transitions do not match, starting with steps {steps}."
        ]
    first_by_level: dict[int, Mismatch] = {}
    for mismatch in report.details:
        first_by_level.setdefault(mismatch.level, mismatch)
    lines += [_mismatch_report(mismatch, trace) for mismatch in first_by_level.values()]
    if wrong := report.win_condition_mismatches:
        lines.append(f"is_win_condition is wrong at steps {_spaced(wrong[:_MAX_INDICES])}.")
    return "\n".join(lines)


def search_report(report: Search) -> str:
    if report.plan is None:
        verdict = f"No plan: {why_no_plan(report)}."
    else:
        verdict = f"{'Shortest plan' if report.optimal else 'Plan'}: {_spaced(report.plan)}"
    effort = f"{report.states:,} states to depth {report.depth} in {report.seconds:.2f} s ({report.engine})."
    return "\n".join([verdict, effort, *report.notices])


def why_no_plan(report: Search) -> str:
    errors = (
        f"; the model raised {report.errors:,} times, first {report.first_error}" if report.errors else ""
    )
    return _NO_PLAN[report.outcome] + errors


def commit_report(commit: Commit, run: Run) -> str:
    trace, last = run.trace, commit.steps[-1]
    lines = [f"Took {_spaced(step.action for step in commit.steps)}, and {last.outcome}."]
    if commit.dropped:
        lines.append(f"Dropped: {_spaced(commit.dropped)}")
    if commit.counterexample:
        lines.append(f"The model is refuted. {_mismatch_report(commit.counterexample, trace)}")
    if last.outcome.clears or last.action.id == RESET:
        lines.append(show(last.grid))
    else:
        # A refuted step is what needs explaining; otherwise the agent needs all that it has not seen.
        count = 1 if commit.counterexample else len(commit.steps)
        before = trace.steps[-count - 1].grid if count < len(trace.steps) else trace.grid
        lines.append(
            f"Changes over the last {count} of them:\n{contrast(before, last.grid, 'before | after')}"
        )
    return "\n".join([*lines, position(run)])


def mismatch_summary(mismatch: Mismatch) -> str:
    return f"step {mismatch.index} (level {mismatch.level}, action {mismatch.action}): {mismatch.reason}"


def _mismatch_report(mismatch: Mismatch, trace: Trace) -> str:
    summary, step = f"At {mismatch_summary(mismatch)}", trace.steps[mismatch.index]
    # After a cleared level the real grid shows the next one, which no model can foresee.
    if mismatch.predicted.grid is None or step.outcome.clears:
        return summary
    return f"{summary}\n{contrast(mismatch.predicted.grid, step.grid, 'predicted | real')}"


def _spaced(items: Iterable[int | Action]) -> str:
    return " ".join(map(str, items))
