"""Cold builds: the builder's start, the translation and the C++ compiler."""

import statistics

import pytest

from schema_fast.compiler.cache import Build
from tests.support.corpus import GAMES

MEDIAN_SECONDS, WORST_SECONDS = 2, 8
seconds = []


@pytest.mark.benchmark(group="cold build")
@pytest.mark.parametrize("game", GAMES.values(), ids=str)
def test_build(benchmark, game, tmp_path, monkeypatch):
    monkeypatch.setenv("SCHEMA_FAST_CACHE", str(tmp_path))
    benchmark.pedantic(lambda: Build(game.model.read_text()).wait(), rounds=1)
    seconds.append(benchmark.stats["median"])
    assert seconds[-1] <= WORST_SECONDS


def test_median_build(report):
    if len(seconds) < len(GAMES):
        pytest.skip("not all of the builds were run")
    report(f"cold build: {statistics.median(seconds):.1f} s at the median, {max(seconds):.1f} s at worst")
    assert statistics.median(seconds) <= MEDIAN_SECONDS
