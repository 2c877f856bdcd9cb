"""One fit, as the worker runs it."""

import time
from contextlib import closing, suppress
from functools import reduce
from math import inf, prod

from schema_fast import _core
from schema_fast.core.errors import ModelError
from schema_fast.core.packed import PackedTrace, unpack
from schema_fast.engine.bytecode import compile_model
from schema_fast.engine.containment import is_self_contained
from schema_fast.engine.cpython import Model
from schema_fast.engine.hypotheses.holes import with_holes
from schema_fast.engine.hypotheses.inline import inline_declarations
from schema_fast.engine.hypotheses.messages import Assignment, Fit, Fitted, Rival, RunFit, Unknown
from schema_fast.engine.hypotheses.reading import Reader, ReadModel
from schema_fast.engine.hypotheses.sifter import ALL, NONE, Assignments, Cost, Mesh, Sifter, attempts_in
from schema_fast.engine.hypotheses.survivors import Survivors
from schema_fast.engine.hypotheses.worlds import Stage
from schema_fast.engine.linker import LoadedKernel
from schema_fast.engine.numba_model import NumbaModel, is_numba
from schema_fast.engine.results import EngineName
from schema_fast.engine.tallies import with_engine
from schema_fast.engine.unknowns import Choices, label

_GREEDY = Mesh(most_misses=2**32 - 1, is_greedy=True)
_EXACT_SHARE = 0.75
"""Of the time. The rest is for making do."""
_SECONDS_TO_PROVE_NEAREST = 3.0
_SECONDS_FOR_ONE = 3.0
"""To try one assignment, even in a brief job, or to find an earlier survivor than the one in force."""
_MOST_VALUES = 1000
_OUT_OF_TIME = (_core.TooManyTrials, MemoryError)


def fit(job: RunFit, kernel: LoadedKernel | None) -> Fitted | None:
    with closing(_core.Chooser(job.options.seconds)) as chooser:
        return _Fitting(job, kernel, chooser).run()


def _figure(count: int) -> int | float:
    return count if count <= 2**53 else float(min(count, 10**308))


