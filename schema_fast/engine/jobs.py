"""Backtest, search and simulation, as the worker runs them. Each starts from a fresh run of the model."""

import time
from collections.abc import Buffer, Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import cast

from schema_fast import _core
from schema_fast.compiler.cache import Kernel
from schema_fast.compiler.manifest import ENTRY_POINTS
from schema_fast.core import trace_cache
from schema_fast.core.errors import InputError
from schema_fast.core.packed import OUTCOMES, step_from
from schema_fast.core.processes import thread_count
from schema_fast.engine import limits, protocol
from schema_fast.engine.bytecode import compile_model
from schema_fast.engine.containment import is_self_contained
from schema_fast.engine.cpython import Model
from schema_fast.engine.linker import Linker, LoadedKernel
from schema_fast.engine.numba_model import NumbaLinker, NumbaModel, is_numba
from schema_fast.engine.results import (
    Backtest,
    EngineName,
    Mismatch,
    Prediction,
    difference,
)
from schema_fast.engine.search.attempt import Links, Subject
from schema_fast.engine.search.session import Session
from schema_fast.engine.tallies import with_engine
from schema_fast.engine.unknowns import Unknowns

_RESERVED_BY_A_THREAD = 300 << 20


@dataclass(frozen=True)
class _Engine:
    name: EngineName
    kernel: LoadedKernel | None = None


_CPYTHON = _Engine("python")


def _prediction(predicted: _core.Predicted) -> Prediction:
    return Prediction(predicted.grid, OUTCOMES[predicted.flags], predicted.error or None)


def _mismatch(detail: _core.Detail) -> Mismatch:
    step, prediction = step_from(*detail.step), _prediction(detail.predicted)
    return Mismatch(detail.index, detail.level, step.action, difference(prediction, step) or "", prediction)


class Jobs:
    def __init__(self, request: protocol.Load) -> None:
        self._source, self._name = request.source, request.name
        self._code = compile_model(request.source, request.name)
        self._load = partial(Model, self._code, Unknowns(request.choices))
        model = self._load()
        self._hooks = {name for name in ENTRY_POINTS if model.has_hook(name)}
        self._numba = NumbaModel(model) if is_numba(model) else None
        self._unused_model: Model | None = self._numba or model
        self._load_kernel = cache(lambda folder: LoadedKernel(Kernel(Path(folder))))
        self._distrusted: str | None = None
        self._backtesters: dict[_Engine, _core.Backtester] = {}
        self._session: Session | None = None
        self._session_engine = _CPYTHON

    def loaded(self) -> protocol.Loaded:
        return protocol.Loaded(self._numba.compile_seconds if self._numba else None)

    def backtest(self, request: protocol.RunBacktest) -> Backtest:
        return self._checked_backtest(request, request.trace, has_details=True)

    def backtests(self, request: protocol.RunBacktests) -> list[Backtest]:
        try:
            traces = map(trace_cache.load, request.files)
            return [self._checked_backtest(request, trace, has_details=False) for trace in traces]
        except (OSError, ValueError) as error:
            raise InputError(f"the cache changed while it was in use: {error}") from None

    def search(self, request: protocol.RunSearch) -> protocol.SearchTurn:
        # Outgrown tables stay mapped, though empty, and so does most of each thread's arena.
        reserved = thread_count(request.options.threads) * _RESERVED_BY_A_THREAD
        limits.allow_memory(2 * request.options.memory + reserved)
        turn = self._run(request, partial(self._search, request))
        if turn.report:
            turn.report.notices += self._distrust(request)
        return turn

    def save_search(self, request: protocol.SaveSearch) -> bytes:
        assert self._session
        return self._session.saved_piece(request.offset)

    def simulate(self, request: protocol.RunSimulation) -> list[Prediction]:
        kernel = _core.Kernel(self._link(_CPYTHON))
        return list(map(_prediction, kernel.simulate(kernel.position_after(request.trace), request.actions)))

    def _fresh_model(self) -> Model:
        if model := self._unused_model:
            self._unused_model = None
            return model
        return self._numba.with_globals_of(self._load()) if self._numba else self._load()

    def _link(self, engine: _Engine) -> Linker:
        model = self._fresh_model()
        is_jitted = isinstance(model, NumbaModel) and engine.name == "numba"
        return NumbaLinker(cast(NumbaModel, model)) if is_jitted else Linker(model, engine.kernel)

    def _link_another(self, engine: _Engine) -> Linker:
        # Each kernel that a backtester keeps has reserved memory, which is not the model's doing.
        limits.allow_memory()
        return self._link(engine)

    def _run[R](self, request: protocol.Job, job: Callable[[_Engine], R]) -> R:
        """Does the job over again in CPython if the kernel is caught out."""
        if self._wants_kernel(request) and not self._distrusted:
            try:
                return job(
                    _Engine("numba") if self._numba else _Engine("native", self._load_kernel(request.kernel))
                )
            except OSError as error:
                self._distrusted = f"its kernel cannot be loaded: {error}"
            except _core.Disagreement as error:
                self._distrusted = str(error)
        return job(_CPYTHON)

    def _wants_kernel(self, request: protocol.Job) -> bool:
        return bool(request.kernel or (self._numba and request.may_use_numba))

    def _distrust(self, request: protocol.Job) -> list[str]:
        is_distrusted = self._distrusted and self._wants_kernel(request)
        return [f"{self._name} runs in CPython, as {self._distrusted}"] if is_distrusted else []

    def _checked_backtest(self, request: protocol.Job, trace: Buffer, *, has_details: bool) -> Backtest:
        report = self._run(request, partial(self._backtest, trace, has_details=has_details))
        report.notices += self._distrust(request)
        return report

    def _backtest(self, trace: Buffer, engine: _Engine, *, has_details: bool) -> Backtest:
        # It is put back only if it comes through.
        backtester = self._backtesters.pop(engine, None) or _core.Backtester(
            partial(self._link_another, engine), is_self_contained(self._source)
        )
        started = time.perf_counter()
        found = backtester.run(trace, has_details)
        seconds, tally = time.perf_counter() - started, backtester.tally
        self._backtesters[engine] = backtester
        report = Backtest(
            transitions=found.transitions,
            seconds=seconds - tally.checking_seconds,
            init_seconds=tally.entering_seconds,
            mismatches=found.mismatches,
            details=list(map(_mismatch, found.details)),
            win_condition_mismatches=found.win_condition_mismatches,
            stopped_early=found.stopped_early,
        )
        return with_engine(report, tally, engine.name, self._name)

    def _search(self, request: protocol.RunSearch, engine: _Engine) -> protocol.SearchTurn:
        session, self._session = self._session, None
        if not (session and self._session_engine == engine and session.can_take(request)):
            del session  # Its memory is the next one's to use.
            parts = engine.kernel.manifest.parts if engine.kernel else []
            links = Links(partial(self._link, engine), partial(self._link, _CPYTHON))
            session = Session(Subject(self._source, self._name, self._hooks, parts), links, request)
        turn = session.turn(
            request, lambda report, tally: with_engine(report, tally, engine.name, self._name)
        )
        if not turn.report or turn.report.can_continue:
            self._session, self._session_engine = session, engine
        return turn
