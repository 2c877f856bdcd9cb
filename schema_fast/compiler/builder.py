"""The builder process. It turns a model's source into a kernel, and never runs that source.

Its arguments are a folder that holds the source, and the command of the C++ compiler.
"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import msgspec

from schema_fast.compiler.cache import Kernel
from schema_fast.compiler.toolchain import build_command
from schema_fast.compiler.translate import translate
from schema_fast.core.rlimits import data_bytes, limit

_RECURSION_LIMIT = 20_000
_MOST_SECONDS = 300
_MOST_MEMORY = 8 << 30


def build(kernel: Kernel, compiler: list[str]) -> str | None:
    """Returns what went wrong, if anything."""
    cpp, manifest = translate(kernel.source.read_text(encoding="utf-8"))
    kernel.cpp.write_text(cpp, encoding="utf-8")
    kernel.manifest_file.write_bytes(msgspec.json.encode(manifest))
    if manifest.blocked_by:
        return None
    command = build_command(compiler, kernel.cpp, kernel.library)
    os.environ.pop("LD_PRELOAD", None)  # It is meant for Python, and a sanitizer's would end the compiler.
    try:
        with tempfile.TemporaryDirectory(dir=kernel.folder) as scratch:
            os.environ.update(TMPDIR=scratch, ZIG_GLOBAL_CACHE_DIR=scratch, ZIG_LOCAL_CACHE_DIR=scratch)
            finished = subprocess.run(
                command, capture_output=True, text=True, errors="replace", timeout=_MOST_SECONDS
            )
    except (OSError, subprocess.TimeoutExpired) as error:
        return (
            f"the C++ compiler {compiler[0]} failed: {getattr(error, 'strerror', None) or 'it took too long'}"
        )
    if finished.returncode or not kernel.library.exists():
        complaints = [
            line for line in finished.stderr.splitlines() if "error" in line
        ] or finished.stderr.splitlines()
        return f"the C++ compiler {compiler[0]} failed: {next(iter(complaints), 'it made no library')}"
    return None


if __name__ == "__main__":
    limit(resource.RLIMIT_CPU, _MOST_SECONDS)
    limit(resource.RLIMIT_DATA, data_bytes() + _MOST_MEMORY)
    sys.setrecursionlimit(_RECURSION_LIMIT)
    sys.exit(build(Kernel(Path(sys.argv[1])), sys.argv[2:]))
