"""Sub-agents and the reviewer, for a player that is not the run's LLM."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from schema_fast.agents.loop.budget import require_budget
from schema_fast.agents.loop.conversation import Conversation
from schema_fast.agents.loop.errors import Stop
from schema_fast.agents.loop.record import Record
from schema_fast.harness.errors import Refusal
from schema_fast.harness.events import LlmReplied
from schema_fast.harness.profile import Profile
from schema_fast.harness.run import Run
from schema_fast.harness.settings import LLM_CHOICES

if TYPE_CHECKING:
    from schema_fast.agents.loop.agents import Agents
    from schema_fast.agents.loop.client import Client


class Delegation:
    """The LLM is left alone until it is checked or needed."""

    def __init__(self, settings: Profile) -> None:
        self._settings = settings
        self._client: Client | None = None
        self._agents: Agents | None = None
        self._trial: LlmReplied | None = None

    def check(self, earlier: Profile, folder: Path | None) -> None:
        """Only its provider can tell whether a model that is new to the run exists, and takes the key.

        `folder` is the run's, if it has begun.
        """
        keys = ("llm", *LLM_CHOICES)
        if not self._settings.llm or all(getattr(self._settings, k) == getattr(earlier, k) for k in keys):
            return
        client = self._connect()
        if earlier.llm != self._settings.llm:
            with suppress(Stop):
                if folder:
                    require_budget(self._settings, Record(folder), Conversation(""))
                self._trial = client.check()

    def equip(self, run: Run) -> Run:
        """The run, with a `delegate` and a reviewer if it has an LLM."""
        if self._settings.llm is None:
            return run
        if self._trial:
            self._start(run).note_reply(self._trial)
        run.gate.clearance.reviewer = lambda call: self._start(run).review(call)
        return replace(run, delegate=lambda agent, message: self._delegate(run, agent, message))

    def close(self) -> None:
        if self._client:
            self._client.close()

    def _delegate(self, run: Run, agent: str, message: str) -> str:
        agents = self._start(run)
        try:
            return agents.delegate(agent, message)
        except Stop as stop:
            raise Refusal(f"{agent} has stopped: {agents.client.explain(stop)}") from None

    def _start(self, run: Run) -> "Agents":
        from schema_fast.agents.loop.agents import Agents

        self._agents = self._agents or Agents(run, self._connect())
        return self._agents

    def _connect(self) -> "Client":
        from schema_fast.agents.loop.client import Client

        self._client = self._client or Client(self._settings)
        return self._client
