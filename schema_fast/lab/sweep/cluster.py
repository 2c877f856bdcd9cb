"""The Dask cluster that a sweep runs on. Dask takes a second to import, so that waits for the first job."""

import logging
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from schema_fast.core.errors import InputError
from schema_fast.core.processes import thread_count
from schema_fast.core.sizes import parse_size
from schema_fast.lab.sweep import runners
from schema_fast.lab.sweep.budget import Capacity, slots_of_allocation
from schema_fast.lab.sweep.config import Budget, Place

if TYPE_CHECKING:
    from distributed import Client

    from schema_fast.lab.sweep.slurm import Allocations

_CONNECT_SECONDS = 10
_FOR_RUNS = ("schema_fast.lab.sweep.playing", "schema_fast.games.toolkit")
NO_DASHBOARD = {
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    "distributed.worker.profile.enabled": False,
}
UNUSED_HTTP = "127.0.0.1:0"
"""Even with no dashboard Dask opens an HTTP port, by default on every interface."""


class Cluster:
    """Give one to several sweeps, one after another, to start it only once. Use it in a `with` statement."""

    def __init__(self, place: Place | None = None) -> None:
        self._place = place or Place()
        self._stack = ExitStack()
        self._client: Client | None = None
        self._allocations: Allocations | None = None
        self._threads_per_job = 1

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._client = self._allocations = None
        self._stack.close()

    def open(self, budget: Budget, folder: Path, jobs: int, has_runs: bool) -> "tuple[Client, Capacity]":
        """The first call starts it, and keeps any files of its own in `folder`. Raises InputError."""
        if self._place.is_local:
            return self._open_here(budget, jobs, has_runs)
        if slurm := self._place.slurm:
            slots = slots_of_allocation(slurm, budget)
            if self._client is None:
                from schema_fast.lab.sweep.slurm import allocations

                self._allocations = self._stack.enter_context(allocations(slurm, slots, folder))
                self._client = self._connect(self._allocations.cluster)
            memory = slurm.jobs * parse_size(slurm.memory)
            return self._client, Capacity(slurm.jobs * slots, memory, is_reserved=True)
        # Unlike ours, these workers have a thread for each core.
        self._threads_per_job = budget.job_cores
        if self._client is None:
            self._client = self._connect(self._place.scheduler)
        return self._client, Capacity()

    def slots(self) -> int:
        """How many jobs the present workers can do at once. Raises InputError if none will come."""
        assert self._client
        try:
            if self._client.status != "running":
                raise ConnectionError
            threads: dict[str, int] = self._client.nthreads()
        except OSError:
            raise InputError("the scheduler has gone: call the sweep again to go on") from None
        if self._allocations:
            self._allocations.tend(has_workers=bool(threads))
        return sum(max(1, count // self._threads_per_job) for count in threads.values())

    def _open_here(self, budget: Budget, jobs: int, has_runs: bool) -> "tuple[Client, Capacity]":
        workers, cores = self._place.workers, thread_count(None)
        if self._client is None:
            self._stack.callback(runners.dismiss_idle)
            # These load while Dask does.
            first = min(jobs, workers or cores, max(1, min(cores, budget.cores or cores) // budget.job_cores))
            runners.start_ahead(first, _FOR_RUNS if has_runs else ())
            self._client = self._connect(self._stack.enter_context(_in_this_process(workers or cores)))
        from dask.system import CPU_COUNT
        from distributed.system import MEMORY_LIMIT

        return self._client, Capacity(
            workers or max(1, min(cores, CPU_COUNT) // budget.job_cores), MEMORY_LIMIT
        )

    def _connect(self, cluster: Any) -> "Client":
        from distributed import Client
        from distributed.utils import silence_logging_cmgr

        # What matters of Dask's troubles reaches the user as a row or an error, without its tracebacks.
        self._stack.enter_context(silence_logging_cmgr(logging.CRITICAL))
        try:
            if isinstance(cluster, str):
                _greet(cluster)
            client: Client = Client(cluster, set_as_default=False, timeout=_CONNECT_SECONDS)
        except (OSError, ValueError, TypeError, RuntimeError, ImportError) as error:
            raise InputError(f"cannot reach the scheduler at {cluster}: {error}") from None
        self._stack.callback(client.close)
        if not self._place.is_local:
            self._stack.callback(_dismiss_runners, client)
        return client


def _in_this_process(threads: int) -> Any:
    """Runners do the jobs, so Dask needs no processes, and no port at which another user could join."""
    import dask
    from distributed import LocalCluster
    from distributed.comm import inproc

    # Left unset, this would be found by connecting a socket to a public address.
    inproc.global_manager._ip = "127.0.0.1"
    # With a time to live, the worker would be given up for dead after Ctrl-Z, or a laptop's sleep.
    with dask.config.set(NO_DASHBOARD | {"distributed.scheduler.worker-ttl": None}):
        return LocalCluster(
            processes=False,
            protocol="inproc://",
            n_workers=1,
            threads_per_worker=threads,
            memory_limit=0,
            silence_logs=logging.ERROR,
            dashboard_address=UNUSED_HTTP,
            worker_dashboard_address=UNUSED_HTTP,
            scheduler_kwargs={"dashboard": False},
        )


def _greet(address: str) -> None:
    """Dask's client would wait for ever on a port that is not a scheduler's, such as its dashboard's."""
    from distributed import Security
    from distributed.comm.core import connect
    from distributed.utils import LoopRunner

    async def shake_hands() -> None:
        await (await connect(address, _CONNECT_SECONDS, **Security().get_connection_args("client"))).close()

    try:
        LoopRunner().run_sync(shake_hands, callback_timeout=_CONNECT_SECONDS)
    except (TimeoutError, MemoryError):  # It takes the first bytes of any answer for the length of the rest.
        raise OSError("no Dask scheduler answers there") from None


def _dismiss_runners(client: "Client") -> None:
    with suppress(Exception):  # Those that cannot be reached leave by themselves.
        client.run(runners.dismiss_idle, on_error="ignore", callback_timeout=_CONNECT_SECONDS)
