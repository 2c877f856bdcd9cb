"""A world model, as the host sees it: source that a builder compiles and a worker runs."""

import threading
import tokenize
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Self

from msgspec import structs

from schema_fast.compiler.cache import Build
from schema_fast.compiler.toolchain import BuildError
from schema_fast.core.actions import Action
from schema_fast.core.errors import InputError, ModelError
from schema_fast.core.grid import SIDE
from schema_fast.core.packed import PackedTrace, pack
from schema_fast.core.trace import Trace
from schema_fast.engine import launch, protocol
from schema_fast.engine.connection import Connection
from schema_fast.engine.hypotheses.fitter import Fitter
from schema_fast.engine.results import (
    Backtest,
    Compilation,
    EngineChoice,
    Prediction,
    Report,
    Search,
    SearchOptions,
    check_engine,
)
from schema_fast.engine.search.background import BackgroundSearch
from schema_fast.engine.search.checkpoint import Checkpoint
from schema_fast.engine.search.driver import Watcher, drive
from schema_fast.engine.search.goals import naming_goals, source_with_goals
from schema_fast.engine.search.request import checked_moves, search_job
from schema_fast.engine.unknowns import Choices

LONGEST_SOURCE = 1_000_000


def _within_limit(source: str, name: str) -> str:
    if len(source) > LONGEST_SOURCE:
        raise ModelError(f"{name} is too long for a model: the limit is {LONGEST_SOURCE:,} characters")
    return source


def read_model(path: Path) -> str:
    try:
        with tokenize.open(path) as file:
            return _within_limit(file.read(LONGEST_SOURCE + 1), str(path))
    except OSError as error:
        raise InputError(f"cannot read the model {path}: {error.strerror}") from None
    except (SyntaxError, UnicodeError):
        raise InputError(f"cannot read the model {path}: it is not Python source in UTF-8") from None


