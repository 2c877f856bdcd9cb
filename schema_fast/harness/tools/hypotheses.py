"""The tools that weigh rival theories."""

from typing import Annotated

from msgspec import Meta

from schema_fast.core.actions import parse_actions
from schema_fast.engine.hypotheses.experiment import ExperimentOptions, design_experiment
from schema_fast.engine.hypotheses.messages import FitOptions, Subject
from schema_fast.harness.hypothesis_words import tell_experiment, tell_fit
from schema_fast.harness.rights import may_use
from schema_fast.harness.run import Run
from schema_fast.harness.tools.base import Answer, Tool
from schema_fast.harness.verdicts import standing
from schema_fast.harness.workspace import MODEL_NAME

_Seconds = Annotated[float, Meta(gt=0, le=600)]
_MOST_LISTED = 5


class Fit(Tool):
    """Tell which values of the model's unknowns the history allows, or else which come nearest.

    Declare one at the top of the model, as in `BUDGET = unknown("budget", range(1, 500))` or
    `MOVES = {1: unknown("key 1", [(0, -1), (0, 1)]), ...}`. Candidates may be numbers, strings, tuples or
    functions. The model always runs with the first assignment that fits, and refits if that is refuted.
    """

    name = "fit"
    seconds: _Seconds | None = None

    def use(self, run: Run) -> Answer:
        report = run.theory.fit(FitOptions(seconds=self.seconds or run.settings.seconds, most=_MOST_LISTED))
        return Answer("\n".join([*tell_fit(report), *report.notices, standing(run.theory)]), data=report)


class Experiment(Tool):
    """Find the few actions that best tell rival theories apart, and that none says are fatal. It takes none.

    The rivals are the assignments of world_model.py's unknowns that the history allows, and those of any
    other model files in `models`. It shows what each predicts, and also looks for a plan that clears the
    level under all of them, unless `seek_win` is off. `actions` lists the moves to try, as in "1 2 6:10,20".

    With `branch`, such as "41b", it finds instead the shortest safe way to test that rule of world_model.py.
    `certify` lists the branches that no step has taken.
    """

    name = "experiment"
    models: tuple[str, ...] = ()
    branch: str | None = None
    actions: str | None = None
    max_depth: Annotated[int, Meta(ge=1, le=1_000_000)] | None = None
    seconds: _Seconds | None = None
    seek_win: bool = True

    def use(self, run: Run) -> Answer:
        run.gate.require_live_level()
        names = dict.fromkeys([MODEL_NAME] * (run.workspace.has_model or not self.models) + list(self.models))
        subjects = [
            Subject(run.theory.source() if name == MODEL_NAME else run.workspace.read(name), name)
            for name in names
        ]
        options = ExperimentOptions(
            actions=parse_actions(self.actions or "") or None,
            max_depth=run.settings.search.depth_for(self.max_depth),
            seconds=self.seconds or min(run.settings.seconds, ExperimentOptions().seconds),
            seek_win=self.seek_win and may_use(run.settings, "search"),
            branch=self.branch or None,
        )
        report = design_experiment(run.theory.examiner, subjects, run.trace, options, run.theory.waived)
        return Answer(
            "\n".join([*tell_experiment(report, run.trace.last_grid), *report.notices]), data=report
        )
