"""Reports a backtest of many models and traces, row by row as they come, so that none is kept."""

import argparse
import contextlib
import time
from pathlib import Path
from typing import Any

from msgspec import Struct, structs

from schema_fast.api import backtest_many
from schema_fast.cli.backtest_csv import csv_rows
from schema_fast.cli.output import as_json, say, warn
from schema_fast.engine.results import Pairing

_MOST_NOTICES = 5


class _Totals(Struct):
    """Of one model. The first three count traces, and the rest steps."""

    model: str
    green: int = 0
    red: int = 0
    errors: int = 0
    transitions: int = 0
    mismatches: int = 0
    fallbacks: int = 0

    def add(self, pairing: Pairing) -> None:
        if not (report := pairing.report):
            self.errors += 1
            return
        self.green += report.green
        self.red += not report.green
        self.transitions += report.transitions
        self.mismatches += len(report.mismatches)
        self.fallbacks += report.fallbacks


class _Table:
    def __init__(self, models: list[Path], logs: list[Path], *, has_rows: bool) -> None:
        self._model_width = max(len(str(name)) for name in ["model", *models])
        self._log_width = max(len(str(name)) for name in ["trace", *logs])
        self._has_rows = has_rows
        if has_rows:
            self._row("model", "trace", "verdict", "transitions", "mismatches", "engine")

    def add(self, pairing: Pairing) -> None:
        report = pairing.report
        if not report:
            show = (
                self._row
                if self._has_rows
                else lambda *cells: warn(": ".join(map(str, cells[:2] + cells[-1:])))
            )
            show(pairing.model, pairing.trace, pairing.verdict, "", "", pairing.error)
        elif self._has_rows:
            first = f"  first at step {report.mismatches[0]}" if report.mismatches else ""
            early = ", stopped early" if report.stopped_early else ""
            counts = f"{report.transitions:,}", f"{len(report.mismatches):,}"
            self._row(pairing.model, pairing.trace, pairing.verdict, *counts, report.engine + first + early)

    def finish(self, totals: list[_Totals], seconds: float) -> None:
        if self._has_rows:
            say("")
        for model, *counts in [_Totals.__struct_fields__, *map(structs.astuple, totals)]:
            cells = (f"{count:>13}" if isinstance(count, str) else f"{count:>13,}" for count in counts)
            say(f"{model:<{self._model_width}}{''.join(cells)}")
        say(f"{sum(each.transitions for each in totals):,} transitions in {seconds:.1f} s")

    def _row(self, *cells: object) -> None:
        model, log, verdict, transitions, mismatches, rest = map(str, cells)
        names = f"{model:<{self._model_width}}  {log:<{self._log_width}}"
        say(f"{names}  {verdict:<7}  {transitions:>11}  {mismatches:>10}  {rest}")


class _Json:
    def __init__(self) -> None:
        self._separator = ""
        print('{"results": [', end="")

    def add(self, pairing: Pairing) -> None:
        row: dict[str, Any] = {"model": str(pairing.model), "trace": str(pairing.trace)}
        row |= {"verdict": pairing.verdict, "error": pairing.error}
        if pairing.report:
            row |= structs.asdict(pairing.report)
            del row["details"]
        print(self._separator, as_json(row), sep="", end="")
        self._separator = ", "

    def finish(self, totals: list[_Totals], seconds: float) -> None:
        rest = {"models": totals, "transitions": sum(each.transitions for each in totals), "seconds": seconds}
        print("],", as_json(rest).removeprefix("{"), flush=True)


def run(models: list[Path], logs: list[Path], arguments: argparse.Namespace) -> int:
    started = time.perf_counter()
    totals = {model: _Totals(str(model)) for model in models}
    noticed: dict[Path, set[str]] = {model: set() for model in models}
    pairings = backtest_many(models, logs, engine=arguments.engine, threads=arguments.threads)
    with contextlib.closing(pairings), contextlib.ExitStack() as files:
        write_row = files.enter_context(csv_rows(arguments.csv)) if arguments.csv else None
        screen = _Json() if arguments.json else _Table(models, logs, has_rows=not write_row)
        for pairing in pairings:
            totals[pairing.model].add(pairing)
            screen.add(pairing)
            if write_row:
                write_row(pairing)
            for notice in pairing.report.notices if pairing.report else ():
                if notice not in (shown := noticed[pairing.model]) and len(shown) < _MOST_NOTICES:
                    shown.add(notice)
                    warn(f"note: {notice}")
    screen.finish(list(totals.values()), time.perf_counter() - started)
    return max(2 if each.errors else 1 if each.red else 0 for each in totals.values())
