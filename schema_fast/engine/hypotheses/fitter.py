"""Keeps one model's unknowns fitted to whichever trace it is used on."""

from contextlib import closing
from pathlib import Path

from schema_fast.core import trace_cache
from schema_fast.core.errors import InputError
from schema_fast.core.packed import pack
from schema_fast.core.trace import Trace
from schema_fast.engine.hypotheses.examiner import Examiner
from schema_fast.engine.hypotheses.messages import Fit, FitOptions, Fitted, RunFit, Subject
from schema_fast.engine.results import EngineChoice, Report, Search
from schema_fast.engine.unknowns import Choices, declares_unknowns

OTHERS_MAY_WIN = (
    "this search was under one assignment of the unknowns: `fit` lists any others that the history allows, "
    "and `experiment` tells them apart"
)


class Fitter:
    def __init__(self, source: str, name: str, engine: EngineChoice, workspace: Path | None) -> None:
        self.has_unknowns = declares_unknowns(source)
        self._subject, self._examiner = Subject(source, name), Examiner(engine, workspace)
        self._last: tuple[RunFit, Fitted] | None = None

    def choices_for(self, trace: Trace | bytes | Path, *, heeds_ignore: bool = True) -> Choices:
        """The first survivor, or else the first of the nearest. A path is of a file in the trace cache."""
        if not self.has_unknowns:
            return {}
        if isinstance(trace, Path):
            try:
                trace = bytes(trace_cache.load(str(trace)))
            except (OSError, ValueError) as error:
                raise InputError(f"the cache changed while it was in use: {error}") from None
        records = pack(trace) if isinstance(trace, Trace) else trace
        job = RunFit(
            subject=self._subject,
            trace=records,
            options=FitOptions(most=1),
            heeds_ignore=heeds_ignore,
            wants_first=True,
        )
        if not (self._last and self._last[0] == job):
            self._last = job, self._examiner.fit(job)
        return self._last[1].best.choices

    def tell(self, report: Report) -> None:
        """Adds the last fit to the report of a job that has used it."""
        if not (self._last and self._last[1].best.assignment):
            return
        fitted = self._last[1]
        report.assignment = fitted.best.assignment
        if fitted.report.mismatches:
            scope = "" if fitted.report.complete else " that there was time to try"
            report.notices.append(
                f"no assignment of the unknowns{scope} explains the trace, so a near miss was used"
            )
        elif isinstance(report, Search) and report.plan is None and not is_settled(fitted.report):
            report.notices.append(OTHERS_MAY_WIN)

    def close(self) -> None:
        self._examiner.close()


def is_settled(fit: Fit) -> bool:
    return fit.assignments == 1 or (fit.complete and fit.count == 1)


def fitted_choices(source: str, name: str, trace: Trace, workspace: Path | None = None) -> Choices:
    with closing(Fitter(source, name, "auto", workspace)) as fitter:
        return fitter.choices_for(trace)
