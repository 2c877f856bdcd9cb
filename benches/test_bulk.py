"""Twenty variants of a model against a million transitions, from files, with both caches empty.

SCHEMA_FAST_BENCH_TRANSITIONS scales the million down. The twenty builds then weigh more than they should.
"""

import csv
import os
import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import product, repeat
from pathlib import Path

import pytest

from benches import backtest_baselines as baselines
from tests.support.command import COMMAND
from tests.support.corpus import GAMES
from tests.support.walks import walk, write_log

GAME = GAMES["ls20"]
MILLION = 1_000_000
TRANSITIONS = int(os.environ.get("SCHEMA_FAST_BENCH_TRANSITIONS", MILLION))
WALK = 500
# Run by a process of its own, as a child's peak counts that of the process which it was forked from.
PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def write_walk(folder, seed):
    return write_log(folder / "walks" / f"{seed:05}.jsonl.gz", walk(GAME, seed, WALK))


def write_variants(folder):
    """Each guesses differently at how fast one level drains the bar."""
    source, line = GAME.model.read_text(), "DRAIN = {0: 1, 3: 1, 5: 1}"
    assert line in source
    for level, drain in product(range(5), range(1, 5)):
        path = folder / f"level{level}_drains{drain}.py"
        path.write_text(
            source.replace(line, f"DRAIN = { ({0: 1, 3: 1, 5: 1} | {level: drain}) }  # {path.stem}")
        )
        yield path


@pytest.fixture(scope="module")
def files():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with ProcessPoolExecutor() as pool:
            logs = list(pool.map(write_walk, repeat(folder), range(max(1, TRANSITIONS // WALK)), chunksize=8))
        yield folder, list(write_variants(folder)), logs


def run(folder, *paths, prefix=()):
    command = [*prefix, COMMAND, "backtest", *paths, "--csv", folder / "results.csv"]
    return subprocess.run(
        command, env=os.environ | {"SCHEMA_FAST_CACHE": str(folder / "cache")}, capture_output=True
    )


@pytest.mark.benchmark(group="bulk backtest, everything counted")
def test_bulk(benchmark, report, target, files):
    folder, models, logs = files
    started, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    benchmark.pedantic(run, (folder, *models, folder / "walks"))
    seconds, after = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    with (folder / "results.csv").open(newline="") as file:
        rows = {(Path(row["model"]), Path(row["trace"])): row for row in csv.DictReader(file)}
    assert len(rows) == len(models) * len(logs)
    assert {row["engine"] for row in rows.values()} == {"native"}
    report(f"bulk, {len(models)} models on {len(logs) * WALK:,} transitions: {seconds:.1f} s ({cpu:.1f} CPU)")
    sample, speedups = logs[::100], {}
    for is_same in (baselines.same_by_numpy, baselines.same_by_lists):
        expected, sampled = baselines.backtest_files(models, sample, is_same)
        assert all(int(rows[pair]["mismatches"]) == len(wrong) for pair, wrong in expected.items())
        cpython = sampled * len(logs) / len(sample)
        speedups[is_same] = benchmark.extra_info[is_same.__name__] = cpython / seconds
        report(f"bulk, against {cpython:.0f} s of CPython, {is_same.__name__}: {cpython / seconds:.0f}x")
    what = f"Bulk backtest, {len(models)} models on {len(logs) * WALK:,} transitions"
    target(what, speedups[baselines.same_by_numpy], at_least=30)


def test_memory_does_not_grow_with_the_traces(report, target, files):
    folder, models, logs = files
    run(folder, *models[:2], logs[0])  # The C++ compiler is not what is measured.
    few, many = (
        int(run(folder, *models[:2], *traces, prefix=[sys.executable, "-c", PEAK]).stdout) >> 10
        for traces in (logs[::10], logs)
    )
    report(f"bulk, the largest process: {few} MB on a tenth of the traces, and {many} MB on all")
    target("Bulk backtest, memory on ten times the traces", many / few, at_most=1.25)
