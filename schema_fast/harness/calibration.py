"""The assignment of the model's unknowns that a run goes by."""

from collections.abc import Collection
from pathlib import Path

from msgspec import structs

from schema_fast.core.errors import ModelError
from schema_fast.core.packed import pack
from schema_fast.core.trace import Trace
from schema_fast.engine.connection import WorkerKilled
from schema_fast.engine.hypotheses.examiner import Examiner
from schema_fast.engine.hypotheses.fitter import is_settled
from schema_fast.engine.hypotheses.messages import Assignment, FitOptions, Fitted, RunFit, Subject
from schema_fast.engine.unknowns import Choices, declares_unknowns
from schema_fast.harness.events import ModelFitted
from schema_fast.harness.log import Log
from schema_fast.harness.profile import Profile
from schema_fast.harness.review import Review
from schema_fast.harness.workspace import MODEL_NAME


class Calibration:
    """It is the first survivor, so a resumed run comes to the same one."""

    def __init__(
        self, workspace: Path, trace: Trace, waived: Collection[int], log: Log, profile: Profile
    ) -> None:
        self._trace, self._waived, self._log, self._seconds = trace, waived, log, profile.seconds
        self._is_on = "backtest" not in profile.without
        self.examiner = Examiner(profile.engine, workspace)
        self._source = ""
        self._fitted: Fitted | None = None
        self._evidence = 0, 0
        """The steps and the waivers that there were at the last fit."""
        self._replaced: Assignment = {}
        self._last_choices: Choices = {}
        """They outlast an edit of the model."""
        self.failure = ""
        """Why the model could not be fitted unasked."""

    @property
    def choices(self) -> Choices:
        return self._fitted.best.choices if self._fitted else {}

    @property
    def assignment(self) -> Assignment:
        return self._fitted.best.assignment if self._fitted else {}

    @property
    def may_have_rivals(self) -> bool:
        return self._fitted is not None and not is_settled(self._fitted.report)

    @property
    def news(self) -> Assignment:
        """What a refit has changed since the last action."""
        if not self._replaced or self._evidence[0] != len(self._trace.steps):
            return {}
        return {name: value for name, value in self.assignment.items() if self._replaced.get(name) != value}

    def start(self, source: str, *, fits: bool) -> None:
        """For a model that is about to be run from the first step."""
        self._source, self._fitted, self._replaced, self.failure = source, None, {}, ""
        if fits:
            self._try_fit()

    def mend(self, review: Review, *, insists: bool) -> None:
        """Fits again if that may help. Once none survives, more history cannot, unless it `insists`."""
        if review.green or not self._fitted or self._evidence == (review.steps, len(self._waived)):
            return
        if insists or not self._fitted.report.mismatches or self._evidence[1] != len(self._waived):
            self._try_fit()

    def last_survivor(self) -> Choices:
        job = structs.replace(self._job(FitOptions(seconds=self._seconds, most=1)), sample=2)
        return self.examiner.fit(job).sample[-1].choices

    def fit(self, options: FitOptions, *, is_asked: bool = False) -> Fitted:
        job = structs.replace(self._job(options), wants_nearest=is_asked, wants_first=not is_asked)
        self._evidence = len(self._trace.steps), len(self._waived)
        fitted, self._replaced = self.examiner.fit(job), self.assignment
        self._fitted, report = fitted, fitted.report
        self._last_choices, self.failure = fitted.best.choices, ""
        if self.assignment != self._replaced:
            count = report.count if report.complete else None
            self._log.append(ModelFitted(self.assignment, 0 if report.mismatches else count))
        return fitted

    def _job(self, options: FitOptions) -> RunFit:
        return RunFit(
            subject=Subject(self._source, MODEL_NAME),
            trace=pack(self._trace),
            options=options,
            waived=sorted(self._waived),
            in_force=self._last_choices,
        )

    def _try_fit(self) -> None:
        if not (self._is_on and declares_unknowns(self._source)):
            return
        options = FitOptions(seconds=self._seconds, most=1)
        try:
            try:
                self.fit(options)
            except WorkerKilled:
                self.fit(options)
        except ModelError as error:
            self.failure = str(error)  # It keeps its assignment.
