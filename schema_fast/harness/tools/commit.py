"""The tool that acts on the game."""

from schema_fast.core.actions import Action, parse_actions, spaced
from schema_fast.core.errors import InputError
from schema_fast.games.game import GameError
from schema_fast.harness import reports
from schema_fast.harness.errors import Refusal
from schema_fast.harness.events import Expectation
from schema_fast.harness.run import Run
from schema_fast.harness.tools.base import Answer, Index, Tool
from schema_fast.harness.tools.data import Committed, Position
from schema_fast.harness.verdicts import standing


class CommitActions(Tool):
    """Act on the real game. `actions` is a plan such as "1 1 4 6:10,20". "0", by itself, restarts the level.

    `reason` says why, and `note` is a reminder that `observe` will show you. One action needs no model.
    Several need a certified one: each step is checked against it, and the first difference drops the rest.
    `expect` says how the plan should end, and a plan that the model says will end otherwise is refused.
    Changes are told by object, as "WIDTHxHEIGHT colour(number) at x,y", where x,y was its top left corner.

    `probe` takes up to 10 actions with no model and no prediction, tells what each did, and stops at one
    that changes nothing but a step bar. `resume`, instead of `actions`, takes up what was last dropped.
    `waive` lists recorded steps whose mismatch you judge harmless: they no longer stand in the way of a
    certificate, unless the model goes wrong there in another way or most steps are waived. It needs a
    `reason`, with or without actions. `risky` is for a run whose instructions ask for it.
    """

    name = "commit_actions"
    acts = True
    actions: str = ""
    reason: str = ""
    expect: Expectation | None = None
    note: str = ""
    probe: bool = False
    resume: bool = False
    waive: tuple[Index, ...] = ()
    risky: bool | None = None

    def use(self, run: Run) -> Answer:
        plan = self._plan(run)
        if not self.waive:
            return self._commit(run, plan)
        run.theory.waive(self.waive, self.reason)
        waived = f"Waived the mismatch at step {spaced(self.waive)}."
        try:
            answer = self._commit(run, plan) if plan else Answer(standing(run.theory))
            return Answer(f"{waived} {answer.output}", data=answer.data)
        except GameError:
            raise
        except InputError as error:
            raise Refusal(f"{waived} But {error}") from None

    def _plan(self, run: Run) -> list[Action]:
        if not self.resume:
            return parse_actions(self.actions)
        if self.actions.strip():
            raise Refusal("give `actions` or `resume`, not both")
        if not run.gate.dropped:
            raise Refusal("there is no dropped plan to resume")
        return list(run.gate.dropped)

    def _commit(self, run: Run, plan: list[Action]) -> Answer:
        expect = self.expect or (run.gate.expectation if self.resume and not self.probe else None)
        commit = run.gate.commit_actions(
            plan, self.reason, expect=expect, note=self.note, probe=self.probe, risky=self.risky
        )
        done = Committed([step.action for step in commit.steps], commit.steps[-1].outcome, Position.of(run))
        return Answer(reports.commit_report(commit, run, probe=self.probe), data=done)
