"""What a sweep adds to its jobs, and how it scales. Commands are timed whole, with their start-up."""

import time
from itertools import count
from statistics import median

import pytest

import schema_fast
from schema_fast.core.trace import Trace
from schema_fast.lab.sweep.cluster import Cluster
from schema_fast.lab.sweep.config import Place, load_config
from schema_fast.lab.sweep.folder import read_sweep
from tests.support.command import run
from tests.support.corpus import GAMES
from tests.support.walks import write_log
from tests.sweep.helpers import lay_out, write_config

GAME = GAMES["ls20"]
RUNS = 40
_folders = count()


def lay_traces(folder, number, steps):
    trace = Trace(GAME.trace.grid, GAME.trace.level, GAME.trace.legal, GAME.trace.steps[:steps])
    first = write_log(folder / f"traces{number}" / "0.jsonl.gz", trace)
    for name in range(1, number):
        first.with_name(f"{name}.jsonl.gz").write_bytes(first.read_bytes())
    return f'models = "{GAME.model}"\ntraces = "traces{number}"\n'


def timed(folder, text, workers):
    """The seconds of the command, and those of its jobs' own work."""
    out, started = folder / f"out{next(_folders)}", time.perf_counter()
    command = run("sweep", write_config(folder, text), "--out", out, "--workers", workers)
    seconds = time.perf_counter() - started
    assert command.returncode == 0, command.stderr
    return seconds, sum(row.seconds for row in read_sweep(out).rows)


@pytest.fixture(scope="module", autouse=True)
def kernel():
    schema_fast.compile_model(GAME.model)


def test_two_workers(report, target, tmp_path):
    for name in range(RUNS):
        (tmp_path / f"{name}.jsonl.gz").symlink_to(GAME.log)
    text = f"""
        [[search]]
        models = "{GAME.model}"
        traces = "*.gz"
        engine = "python"
        strategy = "bfs"
        levels = [{GAME.race.level}]
        max_depth = {GAME.race.max_depth}
    """
    one, two = (timed(tmp_path, text, workers)[0] for workers in (1, 2))
    report(f"sweep, {RUNS} exact searches in CPython: {one:.1f} s on one worker, and {two:.1f} s on two")
    target("Sweep, two workers against one", one / two, at_least=1.8)


@pytest.mark.parametrize(
    ("kind", "options"), [("backtest", ""), ("search", 'strategy = "bfs"\nmax_depth = 1')]
)
def test_small_jobs(report, target, tmp_path, monkeypatch, kind, options):
    monkeypatch.setenv("SCHEMA_FAST_CACHE", str(tmp_path / "cache"))
    schema_fast.compile_model(GAME.model)
    (one, _), (few, work), (many, _) = (
        timed(tmp_path, f"[[{kind}]]\n{lay_traces(tmp_path, number, steps=5)}{options}", workers=1)
        for number in (1, 1000, 10_000)
    )
    report(
        f"sweep, {kind} on one worker: {one:.1f} s for 1 job, {few:.1f} s for 1,000, {many:.1f} s for 10,000"
    )
    target(f"Sweep, overhead of a {kind}", few - work, at_most=50, unit=" ms")
    target(f"Sweep, 10,000 of them against 1,000 ({kind})", many / few, at_most=10)


def test_overhead_of_a_run(target, tmp_path):
    """Runs are never batched, so each pays for a whole Dask task.

    These take no action, as a longer run varies from one time to the next by more than the overhead.
    """
    lay_out(tmp_path)
    config = load_config(
        write_config(tmp_path, f'games_folder = "games"\nseeds = {RUNS}\nagents.a.max_actions = 0')
    )
    overheads = []
    with Cluster(Place(workers=1)) as cluster:
        for turn in range(4):
            started = time.perf_counter()
            assert schema_fast.sweep(config, tmp_path / str(turn), cluster=cluster).failed == 0
            between = time.perf_counter()
            for seed in range(RUNS):
                folder = tmp_path / f"{turn}-{seed}"
                schema_fast.play("walk", games=tmp_path / "games", profile=config.agents["a"], run=folder)
            overheads.append((between - started) - (time.perf_counter() - between))
    # The first turn starts the cluster.
    target("Sweep, overhead of a run", 1000 * median(overheads[1:]) / RUNS, at_most=50, unit=" ms")
