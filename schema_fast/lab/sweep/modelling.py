"""In a runner: backtests and searches. The last model stays loaded, as the next job is likely to need it."""

import os
import time
from functools import lru_cache
from pathlib import Path

from msgspec import structs

from schema_fast.core.actions import spaced
from schema_fast.core.errors import InputError
from schema_fast.core.events import read_trace
from schema_fast.core.folders import cache_folder
from schema_fast.core.trace import Trace
from schema_fast.core.trace_cache import stamp_of
from schema_fast.engine import protocol
from schema_fast.engine.bulk import pair_up
from schema_fast.engine.connection import WorkerKilled
from schema_fast.engine.model import WorldModel
from schema_fast.engine.packer import pack_log
from schema_fast.engine.results import Pairing, Report, SearchOptions
from schema_fast.engine.search.request import identity_of, search_job
from schema_fast.lab.sweep.folder import SEARCHES_NAME
from schema_fast.lab.sweep.long_search import LONGEST_UNSAVED, search_with_checkpoint
from schema_fast.lab.sweep.orders import Done, ModelJobs, Order
from schema_fast.lab.sweep.rows import BacktestRow, Row, SearchRow, failed


class Modeller:
    def __init__(self, spare: Path) -> None:
        """Packed traces go in `spare` if the cache will not take them."""
        self._folders = [cache_folder() / "traces", spare]
        self._model: WorldModel | InputError | None = None
        self._loaded_for: object = None
        self._unfinished: object = None
        self._packed: dict[tuple[Path, bytes], protocol.Packed] = {}

    def close(self) -> None:
        if isinstance(self._model, WorldModel):
            self._model.close()
        self._model = self._loaded_for = self._unfinished = None

    def carry_out(self, order: Order, work: ModelJobs) -> Done:
        model = self._load(order, work)
        started = time.perf_counter()
        rows = self._backtests(model, work, order.rows) if work.options is None else []
        while len(rows) < len(order.rows) and (
            not rows or time.perf_counter() < started + order.terms.slice_seconds
        ):
            row = order.rows[len(rows)]
            assert isinstance(row, SearchRow)
            try:
                rows.append(self._search(order, work, row))
            except WorkerKilled:
                raise
            except InputError as error:
                rows.append(failed(row, error))
        return Done(rows, time.perf_counter() - started)

    def _load(self, order: Order, work: ModelJobs) -> WorldModel:
        """A model that will not load is tried once, however many jobs it has."""
        if self._loaded_for != (wanted := (work.source, work.name, work.engine, order.terms.topic)):
            self.close()
            try:
                self._model = WorldModel(work.source, work.name, engine=work.engine)
            except InputError as error:
                self._model = error
            self._loaded_for = wanted
        if isinstance(self._model, InputError):
            raise self._model
        assert self._model
        return self._model

    def _backtests(self, model: WorldModel, work: ModelJobs, rows: list[Row]) -> list[Row]:
        tests = [row for row in rows if isinstance(row, BacktestRow)]
        logs = [Path(work.folder, row.trace) for row in tests]
        pairings = pair_up(Path(work.name), [(log, self._pack(log)) for log in logs], model.backtest_files)
        return list(map(_backtest_row, tests, pairings))

    def _pack(self, log: Path) -> protocol.Packed:
        """To find a trace in the cache again would take longer than its backtest."""
        try:
            key = log, stamp_of(log)
        except InputError as error:
            return protocol.Packed(error=str(error))
        if key not in self._packed or not os.access(self._packed[key].file, os.R_OK):
            self._packed[key] = pack_log(log, self._folders)
        return self._packed[key]

    def _search(self, order: Order, work: ModelJobs, row: SearchRow) -> SearchRow:
        assert work.options
        log = Path(work.folder, row.trace)
        trace, memory = _trace(log, stamp_of(log)), order.terms.share.search_memory or SearchOptions().memory
        options = structs.replace(
            work.options, level=row.level, memory=memory, threads=order.terms.share.cores
        )
        # A model goes on with an unfinished search that it is asked again, which would flatter this one.
        if self._unfinished and self._unfinished == identity_of(search_job(trace, options)):
            self.close()
        model = self._load(order, work)
        if options.seconds > LONGEST_UNSAVED:
            report = search_with_checkpoint(
                model, trace, options, Path(order.terms.folder, SEARCHES_NAME, row.id)
            )
        else:
            report = model.search(trace, options)
        self._unfinished = identity_of(search_job(trace, options)) if report.can_continue else None
        return structs.replace(
            _finished(row, report),
            outcome=report.outcome,
            plan=None if report.plan is None else spaced(report.plan),
            plan_length=None if report.plan is None else len(report.plan),
            optimal=report.optimal,
            states=report.states,
            depth=report.depth,
            resumed=report.resumed,
        )


@lru_cache(maxsize=4)
def _trace(log: Path, stamp: bytes) -> Trace:
    return read_trace(log)


def _finished[R: (BacktestRow, SearchRow)](row: R, report: Report) -> R:
    return structs.replace(
        row,
        status="finished",
        seconds=report.seconds,
        engine=report.engine,
        transitions=report.transitions,
        fallbacks=report.fallbacks,
    )


def _backtest_row(row: BacktestRow, pairing: Pairing) -> Row:
    if not (report := pairing.report):
        return failed(row, pairing.error)
    return structs.replace(
        _finished(row, report),
        verdict="green" if report.green else "red",
        mismatches=len(report.mismatches),
        first_mismatch=next(iter(report.mismatches), None),
        win_condition_mismatches=len(report.win_condition_mismatches),
        stopped_early=report.stopped_early,
    )
