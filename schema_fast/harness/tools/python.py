"""The tool that runs the agent's own code."""

from typing import Annotated

from msgspec import Meta

from schema_fast.harness.run import Run
from schema_fast.harness.tools.base import Answer, Tool


class RunPython(Tool):
    """Run Python in a session that keeps its variables. You get what it prints, and its last expression.

    It can use the workspace's files, and cannot reach the game. It stops after `seconds`. It has at hand:
    - `history`: each step, with .index .level .action .x .y .level_up .dead .before .after
    - `grid` and `level`: the present ones. Grids are read-only numpy arrays, grid[y, x]; `np` is numpy.
    - `model`: world_model.py as a module, and `state`: its hidden state now. None if the model cannot run.
    - `advance(state, grid, action)` gives .grid .state .level_up .dead, and `simulate("1 6:3,4")` a list
    - `search(actions=, goal=, subgoals=, max_depth=, seconds=, level=)`: native; gives .plan .outcome .states
    - `frames(step)`: that step's animation. `objects(grid)`: each with .colour .x .y .width .height .cells
    - `show(grid)`, `show(grid, left, top, right, bottom)` and `changes(before, after)` print as the tools do
    """

    name = "run_python"
    code: str
    seconds: Annotated[float, Meta(gt=0, le=600)] = 60

    def use(self, run: Run) -> Answer:
        # The code may replace the model, and every version is kept.
        run.theory.versions.keep_present()
        finished = run.session.execute(self.code.encode(errors="replace").decode(), self.seconds)
        run.theory.doubt()
        return Answer(finished.output or "(no output)", is_error=finished.failed)
