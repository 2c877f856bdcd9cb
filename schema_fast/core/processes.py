"""Starts the worker and the builder, which get none of the host's keys and none of its terminal's signals."""

import contextlib
import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

type Child = subprocess.Popen[bytes]

_INHERITED = (
    "PATH",
    "LD_LIBRARY_PATH",
    "LD_PRELOAD",
    "ASAN_OPTIONS",
    "PYTHONHOME",
    "PYTHONPATH",
    "HOME",
    "TMPDIR",
)
_FIXED = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1", "PYTHONUTF8": "1", "NUMBA_BOUNDSCHECK": "1"}


def start(module: str, arguments: list[str], folder: Path, **streams: Any) -> Child:
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ} | _FIXED
    # -P keeps files in the folder from standing in for modules.
    command = [sys.executable, "-P", "-m", module, *arguments]
    return subprocess.Popen(command, cwd=folder, env=environment, start_new_session=True, **streams)


def kill(child: Child) -> None:
    """Ends its own children too."""
    if child.returncode is None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(child.pid, signal.SIGKILL)
