"""What a run searches with: its model in a worker, the kernel on its way, and its unfinished searches."""

from pathlib import Path

from schema_fast.compiler.cache import Build
from schema_fast.engine.model import WorldModel
from schema_fast.engine.results import EngineChoice
from schema_fast.engine.unknowns import Choices
from schema_fast.harness.workspace import MODEL_NAME

_SEARCHES_KEPT = 3


class Searcher:
    def __init__(self, workspace: Path, searches: Path, engine: EngineChoice) -> None:
        self._workspace, self._searches, self._engine = workspace, searches, engine
        self._build: tuple[str, Build] | None = None
        self._model: WorldModel | None = None
        self.is_stale = False
        """Whether a file that the model may have read has changed."""

    def adopt(self, model: WorldModel) -> None:
        self.close()
        self._model = model

    def model(self, source: str, choices: Choices) -> WorldModel:
        if self.is_stale:
            self.saved_searches(keep=0)
            if self._model:
                self.close()
        self.is_stale = False
        if not (self._model and self._model.source == source):
            self.build_ahead(source)
            build, self._build = self._build[1] if self._build else None, None
            self._model = WorldModel(
                source,
                MODEL_NAME,
                engine=self._engine,
                workspace=self._workspace,
                build=build,
                choices=choices,
            )
        self._model.choose(choices)
        return self._model

    def build_ahead(self, source: str) -> None:
        is_loaded = self._model and self._model.source == source
        if not (is_loaded or (self._build and self._build[0] == source)):
            self.close()
            self._build = None if self._engine == "python" else (source, Build(source))

    def cancel_build(self, *, unless_of: str | None = None) -> None:
        if self._build and self._build[0] != unless_of:
            self._build[1].cancel()
            self._build = None

    def saved_searches(self, keep: int = _SEARCHES_KEPT) -> Path:
        """The folder that lets a search go on, even in a later sitting. Only the newest few are of use."""
        self._searches.mkdir(exist_ok=True)
        for old in sorted(self._searches.glob("*.search"), key=lambda path: -path.stat().st_mtime_ns)[keep:]:
            old.unlink()
        return self._searches

    def close(self) -> None:
        self.cancel_build()
        if self._model:
            self._model.close()
        self._model = None