class WorldModel:
    """Loads the model in a worker, and starts on its kernel. Use it in a `with` statement, or close it.

    Raises ModelError if the model cannot be loaded. `workspace` is the folder that its code runs in.
    `build` is one that has already been started on this source. Unless `choices` are given for its unknowns,
    each job fits them to its trace.
    """

    def __init__(
        self,
        source: str,
        name: str = "world_model.py",
        *,
        engine: EngineChoice = "auto",
        workspace: Path | None = None,
        build: Build | None = None,
        choices: Choices | None = None,
    ) -> None:
        check_engine(engine)
        self.source, self.name = _within_limit(source, name), name.encode(errors="replace").decode()
        self._engine, self._workspace = engine, workspace
        self._worker: Connection | None = None
        self._numba_seconds: float | None = None
        self._searching = threading.Lock()
        self._aimed: WorldModel | None = None
        """The model with the last search's goals compiled in."""
        self.choices = choices or {}
        self._fitter = Fitter(source, self.name, engine, workspace) if choices is None else None
        self._build = None if engine == "python" else build or Build(source)
        try:
            self._load()
        except BaseException:
            self.close()
            raise

    @classmethod
    def from_file(
        cls, path: Path | str, *, engine: EngineChoice = "auto", workspace: Path | None = None
    ) -> Self:
        return cls(read_model(Path(path)), str(path), engine=engine, workspace=workspace)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._close_aimed()
        if self._fitter:
            self._fitter.close()
        if self._build:
            self._build.cancel()
        if self._worker:
            self._worker.close()

    def choose(self, choices: Choices) -> None:
        """Other candidates for its unknowns. The kernel stays the same, and no job fits them from now on."""
        if self._fitter:
            self._fitter.close()
        self._fitter = None
        self._use(choices)

    def backtest(self, trace: Trace | PackedTrace, *, wait: bool = True) -> Backtest:
        """With `wait` off, CPython answers while the kernel is still being built."""
        records = pack(trace) if isinstance(trace, Trace) else bytes(trace.records)
        self._fit_to(records, heeds_ignore=False)
        notices = self._equip(job := protocol.RunBacktest(trace=records), wait=wait)
        report: Backtest = self._connection().ask(job, Backtest)
        if report.mismatches and not report.details:
            raise self._connection().disown("it explains none of its mismatches")
        return self._accepted(report, notices)

    def backtest_files(self, files: list[str]) -> list[Backtest | str]:
        """For each file of the trace cache: a report without details, or the error of `backtest`."""
        if self._fitter and self._fitter.has_unknowns:
            if len(files) > 1:
                return [answer for file in files for answer in self.backtest_files([file])]
            try:
                self._fit_to(Path(files[0]), heeds_ignore=False)
            except ModelError as error:
                return [str(error)]
        worker = self._connection()
        try:
            job = protocol.RunBacktests(files=[str(worker.lend(Path(file))) for file in files])
        except OSError as error:
            raise InputError(f"the cache changed while it was in use: {error}") from None
        notices = self._equip(job, wait=True)
        try:
            reports: list[Backtest] = worker.ask(job, list[Backtest])
            if len(reports) != len(files):
                raise worker.disown(f"it has {len(reports)} reports for {len(files)} traces")
        except ModelError as error:
            # Only the trace that is to blame should get the error.
            if len(files) == 1:
                return [str(error)]
            return [answer for file in files for answer in self.backtest_files([file])]
        return [self._complete(report, notices) or report for report in reports]

    def search(
        self,
        trace: Trace,
        options: SearchOptions = SearchOptions(),
        *,
        checkpoint: Path | str | None = None,
        on_progress: Watcher | None = None,
    ) -> Search:
        """Goes on from where the last search stopped, if that was the same one and had more to do.

        `checkpoint` is a file that keeps the search for other processes. `on_progress` is called about twice
        a second, and ends the search by returning True.
        """
        if not self._searching.acquire(blocking=False):
            raise InputError("this model is in the middle of a search: use start_search for another")
        try:
            job = search_job(trace, options)
            self._fit_to(trace)
            return self._search_with_goals(job, checkpoint, on_progress)
        finally:
            self._searching.release()

    def start_search(
        self, trace: Trace, options: SearchOptions = SearchOptions(), *, checkpoint: Path | str | None = None
    ) -> BackgroundSearch:
        """Searches in a worker of its own, so that this model stays free for other jobs."""
        source_with_goals(self.source, search_job(trace, options).options)
        self._fit_to(trace)
        fixed, twin_of = structs.replace(trace, steps=list(trace.steps)), self._twins()

        def search(on_progress: Watcher) -> Search:
            with twin_of(self.source) as twin:
                return twin.search(fixed, options, checkpoint=checkpoint, on_progress=on_progress)

        return BackgroundSearch(search)

    def simulate(self, trace: Trace, actions: Sequence[Action]) -> list[Prediction]:
        """CPython's predictions from where the trace ends, up to an error, a death or the level's end."""
        self._fit_to(trace)
        request = protocol.RunSimulation(trace=pack(trace), actions=checked_moves(actions))
        predictions: list[Prediction] = self._connection().ask(request, list[Prediction])
        if not min(1, len(actions)) <= len(predictions) <= len(actions):
            raise self._connection().disown(f"it has {len(predictions)} steps for {len(actions)} actions")
        return predictions

    def compilation(self) -> Compilation:
        """Waits for the build. Raises BuildError if it fails."""
        if (seconds := self._numba_seconds) is not None:
            return Compilation(engine="numba", functions=[], obstacles=[], compile_seconds=seconds, cpp=None)
        build = self._build or Build(self.source)
        kernel = build.wait()
        manifest = kernel.manifest()
        return Compilation(
            engine="python" if manifest.blocked_by else "native",
            functions=[] if manifest.blocked_by else manifest.native_functions,
            obstacles=manifest.obstacles,
            compile_seconds=build.seconds,
            cpp=kernel.cpp.read_text(encoding="utf-8"),
        )

    def _load(self) -> None:
        try:
            self._connection()
        except ModelError:
            # Other candidates than the first may load.
            if not (self._fitter and self._fitter.has_unknowns):
                raise
            self._fit_to(Trace(bytes(SIDE * SIDE)))
            self._connection()

    def _fit_to(self, trace: Trace | bytes | Path, *, heeds_ignore: bool = True) -> None:
        if self._fitter:
            self._use(self._fitter.choices_for(trace, heeds_ignore=heeds_ignore))

    def _use(self, choices: Choices) -> None:
        if choices != self.choices:
            self.choices = choices
            self._close_aimed()
            if self._worker and self._worker.is_open:
                self._send_source(self._worker)

    def _send_source(self, worker: Connection) -> None:
        try:
            loaded = worker.ask(protocol.Load(self.source, self.name, self.choices), protocol.Loaded)
        except ModelError:
            worker.close()
            raise
        self._numba_seconds = loaded.numba_seconds

    def _connection(self) -> Connection:
        if not (self._worker and self._worker.is_open):
            self._worker = Connection(launch.worker(self._workspace), self.name)
            self._send_source(self._worker)
            if self._build and self._numba_seconds is not None:
                self._build.cancel()
                self._build = None
        return self._worker

    def _twins(self) -> Callable[[str], "WorldModel"]:
        return partial(
            WorldModel, name=self.name, engine=self._engine, workspace=self._workspace, choices=self.choices
        )

    def _close_aimed(self) -> None:
        if aimed := self._aimed:
            self._aimed = None
            aimed.close()

    def _search_with_goals(
        self, job: protocol.RunSearch, checkpoint: Path | str | None, on_progress: Watcher | None
    ) -> Search:
        with_goals = source_with_goals(self.source, job.options)
        if with_goals == self.source:
            return self._search(job, checkpoint, on_progress)
        if not (self._aimed and self._aimed.source == with_goals):
            self._close_aimed()
            self._aimed = self._twins()(with_goals)
        with naming_goals(self.source, self.name, job.options) as rename:
            return self._with_assignment(rename(self._aimed._search(job, checkpoint, on_progress)))

    def _search(
        self, job: protocol.RunSearch, checkpoint: Path | str | None, watcher: Watcher | None
    ) -> Search:
        file = (
            Checkpoint(Path(checkpoint), self.source, self.choices, job) if checkpoint is not None else None
        )
        notices = self._equip(job, wait=True)
        return self._accepted(drive(self._connection(), job, file, watcher), notices)

    def _with_assignment[R: Report](self, report: R) -> R:
        if self._fitter:
            self._fitter.tell(report)
        return report

    def _accepted[R: Report](self, report: R, notices: list[str]) -> R:
        if refusal := self._complete(report, notices):
            raise BuildError(refusal)
        return report

    def _equip(self, job: protocol.Job, *, wait: bool) -> list[str]:
        """Gives the job its kernel. Returns the notices about that."""
        job.may_use_numba = self._engine != "python"
        if self._build and (wait or self._engine == "native" or self._build.is_ready()):
            try:
                kernel = self._build.usable()
                job.kernel = str(self._connection().lend(kernel.folder))
            except (BuildError, OSError) as error:
                if self._engine == "native":
                    raise BuildError(f"{self.name} has no native kernel: {error}") from None
                return [f"{self.name} runs in CPython: {error}"]
        return []

    def _complete(self, report: Report, notices: list[str]) -> str | None:
        """Adds what only the host knows. Returns why the report will not do for the engine asked for."""
        self._with_assignment(report).notices += notices
        report.compile_seconds = self._build.seconds if self._build else self._numba_seconds or 0.0
        if self._engine == "native" and report.engine == "python":
            return next(iter(report.notices), f"{self.name} left most of its steps to CPython")
        return None
