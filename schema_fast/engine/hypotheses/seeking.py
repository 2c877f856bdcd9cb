"""Searches several rival models at once, in the worker. csrc/engine/jury.h makes one kernel of them."""

import math
import sys
import time
from collections.abc import Callable
from random import Random

from schema_fast import _core
from schema_fast.core.actions import CLICK, Action
from schema_fast.core.errors import ModelError
from schema_fast.core.grid import SIDE, differing_cells
from schema_fast.core.packed import OUTCOMES
from schema_fast.engine import limits
from schema_fast.engine.bytecode import compile_model
from schema_fast.engine.hypotheses.messages import Change, Rival, RunSeek, SeekOutcome, Sought
from schema_fast.engine.ignoring import IgnoringModel
from schema_fast.engine.linker import Linker, LoadedKernel
from schema_fast.engine.numba_model import NumbaModel, is_numba
from schema_fast.engine.results import SearchOptions
from schema_fast.engine.search.leaks import describe_leak
from schema_fast.engine.search.request import offered_moves, techniques_of
from schema_fast.engine.tallies import with_engine
from schema_fast.engine.unknowns import Unknowns

# These count steps rather than seconds, so that a small problem has the same answer on every machine.
_EXACT_STEPS = 200_000
"""Of single rivals, for the exact search before the guided ones join in."""
_LEAST_STEPS_TO_BETTER, _TIMES_TO_BETTER = 8_000, 4
_TRIAL_WALKS, _STEPS_A_WALK = 3, 40

type _Juror = tuple[_core.Kernel, _core.Position]
type _Plan = list[tuple[int, int | None, int | None]]


class _OutOfTime(Exception):
    pass


def seek(job: RunSeek, load_kernel: Callable[[str], LoadedKernel]) -> Sought | None:
    try:
        return _Seeking(job, load_kernel).run()
    except _OutOfTime:
        return None if job.is_brief else Sought(outcome="time")


