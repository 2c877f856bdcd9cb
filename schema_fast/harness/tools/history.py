"""The tool that looks back over the run."""

from collections.abc import Iterator
from itertools import groupby
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from schema_fast.core.actions import LAST_ACTION, RESET
from schema_fast.core.grid import SIDE, Grid
from schema_fast.core.trace import Outcome, Trace
from schema_fast.harness import reports
from schema_fast.harness.cells import WHOLE, array_of
from schema_fast.harness.changes import show_changes, tell_changes
from schema_fast.harness.errors import Refusal
from schema_fast.harness.perception import HEX, counted, show
from schema_fast.harness.picture import picture
from schema_fast.harness.run import Run
from schema_fast.harness.tools.base import Answer, Index, Tool, parse_crop
from schema_fast.harness.tools.data import Exact, ExactStep, Runs

_MOST_FRAMES_TOLD = 24
_MOST_FRAMES_DRAWN = 10


class ReadHistory(Tool):
    """Tell what past actions changed, by object. Steps count all actions, from 0.

    With `step`, it tells that one in full, with its animation frame by frame. Then `crop`,
    "left,top,right,bottom", adds that part before and after, and `png` a picture of the frames.
    Otherwise it lists the last `count` steps, or the first `count` from `start`. `level`, `action` and `only`
    narrow the list, the last to steps that "ended" a level, were "animated", or left the grid "unchanged".
    `exact` lists instead the cells that changed, as "x,y:colours" along a row.
    """

    name = "read_history"
    step: Index | None = None
    start: Index | None = None
    count: Annotated[int, Meta(ge=1, le=100)] = 10
    level: Index | None = None
    action: Annotated[int, Meta(ge=RESET, le=LAST_ACTION)] | None = None
    only: Literal["ended", "animated", "unchanged"] | None = None
    crop: str | None = None
    png: bool = False
    exact: bool = False

    def use(self, run: Run) -> str | Answer:
        if self.step is not None:
            return self._one_step(run, self.step)
        if self.crop or self.png:
            raise Refusal("`crop` and `png` need a `step`")
        chosen = [index for index in range(self.start or 0, len(run.trace.steps)) if self._wants(run, index)]
        shown = chosen[-self.count :] if self.start is None else chosen[: self.count]
        heading = f"{len(shown)} of {counted(len(chosen), 'step')}. {' '.join(_levels(run.trace))}"
        if not self.exact:
            return "\n".join([heading.strip(), *(_line(run, index) for index in shown)])
        steps = [_exact(run, index) for index in shown]
        return Answer("\n".join([heading.strip(), *map(_exact_line, shown, steps)]), data=Exact(steps))

    def _wants(self, run: Run, index: int) -> bool:
        trace, step = run.trace, run.trace.steps[index]
        if self.level not in (None, trace.level_before(index)) or self.action not in (None, step.action.id):
            return False
        match self.only:
            case "ended":
                return step.outcome != Outcome()
            case "animated":
                return bool(run.gate.animation(index))
            case "unchanged":
                return step.grid == trace.grid_before(index)
        return True

    def _one_step(self, run: Run, index: int) -> Answer:
        if index >= len(run.trace.steps):
            raise Refusal(f"there is no step {index}: {counted(len(run.trace.steps), 'action')} so far")
        before, step, box = run.trace.grid_before(index), run.trace.steps[index], parse_crop(self.crop)
        after, frames = reports.last_of_level(run, index), run.gate.animation(index)
        lines = [
            f"Step {index} (level {run.trace.level_before(index)}, action {step.action}): {step.outcome}."
        ]
        if after:
            lines.append(show_changes(before, after, 40))
        if box != WHOLE:
            lines.append(f"{box} (before | after):\n{show(before, after or step.grid, box=box)}")
        if frames:
            lines.append(f"{counted(len(frames), 'animation frame')}, which `observe` can show:")
            lines += reports.animation_report(run, index, _MOST_FRAMES_TOLD)
        drawn = [before, *frames[:: -(-len(frames) // _MOST_FRAMES_DRAWN) or 1], step.grid]
        return Answer("\n".join(lines), png=picture(drawn, box) if self.png else None)


def _levels(trace: Trace) -> Iterator[str]:
    for level, run in groupby(range(len(trace.steps)), trace.level_before):
        indices = list(run)
        yield f"Level {level}: steps {indices[0]}-{indices[-1]}."


def _exact(run: Run, index: int) -> ExactStep:
    before, step = run.trace.grid_before(index), run.trace.steps[index]
    last = reports.last_of_level(run, index) if step.outcome.clears and not step.outcome.win else None
    last_frame = None if last is None else _runs(before, last)
    level = run.trace.level_before(index)
    return ExactStep(level, step.action, step.outcome, _runs(before, step.grid), last_frame)


def _runs(before: Grid, after: Grid) -> Runs:
    """One for each row that differs."""
    changed = array_of(before) != array_of(after)
    rows = np.flatnonzero(changed.any(axis=1))
    starts = rows * SIDE + changed[rows].argmax(axis=1)
    ends = (rows + 1) * SIDE - changed[rows, ::-1].argmax(axis=1)
    return [(start, after[start:end]) for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]


def _exact_line(index: int, step: ExactStep) -> str:
    def told(runs: Runs) -> str:
        words = (f"{start % SIDE},{start // SIDE}:{cells.translate(HEX).decode()}" for start, cells in runs)
        return " ".join(words) or "no change"

    facts = [str(step.outcome)] * (step.outcome != Outcome())
    if step.last_frame is not None:
        facts.append(f"in its last frame, {told(step.last_frame)}")
    return f"{index} [{step.action}] {'; '.join([*facts, told(step.changes)])}"


def _line(run: Run, index: int) -> str:
    step, after = run.trace.steps[index], reports.last_of_level(run, index)
    if step.action.id == RESET:
        return f"{index} [{step.action}] RESET"
    facts = [str(step.outcome)] * (step.outcome != Outcome())
    if after:
        facts.append(tell_changes(run.trace.grid_before(index), after, 6))
    if frames := run.gate.animation(index):
        facts.append(counted(len(frames), "frame"))
    return f"{index} [{step.action}] {'; '.join(facts)}"
