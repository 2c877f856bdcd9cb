"""What the host and the worker say to each other: typed data, never pickles."""

import struct
from typing import IO, Any

import msgspec
from msgspec import Struct

from schema_fast.core.actions import Action
from schema_fast.engine.results import Progress, Search, SearchOptions
from schema_fast.engine.unknowns import Choices

_LENGTH = struct.Struct("<I")
LONGEST_REPLY = 256 << 20


class Nonsense(Exception):
    """What came is not a message of the kind that was expected."""


class Load(Struct, tag=True):
    source: str
    name: str
    choices: Choices


class Loaded(Struct):
    """`numba_seconds` is how long numba took to compile the model, if it is one of numba's."""

    numba_seconds: float | None


class Job(Struct, tag=True, kw_only=True):
    """`kernel` is the folder of the build to use, if any."""

    may_use_numba: bool = False
    kernel: str | None = None


class RunBacktest(Job):
    trace: bytes
    """Packed, as in every job."""


class RunBacktests(Job):
    files: list[str]
    """Of the trace cache."""


class RunSearch(Job):
    trace: bytes
    legal: tuple[int, ...]
    options: SearchOptions
    after_reset: bytes | None
    """The trace with a RESET added, if one is possible."""
    is_lost: bool
    seconds: float = 0.0
    """For this turn of the search, which goes on with the next such request, out of `seconds_left`."""
    seconds_left: float = 0.0
    is_first: bool = True
    saved: bytes | None = None


class SearchTurn(Struct):
    progress: Progress
    report: Search | None


class SaveSearch(Struct, tag=True):
    """Is answered with a piece of the saved search, which is empty past its end."""

    offset: int


class RunSimulation(Job):
    trace: bytes
    actions: list[Action]


Request = Load | RunBacktest | RunBacktests | RunSearch | SaveSearch | RunSimulation


class Pack(Struct):
    """Paths are bytes, as they need not be Unicode."""

    logs: list[bytes]
    folders: list[bytes]


class Packed(Struct):
    file: str = ""
    size: int = 0
    error: str | None = None


class Reply[T](Struct):
    result: T | None = None
    error: str | None = None


def send(stream: IO[bytes], message: Struct) -> None:
    encoded = msgspec.msgpack.encode(message)
    stream.write(_LENGTH.pack(len(encoded)))
    stream.write(encoded)
    stream.flush()


def receive(stream: IO[bytes], kind: Any, longest: int = 1 << 32) -> Any:
    """Raises EOFError if the other side has gone, and Nonsense."""
    (length,) = _LENGTH.unpack(_read(stream, _LENGTH.size))
    if length > longest:
        raise Nonsense(f"it is over {longest >> 20} MiB long")
    try:
        return msgspec.msgpack.decode(_read(stream, length), type=kind)
    except (ValueError, RecursionError) as error:
        raise Nonsense(str(error)) from None


def _read(stream: IO[bytes], length: int) -> bytes:
    if len(content := stream.read(length)) < length:
        raise EOFError
    return content
