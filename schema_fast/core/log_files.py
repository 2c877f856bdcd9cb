"""Finds the event logs that paths stand for."""

import os
from collections.abc import Iterator
from pathlib import Path

LOG_NAME = "events.jsonl"
LOG_ENDINGS = (".jsonl", ".jsonl.gz")
_RUN_LOGS = (LOG_NAME, f"{LOG_NAME}.gz")


def log_of(path: Path) -> Path:
    """A run's log if `path` is the folder of one, and otherwise `path` itself."""
    # Unlike Path.is_file, this does not raise for a folder that may not be read.
    return next((path / name for name in _RUN_LOGS if os.path.isfile(path / name)), path)  # noqa: PTH113


def run_of(log: Path) -> Path:
    """The run's folder if `log` is the log of one, and otherwise `log` itself."""
    return log.parent if log_of(log.parent) == log else log


def logs_at(path: Path) -> list[Path]:
    """A folder that is not a run stands for the logs under it. One with none is refused when read."""
    return sorted(_logs_under(path)) or [log_of(path)]


def _logs_under(top: Path) -> Iterator[Path]:
    for folder, folders, files in top.walk():
        if (log := log_of(folder)) != folder:
            # The rest of a run, such as its workspace, holds no traces.
            folders.clear()
            yield log
        else:
            yield from (folder / name for name in files if name.endswith(LOG_ENDINGS))
