"""The worker process: the only one that runs a model's code, whether in CPython or as a kernel."""

import fcntl
import os
import signal
import sys
import warnings
from typing import IO, Any

from schema_fast import _core
from schema_fast.core.errors import InputError
from schema_fast.engine import limits, protocol
from schema_fast.engine.jobs import Jobs


def _end_with_host(lifeline: int) -> None:
    """The host never writes to this pipe. When it closes, however the host ended, the system kills us."""
    fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)


def _take_over_streams() -> tuple[IO[bytes], IO[bytes]]:
    """Moves the host's pipes out of the model's way. Standard error is left for reports of crashes."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    return requests, replies


def serve() -> None:
    requests, replies = _take_over_streams()
    limits.install()
    sys.stderr = sys.stdout
    warnings.simplefilter("ignore")
    jobs: Jobs | None = None
    while True:
        try:
            request = protocol.receive(requests, protocol.Request)
        except EOFError:
            return
        limits.allow_memory()
        reply = protocol.Reply[Any]()
        try:
            match request, jobs:
                case protocol.Load(), _:
                    jobs = Jobs(request)
                    reply.result = jobs.loaded()
                case protocol.RunBacktest(), Jobs():
                    reply.result = jobs.backtest(request)
                case protocol.RunSearch(), Jobs():
                    reply.result = jobs.search(request)
                case protocol.RunSimulation(), Jobs():
                    reply.result = jobs.simulate(request)
        except (InputError, _core.ModelFailed) as error:
            reply.error = str(error)
        except MemoryError:
            reply.error = "the worker ran out of memory"
        limits.set_hard_limit(0)
        protocol.send(replies, reply)


if __name__ == "__main__":
    _end_with_host(int(sys.argv[1]))
    serve()