class _Seeking:
    def __init__(self, job: RunSeek, load_kernel: Callable[[str], LoadedKernel]) -> None:
        self._job, self._started = job, time.perf_counter()
        self._subjects = {subject.name: subject for subject in job.subjects}
        self._codes = {each.name: compile_model(each.source, each.name) for each in job.subjects}
        self._kernels = {each.name: load_kernel(each.kernel) for each in job.subjects if each.kernel}
        self._most_moves = sys.maxsize if job.max_depth is None else job.max_depth
        self._offered, self._offers_clicks = offered_moves(job.legal, job.actions)
        self._jurors = list(map(self._seat, job.rivals))
        self._jury = _core.Jury(self._jurors, self._offered, self._offers_clicks)

    def run(self) -> Sought:
        outcome, plan = self._find()
        if outcome == "time" and self._job.is_brief:
            raise _OutOfTime
        report, tally = Sought(outcome=outcome), _core.Tally()
        if plan:
            report.plan = [Action(*action) for action in plan]
            self._jury.most_steps = sys.maxsize
            report.leaders = self._jury.split_by(plan)[1]
            report.predictions = [self._predict(number, report.plan) for number in range(len(self._jurors))]
        for kernel, _ in self._jurors:
            tally.take(kernel)
        report.transitions = tally.native_steps + tally.fallbacks
        report.seconds = time.perf_counter() - self._started
        names = " or ".join(self._subjects)
        return with_engine(report, tally, "native" if self._kernels else "python", names)

    @property
    def _seconds_left(self) -> float:
        return max(0, self._job.seconds - (time.perf_counter() - self._started))

    def _seat(self, rival: Rival, *, is_hurried: bool = True) -> _Juror:
        if is_hurried and not self._seconds_left:
            raise _OutOfTime
        limits.allow_memory(SearchOptions().memory)
        model = IgnoringModel(self._codes[rival.model], Unknowns(rival.choices))
        model.heeds_ignore = True
        linker = Linker(NumbaModel(model) if is_numba(model) else model, self._kernels.get(rival.model))
        kernel = _core.Kernel(linker)
        position = kernel.position_after(self._job.trace)
        kernel.start_branching()
        return kernel, position

    def _find(self) -> tuple[SeekOutcome, _Plan | None]:
        jury, aim = self._jury, self._job.aim
        jury.bits_to_beat, jury.needs_all = 0.0 if aim == "split" else None, aim == "win"
        jury.most_steps = _EXACT_STEPS // len(self._jurors)
        outcome, plan = jury.search({"bfs"}, False, self._most_moves, self._seconds_left)
        if outcome == "time" and self._job.is_brief:
            raise _OutOfTime
        if jury.steps > jury.most_steps and not plan:
            outcome = "time"
        is_thorough = not plan and (outcome == "time" or (self._offers_clicks and aim != "win"))
        if is_thorough:
            if self._job.is_brief:
                raise _OutOfTime
            jury.most_steps = sys.maxsize
            techniques = techniques_of(SearchOptions(without=[] if aim == "win" else ["gauges"]))
            later, plan = jury.search(techniques, True, self._most_moves, self._seconds_left)
            outcome = later if outcome == "time" else outcome
        self._refuse_leaks()
        if plan:
            return "found", self._best_value(plan, is_thorough) if aim == "split" else plan
        if outcome == "exhausted":
            return "fatal" if jury.has_seen_fatal_split and aim == "split" else "same", None
        return "depth" if outcome == "depth" else "time", None

    def _best_value(self, best: _Plan, is_thorough: bool) -> _Plan:
        """The plan that gives the most bits for each action. `best` is the shortest that gives any."""
        jury, count = self._jury, len(self._jurors)
        jury.most_steps = sys.maxsize
        bits = jury.split_by(best)[0]
        if not (value := bits / len(best)):
            raise self._leak(0)
        last_step = jury.steps + max(_TIMES_TO_BETTER * jury.steps, _LEAST_STEPS_TO_BETTER // count)
        while (most_moves := math.ceil(math.log2(count) / value - 1e-6) - 1) >= len(best):
            jury.bits_to_beat, jury.most_steps = bits, last_step
            outcome, plan = jury.search(
                {"bfs"}, is_thorough, min(most_moves, self._most_moves), self._seconds_left
            )
            if outcome == "time" and self._job.is_brief:
                raise _OutOfTime
            if not plan:
                break
            jury.most_steps = sys.maxsize
            if (bits := jury.split_by(plan)[0]) / len(plan) > value + 1e-9:
                best, value = plan, bits / len(plan)
        return best

    def _refuse_leaks(self) -> None:
        """A memo table changes no answer, but game state in a global sets a used run apart from a new one."""
        random = Random(0)
        clicks = [Action(CLICK, random.randrange(SIDE), random.randrange(SIDE)) for _ in range(8)]
        moves = [*self._offered, *clicks * self._offers_clicks]
        walks = [random.choices(moves, k=_STEPS_A_WALK) for _ in range(_TRIAL_WALKS)]

        def seen(juror: _Juror) -> list[object]:
            kernel, position = juror
            return [(step.grid, step.flags) for walk in walks for step in kernel.simulate(position, walk)]

        writers = [number for number, (kernel, _) in enumerate(self._jurors) if kernel.written_global()]
        for count, number in enumerate(writers):
            if count > 1 and not self._seconds_left:
                break
            if seen(self._jurors[number]) != seen(self._seat(self._job.rivals[number], is_hurried=False)):
                raise self._leak(number)

    def _leak(self, number: int) -> ModelError:
        name = self._job.rivals[number].model
        written = self._jurors[number][0].written_global()
        return ModelError(describe_leak(self._subjects[name].source, name, written))

    def _predict(self, number: int, plan: list[Action]) -> list[Change]:
        rival, (kernel, position) = self._job.rivals[number], self._jurors[number]
        # What the search has left in a global must not shape the answer.
        if kernel.written_global():
            kernel, position = self._seat(rival, is_hurried=False)
        changes: list[Change] = []
        before = position.grid
        for predicted in kernel.simulate(position, plan):
            outcome, after = OUTCOMES[predicted.flags], predicted.grid
            if after is None:
                return [*changes, Change([], outcome, predicted.error)]
            if outcome.dead:
                raise self._leak(number)
            cells = [] if outcome.clears else differing_cells(before, after)
            changes.append(Change([(x, y, after[y * SIDE + x]) for x, y in cells], outcome))
            before = after
        return changes
