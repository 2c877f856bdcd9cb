"""The loop: ask an LLM, run the tools that it calls, and tell it what they said."""

from dataclasses import replace
from functools import partial

from msgspec import structs

from schema_fast.agents.guide import guide
from schema_fast.agents.loop import reviewer
from schema_fast.agents.loop.budget import require_budget
from schema_fast.agents.loop.calls import answer_call
from schema_fast.agents.loop.client import Client
from schema_fast.agents.loop.coaching import coach
from schema_fast.agents.loop.compaction import Compactor
from schema_fast.agents.loop.conversation import Conversation
from schema_fast.agents.loop.errors import Rejection, Stop
from schema_fast.agents.loop.messages import Call, open_calls
from schema_fast.agents.loop.record import Record
from schema_fast.games.game import GameError
from schema_fast.harness.errors import Refusal
from schema_fast.harness.events import MAIN_AGENT, REVIEWER, LlmConfigured, LlmReplied, LlmTold, Notice
from schema_fast.harness.risks import RiskyCall, Ruling
from schema_fast.harness.run import Run

MAX_DEPTH = 3
MAX_REQUESTS_PER_TASK = 40
GAME_FAILED = "The game failed in this call, and has been restored. Read the history to see what was taken."


class Agents:
    """A run's main agent, its sub-agents and its reviewer, which share one LLM and one budget."""

    def __init__(self, run: Run, client: Client) -> None:
        self.run, self.client = replace(run, delegate=self.delegate), client
        run.gate.clearance.reviewer = self.review
        run.log.append(LlmConfigured(client.settings, client.clock.seconds, guide(client.settings)))
        self.record = Record(run.folder, run.log)
        self.compactor = Compactor(self.run, self.record, client.context)
        client.clock.set(self.record.seconds)
        self._waiting: list[tuple[str, Call]] = []  # The calls under way, with their callers.

    def play(self) -> str:
        """Runs the main agent until the gate closes, and returns why it did. Raises Stop at any other end."""
        conversation = self.record.conversation(MAIN_AGENT)
        while True:
            self._answer_calls(conversation)
            if self.run.gate.closed:
                return self.run.gate.closed
            self.compactor.tend(conversation)
            coach(self.run, self.record, self.compactor, conversation)
            self._ask(conversation)

    def delegate(self, agent: str, message: str) -> str:
        """Runs a sub-agent until it replies with no call, and returns that reply."""
        if agent in (MAIN_AGENT, *(caller for caller, _ in self._waiting)):
            raise Refusal(f"{agent} is waiting for this very answer: choose another name")
        if len(self._waiting) > MAX_DEPTH:
            raise Refusal(f"sub-agents go only {MAX_DEPTH} deep: do this yourself")
        conversation = self.record.conversation(agent)
        call_id = self._waiting[-1][1].id if self._waiting else None
        self._answer_calls(conversation)
        # A call that an earlier sitting began may have delivered its message already.
        if call_id is None or call_id not in (task.call_id for task in conversation.tasks):
            self.record.add(LlmTold(agent, "message", message, call_id))
        while not conversation.at_rest:
            if conversation.effort >= MAX_REQUESTS_PER_TASK:
                return f"{agent} is not done after {conversation.effort} requests. Message it to go on."
            self.compactor.tend(conversation)
            self._ask(conversation)
            self._answer_calls(conversation)
        return conversation.rows[-1].text or f"{agent} ended with no report."

    def review(self, call: RiskyCall) -> Ruling:
        """The case that was last ruled on is not put again, whether after a kill or in hope of better."""
        conversation, case = self.record.conversation(REVIEWER), reviewer.case_for(call, self.run)
        if (ruling := reviewer.ruling_in(conversation.last_reply)) and conversation.rows[0].text == case:
            return ruling
        self.record.add(LlmTold(REVIEWER, "briefing", case))
        try:
            require_budget(self.client.settings, self.record, conversation)
            self.note_reply(self.client.ask(conversation, self._notify, reviewer.ROLE))
        except Stop as stop:
            raise Refusal(str(stop)) from None
        reply = conversation.replies[-1]
        return reviewer.ruling_in(reply) or Ruling(False, f"it gave no ruling. {reply.text}".strip())

    def note_reply(self, reply: LlmReplied) -> None:
        self.record.add(structs.replace(reply, request=self.record.requests, level=self.run.gate.frame.level))

    def _ask(self, conversation: Conversation) -> None:
        require_budget(self.client.settings, self.record, conversation)
        ask = partial(self.client.ask, notify=self._notify)
        try:
            reply = ask(conversation)
        except Rejection as rejection:
            reply = self.compactor.rescue(conversation, rejection, ask)
        self.note_reply(reply)

    def _answer_calls(self, conversation: Conversation) -> None:
        for call in open_calls(conversation):
            if conversation.agent == MAIN_AGENT and self.run.gate.closed:
                return
            self.client.clock.seconds_left()
            self._waiting.append((conversation.agent, call))
            try:
                answer = answer_call(self.run, conversation.agent, call, self.record.attempts.get(call.id))
            except GameError:
                # Left open, the call would be made again in every later sitting, and break each.
                self.record.add(LlmTold(conversation.agent, "answer", GAME_FAILED, call.id, is_error=True))
                raise
            finally:
                self._waiting.pop()
            self.record.add(
                LlmTold(conversation.agent, "answer", answer.output, call.id, answer.is_error, answer.png)
            )

    def _notify(self, text: str) -> None:
        self.run.log.append(Notice(text))
