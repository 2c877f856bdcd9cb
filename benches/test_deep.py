"""Deep searches: the gain from a second thread, memory per state, and the slowing as the store grows."""

import os
import re
import statistics
from pathlib import Path

import pytest
from msgspec import structs

from benches.completeness import skip_unless_measured
from schema_fast import SearchOptions, WorldModel, parse_actions
from tests.support.corpus import GAMES

# A level, and a depth at which its search passes a million states. Every level of tu93 is solved far sooner.
MILLION = {
    "ar25": (2, 10),
    "cd82": (2, 14),
    "ft09": (4, 10),
    "g50t": (2, 17),
    "ka59": (1, 13),
    "lp85": (5, 11),
    "ls20": (5, 33),
    "m0r0": (2, 15),
    "sp80": (3, 10),
    "vc33": (6, 30),
    "wa30": (4, 18),
}
TEN_MILLION_DEPTH = {"g50t": 21}
# Levels whose shortest plan takes seconds to find.
SLOW_LEVELS = {"ft09": 3, "vc33": 4}
bytes_per_state = {}


def search(model, name, level, **options):
    game = GAMES[name]
    [moves] = [case["actions"] for case in game.cases["levels"] if case["level"] == level]
    exact = SearchOptions(
        level=level, actions=parse_actions(moves), strategy="bfs", seconds=600, memory=8 << 30
    )
    return model.search(game.trace, structs.replace(exact, **options))


def load(name):
    return WorldModel.from_file(GAMES[name].model, engine="native")


def side_by_side(benchmark, name, level, *variants, rounds):
    """The searches of each variant of the options. They take turns, so that noise falls on all alike."""
    turns = []
    with load(name) as model:
        model.compilation()
        benchmark.pedantic(
            lambda: turns.append([search(model, name, level, **options) for options in variants]),
            rounds=rounds,
        )
    return zip(*turns, strict=True)


def median_seconds(searches):
    return statistics.median(each.seconds for each in searches)


def workers_peak_bytes(model):
    status = Path(f"/proc/{model._worker._process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s+(\d+) kB", status)[1]) * 1024


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="there is one core")
@pytest.mark.benchmark(group="a search on one thread, then on two")
@pytest.mark.parametrize("name", SLOW_LEVELS)
def test_two_threads(benchmark, report, target, name):
    ones, twos = side_by_side(benchmark, name, SLOW_LEVELS[name], {"threads": 1}, {"threads": 2}, rounds=3)
    assert {each.outcome for each in ones + twos} == {"found"}
    assert len({(each.states, len(each.plan)) for each in ones + twos}) == 1
    one, two = median_seconds(ones), median_seconds(twos)
    report(f"threads {name}: {ones[0].states:,} states in {one:.2f} s on one, {two:.2f} s on two")
    target(f"Two threads against one, {name}", one / two, at_least=1.7)


@pytest.mark.benchmark(group="a search of a million states or more")
@pytest.mark.parametrize("name", MILLION)
def test_memory(benchmark, report, name):
    level, depth = MILLION[name]
    with load(name) as model:
        search(model, name, level, max_depth=1)
        shallow = workers_peak_bytes(model)
        deep = benchmark.pedantic(search, (model, name, level), {"max_depth": depth}, rounds=1)
        peak = workers_peak_bytes(model)
    assert deep.states >= 1e6
    net, gross = bytes_per_state[name] = (peak - shallow) / deep.states, peak / deep.states
    report(
        f"memory {name}: {deep.states:,} states, {net:.0f} bytes each, {gross:.0f} with nothing subtracted"
    )


def test_median_memory(report, target):
    skip_unless_measured(bytes_per_state, MILLION)
    net, gross = map(statistics.median, zip(*bytes_per_state.values(), strict=True))
    report(f"memory, median: {net:.0f} bytes a state, {gross:.0f} with nothing subtracted")
    target(f"Peak memory per state, median of {len(MILLION)} models", net, at_most=64, unit=" bytes")


@pytest.mark.benchmark(group="a search of ten million states, between two of a million")
@pytest.mark.parametrize("name", TEN_MILLION_DEPTH)
def test_ten_million_states(benchmark, report, target, name):
    level, depth = MILLION[name]
    variants = [{"max_depth": each, "threads": 1} for each in (depth, TEN_MILLION_DEPTH[name], depth)]
    before, larges, after = side_by_side(benchmark, name, level, *variants, rounds=1)
    smalls = before + after
    assert 1e6 <= smalls[0].states < 2e6
    assert larges[0].states >= 1e7
    small, large = (median_seconds(searches) / searches[0].transitions for searches in (smalls, larges))
    report(
        f"growth {name}: {small * 1e9:.0f} ns a transition at {smalls[0].states:,} states, "
        f"{large * 1e9:.0f} at {larges[0].states:,}"
    )
    target(f"Time per transition, ten million states against one million, {name}", large / small, at_most=1.3)
