"""Starts the worker and the builder, which get none of the host's keys and none of its terminal's signals."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import threading
import weakref
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from schema_fast.core.confinement.policy import Policy
from schema_fast.core.errors import InputError

THREADS_VARIABLE, MEMORY_VARIABLE = "SCHEMA_FAST_THREADS", "SCHEMA_FAST_MEMORY"
"""With these a sweep holds a job to its share of a machine: the most threads, and a search's most bytes."""

_MOST_THREADS = 1024
_INHERITED = (
    THREADS_VARIABLE,
    "PATH",
    "LD_LIBRARY_PATH",
    "LD_PRELOAD",
    "ASAN_OPTIONS",
    "PYTHONHOME",
    "PYTHONPATH",
    "HOME",
    "TMPDIR",
)
_FIXED = {
    "PYTHONHASHSEED": "0",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "PYTHONUTF8": "1",
    "NUMBA_BOUNDSCHECK": "1",
    "CCACHE_DISABLE": "1",
}


class Child(subprocess.Popen[bytes]):
    """A module of ours, run in `folder`. It ends with the host, and so do its own children.

    Only one that `is_host` in its turn gets the whole environment, with its keys.
    """

    def __init__(
        self,
        module: str,
        arguments: list[str],
        folder: Path,
        policy: Policy | None,
        *,
        is_host: bool = False,
        **streams: Any,
    ) -> None:
        lifeline = os.pipe()
        self.cut_lifeline = weakref.finalize(self, _close, lifeline)
        orders = {"module": module, "folder": str(folder.absolute()), "lifeline": lifeline, "policy": policy}
        super().__init__(
            [sys.executable, "-P", "-m", "schema_fast.core.child", json.dumps(orders), *arguments],
            # In `folder`, a stray ":" in LD_LIBRARY_PATH or PYTHONPATH would load a model's files unconfined.
            cwd="/",
            env={name: value for name, value in os.environ.items() if is_host or name in _INHERITED} | _FIXED,
            start_new_session=True,
            pass_fds=[*lifeline, *streams.pop("pass_fds", ())],
            **streams,
        )


def _close(descriptors: tuple[int, ...]) -> None:
    for descriptor in descriptors:
        os.close(descriptor)


def thread_count(wanted: int | None) -> int:
    """None stands for every core that this process may use."""
    if wanted is not None and not 1 <= wanted <= _MOST_THREADS:
        raise InputError(f"a job takes from 1 to {_MOST_THREADS} threads")
    return within_share(THREADS_VARIABLE, wanted or len(os.sched_getaffinity(0)))


def within_share(variable: str, wanted: int) -> int:
    share = os.environ.get(variable, "")
    return min(wanted, int(share)) if share.isdecimal() and int(share) else wanted


class Ended(BaseException):
    """The thread's family has ended, so its work is to be dropped."""


class Family:
    """The children of some threads, which another thread can end all at once."""

    def __init__(self) -> None:
        self._children: weakref.WeakSet[Child] = weakref.WeakSet()
        self._lock = threading.Lock()
        self._has_ended = False

    def adopt_from_this_thread(self) -> None:
        _family.set(self)

    def adopt(self, child: Child) -> None:
        with self._lock:
            self._children.add(child)
            if self._has_ended:
                kill(child)

    def check(self) -> None:
        if self._has_ended:
            raise Ended

    def end(self) -> None:
        with self._lock:
            self._has_ended = True
            for child in self._children:
                kill(child)


_family: ContextVar[Family] = ContextVar("family")


def start(module: str, arguments: list[str], folder: Path, policy: Policy | None, **streams: Any) -> Child:
    """With no `policy`, the child is not confined."""
    _family.get(Family()).check()
    return adopt(Child(module, arguments, folder, policy, **streams))


def adopt(child: Child) -> Child:
    """Makes it one of the calling thread's family, if that has one."""
    _family.get(Family()).adopt(child)
    return child


def kill(child: Child) -> None:
    """Ends its own children too."""
    if child.returncode is None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(child.pid, signal.SIGKILL)
    # This reaches them even when the child has been reaped, and its id may be another's.
    child.cut_lifeline()
