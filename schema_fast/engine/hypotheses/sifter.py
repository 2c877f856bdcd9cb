"""Takes sets of assignments through a whole history. csrc/engine/fit/sieve.h takes them through an attempt.

Between attempts a model remembers nothing but its globals. So the assignments that have left the same globals
go on together, and an unknown of one level is not tried again for each survivor of another.
"""

from collections import defaultdict
from collections.abc import Collection, Generator, Iterable
from contextlib import closing
from functools import partial
from typing import NamedTuple

from schema_fast import _core
from schema_fast.core.actions import RESET
from schema_fast.core.errors import ModelError
from schema_fast.core.grid import Grid
from schema_fast.core.packed import pack
from schema_fast.core.trace import Trace
from schema_fast.engine.hypotheses.messages import Claim
from schema_fast.engine.hypotheses.reading import Aliased, Reader
from schema_fast.engine.hypotheses.worlds import Stage, World

NONE, ALL = 0, 1

type Assignments = int
"""A set of them, by its number in the chooser's diagram."""
type Cost = tuple[int, int]
"""Mispredicted steps and, in a greedy pass, wrong cells."""
type _Party = tuple[World | None, Cost, Assignments]


class Mesh(NamedTuple):
    most_misses: int = 0
    is_greedy: bool = False


class Attempt(NamedTuple):
    level: int
    entry: Grid
    records: bytes
    waived: set[int]
    is_played: bool


def attempts_in(trace: Trace, waived: Collection[int]) -> list[Attempt]:
    """The last is the present one, even if it has no step yet."""
    attempts, start, entry = [], 0, trace.grid

    def attempt_until(end: int) -> Attempt:
        level = trace.level_before(start)
        records = pack(Trace(trace.grid_before(start), level, steps=trace.steps[start:end]))
        return Attempt(level, entry, records, {i - start for i in waived if start <= i < end}, end > start)

    for index, step in enumerate(trace.steps):
        is_reset, has_left = step.action.id == RESET, step.level != trace.level_before(index)
        if is_reset or has_left:
            attempts.append(attempt_until(index + (not is_reset)))
            start, entry = index + 1, step.grid if has_left else entry
    return [*(attempt for attempt in attempts if attempt.is_played), attempt_until(len(trace.steps))]


