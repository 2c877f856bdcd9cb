"""One model on one trace: a loaded trace against CPython, and the whole command."""

import statistics
import subprocess
import time

import pytest

from benches import backtest_baselines as baselines
from benches.completeness import skip_unless_measured
from schema_fast import WorldModel
from tests.support.command import COMMAND
from tests.support.corpus import GAMES

command_seconds = {}
speedups = {"first call": {}, "repeated call": {}}


def stepping_seconds(reports):
    return statistics.median(report.seconds - report.init_seconds for report in reports)


def first_call(game):
    with WorldModel.from_file(game.model, engine="native") as model:
        return model.backtest(game.trace)


@pytest.mark.benchmark(group="backtest, as a repeated call of WorldModel.backtest")
@pytest.mark.parametrize("game", GAMES.values(), ids=str)
def test_loaded_trace(benchmark, report, game):
    rows, source = baselines.with_arrays(baselines.load_log(game.log)), game.model.read_text()
    plain = [baselines.backtest(source, rows, baselines.same_by_numpy) for _ in range(5)]
    firsts, repeats = [first_call(game) for _ in range(5)], []
    with WorldModel.from_file(game.model, engine="native") as model:
        benchmark.pedantic(lambda: repeats.append(model.backtest(game.trace)), rounds=19, warmup_rounds=2)
    assert all(found.mismatches == plain[0][0] for found in firsts + repeats)
    cpython = statistics.median(seconds for _, seconds in plain)
    each = 1e6 / firsts[0].transitions
    line = f"backtest {game}: {cpython * each:6.1f} us a transition"
    for kind, reports in zip(speedups, (firsts, repeats), strict=True):
        seconds = stepping_seconds(reports)
        speedups[kind][str(game)] = benchmark.extra_info[kind] = cpython / seconds
        line += f"; {kind} {seconds * each:5.2f}: {cpython / seconds:4.0f}x"
    report(line)


@pytest.mark.parametrize("kind", speedups)
def test_geometric_mean(target, kind):
    skip_unless_measured(speedups[kind], GAMES)
    mean = statistics.geometric_mean(speedups[kind].values())
    target(f"Backtest of a loaded trace, {kind}, geometric mean", mean, at_least=100)


@pytest.mark.benchmark(group="backtest, as a whole process with its kernel cached")
@pytest.mark.parametrize("game", GAMES.values(), ids=str)
def test_command(benchmark, report, game):
    times = []

    def run():
        started = time.perf_counter()
        subprocess.run([COMMAND, "backtest", game.model, game.log], check=True, capture_output=True)
        times.append(time.perf_counter() - started)

    benchmark.pedantic(run, rounds=5, warmup_rounds=1)
    report(f"schema-fast backtest {game}: {statistics.median(times):.3f} s")
    command_seconds[str(game)] = statistics.median(times)


def test_slowest_command(target):
    skip_unless_measured(command_seconds, GAMES)
    target(
        "`schema-fast backtest`, whole process, worst game",
        max(command_seconds.values()),
        at_most=0.5,
        unit=" s",
    )
