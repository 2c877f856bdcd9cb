"""The sweep's table as CSV, with the columns of the kinds of job that it has."""

import csv
import io
from pathlib import Path

from msgspec import structs

from schema_fast.core.files import write_whole
from schema_fast.core.text import path_cell, text_cell
from schema_fast.lab.sweep.folder import TABLE_NAME
from schema_fast.lab.sweep.manifest import Manifest
from schema_fast.lab.sweep.results import fallbacks_of, kept_score
from schema_fast.lab.sweep.rows import BacktestRow, Row, RunRow, SearchRow

_FALLBACK_COLUMNS = ("score_with_fallback", "is_fallback")
_COLUMNS: dict[type[Row], tuple[str, ...]] = {
    RunRow: (
        *("game", "agent", "seed", "score", *_FALLBACK_COLUMNS, "state", "levels", "win_levels"),
        *("actions", "requests", "tokens", "cost", "reason", "sittings", "folder"),
    ),
    BacktestRow: (
        *("model", "trace", "verdict", "mismatches", "first_mismatch", "win_condition_mismatches"),
        *("stopped_early", "transitions", "engine", "fallbacks"),
    ),
    SearchRow: (
        *("model", "trace", "search", "level", "outcome", "plan_length", "optimal", "states", "depth"),
        *("transitions", "engine", "fallbacks", "resumed", "plan"),
    ),
}


def write_table(folder: Path, manifest: Manifest, rows: list[Row]) -> None:
    kinds = set(map(type, rows))
    own = dict.fromkeys(name for kind, names in _COLUMNS.items() if kind in kinds for name in names)
    columns = ["kind", "status", *own, "seconds", "error"]
    columns = [name for name in columns if manifest.fallback or name not in _FALLBACK_COLUMNS]
    fallbacks = fallbacks_of(manifest, [row for row in rows if isinstance(row, RunRow)])
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(columns)
    for row in rows:
        values = structs.asdict(row) | {"kind": row.__struct_config__.tag}
        if isinstance(row, RunRow) and not row.is_fallback:
            values["score_with_fallback"] = kept_score(row, fallbacks)
        writer.writerow(_cell(name, values.get(name)) for name in columns)
    write_whole(folder / TABLE_NAME, text.getvalue().encode())


def _cell(column: str, value: object) -> object:
    match value:
        case bool():
            return int(value)
        case float():
            return f"{value:.6f}"
        case str():
            return path_cell(value) if column in ("model", "trace") else text_cell(value)
    return value