class Sifter:
    """Unless it `shares_runs`, each assignment gets a fresh run of the model, and goes through alone."""

    def __init__(self, stage: Stage, reader: Reader, attempts: list[Attempt], *, shares_runs: bool) -> None:
        self._stage, self._reader, self._chooser = stage, reader, reader.chooser
        self._attempts, self._shares_runs = attempts, shares_runs
        self.load_error: ModelError | None = None
        self.has_loaded = False

    def sift(
        self, candidates: Assignments, mesh: Mesh, *, enters: bool = False, claim: Claim | None = None
    ) -> tuple[Cost, Assignments]:
        """The least wrong of those that come through. Raises TooManyTrials.

        If it `enters`, they must be able to start the present attempt. With a `claim`, they must deny it.
        """
        attempts = [attempt for attempt in self._attempts if attempt.is_played or enters or claim]
        refuted = self._chooser.refuted
        while True:
            try:
                sift = self._sift_together if self._shares_runs else self._sift_singly
                parties = list(sift(candidates, attempts, mesh, claim))
                break
            except (_core.Entangled, _core.Disagreement):
                # One trial's write to a global can make the engines differ on the next.
                if not self._shares_runs:
                    raise
                self._shares_runs = False
            except Aliased:
                self._shares_runs = self._reader.leaves_holes = False
            self._chooser.refuted = refuted
        least = min((cost for _, cost, _ in parties), default=(0, 0))
        return least, self._chooser.diagram.any_of([share for _, cost, share in parties if cost == least])

    def _trials(self, candidates: Assignments) -> Generator[_core.Trials]:
        trials = _core.Trials(self._chooser, candidates)
        try:
            while trials.next():
                yield trials
        finally:
            trials.finish()

    def _load(self) -> bool:
        try:
            self._stage.load()
        except ModelError as error:
            self.load_error = self.load_error or error
            self._chooser.refuted += 1
            return False
        self.has_loaded = True
        return True

    def _play(
        self, attempt: Attempt, is_entered: bool, party: _Party, mesh: Mesh, claim: Claim | None
    ) -> dict[Cost, Assignments]:
        if not (is_entered or attempt.is_played):
            return {}
        sieve = _core.Sieve(self._chooser, self._stage.kernel, is_entered, party[2], party[1])
        sieve.sift(attempt.records, attempt.waived, *mesh)
        if claim and attempt is self._attempts[-1]:
            sieve.keep_doubters(claim.plan, claim.clears)
        return sieve.survivors()

    def _sift_singly(
        self, candidates: Assignments, attempts: list[Attempt], mesh: Mesh, claim: Claim | None
    ) -> list[_Party]:
        parties: list[_Party] = []
        with closing(self._trials(candidates)) as trials:
            for trial in trials:
                cost: Cost | None = (0, 0) if self._load() else None
                for attempt in attempts:
                    if cost:
                        is_entered = self._stage.enter(attempt.level, attempt.entry, watches=False)
                        cost = min(
                            self._play(attempt, is_entered, (None, cost, ALL), mesh, claim), default=None
                        )
                        # A step may have changed a table through another name, given at the top level.
                        self._reader.check_copies()
                if cost:
                    parties.append((None, cost, trial.share()))
                    mesh = mesh._replace(most_misses=cost[0])
        self._chooser.upheld = len(parties)
        return parties

    def _sift_together(
        self, candidates: Assignments, attempts: list[Attempt], mesh: Mesh, claim: Claim | None
    ) -> Iterable[_Party]:
        with closing(self._loads(candidates)) as loads:
            parties: Iterable[_Party] = loads
            for number in range(len(attempts)):
                parties = self._pass(parties, attempts[: number + 1], mesh, claim)
            return [(None, cost, share) for _, cost, share in parties]

    def _loads(self, candidates: Assignments) -> Generator[_Party]:
        """One at a time, as there may be many, and few get past the first attempt."""
        with closing(self._trials(candidates)) as trials:
            for trial in trials:
                if self._load():
                    trial.finish()
                    yield self._stage.world(), (0, 0), trial.share()

    def _pass(
        self, parties: Iterable[_Party], attempts: list[Attempt], mesh: Mesh, claim: Claim | None
    ) -> list[_Party]:
        """Through the last of the attempts."""
        *earlier, attempt = attempts
        worlds: dict[bytes, World] = {}
        shares: dict[tuple[bytes, Cost], list[Assignments]] = defaultdict(list)
        for world, cost, candidates in parties:
            assert world
            with closing(self._trials(candidates)) as trials:
                for trial in trials:
                    trial.finish()
                    self._stage.return_to(world, partial(self._replay, candidates, earlier))
                    trial.resume()
                    is_entered = self._stage.enter(attempt.level, attempt.entry, watches=True)
                    trial.finish()
                    found = self._play(attempt, is_entered, (world, cost, trial.share()), mesh, claim)
                    for after, share in found.items():
                        left = self._stage.world()
                        worlds.setdefault(left.portrait.data, left)
                        shares[left.portrait.data, after].append(share)
                        if mesh.is_greedy:
                            mesh = mesh._replace(most_misses=min(mesh.most_misses, after[0]))
        least = min((cost for _, cost in shares), default=None)
        return [
            (worlds[portrait], cost, self._chooser.diagram.any_of(sets))
            for (portrait, cost), sets in shares.items()
            if cost == least or not mesh.is_greedy
        ]

    def _replay(self, candidates: Assignments, attempts: list[Attempt]) -> None:
        """Any one of the candidates leaves the same globals as the rest."""
        with closing(self._trials(candidates)) as trials:
            next(trials)
            self._stage.load()
            self._stage.pass_through([(attempt.level, attempt.entry) for attempt in attempts])
