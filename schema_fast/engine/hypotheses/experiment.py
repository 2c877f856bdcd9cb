"""Designs an experiment: finds the rivals, searches a sample of them, and checks the result against all."""

import math
import time
from collections.abc import Collection, Sequence
from itertools import batched
from typing import Literal

import msgspec
from msgspec import Struct, structs

from schema_fast.core.actions import Action
from schema_fast.core.errors import InputError
from schema_fast.core.packed import pack
from schema_fast.core.trace import Trace
from schema_fast.engine.aiming import aim as aimed_at
from schema_fast.engine.guesses import branches_of
from schema_fast.engine.hypotheses.examiner import Examiner, check_seconds
from schema_fast.engine.hypotheses.messages import (
    Aim,
    Assignment,
    Change,
    Claim,
    FitOptions,
    Fitted,
    Rival,
    RunFit,
    RunSeek,
    Sought,
    Subject,
)
from schema_fast.engine.results import Branch, Report
from schema_fast.engine.search.request import checked_moves, offered_moves

MOST_MODELS = 64
_JURY = 32
_MOST_IN_TURNS = 4096
"""Up to so many rivals are all searched, a jury at a time, before they are said to be alike."""
_DOUBTERS_A_ROUND, _MOST_ROUNDS = 2, 12


class ExperimentOptions(Struct, frozen=True, kw_only=True):
    """With no `level`, it starts where the trace ends. `actions` are the moves to try.

    With `seek_win`, half of the `seconds` go on a plan that clears the level under all the rivals. With a
    `branch` of the first model, the aim is only to exercise that.
    """

    level: int | None = None
    actions: list[Action] | None = None
    max_depth: int | None = None
    seconds: float = 10.0
    seek_win: bool = True
    branch: str | None = None


class Theorist(Struct, frozen=True):
    model: str
    assignment: Assignment


class Camp(Struct, frozen=True):
    """Rivals that predict the same `changes`, one for each action up to the end of the level."""

    rivals: list[Theorist]
    changes: list[Change]


class Experiment(Report, kw_only=True):
    """`plan` tells the `camps` apart, which is worth that many `bits`. `winning_plan` wins under all rivals.

    There are so many `rivals`, of which `searched` were. The models in `refuted` are wrong more often than
    another, and are no rivals. Those that are have that many `mismatches`.
    """

    outcome: Literal["found", "same", "fatal", "depth", "time", "settled", "unreachable"]
    branch: Branch | None = None
    plan: list[Action] | None = None
    bits: float = 0.0
    camps: list[Camp] = msgspec.field(default_factory=list)
    winning_plan: list[Action] | None = None
    rivals: int | float
    searched: int
    refuted: list[str]
    mismatches: int


def design_experiment(
    examiner: Examiner,
    subjects: Sequence[Subject],
    trace: Trace,
    options: ExperimentOptions,
    waived: Collection[int] = (),
) -> Experiment:
    """Each subject has a name of its own."""
    check_seconds(options.seconds)
    if not 0 < len(subjects) <= MOST_MODELS:
        raise InputError(f"an experiment takes from 1 to {MOST_MODELS} models, not {len(subjects)}")
    if not 0 < (1 if options.max_depth is None else options.max_depth) < 1 << 60:
        raise InputError(f"an experiment needs a depth of 1 or more, not {options.max_depth}")
    if options.level is None and trace.steps and ((end := trace.steps[-1].outcome).dead or end.win):
        raise InputError(f"the trace ends with the {'level lost' if end.dead else 'game won'}: give a level")
    return _Design(examiner, subjects, trace, options, waived).run()


