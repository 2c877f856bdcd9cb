"""Shows a sweep: its progress on standard error, and then its results."""

import time
from collections import Counter
from pathlib import Path
from typing import Self

from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.text import Text

from schema_fast.cli.output import dollars, say, say_table, warn
from schema_fast.core.text import printable
from schema_fast.lab.sweep.intervals import Interval
from schema_fast.lab.sweep.results import Sweep
from schema_fast.lab.sweep.rows import BacktestRow, Row, RunRow, SearchRow
from schema_fast.lab.sweep.state import Progress

_MOST_RUNNING = 12
_MOST_FAILURES = 20
_LINE_SECONDS = 10.0


class SweepScreen:
    """Each run gets a line as it ends. The counts are live on a terminal, and occasional elsewhere."""

    def __init__(self) -> None:
        console = Console(stderr=True)
        self._live = (
            Live(console=console, transient=True, redirect_stdout=False) if console.is_terminal else None
        )
        self._started = self._shown_at = time.monotonic()
        self._last_counts, self._failures = "", 0

    def __enter__(self) -> Self:
        if self._live:
            self._live.start()
        return self

    def __exit__(self, *error: object) -> None:
        if self._live:
            self._live.stop()

    def show(self, progress: Progress) -> None:
        for row in progress.ended:
            self._failures += row.status == "failed"
            if isinstance(row, RunRow) or (row.status == "failed" and self._failures <= _MOST_FAILURES):
                warn(f"{_name(row)}: {_ending(row)}")
        counts, now = _counts(progress), time.monotonic()
        if self._live:
            minutes, seconds = divmod(int(now - self._started), 60)
            lines = [f"{minutes}:{seconds:02}  {counts}", *map(_running, progress.running[:_MOST_RUNNING])]
            bar = ProgressBar(progress.jobs, progress.finished + progress.failed, width=60)
            self._live.update(Group(*(Text(printable(line), no_wrap=True) for line in lines), bar))
        elif now > self._shown_at + _LINE_SECONDS and counts != self._last_counts:
            warn(counts)
            self._shown_at, self._last_counts = now, counts


def _counts(progress: Progress) -> str:
    parts = [
        f"{progress.finished:,} of {progress.jobs:,} jobs finished",
        f"{progress.reused:,} reused" if progress.reused else "",
        f"{progress.failed:,} failed" if progress.failed else "",
        f"{len(progress.running):,} running" if progress.slots else "waiting for workers",
        f"{dollars(progress.cost)} spent" if progress.cost else "",
    ]
    return ", ".join(filter(None, parts))


def _name(row: Row) -> str:
    if isinstance(row, RunRow):
        return f"{row.game}, seed {row.seed}, {row.agent}{' (fallback)' * row.is_fallback}"
    level = f", level {row.level}" if isinstance(row, SearchRow) and row.level is not None else ""
    return f"{row.model} on {row.trace}{level}"


def _running(row: Row) -> str:
    where = f": level {row.levels}, {row.actions:,} actions" if isinstance(row, RunRow) else ""
    return f"  {_name(row)}{where}"


def _ending(row: Row) -> str:
    if not isinstance(row, RunRow) or row.status == "failed":
        return f"failed: {row.error}"
    score = "" if row.score is None else f", score {row.score:.1f}"
    return f"{row.levels} of {row.win_levels} levels in {row.actions:,} actions{score}"


def conclude(sweep: Sweep, table: Path) -> None:
    if sweep.standings:
        _show_standings(sweep)
    for each in sweep.comparisons:
        pairs = f"better in {each.better}, worse in {each.worse}, equal in {each.equal}"
        say(f"{each.agent} less {each.other}: {_interval(each.difference, '+')}; {pairs}")
    verdicts = Counter(row.verdict for row in sweep.rows if isinstance(row, BacktestRow) and row.verdict)
    outcomes = Counter(row.outcome for row in sweep.rows if isinstance(row, SearchRow) and row.outcome)
    for kind, counts in (("backtests", verdicts), ("searches", outcomes)):
        if counts:
            say(f"{kind}: {', '.join(f'{count:,} {name}' for name, count in counts.most_common())}")
    for callout in sweep.callouts:
        say(f"Mind: {callout.text}.")
    paused = f", {sweep.unfinished:,} paused until budget.cost is raised" if sweep.unfinished else ""
    spent = "" if sweep.cost == 0 else f", at a cost of {dollars(sweep.cost)}"
    say(f"{sweep.runs:,} jobs, {sweep.reused:,} reused, {sweep.failed:,} failed{paused}{spent}: {table}")


def _show_standings(sweep: Sweep) -> None:
    lines = [["agent", "runs", "wins", "score (95%)", "cost", "with fallback", "reruns", "cost"]]
    for each in sweep.standings:
        single = [each.agent, str(each.runs), str(each.wins), _interval(each.score), dollars(each.cost)]
        lines.append(
            [
                *single,
                _interval(each.score_with_fallback),
                str(each.fallback_runs),
                dollars(each.cost_with_fallback),
            ]
        )
    say_table([line if sweep.manifest.fallback else line[:5] for line in lines])


def _interval(interval: Interval | None, sign: str = "") -> str:
    if interval is None:
        return "none"
    bounds = "" if interval.low is None else f" ({interval.low:{sign}.1f} to {interval.high:{sign}.1f})"
    return f"{interval.mean:{sign}.1f}{bounds}"
