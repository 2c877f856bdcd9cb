"""Backtest, search and simulation, as the worker runs them. Each starts from a fresh run of the model."""

import sys
import time
from collections.abc import Buffer, Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import cast

from schema_fast import _core
from schema_fast.compiler.cache import Kernel
from schema_fast.core import trace_cache
from schema_fast.core.actions import CLICK, LAST_ACTION, RESET, Action
from schema_fast.core.errors import InputError, ModelError
from schema_fast.core.grid import SIDE
from schema_fast.core.packed import OUTCOMES, step_from
from schema_fast.core.processes import thread_count
from schema_fast.engine import limits, protocol
from schema_fast.engine.containment import is_self_contained
from schema_fast.engine.cpython import Model, compile_model
from schema_fast.engine.leaks import describe_leak
from schema_fast.engine.linker import Linker, LoadedKernel
from schema_fast.engine.numba_model import NumbaLinker, NumbaModel, is_numba
from schema_fast.engine.replay import Start, replays_alike
from schema_fast.engine.results import (
    Backtest,
    EngineName,
    Mismatch,
    Prediction,
    Report,
    Search,
    SearchOutcome,
    difference,
)

_MOST_NOTICES = 5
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


def _legal_actions(legal: tuple[int, ...]) -> list[Action]:
    """Every point is worth a click, for all that is known of the game."""
    ids = [number for number in dict.fromkeys(legal) if RESET < number <= LAST_ACTION]
    if not ids:
        raise InputError(
            "the trace names no legal actions: give --actions, or define search_actions in the model"
        )
    clicks = [Action(CLICK, x, y) for y in range(SIDE) for x in range(SIDE)] if CLICK in ids else []
    return [Action(number) for number in ids if number != CLICK] + clicks


