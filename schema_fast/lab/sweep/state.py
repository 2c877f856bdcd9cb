"""Where a sweep stands: each job's latest row, the lanes in which the undone wait, and what is spent."""

from collections import Counter
from pathlib import Path

from msgspec import Struct, structs

from schema_fast.lab.sweep.budget import Ledger, cost_of
from schema_fast.lab.sweep.config import Budget
from schema_fast.lab.sweep.folder import is_sweep, read_manifest, read_rows
from schema_fast.lab.sweep.lanes import Lane, Lanes
from schema_fast.lab.sweep.plan import Plan, run_row
from schema_fast.lab.sweep.provenance import merged
from schema_fast.lab.sweep.results import needs_fallback
from schema_fast.lab.sweep.rows import Row, RunRow, failed
from schema_fast.lab.sweep.tally import brought_up_to_date, refreshed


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


class State:
    """It starts from what `folder` holds. Raises InputError if that cannot be mixed with `plan`."""

    def __init__(self, plan: Plan, folder: Path, budget: Budget) -> None:
        self._folder, self._fallback = folder, plan.fallback
        self.manifest, self.lanes, self.reused = plan.manifest, Lanes(), 0
        self.rows: dict[str, Row] = {}
        self._counts: Counter[str] = Counter()
        self._earlier: dict[str, Row] = {}
        if is_sweep(folder):
            manifest = read_manifest(folder)
            runs = {row.id: row for _, row in plan.jobs if isinstance(row, RunRow)}
            known = (runs | read_rows(folder)).values()
            rows = (refreshed(row, folder, manifest) if isinstance(row, RunRow) else row for row in known)
            self._earlier = {row.id: row for row in rows if _has_results(row)}
            self.manifest = merged(manifest, self._earlier.values(), plan.manifest, folder)
        for lane, row in plan.jobs:
            self._want(lane, row)
        for row in list(self.rows.values()):
            self._follow_up(row)
        for row in self._earlier.values():
            self.rows.setdefault(row.id, structs.replace(row, retired=True))
        self.lanes.stagger()
        self.ledger = Ledger(budget, sum(map(cost_of, self.rows.values())))

    def wanted(self) -> list[Row]:
        rows = (row for row in self.rows.values() if not row.retired)
        return brought_up_to_date(rows, self._folder, self.manifest)

    def settle(self, lane: Lane, row: Row) -> list[Row]:
        """Takes a job's row from a worker. Returns that as it is kept, and any other that it changes."""
        if isinstance(row, RunRow):
            # It may have played, and paid, before it failed or lost its worker.
            latest = refreshed(row, self._folder, self.manifest)
            lane.note_price(latest.next_request_cost)
            row = failed(structs.replace(latest, score=None), row.error) if row.status == "failed" else latest
        if row.status in ("pending", "paused"):
            self.lanes.add(lane, row, first=True)
        self.ledger.spent += cost_of(row) - cost_of(self.rows[row.id])
        self.rows[row.id] = row
        self._counts[row.status] += 1
        return [row, *self._follow_up(row)]

    def pause_the_rest(self) -> list[Row]:
        rest = [structs.replace(row, status="paused") for lane in self.lanes for row in lane.rows]
        self.rows.update((row.id, row) for row in rest)
        return rest

    def progress(self, slots: int, running: list[Row], ended: list[Row]) -> Progress:
        return Progress(
            jobs=self._counts["wanted"],
            finished=self._counts["finished"],
            reused=self.reused,
            failed=self._counts["failed"],
            cost=self.ledger.spent + sum(cost_of(row) - cost_of(self.rows[row.id]) for row in running),
            slots=slots,
            running=running,
            ended=ended,
        )

    def _want(self, lane: Lane, row: Row) -> Row:
        if earlier := self._earlier.get(row.id):
            row = structs.replace(earlier, retired=False)
            if row.status != "finished":
                row = structs.replace(row, status="pending", error=None)
        if isinstance(row, RunRow):
            lane.note_price(row.next_request_cost)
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


def _has_results(row: Row) -> bool:
    return row.log_bytes > 0 if isinstance(row, RunRow) else row.status == "finished"
