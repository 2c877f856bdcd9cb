"""What the LLM agents of a run have said and spent.

The run's log is the only store. Each change is one row, which is written before it takes effect, and reading
the rows again gives the same state. So a kill at any moment leaves nothing to reconcile.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import msgspec

from schema_fast.agents.loop.conversation import Conversation
from schema_fast.core.errors import InputError
from schema_fast.core.log_files import LOG_NAME
from schema_fast.core.log_lines import numbered_lines
from schema_fast.harness.events import MAIN_AGENT, LlmConfigured, LlmReplied, LlmTold, ToolFinished
from schema_fast.harness.log import Log
from schema_fast.harness.profile import Profile
from schema_fast.harness.spend import Spend


class _Row(msgspec.Struct):
    """What is needed of the rows that others write."""

    kind: str | None = None
    ts: float = 0
    call_id: str | None = None
    provider: str | None = None


@dataclass
class Attempt:
    """A call that an earlier sitting began, when `step` actions had been taken, and did not pass on."""

    step: int
    answer: ToolFinished | None = None


class Usage(msgspec.Struct, frozen=True):
    """Of all agents and sittings. `cost` is in dollars, and None if any request has no price."""

    requests: int
    tokens: int
    cost: float | None


class Record(Spend):
    """`overtaken` says that another player has acted since the main agent's conversation was last fresh."""

    def __init__(self, folder: Path, log: Log | None = None) -> None:
        super().__init__()
        self._log = log
        self.conversations: dict[str, Conversation] = {}
        self.attempts: dict[str, Attempt] = {}
        self.overtaken = False
        self.requests_when_finished = 0
        self.requests_by_level: Counter[int] = Counter()
        self.advised_at = 0
        self.last_reply: LlmReplied | None = None
        self._read(folder)

    @property
    def usage(self) -> Usage | None:
        return Usage(self.requests, self.tokens, self.cost) if self.requests else None

    def conversation(self, agent: str) -> Conversation:
        return self.conversations.setdefault(agent, Conversation(agent))

    def add(self, row: LlmTold | LlmReplied) -> None:
        assert self._log
        self._log.append(row)
        self._apply(row)

    def _apply(self, row: LlmTold | LlmReplied) -> None:
        if isinstance(row, LlmReplied):
            self.pay(row.input_tokens + row.output_tokens, row.cost)
            self.last_reply = row
            self.requests_by_level[row.level] += 1
            if row.message is None:
                return  # A log may hold the counts alone.
        elif row.cause == "answer":
            self.attempts.pop(row.call_id or "", None)
        elif row.cause == "advice":
            self.advised_at = self.requests
        elif row.cause == "briefing" and row.agent == MAIN_AGENT:
            self.overtaken = False
        self.conversation(row.agent).add(row)

    def _read(self, folder: Path) -> None:
        steps, call_id = 0, ""
        for row, line in _read_rows(folder):
            self.pass_time(row.kind, row.ts)
            match row.kind:
                case "llm_configured":
                    self.seconds += _decode(line, LlmConfigured, folder).seconds
                case "llm_told":
                    self._apply(_decode(line, LlmTold, folder))
                case "llm_replied":
                    self._apply(_decode(line, LlmReplied, folder))
                case "action_taken":
                    steps += 1
                case "run_started":
                    call_id = ""
                case "tool_started":
                    call_id = row.call_id or ""
                    self.attempts.setdefault(call_id, Attempt(steps))
                case "tool_finished" if row.call_id in self.attempts:
                    self.attempts[row.call_id].answer = _decode(line, ToolFinished, folder)
                case "turn_committed" if not call_id.startswith(f"{MAIN_AGENT}:"):
                    self.overtaken = True
                case "run_finished":
                    self.requests_when_finished = self.requests
                    self.conversation(MAIN_AGENT).idle = 0


class LlmPast(NamedTuple):
    """`settings` are those of the run's latest LLM. `played` says that the latest `play` had an LLM."""

    settings: Profile | None = None
    played: bool = False


def read_llm_past(folder: Path) -> LlmPast:
    settings, played, played_before = None, False, False
    for row, line in _read_rows(folder) if (folder / LOG_NAME).exists() else ():
        if row.kind == "run_started":
            played, played_before = row.provider is not None, played
        elif row.kind == "tool_started":
            # Tools without an LLM mean that the run was served to a shell or over MCP.
            played |= played_before
        elif row.kind == "llm_configured":
            settings = _decode(line, LlmConfigured, folder).settings
    return LlmPast(settings, played)


def _read_rows(folder: Path) -> Iterator[tuple[_Row, bytes]]:
    """The rows of a log that `read_past` has found sound, but for an unfinished last one."""
    for _, line in numbered_lines(folder / LOG_NAME):
        if line.endswith(b"\n") and (row := _decode(line, _Row, folder)).ts:
            yield row, line


def _decode[T](line: bytes, kind: type[T], folder: Path) -> T:
    try:
        return msgspec.json.decode(line, type=kind)
    except ValueError as error:
        raise InputError(f"{folder / LOG_NAME} has a damaged row, {line[:40]!r}: {error}") from None
