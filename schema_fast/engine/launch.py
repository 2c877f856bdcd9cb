"""Starts a worker or a packer. This imports little, so that a worker can load while the host does."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from subprocess import PIPE

from schema_fast.core import processes

WORKER = "schema_fast.engine.worker"
PACKER = "schema_fast.engine.packer"


class Launch:
    """With no `workspace`, the process runs in an empty folder of its own."""

    def __init__(self, module: str, workspace: Path | None) -> None:
        with contextlib.ExitStack() as resources:
            folder = workspace or Path(
                resources.enter_context(tempfile.TemporaryDirectory(prefix="schema-fast-"))
            )
            self.last_words = resources.enter_context(tempfile.TemporaryFile())
            theirs, ours = os.pipe()
            resources.callback(os.close, ours)
            streams = {"stdin": PIPE, "stdout": PIPE, "stderr": self.last_words, "pass_fds": [theirs]}
            try:
                self.process = processes.start(module, [str(theirs)], folder, **streams)
            finally:
                os.close(theirs)
            self._resources = resources.pop_all()

    def close(self) -> None:
        processes.kill(self.process)
        # This closes the pipes, of which one may be broken, and waits.
        with contextlib.suppress(BrokenPipeError), self.process:
            pass
        self._resources.close()


_early: list[Launch] = []


@contextlib.contextmanager
def early_worker() -> Iterator[None]:
    """Starts now the first worker that will be asked for."""
    _early.append(Launch(WORKER, None))
    try:
        yield
    finally:
        while _early:
            _early.pop().close()


def worker(workspace: Path | None) -> Launch:
    if not workspace:
        with contextlib.suppress(IndexError):
            launch = _early.pop()
            processes.adopt(launch.process)
            return launch
    return Launch(WORKER, workspace)