class Jobs:
    def __init__(self, request: protocol.Load) -> None:
        self._source, self._name = request.source, request.name
        self._code = compile_model(request.source, request.name)
        model = Model(self._code)
        self._lists_moves = model.has_hook("search_actions")
        self._numba = NumbaModel(model) if is_numba(model) else None
        self._unused_model: Model | None = self._numba or model
        self._load_kernel = cache(lambda folder: LoadedKernel(Kernel(Path(folder))))
        self._distrusted: str | None = None
        self._backtesters: dict[_Engine, _core.Backtester] = {}

    def loaded(self) -> protocol.Loaded:
        return protocol.Loaded(self._numba.compile_seconds if self._numba else None)

    def backtest(self, request: protocol.RunBacktest) -> Backtest:
        return self._run(request, partial(self._backtest, request.trace, has_details=True))

    def backtests(self, request: protocol.RunBacktests) -> list[Backtest]:
        try:
            traces = map(trace_cache.load, request.files)
            return [self._run(request, partial(self._backtest, trace, has_details=False)) for trace in traces]
        except (OSError, ValueError) as error:
            raise InputError(f"the cache changed while it was in use: {error}") from None

    def search(self, request: protocol.RunSearch) -> Search:
        # Outgrown tables stay mapped, though empty, and so does most of each thread's arena.
        reserved = thread_count(request.options.threads) * _RESERVED_BY_A_THREAD
        limits.allow_memory(2 * request.options.memory + reserved)
        return self._run(request, partial(self._search, request))

    def simulate(self, request: protocol.RunSimulation) -> list[Prediction]:
        return self._simulate(request.trace, request.actions)

    def _fresh_model(self) -> Model:
        if model := self._unused_model:
            self._unused_model = None
            return model
        return self._numba.with_globals_of(Model(self._code)) if self._numba else Model(self._code)

    def _link(self, engine: _Engine) -> Linker:
        model = self._fresh_model()
        is_jitted = isinstance(model, NumbaModel) and engine.name == "numba"
        return NumbaLinker(cast(NumbaModel, model)) if is_jitted else Linker(model, engine.kernel)

    def _link_another(self, engine: _Engine) -> Linker:
        # Each kernel that a backtester keeps has reserved memory, which is not the model's doing.
        limits.allow_memory()
        return self._link(engine)

    def _run[R: Report](self, request: protocol.Job, job: Callable[[_Engine], R]) -> R:
        """Does the job over again in CPython if the kernel is caught out."""
        wants_kernel = request.kernel or (self._numba and request.may_use_numba)
        if wants_kernel and not self._distrusted:
            try:
                return job(
                    _Engine("numba") if self._numba else _Engine("native", self._load_kernel(request.kernel))
                )
            except OSError as error:
                self._distrusted = f"its kernel cannot be loaded: {error}"
            except _core.Disagreement as error:
                self._distrusted = str(error)
        report = job(_CPYTHON)
        if wants_kernel:
            report.notices.append(f"{self._name} runs in CPython, as {self._distrusted}")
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
        return self._with_engine(report, tally, engine)

    def _start(self, trace: bytes, engine: _Engine, *, is_checked: bool = True) -> Start:
        kernel = _core.Kernel(self._link(engine), is_checked)
        position = kernel.position_after(trace)
        kernel.start_branching()
        return Start(kernel, position)

    def _search(self, request: protocol.RunSearch, engine: _Engine) -> Search:
        trace, options, actions = request.trace, request.options, request.options.actions
        if actions is None and not self._lists_moves:
            actions = _legal_actions(request.legal)
        kernel, start = searched = self._start(trace, engine)
        started = time.perf_counter()
        bfs = _core.Bfs(kernel, start, actions)
        depth = sys.maxsize if options.max_depth is None else options.max_depth
        try:
            found = bfs.run(depth, options.seconds, options.memory, thread_count(options.threads))
        except _core.Disagreement:
            # During a search, neither engine sees what the other writes to a global.
            if written := kernel.written_global():
                raise ModelError(describe_leak(self._source, self._name, written)) from None
            raise
        report = Search(
            transitions=found.transitions,
            seconds=time.perf_counter() - started - kernel.checking_seconds,
            outcome=cast(SearchOutcome, found.outcome),
            plan=[Action(*action) for action in found.plan] if found.plan else None,
            optimal=found.optimal,
            states=found.states,
            depth=found.depth,
            threads=found.threads,
            errors=found.errors,
            first_error=found.first_error,
        )
        self._with_engine(report, kernel, engine)
        written = kernel.written_global()
        seconds = min(0.2 + report.seconds / 8, 1) if written else min(0.05 + report.seconds / 8, 0.2)
        # Code that is all native, and writes to no global, has nowhere to hide anything.
        is_suspect = written or not kernel.native_steps or kernel.fallbacks or kernel.reasons
        if is_suspect and not bfs.is_repeatable(seconds / 2):
            raise ModelError(describe_leak(self._source, self._name, written or kernel.written_global()))
        afresh = partial(self._start, trace, engine, is_checked=False)
        if written and not replays_alike(bfs, searched, afresh, seconds):
            raise ModelError(describe_leak(self._source, self._name, written))
        if report.plan and not self._wins(trace, report.plan):
            if report.engine != "python":
                raise _core.Disagreement("a plan from its kernel failed there")
            raise ModelError(describe_leak(self._source, self._name, written))
        return report

    def _simulate(self, trace: bytes, actions: list[Action]) -> list[Prediction]:
        kernel = _core.Kernel(self._link(_CPYTHON))
        return list(map(_prediction, kernel.simulate(kernel.position_after(trace), actions)))

    def _wins(self, trace: bytes, plan: list[Action]) -> bool:
        predictions = self._simulate(trace, plan)
        return (
            len(predictions) == len(plan)
            and predictions[-1].outcome.clears
            and not predictions[-1].outcome.dead
        )

    def _with_engine[R: Report](self, report: R, tally: _core.Tally, engine: _Engine) -> R:
        if engine.name == "python":
            return report
        report.fallbacks = tally.fallbacks
        report.engine = engine.name if tally.native_steps >= tally.fallbacks else "python"
        if tally.refuted:
            report.notices.append(
                f"{self._name} runs in CPython, as {tally.refuted} is rebound where the compiler cannot see"
            )
        for (line, what), count in sorted(tally.reasons.items(), key=lambda reason: -reason[1])[
            :_MOST_NOTICES
        ]:
            place = f"{self._name}, line {line}" if line else self._name
            steps = "every step" if not count else "1 step" if count == 1 else f"{count} steps"
            report.notices.append(f"{place}: {steps} ran in CPython, as the kernel does not handle {what}")
        return report
