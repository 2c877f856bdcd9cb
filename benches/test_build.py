"""Cold builds: the builder's start, the translation and the C++ compiler."""

import statistics

import pytest

from benches.completeness import skip_unless_measured
from schema_fast.compiler.cache import Build
from tests.support.corpus import GAMES

seconds = {}


@pytest.mark.benchmark(group="cold build")
@pytest.mark.parametrize("name", GAMES)
def test_build(benchmark, name, tmp_path, monkeypatch):
    monkeypatch.setenv("SCHEMA_FAST_CACHE", str(tmp_path))
    benchmark.pedantic(lambda: Build(GAMES[name].model.read_text()).wait(), rounds=1)
    seconds[name] = benchmark.stats["median"]


@pytest.mark.parametrize(("which", "choose", "most"), [("median", statistics.median, 2), ("worst", max, 8)])
def test_build_time(target, which, choose, most):
    skip_unless_measured(seconds, GAMES)
    target(f"Cold build, {which} model", choose(seconds.values()), at_most=most, unit=" s")
