"""The gate: the only code that acts on a game."""

from collections.abc import Sequence

from msgspec import Struct

from schema_fast.core.actions import RESET, Action, check_action
from schema_fast.core.errors import InputError, ModelError
from schema_fast.core.grid import grid_rows
from schema_fast.core.trace import Outcome, Step, Trace
from schema_fast.engine.results import Mismatch, Prediction, difference
from schema_fast.games.game import Frame, Game
from schema_fast.harness.errors import Refusal
from schema_fast.harness.events import ActionTaken, ModelMispredicted, TurnCommitted, TurnStarted, ticks
from schema_fast.harness.log import Log
from schema_fast.harness.theory import Theory


class Commit(Struct, frozen=True):
    """The steps that were taken, and the rest of the plan. A counterexample is about the last step."""

    steps: list[Step]
    dropped: list[Action]
    counterexample: Mismatch | None


class Gate:
    """Brings a new `game` to the end of `trace`, then extends both together."""

    def __init__(self, game: Game, trace: Trace, log: Log, theory: Theory, max_actions: int) -> None:
        self._game, self._trace, self._log, self._theory = game, trace, log, theory
        self._max_actions = max_actions
        self.turn = log.past.turn + log.past.opened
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
    def can_reset(self) -> bool:
        """To the game, a RESET with no action since the level began means to start again from level 0."""
        last = self._trace.steps[-1] if self._trace.steps else None
        under_way = last is not None and last.action.id != RESET and not last.outcome.clears
        return under_way or self.frame.state == "GAME_OVER"

    def commit_actions(self, plan: Sequence[Action], reason: str) -> Commit:
        """Plays `plan` until the model is proved wrong, the level ends or the run's actions are spent."""
        self._check(plan)
        predictions = self._predict(plan)
        self._log.append(TurnCommitted(self.turn, list(plan), reason))
        steps, counterexample = [], None
        for action, prediction in zip(plan, predictions, strict=False):
            step = self._take(action)
            steps.append(step)
            counterexample = self._compare(prediction, step) if prediction else None
            if counterexample or step.outcome != Outcome() or self.closed:
                break
            if any(self._illegal(later) for later in plan[len(steps) : len(steps) + 1]):
                break
        self.turn += 1
        self.start_turn()
        return Commit(steps, list(plan[len(steps) :]), counterexample)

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

    def _check(self, plan: Sequence[Action]) -> None:
        if self.closed:
            raise Refusal(self.closed)
        if not plan:
            raise Refusal("the plan has no actions")
        for action in map(check_action, plan):
            if action.id == RESET and len(plan) > 1:
                raise Refusal(f"a RESET ({RESET}) must be committed by itself")
            if fault := self._illegal(action):
                raise Refusal(fault)

    def _illegal(self, action: Action) -> str | None:
        if action.id == RESET:
            return (
                None if self.can_reset else "the level is at its start, where a RESET restarts the whole game"
            )
        if self.frame.state == "GAME_OVER":
            return f"the level is lost, so only a RESET ({RESET}) can follow"
        if action.id not in self.frame.legal:
            return f"action {action.id} is not legal here: the game offers {list(self.frame.legal)}"
        return None

    def _predict(self, plan: Sequence[Action]) -> Sequence[Prediction | None]:
        if len(plan) == 1:
            return [self._predict_probe(plan[0])]
        self._theory.require_certificate("a plan of several actions")
        predictions = self._theory.simulate(plan)
        if error := predictions[-1].error:
            raise Refusal(f"the model fails on action {len(predictions)} of the plan: {error}")
        return predictions

    def _predict_probe(self, action: Action) -> Prediction | None:
        """A single action is how an agent learns, so it needs no working model."""
        try:
            return None if action.id == RESET else self._theory.simulate([action])[0]
        except Refusal:
            return None
        except ModelError as error:
            return Prediction(None, error=str(error))

    def _act(self, action: Action) -> Step:
        level = self.frame.level
        frame = self._game.act(action)
        won = frame.state == "WIN"
        outcome = Outcome(level_up=won or frame.level > level, dead=frame.state == "GAME_OVER", win=won)
        return Step(action, frame.grid, frame.level, outcome)

    def _take(self, action: Action) -> Step:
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

    def _compare(self, prediction: Prediction, step: Step) -> Mismatch | None:
        surprise = difference(prediction, step)
        if surprise is None:
            return None
        index = len(self._trace.steps) - 1
        predicted = grid_rows(prediction.grid) if prediction.grid else None
        self._log.append(ModelMispredicted(self.turn, index, surprise, predicted, grid_rows(step.grid)))
        return Mismatch(index, self._trace.level_before(index), step.action, surprise, prediction)

    def _replay(self) -> None:
        if self.frame.grid != self._trace.grid:
            raise InputError("the run cannot be resumed: the game opens with another grid than the log's")
        for index, step in enumerate(self._trace.steps):
            if self._act(step.action) != step:
                raise InputError(f"the run cannot be resumed: the game and the log differ at step {index}")
