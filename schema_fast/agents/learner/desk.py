"""The learner's only contact with its run: tool calls, and the data in their answers."""

from collections.abc import Callable, Container, Sequence
from typing import Any

from schema_fast.agents.learner.history import History
from schema_fast.core.actions import RESET, Action, spaced
from schema_fast.core.trace import Outcome, Step
from schema_fast.engine.hypotheses.experiment import Experiment
from schema_fast.harness.errors import Refusal
from schema_fast.harness.risks import NOT_CLEARED
from schema_fast.harness.tools import Answer
from schema_fast.harness.tools.data import Committed, Exact, Found, Sight, Verdict
from schema_fast.harness.workspace import MODEL_NAME

NOTES_NAME = "notes.md"
_STEPS_A_READING = 100

type Call = Callable[[str, dict[str, Any]], Answer]


class Desk:
    """It needs `observe` and `commit_actions`, and does without any other tool that is refused."""

    def __init__(self, call: Call, tools: Container[str]) -> None:
        self._send, self._tools = call, tools
        self._files: dict[str, str] = {}
        self._verdict: Verdict | None = None
        now = self._ask(Sight, "observe")
        assert now.position
        self.position, self.note = now.position, now.note
        self.history = History(now.grid, self.position.level, self.position.steps)
        self.legal = self.position.legal
        if self.position.steps and isinstance(first := self._exact(0), Exact):
            self.history = History(self._ask(Sight, "observe", step=0).grid, first.steps[0].level)
            self._catch_up()

    def has(self, tool: str) -> bool:
        return tool in self._tools

    def save(self, path: str, text: str) -> None:
        """A model is saved even if it is the same, for the verdict on the steps since."""
        if path == MODEL_NAME or self._files.get(path) != text:
            self._files[path] = text
            answer = self._call("write_file", {"path": path, "content": text})
            if path == MODEL_NAME:
                self._verdict = answer.data if isinstance(answer.data, Verdict) else None

    def search(self, **options: Any) -> list[Action] | None:
        self._waive()
        found = self._call("search", options).data
        return found.plan if isinstance(found, Found) else None

    def experiment(self, **options: Any) -> list[Action] | None:
        """Only on a model that fits, as the nearest misses take long to find."""
        found = self._call("experiment", options).data if self._verdict and self._verdict.is_green else None
        return found.plan if isinstance(found, Experiment) else None

    def play(self, plan: Sequence[Action], reason: str, note: str) -> None:
        """Takes the plan as far as the gate lets it go, or only its first action if the gate refuses more."""
        if len(plan) > 1:
            self._waive()
        whole = self._commit(plan, reason, note, probe=plan[0].id == RESET)
        # To play it piece by piece would get round whoever refused it.
        goes_slowly = whole.is_error and plan[1:] and not whole.output.startswith(NOT_CLEARED)
        self._take_in(self._commit(plan[:1], reason, note) if goes_slowly else whole)

    def probe(self, action: Action, reason: str, note: str) -> None:
        self._take_in(self._commit([action], reason, note, probe=True))

    def _commit(self, plan: Sequence[Action], reason: str, note: str, *, probe: bool = False) -> Answer:
        arguments = {"actions": spaced(plan), "reason": reason, "note": note, "probe": probe, "risky": False}
        return self._call("commit_actions", arguments)

    def _waive(self) -> None:
        """A few steps that no rule explains should not cost the planner."""
        if self._verdict and self._verdict.mismatches:
            reason = "No rule that I know explains these steps"
            self._call("commit_actions", {"waive": self._verdict.mismatches, "reason": reason})
            self._verdict = None

    def _take_in(self, answer: Answer) -> None:
        if not isinstance(done := answer.data, Committed):
            raise Refusal(answer.output)
        self.position, self.legal = done.position, done.position.legal or self.legal
        self._catch_up()
        for number, action in enumerate(done.actions if self.history.steps < done.position.steps else (), 1):
            is_last = number == len(done.actions)
            grid = self._ask(Sight, "observe", step=self.history.steps + 1).grid
            level = done.position.level if is_last else self.history.level
            self.history.add(Step(action, grid, level, done.outcome if is_last else Outcome()), None)

    def _catch_up(self) -> None:
        history = self.history
        while history.steps < self.position.steps and isinstance(told := self._exact(history.steps), Exact):
            for step in told.steps:
                grid = step.grid_after(history.grid)
                level = step.level + step.outcome.clears
                history.add(Step(step.action, grid, level, step.outcome), step.last_frame_after(history.grid))

    def _exact(self, start: int) -> object:
        return self._call("read_history", {"start": start, "count": _STEPS_A_READING, "exact": True}).data

    def _call(self, tool: str, arguments: dict[str, Any]) -> Answer:
        if self.has(tool):
            return self._send(tool, arguments)
        return Answer(f"the learner needs {tool}, which this run's profile does not allow", is_error=True)

    def _ask[T](self, kind: type[T], tool: str, **arguments: Any) -> T:
        answer = self._call(tool, arguments)
        if not isinstance(answer.data, kind):
            raise Refusal(answer.output)
        return answer.data
