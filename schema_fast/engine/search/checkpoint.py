"""The file that lets a search go on in another process."""

import gzip
import hashlib
import tempfile
import zlib
from pathlib import Path

import msgspec

from schema_fast.core.errors import InputError
from schema_fast.core.files import write_whole
from schema_fast.engine import protocol
from schema_fast.engine.search.request import identity_of
from schema_fast.engine.unknowns import Choices

FORMAT_VERSION = 1


class _Contents(msgspec.Struct):
    schema_fast_search: int
    """The format's version."""
    digest: str
    saved: bytes


class Checkpoint:
    def __init__(self, path: Path, source: str, choices: Choices, job: protocol.RunSearch) -> None:
        """In a folder, each search has a file of its own."""
        trace, legal, options = identity_of(job)
        asked = [source, legal, options.actions, options.strategy, options.max_depth, options.without]
        self._digest = hashlib.sha256(
            trace + msgspec.json.encode([*asked, *sorted(choices.items())])
        ).hexdigest()
        self.path = path / f"{self._digest[:16]}.search" if path.is_dir() else path

    def read(self) -> bytes | None:
        """None if there is no file yet. Anything that writing would lose, or fail on, is refused now."""
        try:
            tempfile.TemporaryFile(dir=self.path.parent).close()
            packed = self.path.read_bytes() if self.path.exists() else b""
        except OSError as error:
            raise InputError(f"cannot keep a search in {self.path}: {error.strerror}") from None
        if not packed:
            return None
        try:
            contents = msgspec.msgpack.decode(gzip.decompress(packed), type=_Contents)
        except (OSError, EOFError, zlib.error, msgspec.DecodeError):
            raise InputError(f"{self.path} is not a saved search, or is damaged") from None
        if contents.schema_fast_search != FORMAT_VERSION:
            raise InputError(
                f"{self.path} is in format {contents.schema_fast_search}, from a later schema-fast"
            )
        if contents.digest != self._digest:
            raise InputError(f"{self.path} holds another search: the model, the start or the options differ")
        return contents.saved

    def write(self, saved: bytes) -> None:
        packed = gzip.compress(msgspec.msgpack.encode(_Contents(FORMAT_VERSION, self._digest, saved)), 1)
        try:
            write_whole(self.path, packed)
        except OSError as error:
            raise InputError(f"cannot keep a search in {self.path}: {error.strerror}") from None