class _Fitting:
    def __init__(self, job: RunFit, kernel: LoadedKernel | None, chooser: _core.Chooser) -> None:
        self._job, self._chooser, self._diagram = job, chooser, chooser.diagram
        self._engine: EngineName = "native" if kernel else "python"
        self._started = time.perf_counter()
        source, name = job.subject.source, job.subject.name
        compile_model(source, name)  # A syntax error is to be told of the text as it was written.
        self._code, self._prelude = (compile_model(text, name) for text in with_holes(source))
        self._reader, self._inline = Reader(chooser), inline_declarations(source)
        self._stage = Stage(self._load, kernel)
        attempts = attempts_in(trace := unpack(PackedTrace(job.trace, ())), job.waived)
        if job.level is not None:
            attempts = [each for each in attempts if each.is_played] + attempts_in(
                trace.at_entry(job.level), ()
            )
        self._sifter = Sifter(self._stage, self._reader, attempts, shares_runs=is_self_contained(source))
        self._is_complete = True

    def run(self) -> Fitted | None:
        try:
            cost, found = self._find()
            tried = self._chooser.refuted + max(1, self._chooser.upheld)
            sample = self._pick(found, cost) if self._job.sample else []
        except _OUT_OF_TIME:
            if self._job.is_brief:
                return None
            raise ModelError(
                f"{self._job.subject.name} is too slow to be fitted in {self._job.options.seconds:g} s"
            ) from None
        survivors = self._survivors(found)
        return Fitted(self._report(survivors, found, cost[0], tried), self._rival(survivors[0]), sample)

    def _load(self) -> Model:
        model = ReadModel(self._code, self._prelude, self._reader, heeds_ignore=self._job.heeds_ignore)
        while self._inline:
            self._reader.foresee(self._inline.pop(0), model.names)
        return NumbaModel(model) if is_numba(model) else model

    def _allow(self, share: float, most: float = inf) -> None:
        left = self._job.options.seconds - (time.perf_counter() - self._started)
        self._chooser.allow(min(most, left * (1 if self._job.is_brief else share)))

    def _sift(self, candidates: Assignments, mesh: Mesh) -> tuple[Cost, Assignments]:
        try:
            return self._sifter.sift(candidates, mesh)
        finally:
            if self._reader.misuse:
                raise ModelError(f"{self._job.subject.name}: {self._reader.misuse}")

    def _if_it_survives(self, choices: Choices) -> Assignments:
        self._chooser.allow(max(_SECONDS_FOR_ONE, self._job.options.seconds))
        with suppress(*_OUT_OF_TIME), self._reader.pinned(choices):
            if self._sift(ALL, Mesh())[1] != NONE:
                return self._around(self._point(choices))
        return NONE

    def _find(self) -> tuple[Cost, Assignments]:
        job, held = self._job, NONE
        if job.wants_first:
            if first := self._if_it_survives({}):
                self._is_complete = False
                return (0, 0), first
            held = self._if_it_survives(job.in_force) if job.in_force and not job.is_brief else NONE
        try:
            self._allow(_EXACT_SHARE, _SECONDS_FOR_ONE if held else inf)
            cost, found = self._sift(ALL, Mesh())
            if found != NONE:
                return cost, found
            if self._sifter.load_error and not self._sifter.has_loaded:
                raise self._sifter.load_error
            refuted, (cost, found) = self._chooser.refuted, self._sift(ALL, _GREEDY)
        except _OUT_OF_TIME:
            if self._job.is_brief:
                raise
            self._is_complete = False
            self._allow(1)
            return ((0, 0), held) if held else self._descend()
        if self._job.wants_nearest:
            try:
                self._allow(1, _SECONDS_TO_PROVE_NEAREST)
                cost, found = self._sift(ALL, Mesh(most_misses=cost[0]))
            except _OUT_OF_TIME:
                if job.is_brief:
                    raise
                self._is_complete = False
        self._chooser.refuted, self._chooser.upheld = refuted, 0
        return cost, found

    def _descend(self) -> tuple[Cost, Assignments]:
        """Changes one unknown at a time while that helps. It is for those too many to try together."""
        best = self._sift(self._around(self._point(self._job.in_force)), _GREEDY)
        with suppress(*_OUT_OF_TIME):
            unknown = unchanged = 0
            options: dict[int, list[int]] = {}
            while unchanged < len(self._reader.numbers):
                point = self._survivors(best[1] or ALL)[0]
                cost, found = self._sift(self._around(point, unknown), _GREEDY)
                unchanged += 1
                if found != NONE and (best[1] == NONE or cost < best[0]):
                    best, unchanged = (cost, found), 1
                options[unknown] = self._diagram.options(found, unknown) if found else [point[unknown]]
                unknown = (unknown + 1) % len(self._reader.numbers)
            box = (self._diagram.among(*each) for each in options.items())
            wider = self._sift(reduce(self._diagram.both, box, ALL), _GREEDY)
            best = wider if wider[1] != NONE and wider[0] <= best[0] else best
        if best[1] == NONE:
            raise self._sifter.load_error or _core.TooManyTrials()
        return best

    def _point(self, choices: Choices) -> list[int]:
        return [self._reader.chosen_in(choices, name) for name in self._reader.numbers]

    def _around(self, point: list[int], free: int | None = None) -> Assignments:
        fixed = (
            self._diagram.among(unknown, [each]) for unknown, each in enumerate(point) if unknown != free
        )
        return reduce(self._diagram.both, fixed, ALL)

    def _pick(self, found: Assignments, cost: Cost) -> list[Rival]:
        self._chooser.allow(self._job.options.seconds)
        _, able = self._sifter.sift(found, Mesh(most_misses=cost[0]), enters=True, claim=self._job.claim)
        # If none can start the attempt, it is for the next job to say why.
        picked = self._survivors(able if self._job.claim else able or found).sample(self._job.sample)
        return list(map(self._rival, picked))

    def _survivors(self, assignments: Assignments) -> Survivors:
        return Survivors(self._diagram, assignments, list(map(len, self._reader.candidates)))

    def _assignment(self, chosen: list[int]) -> Assignment:
        return {
            name: label(self._reader.candidates[unknown][chosen[unknown]], chosen[unknown])
            for name, unknown in self._reader.numbers.items()
        }

    def _rival(self, chosen: list[int]) -> Rival:
        choices = {name: number for name, number in zip(self._reader.numbers, chosen, strict=True) if number}
        return Rival(self._job.subject.name, choices, self._assignment(chosen))

    def _report(self, survivors: Survivors, found: Assignments, mismatches: int, tried: int) -> Fit:
        listed = list(map(self._assignment, survivors.first(self._job.options.most)))
        total, unknowns = prod(map(len, self._reader.candidates)), []
        for name, unknown in self._reader.numbers.items():
            candidates, left = self._reader.candidates[unknown], self._diagram.options(found, unknown)
            values = [label(candidates[number], number) for number in left[:_MOST_VALUES]]
            unknowns.append(Unknown(name, len(candidates), len(left), values))
        report = Fit(
            survivors=[] if mismatches else listed,
            nearest=listed if mismatches else [],
            mismatches=mismatches,
            count=_figure(survivors.count),
            assignments=_figure(total),
            tried=min(tried, total),
            complete=self._is_complete,
            unknowns=unknowns,
        )
        tally = self._stage.tally
        report.transitions = tally.native_steps + tally.fallbacks
        report.seconds = time.perf_counter() - self._started
        return with_engine(report, tally, self._engine, self._job.subject.name)
