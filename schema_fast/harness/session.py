"""The host's end of the agent's Python session, which runs in a confined process: see console.py."""

import time
from threading import Timer
from typing import Any

import msgspec
from msgspec import structs

from schema_fast.core import processes
from schema_fast.core.errors import InputError, ModelError
from schema_fast.core.trace import Trace
from schema_fast.engine.connection import Connection
from schema_fast.engine.forecast import Feed
from schema_fast.engine.launch import Launch
from schema_fast.engine.results import SearchOptions
from schema_fast.harness.console_protocol import Execute, Finished, Granted, Turn, WantFrames, WantSearch
from schema_fast.harness.errors import Refusal
from schema_fast.harness.gate import Gate
from schema_fast.harness.theory import Theory
from schema_fast.harness.workspace import MODEL_NAME, Workspace

CONSOLE = "schema_fast.harness.console"
_GRACE_SECONDS = 5.0
"""For code that is out of time to stop, before its process is ended."""
_LOST = "The session is lost, and the next call starts a new one."


class Session:
    """Its process starts with the first code that is run. `seconds` are the default for a search."""

    def __init__(
        self, workspace: Workspace, trace: Trace, theory: Theory, gate: Gate, seconds: float
    ) -> None:
        self._workspace, self._trace, self._theory, self._gate = workspace, trace, theory, gate
        self._defaults = {"seconds": seconds}
        self._connection: Connection | None = None

    def execute(self, code: str, seconds: float) -> Finished:
        if not (self._connection and self._connection.is_open):
            self._launch, self._feed = Launch(CONSOLE, self._workspace.folder), Feed(MODEL_NAME)
            self._connection = Connection(self._launch, "run_python")
        try:
            source = self._theory.source()
        except Refusal:
            source = ""
        self._ask(self._feed.update(self._trace, source, self._theory.choices()), None)
        deadline = time.monotonic() + seconds
        turn = self._ask(Execute(code, seconds), deadline)
        while not isinstance(turn, Finished):
            turn = self._ask(self._grant(turn, deadline), deadline)
        return turn

    def close(self) -> None:
        if self._connection:
            self._connection.close()

    def _ask(self, request: Any, deadline: float | None) -> Turn:
        assert self._connection
        patience = max(0, (deadline or 0) - time.monotonic()) + _GRACE_SECONDS
        watchdog = Timer(patience, processes.kill, [self._launch.process])
        watchdog.daemon = True
        if deadline:
            watchdog.start()
        try:
            turn: Turn = self._connection.ask(request, Turn)
        except ModelError as error:
            self.close()
            is_late = deadline and time.monotonic() > deadline
            raise Refusal(
                f"{'the code ran out of time, and would not stop' if is_late else error}. {_LOST}"
            ) from None
        finally:
            watchdog.cancel()
        return turn

    def _grant(self, wish: WantSearch | WantFrames, deadline: float) -> Granted:
        try:
            if isinstance(wish, WantSearch):
                return Granted(self._theory.search(_search_options(self._defaults | wish.options, deadline)))
            if not 0 <= wish.index < len(self._trace.steps):
                raise Refusal(f"there is no step {wish.index}")
            return Granted(self._gate.animation(wish.index))
        except InputError as error:
            return Granted(None, str(error))


def _search_options(given: dict[str, Any], deadline: float) -> SearchOptions:
    known = SearchOptions.__struct_fields__
    if unknown := given.keys() - known:
        raise Refusal(f"a search has no option {min(unknown)}: its options are {', '.join(known)}")
    try:
        options = msgspec.convert(given, SearchOptions)
    except ValueError as error:
        raise Refusal(f"bad options for a search: {error}") from None
    # It ends in time for the code to hear of it.
    seconds = min(options.seconds, max(0.1, deadline - time.monotonic() - 1))
    return structs.replace(options, seconds=seconds, memory=min(options.memory, SearchOptions().memory))
