"""The append-only log of a run."""

import codecs
import fcntl
import json
import os
import threading
import time
from collections.abc import Callable
from pathlib import Path

import msgspec

from schema_fast.core.actions import Action
from schema_fast.core.errors import InputError
from schema_fast.core.files import StorageError, sync_folder
from schema_fast.core.log_files import LOG_NAME, log_of
from schema_fast.engine.results import EngineName
from schema_fast.games.catalogue import OnlineMode
from schema_fast.harness.events import FORMAT_VERSION, LEARNER_CALL, Event, Expectation, Fault
from schema_fast.harness.profile import Profile

type Listener = Callable[[Event], None]

TORN_NAME = "events.torn"
SETUP_NAME = "setup.json"
"""Only a run that was served before there were profiles has one."""
_OPENING = b'{"kind":"run_started"'
_RECALLED = {
    *("run_started", "run_finished", "turn_started", "turn_committed", "action_taken"),
    *("tool_started", "search_finished", "mismatch_waived", "model_mispredicted"),
}


class _Head(msgspec.Struct):
    """Any row has this form, even one of a kind that somebody else has added."""

    kind: str | None = None
    seq: int | None = None


class _Row(_Head):
    """What resuming needs of the kinds that it recalls."""

    turn: int | None = None
    format_version: int | None = None
    game_id: str | None = None
    seed: int = 0
    game_digest: str | None = None
    online: OnlineMode | None = None
    settings: Profile | None = None
    profile_hash: str | None = None
    player: str | None = None
    max_actions: int | None = None
    provider: str | None = None
    call_id: object = None
    engine: EngineName | None = None
    step_index: int | None = None
    fault: Fault | None = None
    plan: list[Action] | None = None
    expect: Expectation | None = None
    note: str = ""


class Past(msgspec.Struct):
    """What a log says of its run, apart from the trace. `intact` counts the bytes of its whole rows."""

    game_id: str | None = None
    seed: int = 0
    game_digest: str | None = None
    online: OnlineMode | None = None
    settings: Profile | None = None
    """The last sitting's, which `is_finished` unless it was cut short."""
    profile_hash: str | None = None
    is_finished: bool = False
    max_actions: int | None = None
    had_agent: bool = False
    """Whether an LLM has played, anyone but the learner has called a tool, or the run has been served."""
    seq: int = 0
    turn: int = 0
    engine: EngineName | None = None
    opened: bool = False
    intact: int = 0
    waived: dict[int, Fault] = {}
    untaken: list[Action] = []
    """What is left of the last plan."""
    refuted: bool = False
    """Whether a wrong prediction stopped it."""
    expect: Expectation | None = None
    note: str = ""


def _plain_log(folder: Path) -> Path:
    """A new one would hide a log that has been gzipped."""
    if (found := log_of(folder)) not in (folder, folder / LOG_NAME):
        raise InputError(f"a run goes on only from a plain log: gunzip {found}")
    return folder / LOG_NAME


def read_past(folder: Path) -> Past:
    path, past = _plain_log(folder), Past(had_agent=(folder / SETUP_NAME).exists())
    try:
        lines = path.read_bytes().splitlines(keepends=True) if path.exists() else []
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    for number, line in enumerate(lines, 1):
        if line.isspace():
            past.intact += len(line)
            continue
        try:
            row = _parse(line.removeprefix(codecs.BOM_UTF8))
        except (ValueError, RecursionError) as error:
            is_ours = past.game_id or _OPENING.startswith(line[: len(_OPENING)])
            if is_ours and not line.endswith(b"\n"):
                break  # The writer was killed in the middle of this row.
            raise InputError(f"{path}, line {number}: {error}") from None
        if past.game_id is None:
            if row.format_version != FORMAT_VERSION or row.game_id is None:
                raise InputError(f"{path} is not a run in format {FORMAT_VERSION}, so it cannot be resumed")
            past.game_id, past.seed = row.game_id, row.seed
            past.game_digest, past.online = row.game_digest, row.online
        _recall(row, past)
        past.opened |= row.kind == "turn_started"
        past.seq, past.turn = row.seq or past.seq, row.turn or past.turn
        past.intact += len(line)
    return past


def _parse(line: bytes) -> _Row:
    head = msgspec.json.decode(line, type=_Head)
    return msgspec.json.decode(line, type=_Row) if head.kind in _RECALLED else _Row(head.kind, head.seq)


def _recall(row: _Row, past: Past) -> None:
    match row.kind:
        case "run_started":
            past.settings, past.is_finished = row.settings, False
            past.max_actions, past.profile_hash = row.max_actions, row.profile_hash
            past.had_agent |= row.provider is not None or row.player == "external"
        case "tool_started":
            past.had_agent |= not str(row.call_id).startswith(LEARNER_CALL)
        case "run_finished":
            past.is_finished = True
        case "search_finished":
            past.engine = row.engine
        case "mismatch_waived" if row.step_index is not None and row.fault:
            past.waived[row.step_index] = row.fault
        case "turn_committed":
            past.untaken, past.expect, past.note = row.plan or [], row.expect, row.note or past.note
            past.refuted = False
        case "model_mispredicted":
            past.refuted = True
        case "action_taken":
            del past.untaken[:1]
            past.is_finished = False


class Log:
    """Holds the run's lock until it is closed. An old log is left untouched until the first `append`."""

    def __init__(self, folder: Path, listener: Listener | None = None, *, read_only: bool = False) -> None:
        self._folder, self._listener = folder, listener
        self._file = _plain_log(folder).open("rb" if read_only else "a+b", buffering=0)
        try:
            self._lock()
            self.past = read_past(folder)
        except BaseException:
            self.close()
            raise
        self._seq = self.past.seq
        self._writing = threading.RLock()
        self._failure: StorageError | None = None

    def append(self, event: Event) -> None:
        """The row is on the disk when this returns. Any thread may call it.

        Raises StorageError, and always does from then on: no row may follow one that is missing.
        """
        with self._writing:
            if self._failure:
                raise self._failure
            try:
                self._append(event)
            except OSError as error:
                self._failure = StorageError(self._folder / LOG_NAME, error)
                raise self._failure from None
            if self._listener:
                self._listener(event)

    def _append(self, event: Event) -> None:
        if self._seq == self.past.seq:
            self._mend_last_row()
            sync_folder(self._folder)
            sync_folder(self._folder.resolve().parent)
        self._seq += 1
        fields = msgspec.to_builtins(event)
        row = {"kind": fields["kind"], "seq": self._seq, "ts": time.time(), **fields}
        # An LLM can send half of a surrogate pair, which strict JSON readers refuse.
        line = json.dumps(row, separators=(",", ":"), ensure_ascii=False).encode(errors="replace")
        rest = memoryview(line + b"\n")
        while rest:
            rest = rest[self._file.write(rest) :]
        os.fsync(self._file.fileno())

    def close(self) -> None:
        self._file.close()

    def _lock(self) -> None:
        try:
            fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(
                f"the run in {self._folder} is being played by another process "
                "(if that serves `schema-fast tool`, end it with `schema-fast tool stop`)"
            ) from None

    def _mend_last_row(self) -> None:
        """Sets an unfinished row aside, so that the next one starts on a line of its own."""
        self._file.seek(max(0, self.past.intact - 1))
        ending = self._file.read(1) if self.past.intact else b"\n"
        if torn := self._file.read():
            with (self._folder / TORN_NAME).open("ab") as aside:
                aside.write(torn + b"\n")
            self._file.truncate(self.past.intact)
        if ending != b"\n":
            self._file.write(b"\n")
