"""The host's store of built kernels, keyed by everything that shapes one."""

import hashlib
import shutil
import sys
import tempfile
import time
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from subprocess import DEVNULL, PIPE
from threading import Thread

import msgspec

from schema_fast import _core
from schema_fast.compiler import toolchain
from schema_fast.compiler.manifest import Manifest
from schema_fast.compiler.tables import without_tables
from schema_fast.compiler.toolchain import BuildError
from schema_fast.core import processes
from schema_fast.core.confinement import policy
from schema_fast.core.folders import cache_folder


@dataclass(frozen=True)
class Kernel:
    """The folder of one build."""

    folder: Path

    @property
    def source(self) -> Path:
        return self.folder / "world_model.py"

    @property
    def cpp(self) -> Path:
        return self.folder / "kernel.cpp"

    @property
    def library(self) -> Path:
        return self.folder / "kernel.so"

    @property
    def manifest_file(self) -> Path:
        return self.folder / "manifest.json"

    def manifest(self) -> Manifest:
        return msgspec.json.decode(self.manifest_file.read_bytes(), type=Manifest)

    def is_whole(self) -> bool:
        try:
            return self.manifest().blocked_by is not None or self.library.exists()
        except (OSError, msgspec.DecodeError):
            return False


@cache
def _product_digest() -> bytes:
    digest = hashlib.sha256(repr((sys.version_info[:2], _core.natives())).encode())
    for path in [*sorted(Path(__file__).parent.rglob("*.py")), *sorted(toolchain.INCLUDE.rglob("*.h"))]:
        digest.update(path.read_bytes())
    return digest.digest()


def _place_of(source: str, compiler: list[str]) -> Kernel:
    key = hashlib.sha256(_product_digest() + toolchain.identity(compiler).encode() + source.encode())
    return Kernel(cache_folder() / "kernels" / key.hexdigest()[:32])


def is_built(source: str) -> bool:
    try:
        return _place_of(without_tables(source), toolchain.find_compiler()).is_whole()
    except (BuildError, OSError):
        return False


class Build:
    """A kernel on its way: taken from the cache, or built in the background by a builder process."""

    def __init__(self, source: str) -> None:
        self.seconds = 0.0
        self._result: Future[Kernel] = Future()
        self._builder: processes.Child | None = None
        try:
            self._start(without_tables(source))
        except BuildError as error:
            self._result.set_exception(error)
        except OSError as error:
            reason = f"the cache {cache_folder()} cannot be written ({error.strerror}; set SCHEMA_FAST_CACHE)"
            self._result.set_exception(BuildError(reason))

    def is_ready(self) -> bool:
        return self._result.done()

    def wait(self) -> Kernel:
        """Raises BuildError."""
        return self._result.result()

    def usable(self) -> Kernel:
        """Raises BuildError too if every step would be left to CPython."""
        kernel = self.wait()
        if obstacle := kernel.manifest().blocked_by:
            raise BuildError(
                f"every step meets line {obstacle.line}, and the compiler does not handle {obstacle.what}"
            )
        return kernel

    def finish(self) -> None:
        """Waits, and leaves a failure for `wait` to raise."""
        self._result.exception()

    def cancel(self) -> None:
        if self._builder and not self.is_ready():
            processes.kill(self._builder)
            self.finish()

    def _start(self, source: str) -> None:
        compiler = toolchain.find_compiler()
        kernel = _place_of(source, compiler)
        if kernel.is_whole():
            self._result.set_result(kernel)
            return
        rights = policy.allowing(toolchain.files_of(compiler))
        kernel.folder.parent.mkdir(parents=True, exist_ok=True)
        draft = Kernel(Path(tempfile.mkdtemp(prefix="draft-", dir=kernel.folder.parent)))
        draft.source.write_text(source, encoding="utf-8")
        arguments = [str(draft.folder), *compiler]
        self._builder = processes.start(
            "schema_fast.compiler.builder",
            arguments,
            draft.folder,
            rights,
            stdin=DEVNULL,
            stdout=DEVNULL,
            stderr=PIPE,
        )
        Thread(target=self._finish, args=(self._builder, draft, kernel), daemon=True).start()

    def _finish(self, builder: processes.Child, draft: Kernel, kernel: Kernel) -> None:
        started = time.perf_counter()
        complaint = builder.communicate()[1].decode(errors="replace").strip().rpartition("\n")[2]
        self.seconds = time.perf_counter() - started
        processes.kill(builder)
        if not builder.returncode:
            try:
                if kernel.folder.exists() and not kernel.is_whole():
                    shutil.rmtree(kernel.folder)
                # Whoever renames first wins, and a rival's kernel is the same.
                draft.folder.rename(kernel.folder)
            except OSError as error:
                complaint = f"the kernel could not be cached: {error}"
        shutil.rmtree(draft.folder, ignore_errors=True)
        if kernel.is_whole():
            self._result.set_result(kernel)
        else:
            self._result.set_exception(BuildError(complaint or "the build was stopped"))
