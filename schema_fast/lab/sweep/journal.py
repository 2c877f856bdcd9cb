"""Writes a sweep's folder. Only the driver does, and only one at a time."""

import fcntl
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

import msgspec

from schema_fast.core.errors import InputError
from schema_fast.core.files import minding_the_disk, write_whole
from schema_fast.lab.sweep.folder import JOURNAL_NAME, MANIFEST_NAME, TABLE_NAME, is_sweep
from schema_fast.lab.sweep.manifest import Manifest
from schema_fast.lab.sweep.rows import Row

_LOCK_NAME = ".lock"
_ENCODER = msgspec.json.Encoder()


@contextmanager
def holding(folder: Path) -> Iterator[None]:
    with ExitStack() as stack:
        try:
            for name in () if is_sweep(folder) else (JOURNAL_NAME, TABLE_NAME):
                if (folder / name).exists():
                    raise InputError(f"{folder} is not a sweep's, and its {name} would be lost")
            folder.mkdir(parents=True, exist_ok=True)
            fcntl.flock(stack.enter_context((folder / _LOCK_NAME).open("a")), fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"another sweep is running in {folder}") from None
        except OSError as error:
            raise InputError(f"cannot keep a sweep in {folder}: {error.strerror}") from None
        stack.enter_context(minding_the_disk(folder))
        yield


def begin(folder: Path, manifest: Manifest, rows: Iterable[Row]) -> BinaryIO:
    """Returns the journal, to `append` to. It starts with one row for each job."""
    write_whole(folder / MANIFEST_NAME, msgspec.json.format(_ENCODER.encode(manifest)) + b"\n")
    write_whole(folder / JOURNAL_NAME, _ENCODER.encode_lines(rows))
    return (folder / JOURNAL_NAME).open("ab")


def append(journal: BinaryIO, rows: list[Row]) -> None:
    """It is not synced: a run's row can be made again from its log, and any other from its inputs."""
    journal.write(_ENCODER.encode_lines(rows))
    journal.flush()
