"""The tool that tries a plan in the model."""

from itertools import pairwise

from schema_fast.core.actions import RESET, parse_actions
from schema_fast.engine.guesses import guesses_in, tell_guesses, tell_no_guesses
from schema_fast.harness import reports
from schema_fast.harness.changes import tell_changes
from schema_fast.harness.errors import Refusal
from schema_fast.harness.perception import listed
from schema_fast.harness.picture import picture
from schema_fast.harness.run import Run
from schema_fast.harness.tools.base import Answer, Tool
from schema_fast.harness.verdicts import standing

_LONGEST_PLAN = 2000


class Simulate(Tool):
    """Dry-run a plan such as "1 1 4 6:10,20" in the model, from the present position. It costs no actions.

    It tells how the plan ends, and which actions lean on rules that no recorded step has exercised. That
    check goes by branches of the model, so it misses a guess that is only a constant or a table's entry.
    `each` tells every step, `show` adds the last grid, and `png` a picture of that.
    """

    name = "simulate"
    actions: str
    each: bool = False
    show: bool = False
    png: bool = False

    def use(self, run: Run) -> Answer:
        plan = parse_actions(self.actions)
        if not 0 < len(plan) <= _LONGEST_PLAN or any(action.id == RESET for action in plan):
            raise Refusal(f"a dry run takes from 1 to {_LONGEST_PLAN} actions, and no RESET ({RESET})")
        run.gate.require_live_level()
        forecasts = run.theory.simulate(plan)
        grids = [run.trace.last_grid, *(forecast.grid for forecast in forecasts if forecast.grid)]
        last, moves = forecasts[-1], list(enumerate(pairwise(grids), 1))
        lines = [last.ending(len(forecasts), len(plan))]
        if self.each:
            lines += [f"{number} [{plan[number - 1]}] {tell_changes(*pair, 4)}" for number, pair in moves]
        else:
            lines.append(f"In all: {tell_changes(grids[0], grids[-1], 8)}")
            if idle := [number for number, (before, after) in moves[:-1] if before == after]:
                lines.append(f"Nothing changes at action {listed(idle, 12)}.")
        source = run.theory.source()
        lines += tell_guesses(guesses_in(plan, forecasts, source)) or [tell_no_guesses(source)]
        if self.show:
            lines.append(reports.shortest_view(grids[-1]))
        if not run.theory.certified:
            lines.append(standing(run.theory))
        return Answer("\n".join(lines), png=picture(grids[-1:]) if self.png else None)
