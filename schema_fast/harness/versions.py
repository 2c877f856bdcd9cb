"""Every text that a run's model has had, each in a file that is named by its hash."""

from hashlib import sha256
from pathlib import Path

from schema_fast.core.files import write_whole
from schema_fast.harness.errors import Refusal
from schema_fast.harness.perception import listed
from schema_fast.harness.workspace import MODEL_NAME, Workspace

SHORT_VERSION = 6


def version_of(source: bytes) -> str:
    return sha256(source).hexdigest()[:16]


class Versions:
    def __init__(self, workspace: Workspace, folder: Path) -> None:
        self._workspace, self._folder = workspace, folder

    def keep_present(self) -> str | None:
        """Returns its name, if the model file holds any text."""
        try:
            source = self._workspace.read(MODEL_NAME).encode()
        except Refusal:
            return None
        version = version_of(source)
        self._folder.mkdir(exist_ok=True)
        if not (path := self._folder / f"{version}.py").exists():
            write_whole(path, source)
        path.touch()
        return version

    def read(self, version: str) -> str:
        """`version` is the start of a name."""
        paths = sorted(self._folder.glob("*.py"), key=lambda path: path.stat().st_mtime_ns)
        matches = [path for path in paths if path.stem.startswith(version)]
        if len(matches) != 1:
            names = listed([path.stem[:SHORT_VERSION] for path in reversed(paths)], 20) or "none"
            raise Refusal(
                f"{version!r} does not name one version of the model. Newest first, they are: {names}"
            )
        return matches[0].read_bytes().decode()
