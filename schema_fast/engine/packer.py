"""The packer process, which reads logs into the trace cache. It runs no model's code."""

import os
from pathlib import Path

from schema_fast.core import trace_cache
from schema_fast.core.errors import InputError
from schema_fast.engine import protocol, service


def _pack(request: protocol.Pack) -> list[protocol.Packed]:
    folders = [Path(os.fsdecode(folder)) for folder in request.folders]
    return [pack_log(Path(os.fsdecode(log)), folders) for log in request.logs]


def pack_log(log: Path, folders: list[Path]) -> protocol.Packed:
    try:
        file = trace_cache.store(log, folders)
    except InputError as error:
        return protocol.Packed(error=str(error).encode(errors="replace").decode())
    return protocol.Packed(str(file), file.stat().st_size)


if __name__ == "__main__":
    service.serve(protocol.Pack, _pack)
