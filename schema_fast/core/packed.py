"""Traces in the engine's own form, which csrc/engine/trace.h describes."""

from collections.abc import Buffer

from msgspec import Struct

from schema_fast import _core
from schema_fast.core.actions import Action
from schema_fast.core.grid import Grid
from schema_fast.core.trace import Outcome, Step, Trace

FLAG_BITS = {"level_up": 1, "dead": 2, "win": 4}
OUTCOMES = tuple(
    Outcome(**{flag: bool(flags & bit) for flag, bit in FLAG_BITS.items()}) for flags in range(8)
)
"""By their flags."""
FLAGS = {outcome: flags for flags, outcome in enumerate(OUTCOMES)}


class PackedTrace(Struct):
    records: Buffer
    legal: tuple[int, ...]


def pack(trace: Trace) -> bytes:
    packed = _core.Trace(trace.grid, trace.level)
    for step in trace.steps:
        packed.append(step.action, step.grid, step.level, FLAGS[step.outcome])
    return bytes(packed)


def unpack(packed: PackedTrace) -> Trace:
    opening, *steps = (step_from(*record) for record in _core.records(packed.records))
    return Trace(opening.grid, opening.level, packed.legal, steps)


def step_from(action: tuple[int, int | None, int | None], grid: Grid, level: int, flags: int) -> Step:
    return Step(Action(*action), grid, level, OUTCOMES[flags])
