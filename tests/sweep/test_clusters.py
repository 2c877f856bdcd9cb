"""Sweeps in processes of their own: on a separate scheduler, on Slurm, and by the command."""

import json
import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from unittest.mock import Mock

import psutil
import pytest

from schema_fast import InputError
from schema_fast.lab.sweep import cluster, slurm
from schema_fast.lab.sweep.config import Budget, Place
from tests.harness.helpers import rows
from tests.support.small_models import START
from tests.support.walks import write_log
from tests.sweep.helpers import (
    BY_MODEL,
    STALLING,
    is_gone,
    lay_out,
    stalled_runner,
    sweep,
    table,
    wait_for,
    write_config,
)

pytestmark = pytest.mark.slow

CONFIG = f'games_folder = "games"\nagents.a = {BY_MODEL}\n'
SLURM = (
    'cluster.slurm = { cores = 2, memory = "4G", host = "127.0.0.1", partition = "cpu", prologue = ["cd /"] }'
)
BACKTEST = 'backtest = { models = "model.py", engine = "python" }\n'
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
# It stops any attempt on another address before that is made.
GUARDED_COMMAND = """
import os, sys
def guard(event, arguments):
    if event in ("socket.connect", "socket.bind", "socket.sendto") and isinstance(arguments[1], tuple):
        if arguments[1][0] not in ("127.0.0.1", "::1"):
            print(event, arguments[1], flush=True)
            os._exit(9)
sys.addaudithook(guard)
from schema_fast.cli.main import main
sys.exit(main())
"""


def start(stack, *command, **streams):
    process = stack.enter_context(subprocess.Popen([sys.executable, *map(str, command)], **streams))
    stack.callback(process.kill)
    return process


def test_a_worker_killed_on_a_separate_scheduler_changes_no_result(tmp_path):
    lay_out(tmp_path, STALLING)
    card = tmp_path / "scheduler.json"
    with ThreadPoolExecutor(1) as threads, ExitStack() as stack:
        scheduler = ["-m", "distributed.cli.dask_scheduler", "--port", 0, "--scheduler-file", card]
        start(stack, *scheduler, *LOOPBACK)
        worker = [
            "-m",
            "distributed.cli.dask_worker",
            "--scheduler-file",
            card,
            "--no-nanny",
            "--nthreads",
            1,
        ]
        workers = [start(stack, *worker, *LOOPBACK).pid for _ in range(2)]
        address = json.loads(wait_for(lambda: card.exists() and card.read_text()))["address"]
        config = f'{CONFIG}seeds = 2\ncluster.scheduler = "{address}"'
        broken = threads.submit(sweep, tmp_path, config, "broken")

        victim = stalled_runner(tmp_path).parent()
        family = victim.children(recursive=True)
        workers.remove(victim.pid)
        victim.kill()
        result = broken.result(timeout=120)
        assert len(family) > 1 and all(map(is_gone, family))
        assert not psutil.Process(*workers).children()
        sweep(tmp_path, config, "unbroken")

    assert (result.score, sorted(row.sittings for row in result.rows)) == (100, [1, 2])
    varying = ("seconds", "sittings")
    assert table(tmp_path / "broken", varying) == table(tmp_path / "unbroken", varying)
    for row in result.rows:
        assert [each["step_index"] for each in rows(tmp_path / "broken" / row.folder, "action_taken")] == [
            *range(6)
        ]


def test_a_port_that_is_no_schedulers_is_not_waited_on(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.2)
    lay_out(tmp_path)
    with (
        socket.create_server(("127.0.0.1", 0)) as silent,
        pytest.raises(InputError, match="no Dask scheduler"),
    ):
        sweep(tmp_path, f'{CONFIG}cluster.scheduler = "127.0.0.1:{silent.getsockname()[1]}"')


def test_a_job_takes_as_many_of_a_schedulers_threads_as_it_has_cores(tmp_path, monkeypatch):
    client = Mock(status="running", nthreads=lambda: {"big": 9, "small": 2})
    monkeypatch.setattr(cluster.Cluster, "_connect", lambda *_: client)
    with cluster.Cluster(Place(scheduler="127.0.0.1:1")) as theirs:
        theirs.open(Budget(job_cores=4), tmp_path, jobs=9, has_runs=False)
        assert theirs.slots() == 3


def test_the_command_keeps_to_loopback_and_can_be_killed(tmp_path):
    lay_out(tmp_path, STALLING)
    command = [
        "-c",
        GUARDED_COMMAND,
        "sweep",
        write_config(tmp_path, CONFIG),
        "--out",
        tmp_path / "out",
        "--json",
    ]
    with ExitStack() as stack:
        first = start(stack, *command)
        stalled_runner(tmp_path)
        family = psutil.Process(first.pid).children(recursive=True)
        first.kill()
        wait_for(lambda: all(map(is_gone, family)), 20)
        second = start(stack, *command, stdout=subprocess.PIPE)
        said = json.loads(second.communicate()[0])
    assert [second.returncode, *map(said.get, ("runs", "reused", "failed", "score"))] == [0, 1, 0, 0, 100]
    assert [(row["actions"], row["sittings"]) for row in table(tmp_path / "out")] == [("6", "2")]


@pytest.fixture
def commands(tmp_path, monkeypatch):
    """Puts shell scripts in the place of Slurm's commands."""
    (folder := tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", f"{folder}:{os.environ['PATH']}")

    def install(**scripts):
        for name, script in ({"scancel": "", "squeue": ""} | scripts).items():
            (folder / name).write_text(f"#!/bin/sh\n{script}\n")
            (folder / name).chmod(0o755)

    lay_out(tmp_path)
    return install


def test_slurms_library_leaves_ctrl_c_alone():
    assert signal.getsignal(signal.SIGINT) in (signal.default_int_handler, signal.SIG_IGN)


def test_slurms_job_script_brings_a_worker_and_holds_no_key(tmp_path, commands, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "very-secret")
    job = tmp_path / "job.sh"
    commands(
        sbatch=f"cp $1 {job}; setsid bash {job} >/dev/null 2>&1 & echo $! | tee {job}.id",
        scancel="kill -9 $3",
        squeue=f"ps -o pid= -p $(cat {job}.id); true",
    )
    write_log(tmp_path / "trace.jsonl", START)
    assert sweep(tmp_path, BACKTEST + SLURM, "my out").rows[0].verdict == "green"
    script = job.read_text()
    for expected in (
        "#SBATCH -p cpu",
        "--cpus-per-task=2",
        "--mem=4096M",
        "\ncd /\n",
        "tls://127.0.0.1:",
        "--host 127.0.0.1",
    ):
        assert expected in script
    assert "very-secret" not in script
    assert not list((tmp_path / "my out" / "slurm").iterdir())


@pytest.mark.parametrize(
    ("sbatch", "said"),
    [
        ("echo no such partition >&2; exit 1", "refused the job: no such partition"),
        ("echo 7", "before a worker"),
    ],
)
def test_slurm_jobs_that_cannot_start_are_reported(tmp_path, commands, monkeypatch, sbatch, said):
    monkeypatch.setattr(slurm, "_FIRST_LOOK_SECONDS", 0)
    commands(sbatch=sbatch)
    with pytest.raises(InputError, match=said):
        sweep(tmp_path, BACKTEST + SLURM)
