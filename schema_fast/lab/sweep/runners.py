"""A worker's end of its runners. Those that are idle are kept, as a new one takes a second to start."""

import os
import resource
import signal
import subprocess
import tempfile
import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from multiprocessing import Pipe
from pathlib import Path

import msgspec

from schema_fast.core import processes
from schema_fast.lab.sweep.orders import Done, Order, Pulse, Work

_GRACE_SECONDS = 2.0
_MESSAGES: msgspec.msgpack.Decoder[Pulse | Done] = msgspec.msgpack.Decoder(Pulse | Done)


class Died(Exception):
    """The message says how."""


class Runner:
    """It ends with the process that started it, however that ends, and so do its own children."""

    def __init__(self, preloads: Sequence[str] = ()) -> None:
        self.work: Work | None = None
        self._environment = dict(os.environ)
        self._last_words = tempfile.TemporaryFile()  # noqa: SIM115
        self._line, far_end = Pipe()
        with far_end:
            self._process = processes.Child(
                "schema_fast.lab.sweep.runner",
                [str(far_end.fileno()), *preloads],
                Path(),
                None,
                is_host=True,
                pass_fds=[far_end.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=self._last_words,
            )

    @property
    def is_usable(self) -> bool:
        return self._process.poll() is None and self._environment == dict(os.environ)

    def give(self, order: Order) -> None:
        self.work = order.work
        with suppress(ConnectionError):  # `hear` says why.
            self._line.send_bytes(msgspec.msgpack.encode(order))

    def hear(self, seconds: float) -> Pulse | Done | None:
        """None if it says nothing in that time. Raises Died."""
        with suppress(EOFError, OSError):
            if self._line.poll(seconds):
                return _MESSAGES.decode(self._line.recv_bytes())
            if self._process.poll() is None:
                return None
        self._end()
        self._last_words.seek(max(0, self._last_words.seek(0, os.SEEK_END) - 1000))
        last_line = self._last_words.read().decode(errors="replace").strip().rpartition("\n")[2]
        status = self._process.returncode
        raise Died(signal.strsignal(-status) if status < 0 else f"exit status {status} {last_line}".strip())

    def memory(self) -> int:
        """The bytes that it and its descendants hold, apart from files that they have mapped."""
        pages, family = 0, [str(self._process.pid)]
        for member in family:
            with suppress(OSError):  # It has just ended.
                _, resident, shared, *_ = map(int, Path("/proc", member, "statm").read_text().split())
                pages += resident - shared
                for thread in Path("/proc", member, "task").iterdir():
                    family += (thread / "children").read_text().split()
        return pages * resource.getpagesize()

    def interrupt(self) -> None:
        self._process.send_signal(signal.SIGINT)

    def close(self) -> None:
        self._line.close()
        self._end()
        self._last_words.close()

    def _end(self) -> None:
        """It has a moment in which to remove its temporary folders."""
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_GRACE_SECONDS)
        processes.kill(self._process)
        self._process.wait()


_idle: list[Runner] = []
_lock = threading.Lock()


def start_ahead(count: int, preloads: Sequence[str]) -> None:
    with _lock:
        _idle.extend([Runner(preloads) for _ in range(count - len(_idle))])


def hire(work: Work) -> Runner:
    """For choice, one that has just done the same work, and so has its model loaded."""
    while True:
        with _lock:
            if not _idle:
                break
            runner = next((each for each in _idle if each.work == work), _idle[0])
            _idle.remove(runner)
        if runner.is_usable:
            return runner
        runner.close()
    return Runner()


def release(runner: Runner) -> None:
    with _lock:
        _idle.append(runner)


def dismiss_idle() -> None:
    with _lock:
        runners, _idle[:] = _idle.copy(), []
    stop(runners)


def stop(runners: Iterable[Runner]) -> None:
    runners = list(runners)
    for runner in runners:
        runner.interrupt()
    for runner in runners:
        runner.close()
