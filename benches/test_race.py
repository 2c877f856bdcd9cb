"""The corpus's races: exact BFS on one thread, against lean CPython on the same work."""

import statistics

import pytest

from benches.baselines import lean_bfs
from schema_fast import WorldModel
from tests.support.corpus import GAMES
from tests.support.oracle import PlainModel

FIRST_SIX = ("ls20", "tu93", "wa30", "ft09", "lp85", "sp80")
LEAST_SPEEDUP = 20
speedups = {}


@pytest.mark.benchmark(group="race, as a whole call of WorldModel.search")
@pytest.mark.parametrize("game", GAMES.values(), ids=str)
def test_race(benchmark, report, game):
    race, searches = game.race, []
    start = game.trace.at_entry(race.level)
    leans = [
        lean_bfs(PlainModel(game.model.read_text()), start, race.actions, race.max_depth) for _ in range(3)
    ]
    with WorldModel.from_file(game.model, engine="native") as model:
        benchmark.pedantic(lambda: searches.append(model.search(game.trace, race)), rounds=9, warmup_rounds=1)
    assert {search.states for search in searches} == {states for states, _ in leans}
    lean = statistics.median(seconds for _, seconds in leans)
    native = statistics.median(search.seconds for search in searches)
    speedups[str(game)] = benchmark.extra_info["speedup"] = lean / native
    each = 1e6 / searches[0].transitions
    report(
        f"race {game}: {lean * each:6.1f} us a transition against {native * each:5.2f}: {lean / native:4.0f}x"
    )


@pytest.mark.parametrize("names", [FIRST_SIX, tuple(GAMES)], ids=len)
def test_geometric_mean(report, names):
    if not speedups.keys() >= set(names):
        pytest.skip("not all of these races were run")
    mean = statistics.geometric_mean(speedups[name] for name in names)
    report(f"race, geometric mean of {' '.join(names)}: {mean:.0f}x")
    assert mean >= LEAST_SPEEDUP
