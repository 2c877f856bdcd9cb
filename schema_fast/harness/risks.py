"""Risky commits: which they are, and who may clear them."""

from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct

from schema_fast.core.actions import RESET, Action
from schema_fast.core.errors import InputError
from schema_fast.engine.connection import WorkerKilled
from schema_fast.engine.forecast import Forecast
from schema_fast.engine.guesses import branches_of
from schema_fast.engine.syntax import uses_numba
from schema_fast.harness.errors import Refusal
from schema_fast.harness.events import Judge, RiskDecided
from schema_fast.harness.log import Log
from schema_fast.harness.perception import listed
from schema_fast.harness.profile import GatePolicy
from schema_fast.harness.theory import Theory

NOT_CLEARED = "the plan is risky"
"""How the refusal begins."""


class RiskyCall(Struct, frozen=True):
    """`risks` say in words why it is risky. `objection` is the reviewer's, if it has been asked."""

    plan: list[Action]
    risks: list[str]
    objection: str = ""


class Ruling(Struct, frozen=True):
    cleared: bool
    reason: str


type Approver = Callable[[RiskyCall], bool]


class Clearance:
    """Whoever opens the run supplies the `reviewer` and the `person`, if there are any."""

    def __init__(self, policy: GatePolicy, theory: Theory, log: Log) -> None:
        self._policy, self._theory, self._log = policy, theory, log
        self.reviewer: Callable[[RiskyCall], Ruling] | None = None
        self.person: Approver | None = None

    def require(self, turn: int, plan: Sequence[Action], declared: bool | None) -> None:
        """Raises Refusal unless the plan is not risky, or somebody clears it."""
        if self._policy.declare_risk and declared is None:
            raise Refusal("in this run, each commit must say whether it is `risky`")
        # With no policy, an agent that volunteers the word must not be stopped by it.
        is_declared = bool(declared and (self._policy.declare_risk or self._policy.always_risky))
        if not (risks := ["the agent declares it risky"] * is_declared + list(self._hazards(plan))):
            return

        def is_cleared(judge: Judge, ruling: Ruling) -> bool:
            self._log.append(RiskDecided(turn, list(plan), risks, judge, ruling.cleared, ruling.reason))
            return ruling.cleared

        objection = ""
        if self._policy.reviewer and self.reviewer:
            try:
                ruling = self.reviewer(RiskyCall(list(plan), risks))
            except InputError as error:
                ruling = Ruling(False, f"it could not be asked: {error}")
            if is_cleared("reviewer", ruling):
                return
            objection = ruling.reason
        if self.person is None:
            is_cleared("nobody", ruling := Ruling(False, "nobody is there to approve it"))
        else:
            approves = self.person(RiskyCall(list(plan), risks, objection)) is True
            ruling = Ruling(approves, f"the user {'approves' if approves else 'refuses'} it")
            if is_cleared("person", ruling):
                return
        review = f" The reviewer did not clear it: {objection}" * bool(objection)
        raise Refusal(
            f"{NOT_CLEARED} ({'; '.join(risks)}), and {ruling.reason}. No action was taken.{review}"
        )

    def _hazards(self, plan: Sequence[Action]) -> Iterator[str]:
        named = self._policy.always_risky
        if "long" in named and len(plan) >= self._policy.long_plan:
            yield f"it has {len(plan)} actions"
        forecasts = self._forecasts(plan) if {"death", "untested"} & set(named) else []
        if "death" in named and forecasts and forecasts[-1].outcome.dead:
            yield f"the model says that action {len(forecasts)} loses the level"
        guesses = [number for number, forecast in enumerate(forecasts, 1) if forecast.untried]
        if "untested" in named and guesses:
            yield f"no recorded step has exercised a rule behind action {listed(guesses, 8)}"
        elif "untested" in named and forecasts and uses_numba(branches_of(self._theory.source()).tree):
            yield "the model uses numba, so its untested rules cannot be told"

    def _forecasts(self, plan: Sequence[Action]) -> list[Forecast]:
        """Of any model that runs, certified or not."""
        try:
            return [] if plan[0].id == RESET else self._theory.simulate(plan)
        except WorkerKilled:
            raise  # That says nothing of the plan, which must not pass unseen.
        except InputError:
            return []
