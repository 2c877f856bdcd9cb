"""A run's world model, and whether the history vouches for it."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from schema_fast.core.actions import Action
from schema_fast.core.errors import InputError, ModelError
from schema_fast.core.trace import Trace
from schema_fast.engine.containment import is_self_contained
from schema_fast.engine.forecast import Forecast, RemoteFollower
from schema_fast.engine.hypotheses.fitter import OTHERS_MAY_WIN
from schema_fast.engine.hypotheses.messages import Fit, FitOptions
from schema_fast.engine.model import WorldModel
from schema_fast.engine.results import Report, Search, SearchOptions
from schema_fast.engine.search.background import BackgroundSearch
from schema_fast.engine.unknowns import Choices, declares_unknowns
from schema_fast.harness.calibration import Calibration
from schema_fast.harness.errors import Refusal
from schema_fast.harness.events import (
    BacktestFinished,
    MismatchWaived,
    ModelInstalled,
    Notice,
    SearchFinished,
)
from schema_fast.harness.log import Log
from schema_fast.harness.perception import listed
from schema_fast.harness.profile import Profile
from schema_fast.harness.review import Review
from schema_fast.harness.rights import require_right
from schema_fast.harness.searcher import Searcher
from schema_fast.harness.versions import Versions
from schema_fast.harness.workspace import MODEL_NAME, Workspace


@lru_cache(maxsize=4)
def _may_read_files(source: str) -> bool:
    try:
        return not is_self_contained(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False  # It never runs.


class Theory:
    """Follows the workspace's model file, whoever edits it. `folder` is the run's."""

    def __init__(self, workspace: Workspace, folder: Path, trace: Trace, log: Log, profile: Profile) -> None:
        self._workspace, self._trace, self._log, self._profile = workspace, trace, log, profile
        self.versions = Versions(workspace, folder / "models")
        self._searcher = Searcher(workspace.folder, folder / "searches", profile.engine)
        self.backtests = "backtest" not in profile.without
        """If not, any model that loads counts as certified."""
        self._follower: RemoteFollower | None = None
        self._source: str | None = None
        """The text last given to the follower, which left a `_review` of it or else a `_failure`."""
        self._review: Review | None = None
        self._failure: str | None = None
        self._noticed: set[str] = set()
        self._stamps = workspace.stamps()
        """Of the workspace's files, when a model that may read them was last run."""
        self.waived = dict(log.past.waived)
        self._calibration = Calibration(workspace.folder, trace, self.waived, log, profile)
        self.examiner = self._calibration.examiner
        self._followed: Choices = {}
        self.search_engine = log.past.engine
        self.works_ahead = True
        """Whether each model is fitted and built unasked. If not, that waits for `fit` and `search`."""
        self.versions.keep_present()

    @property
    def certified(self) -> bool:
        """Whether the model file, as it is now, explains every step so far."""
        try:
            return self.review().green or not self.backtests
        except InputError:
            return False

    def require_certificate(self, purpose: str) -> None:
        try:
            review = self.review()
        except InputError as error:
            raise Refusal(f"{purpose} needs a certified model, and {error}") from None
        if self.backtests and not review.green:
            steps = listed(review.mismatches, 8) or "that it timed out on"
            raise Refusal(
                f"{purpose} needs a certified model, and this one fails its backtest at steps {steps}"
            )

    def adopt(self, model: WorldModel) -> None:
        """Makes a loaded model the run's own, to be closed with it."""
        self._workspace.write(MODEL_NAME, model.source)
        self._searcher.adopt(model)

    def review(self, *, insists: bool = False) -> Review:
        """Fits any unknowns again if their assignment has been refuted. Raises InputError."""
        if self.works_ahead:
            self._calibration.mend(self.review_as_fitted(), insists=insists)
        review = self.review_as_fitted()
        review.assignment, review.refitted = self._calibration.assignment, self._calibration.news
        review.why_unfitted = self._calibration.failure
        return review

    def review_as_fitted(self) -> Review:
        """Runs the model on whatever steps it has not seen. Raises InputError if there is no model to run."""
        source = self.source()
        if _may_read_files(source) and self._workspace.stamps() != self._stamps:
            # A worker remembers what it has read or imported.
            self._source, self._searcher.is_stale = None, True
            if self._follower:
                self._follower.close()
            self._follower = None
            self.examiner.close()
        if source != self._source:
            self._calibration.start(source, fits=self.works_ahead)
        is_new = (source, self._calibration.choices) != (self._source, self._followed)
        if not is_new and self._failure is not None:
            raise ModelError(self._failure)
        if is_new or not self._review or self._review.steps < len(self._trace.steps):
            return self._follow(source, is_new=is_new)
        return self._review

    def backtest(self) -> Review:
        """A review for the record."""
        self._require_backtests()
        self.doubt()
        review = self.review(insists=True)
        self._log.append(
            BacktestFinished(
                "python", review.transitions, review.mismatches, len(review.ignored), review.excused
            )
        )
        return review

    def fit(self, options: FitOptions) -> Fit:
        self._require_backtests()
        with suppress(ModelError):
            self.review_as_fitted()
        return self._calibration.fit(options, is_asked=True).report

    def choices(self) -> Choices:
        """For the unknowns of the model's present text."""
        with suppress(InputError):
            if declares_unknowns(self.source()):
                self.review()
                return self._calibration.choices
        return {}

    def doubt(self) -> None:
        """The next review starts afresh, if the model may depend on more than its text, such as a file."""
        if self._failure is not None or (self._source and _may_read_files(self._source)):
            self._source = None

    def waive(self, indices: Sequence[int], reason: str) -> None:
        self._require_backtests()
        if not reason.strip():
            raise Refusal("a waiver needs a reason")
        review = self.review()
        if unknown := [index for index in indices if index not in review.misses]:
            known = (
                f"it fails at steps {listed(review.mismatches, 20)}" if review.mismatches else "none is open"
            )
            raise Refusal(f"the model has no mismatch at step {unknown[0]} to waive: {known}")
        misses = review.misses | review.unignored
        for index in sorted(set(indices) - set(review.needed_waivers)):
            self._log.append(MismatchWaived(index, reason, misses[index].fault))
            self.waived[index] = misses[index].fault

    def search(self, options: SearchOptions) -> Search:
        options = self._allowed(options)
        return self.record(
            self.model().search(self._trace, options, checkpoint=self._searcher.saved_searches())
        )

    def search_under_last_survivor(self, options: SearchOptions) -> Search:
        """The assignment in force stays so."""
        options, model = self._allowed(options), self.model()
        model.choose(self._calibration.last_survivor())
        return self.record(model.search(self._trace, options))

    def start_search(self, options: SearchOptions) -> BackgroundSearch:
        options = self._allowed(options)
        return self.model().start_search(self._trace, options, checkpoint=self._searcher.saved_searches())

    def record(self, report: Search) -> Search:
        self.search_engine = report.engine
        self._pass_on_notices(report)
        if report.plan is None and self._calibration.may_have_rivals:
            report.notices.append(OTHERS_MAY_WIN)
        self._log.append(
            SearchFinished(
                engine=report.engine,
                level=self._trace.last_level,
                outcome=report.outcome,
                plan=report.plan,
                states=report.states,
                transitions=report.transitions,
                seconds=report.seconds,
            )
        )
        return report

    def simulate(self, actions: Sequence[Action]) -> list[Forecast]:
        """From the present position, up to an error, a death or the level's end."""
        self.review()
        assert self._follower
        try:
            return self._follower.simulate(actions)
        finally:
            if not self._follower.is_open:
                self._source = None

    def model(self) -> WorldModel:
        """The present text in a worker, with its kernel. A long job there holds up no review."""
        return self._searcher.model(self.source(), self.choices())

    def source(self) -> str:
        if not self._workspace.has_model:
            raise Refusal(f"there is no model yet: write {MODEL_NAME}")
        return self._workspace.read(MODEL_NAME)

    def close(self) -> None:
        self._searcher.close()
        self.examiner.close()
        if self._follower:
            self._follower.close()

    def _require_backtests(self) -> None:
        if not self.backtests:
            raise Refusal("this run's profile does not allow backtest")

    def _allowed(self, options: SearchOptions) -> SearchOptions:
        require_right(self._profile, "search")
        self.require_certificate("a search")
        return self._profile.search.applied_to(options)

    def _follow(self, source: str, *, is_new: bool) -> Review:
        if not (self._follower and self._follower.is_open):
            self._follower, is_new = RemoteFollower(self._workspace.folder, MODEL_NAME), True
        self._searcher.cancel_build(unless_of=source)
        review = self._review
        if is_new or not review:
            review = Review(self.versions.keep_present() or "", self.waived, review)
        self._source, self._followed = None, self._calibration.choices
        try:
            review.add(self._follower.follow(self._trace, source, self._followed, afresh=is_new), self._trace)
        except ModelError as error:
            self._source, self._failure = source, str(error)
            raise
        finally:
            if _may_read_files(source):
                self._stamps = self._workspace.stamps()  # Only now, as the model may write files too.
        if is_new:
            self._install(review)
            if self.works_ahead and review.green:
                self._searcher.build_ahead(source)  # A search is likely to follow a certificate.
        self._source, self._failure = source, None
        return review

    def _install(self, review: Review) -> None:
        last, self._review = self._review, review
        if last and last.version == review.version:
            review.previous = last.previous if last.steps == review.steps else None
            return
        if last:
            last.previous = None
        self._log.append(ModelInstalled(review.version))

    def _pass_on_notices(self, report: Report) -> None:
        for notice in report.notices:
            if notice not in self._noticed:
                self._noticed.add(notice)
                self._log.append(Notice(notice))
