"""Writes a copy of a run that is fit to publish."""

import json
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Raw, Struct

from schema_fast.core.errors import InputError
from schema_fast.core.log_files import LOG_NAME, log_of
from schema_fast.core.log_rows import decoded, read_rows
from schema_fast.harness.run import ONLINE_NAME
from schema_fast.harness.versions import version_of
from schema_fast.harness.workspace import WORKSPACE_NAME
from schema_fast.lab.scoring.redaction import KEY, Redactor, names_secret
from schema_fast.lab.scoring.tally import ABOUT_NAME, read_tally

_MODELS = "models"
_LARGEST_FILE = 16 << 20
_OURS_ALONE = {"kind", "state", "game_id", "ticks", "png", "call_id"}
"""Fields of the rows that we know, which hold nothing from outside."""
_KNOWN_ROWS = {
    "run_started",
    "turn_started",
    "action_taken",
    "run_finished",
    "llm_told",
    "tool_started",
    "tool_finished",
}
_DROPPED = {"provider_url", "provider_response_id", "provider_details", "signature", "cookies", "headers"}
_decode_fields = msgspec.json.Decoder(dict[str, Raw]).decode


class Export(Struct, frozen=True):
    """`redacted` counts the `keys`, `paths` and `names` that were taken out of the `files`."""

    out: str
    files: list[str]
    left_out: list[str]
    redacted: dict[str, int]


def export(run: str | PathLike[str], out: str | PathLike[str] | None = None) -> Export:
    """`out` is a new or empty folder, by default beside the run. The run is only read. Raises InputError."""
    source = Path(run)
    if (log := log_of(source)).is_dir():
        raise InputError(f"{source} is not a run: it has no {LOG_NAME}")
    tally = read_tally(log)
    target = Path(out) if out else source.resolve().with_name(f"{source.resolve().name}-export")
    try:
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise InputError(f"{target} exists already: give a new folder with --out")
        if target.resolve().is_relative_to(source.resolve()):
            raise InputError(f"{target} is inside the run: give another folder with --out")
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".draft-", dir=target.resolve().parent) as drafts:
            copy = _Copy(source, log, Path(drafts) / "copy")
            copy.write({"game_id": tally.game_id, "provider": tally.provider, "model": tally.model})
            copy.folder.replace(target.resolve())
    except OSError as error:
        raise InputError(f"cannot export {source} to {target}: {error}") from None
    redacted = {kind: copy.redactor.counts[kind] for kind in ("keys", "paths", "names")}
    return Export(str(target), sorted(copy.files), sorted(copy.left_out), redacted)


