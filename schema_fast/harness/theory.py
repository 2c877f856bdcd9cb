"""A run's world model, and whether the history vouches for it."""

from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from schema_fast.core.actions import Action
from schema_fast.core.trace import Trace
from schema_fast.engine.model import WorldModel
from schema_fast.engine.results import Backtest, EngineChoice, Prediction, Report, Search, SearchOptions
from schema_fast.harness.errors import Refusal
from schema_fast.harness.events import BacktestFinished, ModelInstalled, Notice, SearchFinished
from schema_fast.harness.log import Log
from schema_fast.harness.workspace import MODEL_NAME, Workspace


class Theory:
    """Follows the workspace's model file, whoever edits it. `versions` keeps each text that it has had."""

    def __init__(
        self, workspace: Workspace, versions: Path, trace: Trace, log: Log, engine: EngineChoice
    ) -> None:
        self._workspace, self._versions, self._trace, self._log = workspace, versions, trace, log
        self._engine = engine
        self._model: WorldModel | None = None
        self._green_at: int | None = None
        self._noticed: set[str] = set()
        self.search_engine = log.past.engine
        if workspace.has_model:
            self._keep(workspace.read(MODEL_NAME))

    @property
    def certified(self) -> bool:
        """Whether this very text of the model has passed a backtest of every step so far."""
        return (
            self._model is not None
            and self._green_at == len(self._trace.steps)
            and self._workspace.has_model
            and self._workspace.read(MODEL_NAME) == self._model.source
        )

    def require_certificate(self, purpose: str) -> None:
        if not self.certified:
            raise Refusal(
                f"{purpose} needs a certified model: a green backtest since the last edit and the last action"
            )

    def adopt(self, model: WorldModel) -> None:
        """Makes a loaded model the run's own, to be closed with it."""
        self._workspace.write(MODEL_NAME, model.source)
        self._install(model)

    def backtest(self) -> Backtest:
        self._green_at = None
        report = self._current().backtest(self._trace, wait=False)
        if report.green:
            self._green_at = len(self._trace.steps)
        self._pass_on_notices(report)
        self._log.append(BacktestFinished(report.engine, report.transitions, report.mismatches))
        return report

    def search(self, options: SearchOptions) -> Search:
        self.require_certificate("a search")
        report = self._current().search(self._trace, options)
        self.search_engine = report.engine
        self._pass_on_notices(report)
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

    def simulate(self, actions: Sequence[Action]) -> list[Prediction]:
        return self._current().simulate(self._trace, actions)

    def close(self) -> None:
        if self._model:
            self._model.close()
        self._model = self._green_at = None

    def _current(self) -> WorldModel:
        if not self._workspace.has_model:
            raise Refusal(f"there is no model yet: write {MODEL_NAME}")
        source = self._workspace.read(MODEL_NAME)
        if self._model and self._model.source == source:
            return self._model
        self.close()
        self._keep(source)
        model = WorldModel(source, MODEL_NAME, engine=self._engine, workspace=self._workspace.folder)
        self._install(model)
        return model

    def _install(self, model: WorldModel) -> None:
        self.close()
        self._model = model
        self._log.append(ModelInstalled(self._keep(model.source)))

    def _keep(self, source: str) -> str:
        version = sha256(source.encode()).hexdigest()[:16]
        self._versions.mkdir(exist_ok=True)
        (self._versions / f"{version}.py").write_bytes(source.encode())
        return version

    def _pass_on_notices(self, report: Report) -> None:
        for notice in report.notices:
            if notice not in self._noticed:
                self._noticed.add(notice)
                self._log.append(Notice(notice))
