"""The tools of a run. Each is defined once, by a class: its name, description, arguments and effect."""

from inspect import cleandoc
from typing import Annotated, Any, ClassVar

import msgspec
from msgspec import Meta, Struct

from schema_fast.core.actions import parse_actions
from schema_fast.core.errors import InputError
from schema_fast.core.grid import SIDE
from schema_fast.engine.results import SearchOptions
from schema_fast.games.game import GameError
from schema_fast.harness import reports
from schema_fast.harness.errors import Refusal
from schema_fast.harness.events import ToolFinished, ToolStarted
from schema_fast.harness.perception import Box, show
from schema_fast.harness.run import Run
from schema_fast.harness.workspace import MODEL_NAME

Coordinate = Annotated[int, Meta(ge=0, lt=SIDE)]


class Tool(Struct, forbid_unknown_fields=True):
    name: ClassVar[str]

    @classmethod
    def description(cls) -> str:
        return cleandoc(cls.__doc__ or "")

    @classmethod
    def parameters(cls) -> dict[str, Any]:
        """The JSON schema of the arguments."""
        schema = msgspec.json.schema(cls)["$defs"][cls.__name__]
        return {key: value for key, value in schema.items() if key not in ("title", "description")}

    def use(self, run: Run) -> str:
        raise NotImplementedError


class Observe(Tool):
    """Show the grid as it is now, or as it was before the action numbered `step` (from 0).

    Each cell is one hex digit. The two top lines give x, tens over units, and the margin gives y.
    `left`, `top`, `right` and `bottom` crop the view, and are included in it.
    """

    name = "observe"
    step: Annotated[int, Meta(ge=0)] | None = None
    left: Coordinate = 0
    top: Coordinate = 0
    right: Coordinate = SIDE - 1
    bottom: Coordinate = SIDE - 1

    def use(self, run: Run) -> str:
        box, steps = Box(self.left, self.top, self.right, self.bottom), run.trace.steps
        if box.left > box.right or box.top > box.bottom:
            raise Refusal(f"the crop {box} is empty")
        index = len(steps) if self.step is None else self.step
        if index > len(steps):
            raise Refusal(f"there is no step {index}: {len(steps)} actions have been taken")
        caption = reports.position(run) if index == len(steps) else f"Before action {steps[index].action}:"
        return f"{caption}\n{show(steps[index - 1].grid if index else run.trace.grid, box=box)}"


class ReadFile(Tool):
    """Read a file in your workspace."""

    name = "read_file"
    path: str = MODEL_NAME

    def use(self, run: Run) -> str:
        return run.workspace.read(self.path)


class WriteFile(Tool):
    """Create or replace a file in your workspace. Saving world_model.py also backtests it."""

    name = "write_file"
    content: str
    path: str = MODEL_NAME

    def use(self, run: Run) -> str:
        run.workspace.write(self.path, self.content)
        return _saved(run, self.path)


class EditFile(Tool):
    """Replace `old`, which must occur exactly once, with `new`. Saving world_model.py also backtests it."""

    name = "edit_file"
    old: str
    new: str
    path: str = MODEL_NAME

    def use(self, run: Run) -> str:
        run.workspace.edit(self.path, self.old, self.new)
        return _saved(run, self.path)


class Backtest(Tool):
    """Check world_model.py against every action so far, and show its first mistake in each level.

    A green result certifies the model, until the next edit or action.
    """

    name = "backtest"

    def use(self, run: Run) -> str:
        return reports.backtest_report(run.theory.backtest(), run.trace)


class Search(Tool):
    """Look for a plan that clears the level from here, in the certified model. It costs no actions.

    `actions` lists the moves to try, as in "1 2 6:10,20". Without it they come from the model's
    search_actions, or else from the legal actions.
    """

    name = "search"
    actions: str | None = None
    max_depth: Annotated[int, Meta(ge=1, le=1_000_000)] | None = None

    def use(self, run: Run) -> str:
        moves = parse_actions(self.actions or "") or None
        options = SearchOptions(actions=moves, max_depth=self.max_depth, seconds=run.settings.seconds)
        return reports.search_report(run.theory.search(options))


class CommitActions(Tool):
    """Act on the real game. `actions` is a plan such as "1 1 4 6:10,20", and `reason` says why.

    One action needs no model. Several need a certified one. Each step is checked against the model, and
    the first difference drops the rest of the plan. "0", by itself, restarts the level.
    """

    name = "commit_actions"
    actions: str
    reason: str = ""

    def use(self, run: Run) -> str:
        return reports.commit_report(run.gate.commit_actions(parse_actions(self.actions), self.reason), run)


TOOLS: dict[str, type[Tool]] = {
    tool.name: tool for tool in (Observe, ReadFile, WriteFile, EditFile, Backtest, Search, CommitActions)
}


def call_tool(run: Run, name: str, arguments: dict[str, Any], call_id: str) -> ToolFinished:
    """Logs the call and its answer. The caller's mistakes come back as answers, with `is_error` set."""
    turn = run.gate.turn
    run.log.append(ToolStarted(turn, call_id, name, arguments))
    try:
        output, is_error = _parse(name, arguments).use(run), False
    except GameError:
        raise  # The game may now be ahead of the log, so the run cannot go on.
    except InputError as error:
        output, is_error = str(error), True
    answer = ToolFinished(turn, call_id, name, output, is_error)
    run.log.append(answer)
    return answer


def _parse(name: str, arguments: dict[str, Any]) -> Tool:
    if name not in TOOLS:
        raise Refusal(f"there is no tool {name}: the tools are {', '.join(TOOLS)}")
    try:
        return msgspec.convert(arguments, TOOLS[name], strict=False)
    except ValueError as error:
        raise Refusal(f"bad arguments for {name}: {error}") from None


def _saved(run: Run, path: str) -> str:
    if not run.workspace.is_model(path):
        return f"Saved {path}."
    try:
        return f"Saved {path}. {Backtest().use(run)}"
    except InputError as error:
        raise InputError(f"Saved {path}, but it cannot be used: {error}") from None
