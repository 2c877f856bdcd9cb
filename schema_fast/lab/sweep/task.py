"""The one Dask task of a sweep. It hands an order to a runner, and watches over that.

Dask may run a task twice. That is harmless, as a run goes on from its log, which one process holds at a time.
"""

import time
from contextlib import ExitStack

import msgspec
from distributed import Status, Worker, get_worker
from msgspec import structs

from schema_fast.lab.sweep import runners
from schema_fast.lab.sweep.orders import Done, Order
from schema_fast.lab.sweep.rows import failed
from schema_fast.lab.sweep.runners import Died, Runner

TRIES = 3
_WATCH_SECONDS = 0.2


class _Exceeded(Exception):
    """The job has passed its share. The message says how."""


def carry_out(encoded: bytes) -> bytes:
    order, deaths = msgspec.msgpack.decode(encoded, type=Order), 0
    while True:
        try:
            return msgspec.msgpack.encode(_attempt(order))
        except (Died, _Exceeded) as fault:
            deaths += 1
            if len(order.rows) > 1:
                # Only the job that is to blame should fail, so they go singly from here.
                order, deaths = structs.replace(order, rows=order.rows[:1]), 0
            elif isinstance(fault, _Exceeded) or deaths == TRIES:
                died = f"its process ended {TRIES} times ({fault})"
                row = failed(order.rows[0], died if isinstance(fault, Died) else fault)
                return msgspec.msgpack.encode(Done([row], order.terms.slice_seconds))


def _attempt(order: Order) -> Done:
    """Has no rows if the task is no longer wanted: Dask itself cannot stop one that has started."""
    worker, share, started = get_worker(), order.terms.share, time.monotonic()
    runner = runners.hire(order.work)
    with ExitStack() as unless_done:
        unless_done.callback(runners.stop, [runner])
        runner.give(order)
        while not isinstance(message := runner.hear(_WATCH_SECONDS), Done):
            if _is_abandoned(worker):
                return Done([])
            if message:
                worker.log_event(order.terms.topic, msgspec.to_builtins(message))
            _check_share(runner, share.most_memory, share.most_seconds, time.monotonic() - started)
        unless_done.pop_all()
    runners.release(runner)
    return message


def _is_abandoned(worker: Worker) -> bool:
    task = worker.state.tasks.get(worker.get_current_task())
    return task is None or task.state == "cancelled" or worker.status in (Status.closing, Status.closed)


def _check_share(runner: Runner, most_memory: int | None, most_seconds: float | None, seconds: float) -> None:
    if most_memory and runner.memory() > most_memory:
        raise _Exceeded(f"it took more than its {most_memory >> 20:,}M of memory: raise `job_memory`")
    if most_seconds and seconds > most_seconds:
        raise _Exceeded(f"it took more than its `job_minutes` of {most_seconds / 60:g}")
