"""Starts a conversation afresh, from a briefing that holds what the agent cannot do without."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress

from schema_fast.agents.loop.conversation import Conversation
from schema_fast.agents.loop.errors import ContextFull, Rejection
from schema_fast.agents.loop.messages import calls_of
from schema_fast.agents.loop.prompts import Compact
from schema_fast.agents.loop.record import Record
from schema_fast.core.errors import InputError
from schema_fast.harness.events import MAIN_AGENT, REVIEWER, LlmReplied, LlmTold
from schema_fast.harness.rights import may_use
from schema_fast.harness.run import Run
from schema_fast.harness.tools import TOOLS, Answer
from schema_fast.harness.workspace import MODEL_NAME

WARNING = (
    "Your context is nearly full, and this conversation is about to start afresh. Bring notes.md up to date, "
    "and call `compact` with a summary of the rest."
)
_HEADING = (
    "This conversation starts afresh, in the middle of the work. Here is where things stand. "
    "The tools still reach every file and the whole history. Carry on from here."
)
_NEARLY_FULL = 0.75
_LEAST_GROWTH = 1.25
_REPLIES_AFTER_WARNING = 2
_SMALLEST_CONTEXT = 8000
# In characters for each section: the second is for a context that the first overflows.
_ROOM, _LITTLE_ROOM = 60_000, 1500
_LATEST_ROWS, _ROOM_PER_ROW = 8, 1000


class Compactor:
    def __init__(self, run: Run, record: Record, context: int) -> None:
        self._run, self._record, self._context = run, record, context

    def tend(self, conversation: Conversation) -> None:
        """Compacts if the agent asked for it or has had its warning, and warns when that is due."""
        rows, replies = conversation.rows, conversation.replies
        warned = next((i for i, row in enumerate(rows) if getattr(row, "cause", "") == "warning"), None)
        if (summary := _requested_summary(conversation)) is not None:
            self.restart(conversation, summary)
        elif warned is not None:
            since = [row for row in rows[warned:] if isinstance(row, LlmReplied)]
            if since and not since[-1].calls:
                self.restart(conversation, since[-1].text)
            elif len(since) >= _REPLIES_AFTER_WARNING:
                self.restart(conversation)
        # A conversation that has hardly grown would be no shorter for starting afresh.
        elif replies and conversation.tokens > max(
            _NEARLY_FULL * self._context, _LEAST_GROWTH * replies[0].input_tokens
        ):
            self._record.add(LlmTold(conversation.agent, "warning", WARNING))

    def rescue(
        self, conversation: Conversation, rejection: Rejection, ask: Callable[[Conversation], LlmReplied]
    ) -> LlmReplied:
        """Asks with a briefing in place of a rejected conversation, which is kept unless that works."""
        rooms = [_ROOM] if conversation.replies else []
        if isinstance(rejection, ContextFull):
            self._context = min(self._context, max(conversation.tokens, _SMALLEST_CONTEXT))
            rooms.append(_LITTLE_ROOM)
        for room in rooms:
            briefing = self._briefing(conversation, conversation.summary, room)
            with suppress(Rejection):
                reply = ask(Conversation(conversation.agent, [briefing]))
                self._record.add(briefing)
                return reply
        raise rejection

    def restart(self, conversation: Conversation, summary: str = "") -> None:
        self._record.add(self._briefing(conversation, summary or conversation.summary, _ROOM))

    def _briefing(self, conversation: Conversation, summary: str, room: int) -> LlmTold:
        others = [
            name
            for name in self._record.conversations
            if name not in (MAIN_AGENT, REVIEWER, conversation.agent)
        ]
        sections = {
            "Your tasks, the latest first": "\n\n".join(task.text for task in reversed(conversation.tasks)),
            "Your last summary": summary,
            "notes.md": self._file("notes.md"),
            MODEL_NAME: self._file(MODEL_NAME),
            "Its backtest": self._look("backtest") if self._run.workspace.has_model else "",
            "Your latest steps": "\n".join(list(_steps(conversation))[-_LATEST_ROWS:]),
            "Sub-agents that you can message": ", ".join(others),
            "The game now": self._look("observe"),
        }
        body = (f"## {title}\n\n{_clip(text, room)}" for title, text in sections.items() if text)
        return LlmTold(conversation.agent, "briefing", "\n\n".join([_HEADING, *body]), summary=summary)

    def _file(self, name: str) -> str:
        try:
            return self._run.workspace.read(name)
        except InputError:
            return ""

    def _look(self, tool: str) -> str:
        if not may_use(self._run.settings, tool):
            return ""
        try:
            said = TOOLS[tool]().use(self._run)
        except InputError as error:
            return str(error)
        return said.output if isinstance(said, Answer) else said


def _requested_summary(conversation: Conversation) -> str | None:
    reply = conversation.last_reply
    for call, answer in zip(calls_of(reply) if reply else [], conversation.answers, strict=False):
        if call.name == Compact.name and call.arguments and not answer.is_error:
            return str(call.arguments["summary"])
    return None


def _steps(conversation: Conversation) -> Iterator[str]:
    """Each call with its answer. The answers that the agent has not seen yet get more room."""
    calls, unseen = {}, conversation.answers
    for row in conversation.rows:
        if isinstance(row, LlmReplied):
            calls = {call.id: call for call in calls_of(row)}
            if row.text and row.calls:
                yield f"You said: {_clip(row.text, _ROOM_PER_ROW)}"
        elif (call := calls.get(row.call_id or "")) and call.name != Compact.name:
            arguments = _clip(json.dumps(call.arguments, ensure_ascii=False), _ROOM_PER_ROW // 5)
            room = 4 * _ROOM_PER_ROW if row in unseen else _ROOM_PER_ROW
            yield f"{call.name} {arguments}\n{_clip(row.text, room)}"


def _clip(text: str, room: int) -> str:
    return (
        text if len(text) <= room else f"{text[:room]}\n[{len(text) - room:,} more characters are left out]"
    )
