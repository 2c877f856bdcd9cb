"""One model on one trace: a loaded trace against CPython, and the whole command."""

import statistics
import subprocess
import time

import pytest

from benches import backtest_baselines as baselines
from schema_fast import WorldModel
from tests.support.command import COMMAND
from tests.support.corpus import GAMES

LEAST_SPEEDUP = 20
MOST_COMMAND_SECONDS = 0.5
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
def test_geometric_mean(report, kind):
    if speedups[kind].keys() != GAMES.keys():
        pytest.skip("not all of the games were run")
    mean = statistics.geometric_mean(speedups[kind].values())
    report(f"backtest of a loaded trace, {kind}, geometric mean: {mean:.0f}x")
    assert mean >= LEAST_SPEEDUP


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
    assert statistics.median(times) <= MOST_COMMAND_SECONDS
