"""What went wrong in a profile's runs, by cause."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from textwrap import shorten
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec import Struct

from schema_fast.core.events import read_packed
from schema_fast.core.trace import Step

Cause = Literal["repeated_mispredictions", "wasted_probes", "failed_searches", "early_stops", "tool_errors"]

_MOST_EXAMPLES, _LONGEST_EXAMPLE = 5, 400


class Weakness(Struct, frozen=True):
    """It happened `count` times, in `runs` runs. The `examples` are the worst."""

    cause: Cause
    count: int
    runs: int
    examples: list[str]


class _Finding(NamedTuple):
    cause: Cause
    times: int
    text: str


class _Row(Struct):
    plan: list[Any] | None = None
    probe: bool = False
    surprise: str = ""
    outcome: str = ""
    name: str = ""
    output: str = ""
    is_error: bool = False
    state: str = ""
    reason: str = ""


@dataclass
class _Level:
    actions: int = 0
    probes: int = 0
    surprises: list[str] = field(default_factory=list)
    failed_searches: list[str] = field(default_factory=list)


def mine(runs: Iterable[tuple[Path, Sequence[int]]]) -> list[Weakness]:
    """Takes each run's folder and baselines. The most widespread come first, and none names a game."""
    found: dict[Cause, list[tuple[int, _Finding]]] = defaultdict(list)
    for number, (folder, baselines) in enumerate(runs, 1):
        reading = _Reading()
        read_packed(folder, reading.add)
        for finding in reading.findings(baselines):
            found[finding.cause].append((number, finding))
    weaknesses = (_weakness(cause, findings) for cause, findings in found.items())
    return sorted(weaknesses, key=lambda weakness: (-weakness.runs, -weakness.count))


def _weakness(cause: Cause, findings: list[tuple[int, _Finding]]) -> Weakness:
    worst = sorted(findings, key=lambda pair: -pair[1].times)[:_MOST_EXAMPLES]
    return Weakness(
        cause,
        count=sum(finding.times for _, finding in findings),
        runs=len({number for number, _ in findings}),
        examples=[shorten(f"run {number}, {finding.text}", _LONGEST_EXAMPLE) for number, finding in worst],
    )


class _Reading:
    def __init__(self) -> None:
        self._levels = [_Level()]
        self._acted_on = self._levels[0]
        self._is_probing = False
        self._failed_search: str | None = None
        self._errors: dict[str, list[str]] = defaultdict(list)
        self._ending = _Row()

    def add(self, kind: str | None, line: bytes, step: Step | None) -> None:
        level = self._levels[-1]
        if step:
            level.actions += 1
            level.probes += self._is_probing
            self._acted_on = level
            self._levels += [_Level()] * step.outcome.clears
        elif kind == "model_mispredicted":
            self._acted_on.surprises.append(_decode(line).surprise)
        elif kind == "search_finished":
            row = _decode(line)
            self._failed_search = row.outcome if row.plan is None else None
        elif kind == "tool_finished" and (row := _decode(line)).is_error:
            self._errors[row.name].append(row.output)
        elif kind in ("turn_committed", "run_finished"):
            self._ending = _decode(line)
            self._is_probing = self._ending.probe or len(self._ending.plan or ()) == 1
            # A failure that a later search made good cost no action.
            level.failed_searches += filter(None, [self._failed_search])
            self._failed_search = None

    def findings(self, baselines: Sequence[int]) -> Iterator[_Finding]:
        for number, (level, baseline) in enumerate(zip(self._levels, baselines, strict=False)):
            where = f"level {number}"
            if (count := len(level.surprises)) > 1:
                text = f"{where}: the model was refuted {count} times, last by this: {level.surprises[-1]}"
                yield _Finding("repeated_mispredictions", count, text)
            if (count := min(level.probes, level.actions - baseline)) > 0:
                text = f"{where}: {level.probes} of {level.actions} actions were probes, {count} too many"
                yield _Finding("wasted_probes", count, text)
            for outcome, count in Counter(level.failed_searches).items():
                yield _Finding(
                    "failed_searches", count, f"{where}: {count} x no plan, with the outcome {outcome}"
                )
        if self._ending.state != "WIN":
            yield _Finding("early_stops", 1, f"level {len(self._levels) - 1}: {self._ending.reason}")
        for tool, errors in self._errors.items():
            commonest = Counter(errors).most_common(1)[0][0]
            yield _Finding("tool_errors", len(errors), f"{len(errors)} x {tool} failed, as in: {commonest}")


def _decode(line: bytes) -> _Row:
    return msgspec.json.decode(line, type=_Row)
