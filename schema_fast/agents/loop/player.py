"""An LLM as the player of a run."""

from schema_fast.agents.loop.agents import Agents
from schema_fast.agents.loop.client import Client
from schema_fast.agents.loop.conversation import Conversation
from schema_fast.agents.loop.errors import Stop
from schema_fast.agents.loop.prompts import OPENING
from schema_fast.core.errors import InputError
from schema_fast.harness.events import MAIN_AGENT, LlmReplied, Notice
from schema_fast.harness.log import Listener
from schema_fast.harness.profile import Profile
from schema_fast.harness.run import Run


class LlmPlayer:
    def __init__(self, settings: Profile) -> None:
        self._client = Client(settings)
        self._first_reply: LlmReplied | None = None

    def close(self) -> None:
        self._client.close()

    def open_conversation(self, listener: Listener | None) -> None:
        """Makes a new run's first request ahead of the run, so that a bad key or name leaves nothing."""
        try:
            self._first_reply = self._client.ask(
                Conversation(MAIN_AGENT, [OPENING]), lambda text: listener(Notice(text)) if listener else None
            )
        except Stop as stop:
            raise InputError(f"{self._client.explain(stop)} before the LLM has answered") from None

    def __call__(self, run: Run) -> str:
        """Returns why play stopped."""
        run.warn_of_path()
        agents = Agents(run, self._client)
        conversation = agents.record.conversation(MAIN_AGENT)
        if self._first_reply:
            agents.record.add(OPENING)
            agents.note_reply(self._first_reply)
        elif agents.record.overtaken or not conversation.rows:
            agents.compactor.restart(conversation)
        try:
            return agents.play()
        except Stop as stop:
            return self._client.explain(stop)
