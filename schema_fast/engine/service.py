"""The far end of a Connection: a process that answers the host's requests."""

import os
import sys
import traceback
from collections.abc import Callable
from typing import IO, Any

from schema_fast.core.errors import InputError
from schema_fast.engine import protocol


def _take_over_streams() -> tuple[IO[bytes], IO[bytes]]:
    """Moves the host's pipes out of a model's way. Standard error is left for reports of crashes."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    return requests, replies


def serve(kind: Any, answer: Callable[[Any], object]) -> None:
    """`kind` is the type of the requests."""
    requests, replies = _take_over_streams()
    while True:
        try:
            request = protocol.receive(requests, kind)
        except EOFError:
            return
        reply = protocol.Reply[Any]()
        try:
            reply.result = answer(request)
        except InputError as error:
            reply.error = str(error)
        except MemoryError:
            reply.error = "the worker ran out of memory"
        except Exception:
            # At once: if the pipes closed first, the host would end the process, and report a kill.
            traceback.print_exc(file=sys.__stderr__)
            os._exit(1)
        protocol.send(replies, reply)
