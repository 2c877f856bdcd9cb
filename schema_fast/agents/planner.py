"""The player that needs no LLM: it certifies the run's model, searches it, and commits the plan."""

from functools import partial

from schema_fast.core.actions import RESET, Action
from schema_fast.engine.hypotheses.experiment import ExperimentOptions, design_experiment
from schema_fast.engine.hypotheses.messages import FitOptions, Subject
from schema_fast.engine.results import Search, SearchOptions
from schema_fast.engine.search.words import why_no_plan
from schema_fast.engine.unknowns import declares_unknowns
from schema_fast.harness.gate import LONGEST_PROBE
from schema_fast.harness.rights import may_use
from schema_fast.harness.run import Run
from schema_fast.harness.workspace import MODEL_NAME

_EXACT_SHARE, _MOST_EXACT_SECONDS = 0.1, 0.5


def _search(run: Run) -> Search:
    """The exact search has a short try first, so that a small game is played the same way every time."""
    seconds, policy = run.settings.seconds, run.settings.search
    if policy.strategy == "auto" and "bfs" not in policy.without:
        brief = min(_EXACT_SHARE * seconds, _MOST_EXACT_SECONDS)
        exact = run.theory.search(SearchOptions(strategy="bfs", seconds=brief, without=["goal"]))
        if exact.plan:
            return exact
        seconds -= brief
    return run.theory.search(SearchOptions(seconds=seconds, without=["goal"]))


def _test_the_unknowns(run: Run) -> bool:
    """Acts on the chance that there is no plan only because the wrong survivor is in force."""
    theory, seconds, source = run.theory, run.settings.seconds, run.theory.source()
    if not (theory.backtests and declares_unknowns(source) and may_use(run.settings, "experiment")):
        return False
    commit = partial(run.gate.commit_actions, risky=False)
    options = ExperimentOptions(seconds=seconds, seek_win=False)
    subjects = [Subject(source, MODEL_NAME)]
    experiment = design_experiment(theory.examiner, subjects, run.trace, options, theory.waived)
    if experiment.outcome in ("settled", "same"):
        return False
    if plan := experiment.plan:
        taken = commit(plan[:LONGEST_PROBE], "this tells the surviving assignments apart", probe=True).steps
        # One that has ruled nothing out, as when only ignored cells differ, would only be repeated.
        return (
            len(taken) < len(plan)
            or theory.fit(FitOptions(seconds=seconds, most=1)).count != experiment.rivals
        )
    # No test is safe under all of them, as when a budget may be all but spent.
    search = theory.search_under_last_survivor(SearchOptions(seconds=seconds, without=["goal"]))
    if not search.plan or search.dead_end:
        return False
    commit(search.plan[:LONGEST_PROBE], "this leads to a win under another assignment", probe=True)
    return True


def play_by_search(run: Run) -> str:
    """Returns why play stopped."""
    gate, theory = run.gate, run.theory
    commit = partial(gate.commit_actions, risky=False)
    while not gate.closed:
        if gate.frame.state == "GAME_OVER":
            commit([Action(RESET)], "the level was lost")
            continue
        if theory.backtests and not (backtest := theory.backtest()).green:
            return f"the model fails its backtest at {backtest.details[0]}"
        search = _search(run)
        if not search.plan:
            if _test_the_unknowns(run):
                continue
            return f"no plan was found for level {gate.frame.level}: {why_no_plan(search)}"
        if search.dead_end:
            # As a probe, since what went wrong may not show in the grid.
            commit([Action(RESET)], "the level cannot be cleared from here", probe=True)
            continue
        miss = commit(search.plan, "a search says that this clears the level").counterexample
        # Another assignment of the model's unknowns may have taken over.
        if miss and not theory.certified:
            return f"the model is refuted at {miss}"
    return gate.closed