class _Design:
    def __init__(
        self,
        examiner: Examiner,
        subjects: Sequence[Subject],
        trace: Trace,
        options: ExperimentOptions,
        waived: Collection[int],
    ) -> None:
        self._examiner, self._options, self._legal = examiner, options, trace.legal
        self._actions = None if options.actions is None else checked_moves(options.actions)
        if self._actions == [] or offered_moves(trace.legal, self._actions) == ([], False):
            raise InputError("there is no action to try: the trace names no legal one, or --actions is empty")
        self._trace, self._waived = pack(trace), sorted(waived)
        self._start = self._trace if options.level is None else pack(trace.at_entry(options.level))
        self._work: list[Report] = []
        self._aimed: list[Subject] = []
        if options.branch is not None:
            first = subjects[0]
            self._aimed = [Subject(aimed_at(first.source, options.branch), f"{first.name} (aimed)")]
        fits = {subject: self._fit(subject, _JURY) for subject in subjects}
        self._mismatches = min(fitted.report.mismatches for fitted in fits.values())
        self._fits = {each: fit for each, fit in fits.items() if fit.report.mismatches == self._mismatches}
        self._refuted = [subject.name for subject in subjects if subject not in self._fits]
        if self._aimed and subjects[0] not in self._fits:
            raise InputError(f"{subjects[0].name} is refuted by the history, so its branches are no test")

    def run(self) -> Experiment:
        jury = _jury_from([fitted.sample for fitted in self._fits.values()])
        report = Experiment(
            outcome="settled",
            rivals=sum(fitted.report.count for fitted in self._fits.values()),
            searched=len(jury),
            refuted=self._refuted,
            mismatches=self._mismatches,
        )
        seconds, first = self._options.seconds, jury[0]
        if self._options.branch is not None:
            report.branch = branches_of(next(iter(self._fits)).source)[self._options.branch]
            jury.insert(0, structs.replace(first, model=self._aimed[0].name))
            sought = self._seek(jury, seconds, "first")
            _add_plan(report, sought, jury[1:])
            report.outcome = "unreachable" if sought.outcome == "same" else sought.outcome
        elif len(jury) > 1:
            self._split(report, jury, seconds / (1 + self._options.seek_win))
            if self._options.seek_win:
                report.winning_plan = self._seek([first], seconds / 2, "win").plan
        return self._with_work(report)

    def _split(self, report: Experiment, jury: list[Rival], seconds: float) -> None:
        started = time.monotonic()
        sought = self._seek(jury, seconds, "split")
        _add_plan(report, sought, jury)
        if sought.outcome in ("found", "time") or not len(jury) < report.rivals <= _MOST_IN_TURNS:
            return
        everyone = (rival for subject in self._fits for rival in self._fit(subject, _MOST_IN_TURNS).sample)
        for others in batched((rival for rival in everyone if rival not in jury), _JURY - 1):
            turn, left = [jury[0], *others], seconds - (time.monotonic() - started)
            if left <= 0 or (sought := self._seek(turn, left, "split")).outcome == "time":
                return
            if sought.plan:
                _add_plan(report, sought, turn)
                return
            report.searched += len(others)
            report.outcome = max(report.outcome, sought.outcome, key=("same", "fatal", "depth").index)

    def _fit(self, subject: Subject, sample: int, claim: Claim | None = None) -> Fitted:
        options = FitOptions(seconds=max(self._options.seconds, FitOptions().seconds), most=1)
        fitted = self._examiner.fit(
            RunFit(
                subject=subject,
                trace=self._trace,
                options=options,
                waived=self._waived,
                sample=sample,
                claim=claim,
                level=self._options.level,
            )
        )
        self._work.append(fitted.report)
        if not fitted.report.complete:
            fitted.report.notices.append(
                f"{subject.name} may have survivors that its fit had no time to find"
            )
        return fitted

    def _seek(self, jury: list[Rival], seconds: float, aim: Aim) -> Sought:
        """Any survivor that denies what the jury finds is added to it, for another search."""
        for _ in range(_MOST_ROUNDS):
            names = {rival.model for rival in jury}
            sought = self._examiner.seek(
                RunSeek(
                    subjects=[subject for subject in (*self._aimed, *self._fits) if subject.name in names],
                    rivals=jury,
                    trace=self._start,
                    legal=self._legal,
                    actions=self._actions,
                    aim=aim,
                    max_depth=self._options.max_depth,
                    seconds=seconds,
                )
            )
            self._work.append(sought)
            if not sought.plan or not (doubters := self._doubters(jury, Claim(sought.plan, aim == "win"))):
                return sought
            jury += doubters
            if (seconds := seconds - sought.seconds) <= 0:
                break
        return Sought(outcome="time")

    def _doubters(self, jury: list[Rival], claim: Claim) -> list[Rival]:
        return [
            rival
            for subject, fitted in self._fits.items()
            if claim.clears or fitted.report.count > sum(each.model == subject.name for each in jury)
            for rival in self._fit(subject, _DOUBTERS_A_ROUND, claim).sample
        ]

    def _with_work(self, report: Experiment) -> Experiment:
        report.engine = max(self._work, key=lambda work: work.transitions).engine
        for work in self._work:
            report.transitions += work.transitions
            report.fallbacks += work.fallbacks
            report.seconds += work.seconds
            report.compile_seconds += work.compile_seconds
        report.notices = list(dict.fromkeys(notice for work in self._work for notice in work.notices))
        return report


def _jury_from(samples: list[list[Rival]]) -> list[Rival]:
    """The models share the seats evenly, but for those that some cannot fill."""
    share = next((n for n in range(_JURY, 1, -1) if sum(min(n, len(each)) for each in samples) <= _JURY), 1)
    return [
        sample[place]
        for sample in samples
        for place in sorted({n * (len(sample) - 1) // max(1, share - 1) for n in range(share)})
    ]


def _add_plan(report: Experiment, sought: Sought, jury: list[Rival]) -> None:
    """`jury` is the end of the one that was searched."""
    report.outcome, report.plan, report.searched = sought.outcome, sought.plan, len(jury)
    camps: dict[int, Camp] = {}
    found = list(zip(sought.leaders, sought.predictions, strict=False))[-len(jury) :]
    for rival, (leader, changes) in zip(jury, found, strict=False):
        camps.setdefault(leader, Camp([], changes)).rivals.append(Theorist(rival.model, rival.assignment))
    report.camps = list(camps.values())
    report.bits = sum(
        len(camp.rivals) / len(jury) * math.log2(len(jury) / len(camp.rivals)) for camp in report.camps
    )
