"""Packed traces on disk, so that a log is parsed once and then only mapped.

Each log has one file, named after its path. The file opens with a seal: a digest of the log's stamp and
of the records that follow. So a file that is stale, damaged or of another version fails the same test.
"""

import contextlib
import hashlib
import mmap
import os
import tempfile
import time
from collections.abc import Buffer
from pathlib import Path

from schema_fast.core.errors import InputError
from schema_fast.core.events import read_packed
from schema_fast.core.log_lines import unreadable

_VERSION = 2
"""Of csrc/engine/trace.h, and of what events.py makes of a log."""
_SEAL_BYTES = hashlib.sha256().digest_size


def store(log: Path, folders: list[Path]) -> Path:
    """The log's packed file, which is written if need be, to the first of the folders that will take it."""
    stamp = stamp_of(log)
    name = f"{hashlib.sha256(os.fsencode(log.resolve())).hexdigest()[:32]}.trace"
    with contextlib.suppress(OSError, ValueError):
        whole = _map(folders[0] / name)
        if whole[:_SEAL_BYTES] == _seal(stamp, whole[_SEAL_BYTES:]):
            return folders[0] / name
    records = read_packed(log).records
    for folder in folders:
        try:
            _write(folder / name, _seal(stamp, records), records)
        except OSError as error:
            reason = error.strerror
        else:
            return folder / name
    raise InputError(f"there is nowhere to keep the trace {log} once packed: {reason}")


def load(file: Path | str) -> memoryview:
    """The records in a file that `store` gave."""
    return _map(file)[_SEAL_BYTES:]


def _map(file: Path | str) -> memoryview:
    descriptor = os.open(file, os.O_RDONLY)
    try:
        return memoryview(mmap.mmap(descriptor, 0, access=mmap.ACCESS_READ))
    finally:
        os.close(descriptor)


def stamp_of(log: Path) -> bytes:
    """Differs after any change to the log from now on, as no program can set a file's ctime back."""
    try:
        status = log.stat()
    except OSError as error:
        raise unreadable(log, error) from None
    # Two writes within one tick of the file system's clock get the same time, so that tick has to pass.
    tick = 0.02 if status.st_ctime_ns % 10**9 else 2.0
    if abs(age := time.time() - status.st_ctime) < tick:
        time.sleep(tick - age)
    return repr((_VERSION, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)).encode()


def _seal(stamp: bytes, records: Buffer) -> bytes:
    digest = hashlib.sha256(stamp)
    digest.update(records)
    return digest.digest()


def _write(file: Path, *parts: Buffer) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(prefix="draft-", dir=file.parent, delete_on_close=False) as draft:
        draft.writelines(parts)
        draft.close()
        Path(draft.name).replace(file)
