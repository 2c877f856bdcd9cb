"""Tells in a report which engine did the work, and why any of it was left to CPython."""

from schema_fast import _core
from schema_fast.engine.results import EngineName, Report

_MOST_NOTICES = 5


def with_engine[R: Report](report: R, tally: _core.Tally, engine: EngineName, model: str) -> R:
    if engine == "python":
        return report
    report.fallbacks = tally.fallbacks
    report.engine = engine if tally.native_steps >= tally.fallbacks else "python"
    if tally.refuted:
        report.notices.append(
            f"{model} runs in CPython, as {tally.refuted} is rebound where the compiler cannot see"
        )
    for (line, what), count in sorted(tally.reasons.items(), key=lambda reason: -reason[1])[:_MOST_NOTICES]:
        place = f"{model}, line {line}" if line else model
        steps = "every step" if not count else "1 step" if count == 1 else f"{count} steps"
        report.notices.append(f"{place}: {steps} ran in CPython, as the kernel does not handle {what}")
    return report
