"""Writes backtests as CSV, in which a spreadsheet takes no name or message for a formula or a number."""

import csv
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from schema_fast.core.errors import InputError
from schema_fast.core.log_files import LOG_ENDINGS
from schema_fast.core.text import path_cell, text_cell
from schema_fast.engine.results import Pairing

_COLUMNS = (
    *("model", "trace", "verdict", "error", "transitions", "mismatches", "first_mismatch"),
    *("win_condition_mismatches", "stopped_early", "engine", "fallbacks", "seconds"),
)


@contextmanager
def csv_rows(path: Path) -> Iterator[Callable[[Pairing], object]]:
    if path.name.endswith((".py", *LOG_ENDINGS)):
        raise InputError(f"--csv would write over {path}, which is named like a model or a trace")
    try:
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(_COLUMNS)
            yield lambda pairing: writer.writerow(_row(pairing))
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write {error.filename or path}: {error.strerror}") from None


def _row(pairing: Pairing) -> list[object]:
    row: list[object] = [path_cell(pairing.model), path_cell(pairing.trace), pairing.verdict]
    if not (report := pairing.report):
        return [*row, text_cell(pairing.error or ""), *[""] * (len(_COLUMNS) - len(row) - 1)]
    row += "", report.transitions, len(report.mismatches), next(iter(report.mismatches), "")
    row += len(report.win_condition_mismatches), int(report.stopped_early), report.engine
    return [*row, report.fallbacks, f"{report.seconds:.6f}"]
