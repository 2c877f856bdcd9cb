"""Runs a sweep: finds what is left to do in its folder, has it done, and keeps the results."""

from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, suppress
from os import PathLike
from pathlib import Path

from msgspec import Struct, structs

from schema_fast.core.confinement import policy
from schema_fast.core.errors import InputError
from schema_fast.lab.sweep import journal
from schema_fast.lab.sweep.budget import Ledger, cost_of
from schema_fast.lab.sweep.cluster import Cluster
from schema_fast.lab.sweep.config import Config, load_config
from schema_fast.lab.sweep.dispatch import Dispatcher
from schema_fast.lab.sweep.folder import is_sweep, read_manifest, read_rows
from schema_fast.lab.sweep.lanes import Lane, Lanes
from schema_fast.lab.sweep.plan import Plan, make_plan, run_row
from schema_fast.lab.sweep.provenance import merged
from schema_fast.lab.sweep.results import Sweep, needs_fallback, summarise
from schema_fast.lab.sweep.rows import Row, RunRow, failed
from schema_fast.lab.sweep.table import write_table
from schema_fast.lab.sweep.tally import log_bytes, tally


class Progress(Struct, frozen=True, kw_only=True):
    """`finished` counts the `reused` too. `ended` has the jobs that finished or failed since the last report.

    `slots` is how many jobs can run at once, and is 0 while there are no workers.
    """

    jobs: int
    finished: int
    reused: int
    failed: int
    cost: float
    slots: int
    running: list[Row]
    ended: list[Row]


def sweep(
    config: Config | str | PathLike[str],
    out: str | PathLike[str],
    *,
    cluster: Cluster | None = None,
    on_progress: Callable[[Progress], object] | None = None,
) -> Sweep:
    """Does the jobs of `config`, a TOML file, that are not yet done in the folder `out`.

    A `cluster` stands in for the configuration's, and is left open. `on_progress` is called as jobs end, and
    at least twice a second. Bad input raises InputError, but a job that fails only says so in its row.
    """
    config = config if isinstance(config, Config) else load_config(Path(config))
    if config.cluster.is_local and cluster is None:
        policy.require()
    plan, folder = make_plan(config), Path(out).absolute()
    with journal.holding(folder), ExitStack() as stack:
        state = _State(plan, folder)
        ledger = Ledger(config.budget, sum(map(cost_of, state.rows.values())))
        file = stack.enter_context(journal.begin(folder, state.manifest, state.rows.values()))
        stack.callback(lambda: write_table(folder, state.manifest, state.wanted()))
        if any(map(ledger.admits, state.lanes)):
            cluster = cluster or stack.enter_context(Cluster(config.cluster))
            dispatcher = stack.enter_context(Dispatcher(cluster, config.budget, folder, state.lanes, ledger))
            while dispatcher.hand_out():
                ended = []
                for lane, row in dispatcher.collect():
                    before = cost_of(state.rows[row.id])
                    changed = state.settle(lane, row)
                    journal.append(file, changed)
                    ledger.spent += cost_of(changed[0]) - before
                    ended += changed[:1] if row.status != "paused" else []
                if on_progress:
                    on_progress(state.progress(dispatcher, ledger, ended))
        journal.append(file, state.pause_the_rest())
    return summarise(state.manifest, state.rows.values(), state.reused)


class _State:
    """Every job's latest row, and the lanes in which those that are not done wait."""

    def __init__(self, plan: Plan, folder: Path) -> None:
        self._folder, self._fallback = folder, plan.fallback
        self.manifest, self.lanes, self.reused = plan.manifest, Lanes(), 0
        self.rows: dict[str, Row] = {}
        self._counts: Counter[str] = Counter()
        self._earlier: dict[str, Row] = {}
        if is_sweep(folder):
            manifest = read_manifest(folder)
            rows = map(self._refreshed, read_rows(folder).values())
            self._earlier = {row.id: row for row in rows if _has_results(row)}
            self.manifest = merged(manifest, self._earlier.values(), plan.manifest, folder)
        for lane, row in plan.jobs:
            self._want(lane, row)
        for row in list(self.rows.values()):
            self._follow_up(row)
        for row in self._earlier.values():
            self.rows.setdefault(row.id, structs.replace(row, retired=True))
        self.lanes.stagger()

    def wanted(self) -> list[Row]:
        return [row for row in self.rows.values() if not row.retired]

    def settle(self, lane: Lane, row: Row) -> list[Row]:
        """Takes a job's row from a worker. Returns that as it is kept, and any other that it changes."""
        if row.status == "failed":
            row = failed(self._refreshed(row), row.error)  # It may have played, and paid, before it failed.
        if isinstance(row, RunRow):
            lane.request_cost = row.last_request_cost or lane.request_cost
        if row.status == "paused":
            self.lanes.add(lane, row, first=True)
        self.rows[row.id] = row
        self._counts[row.status] += 1
        return [row, *self._follow_up(row)]

    def pause_the_rest(self) -> list[Row]:
        rest = [structs.replace(row, status="paused") for lane in self.lanes for row in lane.rows]
        self.rows.update((row.id, row) for row in rest)
        return rest

    def progress(self, dispatcher: Dispatcher, ledger: Ledger, ended: list[Row]) -> Progress:
        running = dispatcher.running()
        return Progress(
            jobs=self._counts["wanted"],
            finished=self._counts["finished"],
            reused=self.reused,
            failed=self._counts["failed"],
            cost=ledger.spent + sum(cost_of(row) - cost_of(self.rows[row.id]) for row in running),
            slots=dispatcher.slots,
            running=running,
            ended=ended,
        )

    def _want(self, lane: Lane, row: Row) -> Row:
        if earlier := self._earlier.get(row.id):
            row = structs.replace(earlier, retired=False)
            if row.status != "finished":
                row = structs.replace(row, status="pending", error=None)
        if isinstance(row, RunRow):
            lane.request_cost = row.last_request_cost or lane.request_cost
        if row.status == "pending":
            self.lanes.add(lane, row, first=earlier is not None)
        self.reused += row.status == "finished"
        self._counts.update(("wanted", row.status))
        self.rows[row.id] = row
        return row

    def _follow_up(self, row: Row) -> list[Row]:
        rule = self.manifest.fallback
        if not (rule and self._fallback and isinstance(row, RunRow) and needs_fallback(self.manifest, row)):
            return []
        second = run_row(row.game, rule.agent, row.seed, is_fallback=True)
        is_wanted = second.id in self.rows and not self.rows[second.id].retired
        return [] if is_wanted else [self._want(self._fallback, second)]

    def _refreshed(self, row: Row) -> Row:
        """A run's log can be ahead of its row, after a kill, or it can have been deleted."""
        if not isinstance(row, RunRow) or log_bytes(row, self._folder) == row.log_bytes:
            return row
        with suppress(InputError):  # Its job will report the damage.
            row = tally(row, self._folder)
        return structs.replace(row, status="pending", score=None, log_bytes=log_bytes(row, self._folder))


def _has_results(row: Row) -> bool:
    return row.log_bytes > 0 if isinstance(row, RunRow) else row.status == "finished"
