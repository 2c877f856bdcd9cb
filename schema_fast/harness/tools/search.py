"""The tool that looks for a plan."""

from contextlib import closing
from typing import Annotated

from msgspec import Meta

from schema_fast.core.actions import RESET, Action, parse_actions
from schema_fast.engine.forecast import RemoteFollower
from schema_fast.engine.guesses import dry_run, guesses_in, tell_guesses
from schema_fast.engine.results import Progress, SearchOptions, Strategy
from schema_fast.engine.results import Search as Report
from schema_fast.engine.search import words
from schema_fast.harness.errors import Refusal
from schema_fast.harness.run import Run
from schema_fast.harness.tools.base import Answer, Tool
from schema_fast.harness.tools.data import Found
from schema_fast.harness.workspace import MODEL_NAME

_LONGEST_WAIT = 600
_ADVICE = (
    "The same call goes on from here. If the closest positions are no real progress, give `subgoals`, "
    "narrow the `actions`, or define bfs_heuristic."
)


class Search(Tool):
    """Look for a plan that clears the level from here, in the certified model. It costs no actions.

    With no arguments it finds the clicks, the step counters and a heuristic by itself. If it finds no plan
    it tells what came closest, and the same call again goes on from where it stopped. `actions` lists the
    moves to try, as in "1 2 6:10,20". `goal` is a Python expression over `state`, `grid` and the model's
    globals, to search for instead of a cleared level. `subgoals` are more such, to meet in turn first.
    Turning `hooks` off leaves out the model's own. `seconds` does not count a build, which takes a few more.

    With `background` it returns at once. A call with no arguments then tells the progress or the result,
    after waiting up to `seconds`, and `stop` ends it with what it has.
    """

    name = "search"
    actions: str | None = None
    goal: str | None = None
    subgoals: tuple[str, ...] = ()
    strategy: Strategy = "auto"
    max_depth: Annotated[int, Meta(ge=1, le=1_000_000)] | None = None
    seconds: Annotated[float, Meta(gt=0, le=86_400)] | None = None
    hooks: bool = True
    background: bool = False
    stop: bool = False

    def use(self, run: Run) -> str | Answer:
        if not self.background and (self.seconds or 0) > _LONGEST_WAIT:
            raise Refusal(f"more than {_LONGEST_WAIT} seconds needs `background`")
        if run.background.has_search and self == Search(seconds=self.seconds, stop=self.stop):
            return self._collect(run)
        if self.stop and not run.background.has_search:
            raise Refusal("no search is running in the background")
        if run.background.is_running:
            raise Refusal("a search is running in the background: wait for it, or end it with `stop` alone")
        run.gate.require_live_level()
        options = SearchOptions(
            actions=parse_actions(self.actions or "") or None,
            goal=self.goal or None,
            subgoals=self.subgoals,
            strategy=self.strategy,
            max_depth=self.max_depth,
            without=() if self.hooks else ["hooks"],
            seconds=self.seconds or run.settings.seconds,
        )
        if not self.background:
            report = run.theory.search(options)
            return Answer(_told(report, run), data=Found(report.plan))
        run.background.start(options)
        return f"Searching for up to {options.seconds:g} s. Call `search` again to hear how it goes."

    def _collect(self, run: Run) -> str:
        is_outdated = run.background.is_outdated
        news = run.background.collect(self.seconds or 0, stop=self.stop)
        if isinstance(news, Progress):
            return f"Still searching: {words.progress_line(news)}."
        if is_outdated:
            return f"The model or the position has changed since this search began.\n{_report(news)}"
        return _told(news, run)


def _report(report: Report) -> str:
    verdict = f"No plan: {words.why_no_plan(report)}." if report.plan is None else words.plan_line(report)
    effort = f"{report.states:,} states to depth {report.depth} in {report.seconds:.2f} s ({report.engine})."
    advice = [_ADVICE] * (report.plan is None and report.can_continue)
    return "\n".join(
        [verdict, effort, *words.findings(report), *words.faults(report), *report.notices, *advice]
    )


def _told(report: Report, run: Run) -> str:
    plan, source = report.plan, run.theory.source()
    if not plan or plan == [Action(RESET)]:
        return _report(report)
    if plan[0].id == RESET:
        with closing(RemoteFollower(run.workspace.folder, MODEL_NAME)) as follower:
            guesses = dry_run(follower, source, run.trace, plan, run.theory.choices()).guesses
    else:
        guesses = guesses_in(plan, run.theory.simulate(plan), source)
    advice = ["Commit the RESET by itself, and then the rest."] * (plan[0].id == RESET)
    return "\n".join([_report(report), *tell_guesses(guesses), *advice])