class _Copy:
    """It takes only what is known to belong to a run, so that a stray file is never published."""

    def __init__(self, source: Path, log: Path, folder: Path) -> None:
        self._source, self._log, self.folder = source, log, folder
        self.redactor = Redactor(log.parent)
        self.files: list[str] = []
        self.left_out: list[str] = []
        self._versions: dict[str, str] = {}
        """A model is named by its hash, so one that has been changed gets a new name."""
        self._resumed_at = 0

    def write(self, about: dict[str, str | None]) -> None:
        paths = list(self._paths()) if self._source.is_dir() else []
        self._learn(paths)
        for path in paths:
            self._copy_file(path.relative_to(self._source))
        self._put(Path(ABOUT_NAME), json.dumps(_mapped(about, self.redactor.clean)).encode())
        self.files.append(LOG_NAME)
        with (self.folder / LOG_NAME).open("wb") as file:
            read_rows(self._log, lambda line: file.writelines([self._row(line, self.redactor.clean), b"\n"]))

    def _paths(self) -> Iterator[Path]:
        for folder, folders, names in self._source.walk():
            hidden = [name for name in folders if name.startswith(".") or name == "__pycache__"]
            self.left_out += [f"{(folder / name).relative_to(self._source)}/" for name in hidden]
            folders[:] = sorted(set(folders) - set(hidden))
            yield from (folder / name for name in sorted(names) if folder / name != self._log)

    def _learn(self, paths: list[Path]) -> None:
        def learn(text: str) -> str:
            self.redactor.learn(text)
            return text

        read_rows(self._log, lambda line: self._row(line, learn))
        for path in paths:
            if content := _content(path):
                learn(content.decode(errors="replace"))
        with suppress(ValueError, LookupError, TypeError):
            session = json.loads(_content(self._source / ONLINE_NAME) or b"{}")
            play, cookies = session["play"] or {}, session["cookies"]
            for secret in (
                *(play.get(name, "") for name in ("card", "guid")),
                *(each["value"] for each in cookies),
            ):
                self.redactor.add_secret(secret)

    def _copy_file(self, name: Path) -> None:
        # Schema keeps its models and notes beside the log.
        belongs = (
            name.parts[0] in (WORKSPACE_NAME, _MODELS) if name.parent.name else name.suffix in (".py", ".md")
        )
        content = _content(self._source / name) if belongs and not name.name.startswith(".") else None
        if content is None or (clean := self._cleaned(content, name)) is None:
            self.left_out += [str(name)] * (str(name) != ABOUT_NAME)
            return
        if name.parent.name == _MODELS and clean != content:
            self._versions[name.stem] = version_of(clean)
            name = name.with_stem(self._versions[name.stem])
        self._put(Path(*(self.redactor.clean(part) for part in name.parts)), clean)

    def _cleaned(self, content: bytes, name: Path) -> bytes | None:
        """None if there is no telling what it holds: anything but text, or an array of numbers."""
        if content.startswith(b"\x93NUMPY") and b"'descr': '" in content[:32]:
            return content if content.partition(b"'descr': '")[2][1:2] in b"biuf" else None
        clean = self.redactor.clean_code if name.suffix == ".py" else self.redactor.clean
        try:
            return None if b"\0" in content else clean(content.decode()).encode()
        except UnicodeError:
            return None

    def _put(self, name: Path, content: bytes) -> None:
        while (self.folder / name).exists():
            name = name.with_stem(f"{name.stem}_")  # Two names have become one.
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(content)
        self.files.append(str(name))

    def _row(self, line: bytes, change: Callable[[str], str]) -> bytes:
        fields: dict[str, Any] = decoded(line, _decode_fields)[1]
        kind = msgspec.json.decode(fields.get("kind", b"null"))
        kept = _OURS_ALONE if isinstance(kind, str) and kind in _KNOWN_ROWS else {"kind"}
        for name, text in fields.items():
            # Grids are most of a log, and hold no text.
            if name not in kept and b'"' in bytes(text):
                fields[name] = None if name in _DROPPED else _mapped(msgspec.json.decode(text), change, name)
        if kind == "model_installed" and isinstance(version := fields.get("version"), str):
            fields["version"] = self._versions.get(version, version)
        if kind == "run_started" and "format_version" in fields:
            self._resumed_at = _number(fields.get("resumed_transitions", b"0"))
        if kind == "run_finished" and self._resumed_at and "transitions" in fields:
            # Some of our logs have the whole run's count here, which Schema's scorer refuses.
            fields["actions"] = _number(fields["transitions"]) - self._resumed_at
        return msgspec.json.encode(fields)


def _number(field: Raw) -> int:
    return msgspec.json.decode(field, type=int, strict=False)


def _mapped(value: Any, change: Callable[[str], str], name: str = "") -> Any:
    """With each text changed. `name` is the field that holds the value."""
    if isinstance(value, dict):
        return {change(key): _mapped(item, change, key) for key, item in value.items() if key not in _DROPPED}
    if isinstance(value, list):
        return [item if type(item) is int else _mapped(item, change, name) for item in value]
    if not isinstance(value, str):
        return value
    return KEY if names_secret(name) else change(value)


def _content(path: Path) -> bytes | None:
    """Of a plain file. A link could lead anywhere."""
    if path.is_symlink() or not path.is_file() or path.stat().st_size > _LARGEST_FILE:
        return None
    return path.read_bytes()
