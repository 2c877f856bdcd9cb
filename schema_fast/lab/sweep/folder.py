"""A sweep's folder: its manifest, and a journal in which a job's last row is the one that counts."""

from pathlib import Path

import msgspec

from schema_fast.core.errors import InputError
from schema_fast.core.log_lines import numbered_lines
from schema_fast.lab.sweep.manifest import FORMAT_VERSION, Manifest
from schema_fast.lab.sweep.results import Sweep, summarise
from schema_fast.lab.sweep.rows import Row
from schema_fast.lab.sweep.tally import brought_up_to_date

MANIFEST_NAME = "sweep.json"
JOURNAL_NAME = "results.ndjson"
"""Not .jsonl, which `backtest` and `score` would take for a trace."""
TABLE_NAME = "results.csv"
RUNS_NAME = "runs"
SEARCHES_NAME = "searches"

_ROWS: msgspec.json.Decoder[Row] = msgspec.json.Decoder(Row)


class _Versioned(msgspec.Struct):
    format_version: int


def is_sweep(folder: Path) -> bool:
    return (folder / MANIFEST_NAME).is_file()


def read_sweep(folder: Path | str) -> Sweep:
    """The results so far, even of a sweep that is under way or was killed. Raises InputError."""
    manifest = read_manifest(folder := Path(folder))
    return summarise(manifest, brought_up_to_date(read_rows(folder).values(), folder, manifest))


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST_NAME
    try:
        text = path.read_bytes()
        if (version := msgspec.json.decode(text, type=_Versioned).format_version) != FORMAT_VERSION:
            raise InputError(f"{path} is in format {version}, from a later schema-fast")
        return msgspec.json.decode(text, type=Manifest)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except ValueError as error:
        raise InputError(f"{path} is damaged: {error}") from None


def read_rows(folder: Path) -> dict[str, Row]:
    path, rows = folder / JOURNAL_NAME, {}
    for number, line in numbered_lines(path) if path.exists() else ():
        try:
            row = _ROWS.decode(line)
        except ValueError as error:
            if not line.endswith(b"\n"):
                break  # The sweep was killed in the middle of this row.
            raise InputError(f"{path}, line {number}: {error}") from None
        rows[row.id] = row
    return rows
