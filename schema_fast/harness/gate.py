"""The gate: the only code that acts on a game."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile

from isal import isal_zlib
from msgspec import Struct

from schema_fast.core.actions import RESET, Action, check_action
from schema_fast.core.errors import InputError
from schema_fast.core.grid import SIDE, Grid, grid_rows, repainted
from schema_fast.core.trace import Outcome, Step, Trace
from schema_fast.engine.connection import WorkerKilled
from schema_fast.engine.forecast import Forecast
from schema_fast.games.game import Frame, Game
from schema_fast.harness.changes import is_at_most_a_tick
from schema_fast.harness.errors import Refusal
from schema_fast.harness.events import (
    ActionSent,
    ActionTaken,
    Expectation,
    ModelConfirmed,
    ModelMispredicted,
    TurnCommitted,
    TurnStarted,
    ending_of,
    ticks,
)
from schema_fast.harness.log import Log
from schema_fast.harness.profile import Profile
from schema_fast.harness.review import Miss, Review, excusing
from schema_fast.harness.rights import require_right
from schema_fast.harness.risks import Clearance
from schema_fast.harness.theory import Theory

LONGEST_PROBE = 10
_LOST = f"the level is lost, so only a RESET ({RESET}) can follow"


class Commit(Struct, frozen=True):
    """The steps that were taken, and the rest of the plan. A counterexample is about the last step."""

    steps: list[Step]
    dropped: list[Action]
    counterexample: Miss | None
    ends_in_no_op: bool = False


def meets(outcome: Outcome, expect: Expectation) -> bool:
    return expect == ending_of(outcome)


class Gate:
    """Brings a new `game` to the end of `trace`, then extends both together."""

    def __init__(self, game: Game, trace: Trace, log: Log, theory: Theory, profile: Profile) -> None:
        self._game, self._trace, self._log, self._theory = game, trace, log, theory
        self._profile, self._max_actions = profile, profile.max_actions
        self.clearance = Clearance(profile.gate, theory, log)
        self.turn = log.past.turn + log.past.opened
        self.expectation, self.note = log.past.expect, log.past.note
        self._untaken, self._refuted = log.past.untaken, log.past.refuted
        self._animations: list[bytes] = []
        self._replay()

    @property
    def frame(self) -> Frame:
        return self._game.frame

    @property
    def actions_left(self) -> int:
        return max(0, self._max_actions - len(self._trace.steps))

    @property
    def closed(self) -> str | None:
        """Why no further action can be taken, if that is so."""
        if self.frame.state == "WIN":
            return "the game is won"
        return None if self.actions_left else f"the limit of {self._max_actions} actions is reached"

    @property
    def dropped(self) -> list[Action]:
        """What is left of the last plan, unless its level has ended."""
        return self._untaken if self._attempt() and self.frame.state == "NOT_FINISHED" else []

    @property
    def checks_steps(self) -> bool:
        return "step_check" not in self._profile.without

    @property
    def may_go_on(self) -> bool:
        """Whether a plan that a kill has cut short would have been played on."""
        if self._refuted or not (self.dropped and self._theory.certified):
            return False
        # The kill may have come before the last step was judged.
        return not (self.checks_steps and len(self._trace.steps) - 1 in self._review().mismatches)

    def require_live_level(self) -> None:
        """A model knows nothing of a level that has ended."""
        if self.frame.state != "NOT_FINISHED":
            raise Refusal("the game is won" if self.frame.state == "WIN" else _LOST)

    def animation(self, index: int) -> list[Grid]:
        """The frames that showed between that action and its grid."""
        cells = isal_zlib.decompress(self._animations[index])
        return [cells[start : start + SIDE * SIDE] for start in range(0, len(cells), SIDE * SIDE)]

    def commit_actions(
        self,
        plan: Sequence[Action],
        reason: str,
        *,
        expect: Expectation | None = None,
        note: str = "",
        probe: bool = False,
        risky: bool | None = None,
    ) -> Commit:
        """Plays `plan` until the model is proved wrong, the level ends or the run's actions are spent.

        A probe makes no prediction, and stops instead at an action that changes nothing.
        """
        require_right(self._profile, "commit_actions")
        self._check(plan, probe=probe)
        if not probe:
            self._rehearse(plan, expect)
        elif expect:
            raise Refusal("a probe makes no prediction, so give `probe` or `expect`, not both")
        self.clearance.require(self.turn, plan, risky)
        if self.checks_steps and not probe:
            # A model that is first loaded after the action would be fitted to it, and predict nothing.
            with suppress(InputError):
                self._review()
        self._log.append(TurnCommitted(self.turn, list(plan), reason, expect, note, probe))
        self._untaken, self.expectation, self.note = list(plan), expect, note or self.note
        steps: list[Step] = []
        counterexample, is_no_op = None, False
        while self._untaken and not (counterexample or is_no_op or self.closed):
            if steps and (steps[-1].outcome != Outcome() or self._illegal(self._untaken[0])):
                break
            steps.append(self._take(self._untaken.pop(0)))
            if probe:
                is_no_op = self.was_no_op()
            elif self.checks_steps:
                counterexample = self._compare()
        self.turn, self._refuted = self.turn + 1, counterexample is not None
        self.start_turn()
        return Commit(steps, list(self._untaken), counterexample, is_no_op)

    def start_turn(self) -> None:
        frame = self.frame
        self._trace.legal = frame.legal
        self._log.append(
            TurnStarted(
                turn=self.turn,
                env_step=len(self._trace.steps),
                state=frame.state,
                level=frame.level,
                win_levels=frame.win_levels,
                legal=frame.legal,
                grid=grid_rows(frame.grid),
            )
        )

    def _check(self, plan: Sequence[Action], *, probe: bool) -> None:
        if self.closed:
            raise Refusal(self.closed)
        if not plan:
            raise Refusal("the plan has no actions")
        if probe and len(plan) > LONGEST_PROBE:
            raise Refusal(f"a probe takes at most {LONGEST_PROBE} actions, and this has {len(plan)}")
        for action in map(check_action, plan):
            if action.id == RESET and len(plan) > 1:
                raise Refusal(f"a RESET ({RESET}) must be committed by itself")
            if fault := self._futile_reset(probe=probe) if action.id == RESET else self._illegal(action):
                raise Refusal(fault)

    def _illegal(self, action: Action) -> str | None:
        if self.frame.state == "GAME_OVER":
            return _LOST
        if action.id not in self.frame.legal:
            return f"action {action.id} is not legal here: the game offers {list(self.frame.legal)}"
        return None

    def _attempt(self) -> list[Step]:
        """The steps since the level last began, latest first."""
        steps = reversed(self._trace.steps)
        return list(takewhile(lambda step: step.action.id != RESET and not step.outcome.clears, steps))

    def _futile_reset(self, *, probe: bool) -> str | None:
        if self.frame.state == "GAME_OVER":
            return None
        if not (attempt := self._attempt()):
            return "the level is at its start, where a RESET restarts the whole game"
        start = self._trace.grid_before(len(self._trace.steps) - len(attempt))
        if not probe and all(step.grid == start for step in attempt):
            return (
                "nothing has changed since the level began, so a RESET would do nothing. "
                "If you think that something hidden has, send it as a probe"
            )
        return None

    def _rehearse(self, plan: Sequence[Action], expect: Expectation | None) -> None:
        if len(plan) > 1:
            self._theory.require_certificate("a plan of several actions that is not a probe")
        elif expect is None or plan[0].id == RESET or not self._theory.certified:
            return  # A single action is how an agent learns, so it needs no working model.
        forecasts = self._theory.simulate(plan)
        last, count = forecasts[-1], len(forecasts)
        if last.error:
            raise Refusal(f"the model fails on action {count} of the plan: {last.error}")
        if expect is None and last.outcome.dead:
            raise Refusal(
                f'the model says that action {count} of the plan loses the level: to go on, expect "dead"'
            )
        if expect and not meets(last.outcome, expect):
            raise Refusal(
                f"you expect {expect}, but the model says that after action {count} of {len(plan)} "
                f"{last.outcome}. No action was taken"
            )

    def _act(self, action: Action) -> Step:
        level = self.frame.level
        frame = self._game.act(action)
        self._animations.append(isal_zlib.compress(b"".join(frame.animation)))
        return Step(action, frame.grid, frame.level, Outcome.of(frame.state, frame.level > level))

    def _take(self, action: Action) -> Step:
        self._log.append(ActionSent(self.turn, len(self._trace.steps), *action))
        step = self._act(action)
        self._trace.steps.append(step)
        self._log.append(
            ActionTaken(
                turn=self.turn,
                step_index=len(self._trace.steps) - 1,
                action=action.id,
                x=action.x,
                y=action.y,
                level_up=step.outcome.level_up,
                dead=step.outcome.dead,
                win=step.outcome.win,
                state=self.frame.state,
                level=step.level,
                grid=grid_rows(step.grid),
                ticks=list(ticks(self.frame.animation)),
            )
        )
        return step

    def _compare(self) -> Miss | None:
        """Judges the last step as a backtest does."""
        trace, index = self._trace, len(self._trace.steps) - 1
        step = trace.steps[index]
        miss: Miss | None
        try:
            review = self._review()
        except Refusal:
            return None
        except InputError as error:
            failure = Forecast(None, error=str(error))
            miss = Miss(index, trace.level_before(index), trace.grid_before(index), step, failure)
        else:
            miss = review.unignored.get(index)
            if miss is None and not review.stopped_early and review.last and review.last.grid:
                self._log.append(ModelConfirmed(self.turn, index, repainted(step.grid, review.last.grid)))
        if miss is None or step.action.id == RESET:
            return None
        predicted = grid_rows(miss.forecast.grid) if miss.forecast.grid else None
        self._log.append(ModelMispredicted(self.turn, index, miss.reason, predicted, grid_rows(step.grid)))
        return miss

    def _review(self) -> Review:
        try:
            return self._theory.review_as_fitted()
        except WorkerKilled:
            # That refutes nothing, so another worker is asked.
            self._theory.doubt()
            return self._theory.review_as_fitted()

    def was_no_op(self) -> bool:
        """What the model ignores is not a change."""
        before, step = self._trace.grid_before(len(self._trace.steps) - 1), self._trace.steps[-1]
        with suppress(InputError):
            if forecast := self._theory.review().last:
                before = excusing(forecast, before, step.grid)
        return step.outcome == Outcome() and is_at_most_a_tick(before, step.grid)

    def _replay(self) -> None:
        """Animations are not compared, as a real game may draw them at random."""
        if self.frame.grid != self._trace.grid:
            raise InputError("the run cannot be resumed: the game opens with another grid than the log's")
        for index, step in enumerate(self._trace.steps):
            if self._act(step.action) != step:
                raise InputError(f"the run cannot be resumed: the game and the log differ at step {index}")
