"""Workers in Slurm allocations, through dask-jobqueue."""

import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

import dask
from distributed import Security, Status
from distributed.comm.addressing import get_address_host

from schema_fast.agents.loop.keys import without_keys
from schema_fast.core.errors import InputError
from schema_fast.core.sizes import parse_size
from schema_fast.lab.sweep.cluster import NO_DASHBOARD, UNUSED_HTTP
from schema_fast.lab.sweep.config import Slurm

# As it is imported, it would make Ctrl-C exit with status 0, in the caller's program too.
with patch("signal.signal"):
    from dask_jobqueue.slurm import SLURMCluster, SLURMJob

_FOLDER_NAME = "slurm"
_FIRST_LOOK_SECONDS, _QUEUE_SECONDS = 5.0, 30.0


class _Job(SLURMJob):
    # A worker that gets SIGTERM while its scheduler closes can hang, and it has nothing to save.
    cancel_command = "scancel --signal=KILL --full"

    def __init__(self, scheduler: str, *, security: Security, **options: Any) -> None:
        # Left to dask-jobqueue, the paths of the certificates would go into the script unquoted.
        files = security.get_tls_config_for_role("worker")
        words = [f"--tls-{name.replace('_', '-')}={files[name]}" for name in ("ca_file", "cert", "key")]
        words += "--no-dashboard", "--dashboard-address", UNUSED_HTTP
        if scheduler.startswith(("tls://127.", "tls://[::1]")):
            words += "--host", get_address_host(scheduler)
        options["worker_extra_args"] = [shlex.join(words)]
        super().__init__(scheduler, **options)  # type: ignore[no-untyped-call]
        self.refusal: str | None = None

    async def start(self) -> None:
        try:
            await super().start()  # type: ignore[no-untyped-call]
        except (RuntimeError, ValueError) as error:
            # Raised here, it would only be logged, and the cluster could no longer be closed.
            self.refusal = without_keys(" ".join(str(error).rpartition("stderr:")[2].split()))
            self.status = Status.running


class Allocations:
    """Keeps `jobs` of them in Slurm's queue. Raises InputError if none of them brings a worker."""

    def __init__(self, cluster: SLURMCluster, jobs: int, logs: Path) -> None:
        self.cluster, self._jobs, self._logs = cluster, jobs, logs
        self._has_worked = False
        self._ask_at = time.monotonic() + _FIRST_LOOK_SECONDS
        self._submit()

    def tend(self, *, has_workers: bool) -> None:
        """Replaces those that have ended, as at their walltime."""
        self._has_worked |= has_workers
        if time.monotonic() < self._ask_at:
            return
        self._ask_at = time.monotonic() + _QUEUE_SECONDS
        queue = subprocess.run(["squeue", "--me", "-h", "-o", "%i"], capture_output=True, text=True)
        queued = set(queue.stdout.split())
        alive = {name for name, job in self.cluster.workers.copy().items() if job.job_id in queued}
        if queue.returncode or len(alive) == self._jobs:
            return
        if not (alive or self._has_worked):
            raise InputError(f"Slurm's jobs ended before a worker had joined: see the logs in {self._logs}")
        self._has_worked = has_workers
        for name in self.cluster.worker_spec.keys() - alive:
            del self.cluster.worker_spec[name]
        self._submit()

    def _submit(self) -> None:
        self.cluster.scale(jobs=self._jobs)
        self.cluster.sync(self._submitted)
        refusals = [job.refusal for job in self.cluster.workers.copy().values()]
        if None not in refusals:
            raise InputError(f"Slurm refused the job: {refusals[0]}")

    async def _submitted(self) -> None:
        await self.cluster


@contextmanager
def allocations(slurm: Slurm, slots: int, folder: Path) -> Iterator[Allocations]:
    """The nodes reach the scheduler over TLS, with a certificate that lasts as long as it does."""
    if not shutil.which("sbatch"):
        raise InputError("sbatch was not found: start the sweep on a machine that can submit to Slurm")
    (logs := folder / _FOLDER_NAME).mkdir(exist_ok=True)
    address = {"host": slurm.host} if slurm.host else {}
    with ExitStack() as stack:
        private = stack.enter_context(tempfile.TemporaryDirectory(prefix=".tls-", dir=logs))
        try:
            with dask.config.set(NO_DASHBOARD):
                cluster = SLURMCluster(
                    job_cls=_Job,  # type: ignore[arg-type]  # Its annotation is wrong.
                    job_name="schema-fast",
                    queue=slurm.partition,
                    account=slurm.account,
                    walltime=slurm.walltime,
                    job_cpu=slurm.cores,
                    job_mem=f"{parse_size(slurm.memory) >> 20}M",
                    memory=f"{parse_size(slurm.memory)}B",
                    # One process is enough, as each of its threads only waits on a runner.
                    processes=1,
                    cores=slots,
                    nanny=False,
                    python=f"exec {shlex.quote(sys.executable)}",
                    job_extra_directives=[f'-o "{logs}/%j.log"', *slurm.directives],
                    job_script_prologue=list(slurm.prologue),
                    security=True,
                    shared_temp_directory=private,
                    interface=slurm.interface,
                    scheduler_options={"dashboard": False, "dashboard_address": UNUSED_HTTP, **address},
                )
        except (OSError, ValueError, RuntimeError) as error:
            raise InputError(f"cannot listen at {slurm.host or slurm.interface}: {error}") from None
        stack.callback(cluster.close)
        yield Allocations(cluster, slurm.jobs, logs)
