"""The corpus's races: exact BFS on one thread, against other ways to do the same work."""

import statistics

import pytest

from benches import racers
from benches.baselines import interpreted, lean_bfs
from benches.chart import draw_race_chart
from benches.completeness import skip_unless_measured
from benches.folders import BUILD
from schema_fast.core.grid import grid_from_rows
from tests.support.corpus import GAMES

# Each racer's label, and its timed laps. A lap of milliseconds needs more of them.
RACERS = {
    "lean": ("Lean CPython", 3),
    "ours": ("schema-fast", 15),
    "numba": ("Numba port", 15),
    "schema": ("Schema's method", 3),
    "cython": ("Cython", 3),
    "pypy": ("PyPy", 3),
}
UNCHANGED_MODEL = ("lean", "schema", "cython", "pypy")
seconds = {racer: {} for racer in RACERS}


def speedup(name, racer, over):
    return seconds[over][name] / seconds[racer][name]


def our_speedups(over, names=GAMES):
    skip_unless_measured(seconds["ours"].keys() & seconds[over].keys(), names)
    return {name: speedup(name, "ours", over) for name in names}


@pytest.mark.parametrize(
    ("name", "racer"),
    [(name, racer) for name in GAMES for racer in RACERS if racer != "numba" or name in racers.PORTED],
)
def test_race(benchmark, name, racer):
    game, laps = GAMES[name], []
    benchmark.group = f"race {name}, whole calls"
    with getattr(racers, racer)(game) as lap:
        benchmark.pedantic(lambda: laps.append(lap()), rounds=RACERS[racer][1])
    assert {lap.states for lap in laps} == {game.cases["race"]["states"]}
    seconds[racer][name] = benchmark.extra_info["seconds"] = statistics.median(lap.seconds for lap in laps)


@pytest.mark.parametrize("name", racers.PORTED)
def test_port_draws_the_models_grids(name):
    game = GAMES[name]
    model, course, search = interpreted(game.model), racers.course_of(game), racers.port_search(game)
    predict, grids = model.predict, {grid_from_rows(course.entry)}

    def recording_predict(*arguments):
        grid, info, state = predict(*arguments)
        if not info["dead"]:
            grids.add(grid_from_rows(grid))
        return grid, info, state

    model.predict = recording_predict
    lean_bfs(model, course)
    search.lap()
    assert search.grids() == grids


def test_figures_and_chart(report):
    if not seconds["lean"]:
        pytest.skip("no lean race was run")
    for name in seconds["lean"]:
        each = 1e6 / GAMES[name].cases["race"]["transitions"]
        times = (f"{racer} {seconds[racer][name] * each:6.2f}" for racer in RACERS if name in seconds[racer])
        report(f"race {name}, us a transition: {', '.join(times)}")
    speeds = {
        label: {name: speedup(name, racer, "lean") for name in seconds["lean"] if name in seconds[racer]}
        for racer, (label, _) in RACERS.items()
    }
    draw_race_chart(speeds, BUILD / "race.svg")
    report(f"chart: {BUILD / 'race.svg'}")


def test_mean_against_lean(target):
    mean = statistics.geometric_mean(our_speedups("lean").values())
    target("Races against lean CPython, geometric mean", mean, at_least=100)


def test_worst_against_lean(target):
    speedups = our_speedups("lean")
    worst = min(speedups, key=speedups.get)
    target(f"Races against lean CPython, worst model ({worst})", speedups[worst], at_least=25)


def test_mean_against_the_fastest_peer(target):
    for racer in ("ours", "lean", "schema", "cython"):
        skip_unless_measured(seconds[racer], GAMES)
    mean = statistics.geometric_mean(
        min(speedup(name, "ours", peer) for peer in UNCHANGED_MODEL if name in seconds[peer])
        for name in GAMES
    )
    what = f"Races against each model's fastest peer (PyPy ran {len(seconds['pypy'])}), geometric mean"
    target(what, mean, at_least=30)


@pytest.mark.parametrize("name", racers.PORTED)
def test_against_port(target, name):
    target(f"Race against the numba port of {name}", our_speedups("numba", [name])[name], at_least=2)
