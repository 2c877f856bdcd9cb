"""The runner process, which does one order at a time. It is the host of the runs that it plays."""

import importlib
import os
import sys
import tempfile
from contextlib import closing, nullcontext, suppress
from multiprocessing.connection import Connection
from pathlib import Path

import msgspec

from schema_fast.core.confinement import policy
from schema_fast.core.errors import InputError
from schema_fast.core.processes import MEMORY_VARIABLE, THREADS_VARIABLE
from schema_fast.engine.connection import WorkerKilled
from schema_fast.lab.sweep.folder import is_sweep
from schema_fast.lab.sweep.modelling import Modeller
from schema_fast.lab.sweep.orders import Done, ModelJobs, Order, Terms
from schema_fast.lab.sweep.provenance import harness_changes, this_harness
from schema_fast.lab.sweep.rows import RunRow, failed

_IDLE_SECONDS = 60.0
"""On a cluster that outlives a killed sweep, nobody is left to dismiss a runner."""


def _serve(worker: Connection, modeller: Modeller) -> None:
    while worker.poll(_IDLE_SECONDS):
        order = msgspec.msgpack.decode(worker.recv_bytes(), type=Order)
        try:
            with nullcontext() if order.terms.sandbox else policy.no_sandbox():
                done = _carry_out(order, worker, modeller)
        except WorkerKilled:
            raise  # The job may not be to blame, so a new runner is to try again.
        except InputError as error:
            done = Done([failed(row, error) for row in order.rows])
        except Exception as error:
            modeller.close()
            done = Done([failed(row, f"{type(error).__name__}: {error}") for row in order.rows])
        worker.send_bytes(msgspec.msgpack.encode(done))


def _carry_out(order: Order, worker: Connection, modeller: Modeller) -> Done:
    _accept(order.terms)
    if isinstance(order.work, ModelJobs):
        return modeller.carry_out(order, order.work)
    from schema_fast.lab.sweep.playing import play_run

    modeller.close()
    (run,) = order.rows
    assert isinstance(run, RunRow)
    return Done(
        [play_run(order, order.work, run, lambda pulse: worker.send_bytes(msgspec.msgpack.encode(pulse)))]
    )


def _accept(terms: Terms) -> None:
    if not is_sweep(Path(terms.folder)):
        raise InputError(f"a worker on {os.uname().nodename} cannot see {terms.folder}: use a shared folder")
    if change := next(harness_changes(terms.harness, this_harness()), None):
        raise InputError(f"a worker on {os.uname().nodename} has another installation: {change}")
    policy.require()
    os.environ[THREADS_VARIABLE] = str(terms.share.cores)
    os.environ[MEMORY_VARIABLE] = str(terms.share.search_memory or "")


def _main(descriptor: str, *preloads: str) -> None:
    this_harness()  # Of the files as they are imported, and not as they may be later.
    with (
        suppress(EOFError, ConnectionError, KeyboardInterrupt),
        tempfile.TemporaryDirectory(prefix="schema-fast-") as spare,
        closing(Modeller(Path(spare))) as modeller,
    ):
        for module in preloads:
            importlib.import_module(module)
        _serve(Connection(int(descriptor)), modeller)


if __name__ == "__main__":
    _main(*sys.argv[1:])
    os._exit(0)  # The sweep would wait while Python took its modules apart.
