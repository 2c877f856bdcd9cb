"""The page of a sweep."""

from collections import defaultdict
from collections.abc import Mapping

from schema_fast.lab.report.pages import page
from schema_fast.lab.sweep.results import Sweep
from schema_fast.lab.sweep.rows import BacktestRow, RunRow, SearchRow

_STYLES = ["page.css", "sweep.css"]
_SCRIPTS = ["dom.js", "theme.js", "tables.js"]


def sweep_page(sweep: Sweep, name: str, links: Mapping[str, str]) -> bytes:
    """`links` has the address of each run's page, by its row's id."""
    runs = [row for row in sweep.rows if isinstance(row, RunRow)]
    cells: dict[tuple[str, str, bool], list[RunRow]] = defaultdict(list)
    for run in sorted(runs, key=lambda run: run.seed):
        cells[run.game, run.agent, run.is_fallback].append(run)
    return page(
        "sweep.html",
        _STYLES,
        _SCRIPTS,
        title=name,
        sweep=sweep,
        links=links,
        runs=runs,
        games=list(dict.fromkeys(run.game for run in runs)),
        columns=sorted(dict.fromkeys((run.agent, run.is_fallback) for run in runs), key=lambda each: each[1]),
        cells=cells,
        backtests=[row for row in sweep.rows if isinstance(row, BacktestRow)],
        searches=[row for row in sweep.rows if isinstance(row, SearchRow)],
    )
