"""Backtest, search and simulation, as the worker runs them. Each starts from a fresh run of the model."""

import os
import sys
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import cast

from schema_fast import _core
from schema_fast.compiler.cache import Kernel
from schema_fast.core.actions import CLICK, LAST_ACTION, RESET, Action
from schema_fast.core.errors import InputError, ModelError
from schema_fast.core.grid import SIDE
from schema_fast.core.trace import Outcome, Trace
from schema_fast.engine import limits, protocol
from schema_fast.engine.cpython import FLAG_BITS, Model, compile_model
from schema_fast.engine.leaks import describe_leak
from schema_fast.engine.linker import Linker, LoadedKernel
from schema_fast.engine.numba_model import NumbaLinker, NumbaModel, is_numba
from schema_fast.engine.results import (
    Backtest,
    Mismatch,
    Prediction,
    Report,
    Search,
    SearchOptions,
    SearchOutcome,
    difference,
)

_MOST_NOTICES = 5


def _packed(trace: Trace) -> _core.Trace:
    packed = _core.Trace(trace.grid, trace.level)
    for step in trace.steps:
        flags = sum(bit for flag, bit in FLAG_BITS.items() if getattr(step.outcome, flag))
        packed.append(step.action, step.grid, step.level, flags)
    return packed


def _prediction(predicted: _core.Predicted) -> Prediction:
    outcome = Outcome(**{flag: bool(predicted.flags & bit) for flag, bit in FLAG_BITS.items()})
    return Prediction(predicted.grid, outcome, predicted.error or None)


def _legal_actions(trace: Trace) -> list[Action]:
    """Every point is worth a click, for all that is known of the game."""
    ids = [number for number in dict.fromkeys(trace.legal) if RESET < number <= LAST_ACTION]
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
        # numba freezes the globals that it reads, so one run of such a model serves every job.
        self._numba = NumbaModel(model) if is_numba(model) else None
        self._unused_model: Model | None = model
        self._load_kernel = cache(lambda folder: LoadedKernel(Kernel(Path(folder))))
        self._distrusted: str | None = None

    def loaded(self) -> protocol.Loaded:
        return protocol.Loaded(self._numba.compile_seconds if self._numba else None)

    def backtest(self, request: protocol.RunBacktest) -> Backtest:
        return self._run(request, lambda linker: self._backtest(linker, request.trace))

    def search(self, request: protocol.RunSearch) -> Search:
        # Outgrown tables stay mapped, though empty.
        limits.allow_memory(2 * request.options.memory)
        return self._run(request, lambda linker: self._search(linker, request.trace, request.options))

    def simulate(self, request: protocol.RunSimulation) -> list[Prediction]:
        return self._simulate(request.trace, request.actions)

    def _link(self, kernel: LoadedKernel | None) -> Linker:
        model, self._unused_model = self._numba or self._unused_model or Model(self._code), None
        return Linker(model, kernel)

    def _run[R: Report](self, request: protocol.Job, job: Callable[[Linker], R]) -> R:
        """Does the job over again in CPython if the kernel is caught out."""
        wants_kernel = request.kernel or (self._numba and request.may_use_numba)
        if wants_kernel and not self._distrusted:
            try:
                return job(
                    NumbaLinker(self._numba) if self._numba else self._link(self._load_kernel(request.kernel))
                )
            except OSError as error:
                self._distrusted = f"its kernel cannot be loaded: {error}"
            except _core.Disagreement as error:
                self._distrusted = str(error)
        report = job(self._link(None))
        if wants_kernel:
            report.notices.append(f"{self._name} runs in CPython, as {self._distrusted}")
        return report

    def _backtest(self, linker: Linker, trace: Trace) -> Backtest:
        kernel, packed = _core.Kernel(linker), _packed(trace)
        started = time.perf_counter()
        found = kernel.backtest(packed)
        seconds = time.perf_counter() - started - kernel.checking_seconds
        details = []
        for index, predicted in found.details:
            step, prediction = trace.steps[index], _prediction(predicted)
            reason = difference(prediction, step) or ""
            details.append(Mismatch(index, trace.level_before(index), step.action, reason, prediction))
        report = Backtest(
            transitions=found.transitions,
            seconds=seconds,
            init_seconds=kernel.entering_seconds,
            mismatches=found.mismatches,
            details=details,
            win_condition_mismatches=found.win_condition_mismatches,
            stopped_early=found.stopped_early,
        )
        return self._with_engine(report, kernel, linker)

    def _search(self, linker: Linker, trace: Trace, options: SearchOptions) -> Search:
        actions = options.actions
        if actions is None and not linker.model.has_hook("search_actions"):
            actions = _legal_actions(trace)
        kernel = _core.Kernel(linker)
        start = kernel.position_after(_packed(trace))
        kernel.start_branching()
        started = time.perf_counter()
        bfs = _core.Bfs(kernel, start, actions)
        depth = sys.maxsize if options.max_depth is None else options.max_depth
        threads = options.threads or len(os.sched_getaffinity(0))
        try:
            found = bfs.run(depth, options.seconds, options.memory, threads)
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
        self._with_engine(report, kernel, linker)
        written = kernel.written_global()
        # Code that is all native, and writes to no global, has nowhere to hide anything.
        is_suspect = written or not kernel.native_steps or kernel.fallbacks or kernel.reasons
        if is_suspect and not bfs.is_repeatable(min(0.1 + report.seconds / 4, 1 if written else 0.2)):
            written = written or kernel.written_global()
            raise ModelError(describe_leak(self._source, self._name, written))
        if report.plan and not self._wins(trace, report.plan):
            if report.engine != "python":
                raise _core.Disagreement("a plan from its kernel failed there")
            raise ModelError(describe_leak(self._source, self._name, written))
        return report

    def _simulate(self, trace: Trace, actions: list[Action]) -> list[Prediction]:
        kernel = _core.Kernel(self._link(None))
        return list(map(_prediction, kernel.simulate(kernel.position_after(_packed(trace)), actions)))

    def _wins(self, trace: Trace, plan: list[Action]) -> bool:
        predictions = self._simulate(trace, plan)
        return (
            len(predictions) == len(plan)
            and predictions[-1].outcome.clears
            and not predictions[-1].outcome.dead
        )

    def _with_engine[R: Report](self, report: R, kernel: _core.Kernel, linker: Linker) -> R:
        if linker.engine == "python":
            return report
        report.fallbacks = kernel.fallbacks
        report.engine = linker.engine if kernel.native_steps >= kernel.fallbacks else "python"
        if linker.refuted:
            report.notices.append(
                f"{self._name} runs in CPython, as {linker.refuted} is rebound where the compiler cannot see"
            )
        for (line, what), count in sorted(kernel.reasons.items(), key=lambda reason: -reason[1])[
            :_MOST_NOTICES
        ]:
            place = f"{self._name}, line {line}" if line else self._name
            steps = "every step" if not count else "1 step" if count == 1 else f"{count} steps"
            report.notices.append(f"{place}: {steps} ran in CPython, as the kernel does not handle {what}")
        return report
