"""The one folder whose files an agent may read and write."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from schema_fast.harness.errors import Refusal

WORKSPACE_NAME = "workspace"
MODEL_NAME = "world_model.py"


class Workspace:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        self.folder = folder.resolve()

    @property
    def has_model(self) -> bool:
        return (self.folder / MODEL_NAME).exists()

    def is_model(self, name: str) -> bool:
        with self._using(name) as path:
            return path == self.folder / MODEL_NAME

    def read(self, name: str) -> str:
        with self._using(name) as path:
            return path.read_bytes().decode()

    def write(self, name: str, text: str) -> None:
        with self._using(name) as path:
            content = text.encode()
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)

    def edit(self, name: str, old: str, new: str) -> None:
        text = self.read(name)
        if text.count(old) != 1:
            raise Refusal(f"the text to replace occurs {text.count(old)} times in {name}: it must occur once")
        self.write(name, text.replace(old, new))

    @contextmanager
    def _using(self, name: str) -> Iterator[Path]:
        try:
            path = (self.folder / name).resolve()
            if not path.is_relative_to(self.folder):
                raise Refusal(f"{name} is outside the workspace")
            yield path
        except (OSError, ValueError) as error:
            raise Refusal(f"cannot use {name}: {getattr(error, 'strerror', None) or error}") from None
