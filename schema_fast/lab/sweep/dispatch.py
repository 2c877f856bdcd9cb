"""Keeps the workers busy. Dask gets only what can start now, so the size of a sweep costs it nothing."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any, Self
from uuid import uuid4

import msgspec
from msgspec import structs

from schema_fast.core.confinement import policy
from schema_fast.lab.sweep.budget import Ledger, divide
from schema_fast.lab.sweep.cluster import Cluster
from schema_fast.lab.sweep.config import Budget
from schema_fast.lab.sweep.lanes import Lane, Lanes
from schema_fast.lab.sweep.orders import Done, Order, Plays, Pulse, Terms
from schema_fast.lab.sweep.provenance import this_harness
from schema_fast.lab.sweep.rows import Row, RunRow, failed

if TYPE_CHECKING:
    from distributed import Future

_REPORT_SECONDS = 0.5
_COUNT_SECONDS = 1.0
_SHORTEST_SLICE = 0.25
_SLICE_PER_SLOT = 0.02
"""Some times what one task costs the driver, which then keeps up with any number of workers."""
_MOST_LOSSES = 10
"""Dask gives a task up after a few of its workers have died. A long run can outlast more allocations."""


@dataclass
class _Task:
    lane: Lane
    rows: list[Row]


class Dispatcher:
    """Leaving its `with` statement stops the jobs that are under way."""

    def __init__(self, cluster: Cluster, budget: Budget, folder: Path, lanes: Lanes, ledger: Ledger) -> None:
        self._cluster, self._lanes, self._ledger = cluster, lanes, ledger
        has_runs = any(isinstance(lane.work, Plays) for lane in lanes)
        self._client, capacity = cluster.open(budget, folder, lanes.waiting, has_runs)
        self._most_slots, share = divide(budget, capacity)
        self._terms = Terms(str(folder), this_harness(), policy.is_on(), share, _SHORTEST_SLICE, uuid4().hex)
        self._tasks: dict[Future[bytes], _Task] = {}
        self._ended: SimpleQueue[Future[bytes]] = SimpleQueue()
        self._pulses: dict[str, Pulse] = {}
        self._losses: dict[str, int] = {}
        self.slots, self._counted_at = 0, -_COUNT_SECONDS

    def __enter__(self) -> Self:
        self._client.subscribe_topic(self._terms.topic, self._take_pulse)
        return self

    def __exit__(self, *error: object) -> None:
        if self._client.status == "running":
            with suppress(OSError):
                self._client.cancel(list(self._tasks))
                self._client.unsubscribe_topic(self._terms.topic)

    def hand_out(self) -> bool:
        """Fills the free slots. False once nothing is under way and nothing more can start."""
        if time.monotonic() > self._counted_at + _COUNT_SECONDS:
            slots = self._cluster.slots()
            self.slots, self._counted_at = min(slots, self._most_slots or slots), time.monotonic()
        for task in self._tasks.values():
            if task.lane.request_cost is None and (pulse := self._pulses.get(task.rows[0].id)):
                task.lane.note_price(pulse.request_cost)
        while len(self._tasks) < self.slots and (lane := self._lanes.next_turn(self._ledger.admits)):
            self._submit(lane)
        return bool(self._tasks) or any(map(self._ledger.admits, self._lanes))

    def collect(self) -> Iterator[tuple[Lane, Row]]:
        """Waits a moment for jobs to end. A run that lost its worker comes back as it went."""
        try:
            future = self._ended.get(timeout=_REPORT_SECONDS)
        except Empty:
            return
        task = self._tasks.pop(future)
        done = self._result(future, task)
        if not done.rows and isinstance(task.lane.work, Plays):
            done = Done(task.rows)  # What it spent must be counted before its grant is given to another.
        self._ledger.close(task.lane, task.rows[0])
        self._pulses.pop(task.rows[0].id, None)
        for row in reversed(task.rows[len(done.rows) :]):
            self._lanes.add(task.lane, row, first=True)
        task.lane.adapt(done, self._slice_seconds)
        self._lanes.prefer(task.lane)
        yield from ((task.lane, row) for row in done.rows)

    def running(self) -> list[Row]:
        rows = [task.rows[0] for task in self._tasks.values()]
        return [
            structs.replace(row, levels=pulse.levels, actions=pulse.actions, cost=pulse.cost)
            if isinstance(row, RunRow) and (pulse := self._pulses.get(row.id))
            else row
            for row in rows
        ]

    @property
    def _slice_seconds(self) -> float:
        return max(_SHORTEST_SLICE, self.slots * _SLICE_PER_SLOT)

    def _submit(self, lane: Lane) -> None:
        from schema_fast.lab.sweep.task import carry_out

        sharers = min(
            self.slots - len(self._tasks), self._ledger.could_start(self._lanes.waiting_by_provider)
        )
        rows = self._lanes.take(lane, self.slots)
        terms = structs.replace(self._terms, slice_seconds=self._slice_seconds)
        order = Order(terms, lane.work, rows, self._ledger.open(lane, rows[0], sharers))
        future = self._client.submit(carry_out, msgspec.msgpack.encode(order), key=f"sweep-{uuid4().hex}")
        self._tasks[future] = _Task(lane, rows)
        future.add_done_callback(self._ended.put)

    def _result(self, future: "Future[bytes]", task: _Task) -> Done:
        from distributed import KilledWorker

        try:
            return msgspec.msgpack.decode(future.result(), type=Done)
        except Exception as error:
            self._cluster.slots()  # If the scheduler has gone, no job is to blame.
            first = task.rows[0].id
            self._losses[first] = self._losses.get(first, 0) + 1
            if isinstance(error, KilledWorker) and self._losses[first] < _MOST_LOSSES:
                return Done([])
            return Done([failed(row, f"{type(error).__name__}: {error}") for row in task.rows])

    def _take_pulse(self, event: tuple[float, dict[str, Any]]) -> None:
        pulse = msgspec.convert(event[1], Pulse)
        self._pulses[pulse.id] = pulse
