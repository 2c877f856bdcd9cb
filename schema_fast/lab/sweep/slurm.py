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

import dask
from dask_jobqueue.slurm import SLURMCluster

from schema_fast.agents.loop.keys import without_keys
from schema_fast.core.errors import InputError
from schema_fast.core.sizes import parse_size
from schema_fast.lab.sweep.cluster import NO_DASHBOARD, UNUSED_HTTP
from schema_fast.lab.sweep.config import Budget, Slurm

_FOLDER_NAME = "slurm"
_QUEUE_SECONDS = 5.0


class Allocations:
    def __init__(self, cluster: SLURMCluster, jobs: int, logs: Path) -> None:
        self.cluster, self._jobs, self._logs = cluster, jobs, logs
        self._asked_at = time.monotonic()

    def tend(self, *, has_workers: bool) -> None:
        """Replaces those that have ended, as at their walltime. Raises InputError if none can start."""
        # Dask forgets an allocation some seconds after its worker has left, but never one that brought none.
        submitted = {job.job_id for job in list(self.cluster.workers.values())}
        if len(submitted) < self._jobs:
            self.submit()
        elif has_workers:
            self._asked_at = time.monotonic() + 30
        elif time.monotonic() > self._asked_at + _QUEUE_SECONDS:
            queue = subprocess.run(["squeue", "--me", "-h", "-o", "%i"], capture_output=True, text=True)
            self._asked_at = time.monotonic() + 25
            if not queue.returncode and submitted.isdisjoint(queue.stdout.split()):
                raise InputError(
                    f"Slurm's jobs ended before a worker had joined: see the logs in {self._logs}"
                )

    def submit(self) -> None:
        for name in self.cluster.worker_spec.keys() - self.cluster.workers.keys():
            del self.cluster.worker_spec[name]
        self.cluster.scale(jobs=self._jobs)
        try:
            self.cluster.sync(self._submitted)
        except (RuntimeError, ValueError) as error:
            said = str(error.__cause__ or error).rpartition("stderr:")[2]
            raise InputError(f"Slurm refused the job: {without_keys(' '.join(said.split()))}") from None

    async def _submitted(self) -> None:
        await self.cluster


@contextmanager
def allocations(slurm: Slurm, budget: Budget, folder: Path) -> Iterator[Allocations]:
    """The nodes reach the scheduler over TLS, with a certificate that lasts as long as it does."""
    if not shutil.which("sbatch"):
        raise InputError("sbatch was not found: start the sweep on a machine that can submit to Slurm")
    if slurm.cores < budget.job_cores:
        raise InputError("`job_cores` is more than the `cores` of a Slurm job")
    (logs := folder / _FOLDER_NAME).mkdir(exist_ok=True)
    address = {"host": slurm.host} if slurm.host else {}
    with ExitStack() as stack:
        private = stack.enter_context(tempfile.TemporaryDirectory(prefix=".tls-", dir=logs))
        try:
            with dask.config.set(NO_DASHBOARD):
                cluster = SLURMCluster(
                    job_name="schema-fast",
                    queue=slurm.partition,
                    account=slurm.account,
                    walltime=slurm.walltime,
                    job_cpu=slurm.cores,
                    job_mem=f"{parse_size(slurm.memory) >> 20}M",
                    memory=f"{parse_size(slurm.memory)}B",
                    # One process is enough, as each of its threads only waits on a runner.
                    processes=1,
                    cores=slurm.cores // budget.job_cores,
                    nanny=False,
                    python=shlex.quote(sys.executable),
                    worker_extra_args=["--no-dashboard", "--dashboard-address", UNUSED_HTTP],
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
        made = Allocations(cluster, slurm.jobs, logs)
        made.submit()
        yield made
