"""The host's end of the worker that fits models and searches rivals. One serves any number of models."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from msgspec import structs

from schema_fast.compiler.cache import Build, is_built
from schema_fast.compiler.toolchain import BuildError
from schema_fast.core.errors import InputError
from schema_fast.engine.connection import Connection
from schema_fast.engine.hypotheses.holes import with_holes
from schema_fast.engine.hypotheses.messages import Answer, Fitted, RunFit, RunSeek, Sought, Subject
from schema_fast.engine.launch import Launch
from schema_fast.engine.results import EngineChoice, Report, check_engine
from schema_fast.engine.syntax import parse_model, uses_numba

WORKER = "schema_fast.engine.hypotheses.worker"
_BRIEF_SECONDS = 0.3
"""CPython has this long first, as most jobs are over long before a kernel could be built."""
_MOST_LISTED = 1_000_000


def check_seconds(seconds: float) -> None:
    if not 0 < seconds < math.inf:
        raise InputError(f"the seconds must be a number above 0, not {seconds}")


def _is_numbas(subject: Subject) -> bool:
    return "numba" in subject.source and uses_numba(parse_model(subject.source, subject.name))


class Examiner:
    """Its process starts with the first job. `workspace` is the folder that the models' code runs in."""

    def __init__(self, engine: EngineChoice = "auto", workspace: Path | None = None) -> None:
        check_engine(engine)
        self._engine, self._workspace = engine, workspace
        self._worker: Connection | None = None

    def close(self) -> None:
        if self._worker:
            self._worker.close()

    def fit(self, job: RunFit) -> Fitted:
        check_seconds(seconds := job.options.seconds)
        if not 0 < job.options.most <= _MOST_LISTED:
            raise InputError(f"a fit lists from 1 to {_MOST_LISTED:,} assignments, not {job.options.most}")

        def equipped(subjects: list[Subject], is_brief: bool) -> RunFit:
            options = structs.replace(
                job.options, seconds=min(seconds, _BRIEF_SECONDS) if is_brief else seconds
            )
            return structs.replace(job, subject=subjects[0], options=options, is_brief=is_brief)

        fitted: Fitted = self._ask([job.subject], [with_holes(job.subject.source).source], equipped, Fitted)
        return fitted

    def seek(self, job: RunSeek) -> Sought:
        def equipped(subjects: list[Subject], is_brief: bool) -> RunSeek:
            seconds = min(job.seconds, _BRIEF_SECONDS) if is_brief else job.seconds
            return structs.replace(job, subjects=subjects, seconds=seconds, is_brief=is_brief)

        sought: Sought = self._ask(job.subjects, [each.source for each in job.subjects], equipped, Sought)
        if sought.plan and len(sought.predictions) != len(job.rivals):
            raise self._connection(job.subjects).disown("it does not say what each rival predicts")
        return sought

    def _connection(self, subjects: Sequence[Subject]) -> Connection:
        if not (self._worker and self._worker.is_open):
            self._worker = Connection(Launch(WORKER, self._workspace), subjects[0].name)
        return self._worker

    def _ask(
        self,
        subjects: list[Subject],
        sources: list[str],
        equipped: Callable[[list[Subject], bool], RunFit | RunSeek],
        kind: Any,
    ) -> Any:
        """`sources` are what the subjects' kernels are built from."""
        worker = self._connection(subjects)
        compiled = {number: sources[number] for number, each in enumerate(subjects) if not _is_numbas(each)}
        may_spare_builds = self._engine == "auto" and not all(map(is_built, compiled.values()))
        if may_spare_builds and (found := worker.ask(equipped(subjects, True), Answer[kind]).found):
            return found
        notices: list[str] = []
        compile_seconds = 0.0
        if self._engine != "python":
            subjects = list(subjects)
            for number, source in compiled.items():
                build = Build(source)
                subjects[number] = self._with_kernel(subjects[number], build, worker, notices)
                compile_seconds += build.seconds
        if not (found := worker.ask(equipped(subjects, False), Answer[kind]).found):
            raise worker.disown("it is empty")
        report: Report = found.report if isinstance(found, Fitted) else found
        report.notices += notices
        report.compile_seconds = compile_seconds
        return found

    def _with_kernel(self, subject: Subject, build: Build, worker: Connection, notices: list[str]) -> Subject:
        try:
            return structs.replace(subject, kernel=str(worker.lend(build.usable().folder)))
        except (BuildError, OSError) as error:
            if self._engine == "native":
                raise BuildError(f"{subject.name} has no native kernel: {error}") from None
            notices.append(f"{subject.name} runs in CPython: {error}")
            return subject
        finally:
            build.cancel()
