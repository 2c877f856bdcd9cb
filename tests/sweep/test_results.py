import random

import pytest

from schema_fast.lab.sweep.intervals import Interval, interval
from schema_fast.lab.sweep.manifest import Fallback, Game, Harness, Manifest
from schema_fast.lab.sweep.results import summarise
from schema_fast.lab.sweep.rows import RunRow, ToolUse


def run(agent, game, score, seed=0, **fields):
    fields.setdefault("status", "finished")
    name = f"{agent}{game}{seed}"
    return RunRow(id=name, folder=name, agent=agent, game=game, seed=seed, score=score, **fields)


def sweep_of(*rows, fallback=None):
    games = [Game(row.game, "", () if row.game == "new" else (1,), "") for row in rows]
    return summarise(
        Manifest(harness=Harness("", "", "", ""), agents={}, games=games, fallback=fallback), rows
    )


@pytest.mark.parametrize(("count", "critical"), [(2, 12.706), (3, 4.303), (25, 2.064), (1001, 1.962)])
def test_an_interval_is_students(count, critical):
    # Their standard error is 1.
    found = interval({(f"game{n}", 0): 0 if n else count for n in range(count)}, -1e9, 1e9)
    assert (found.mean, found.high - 1, 1 - found.low) == pytest.approx((1, critical, critical), abs=1e-3)


def test_one_run_has_no_interval_and_one_game_has_that_of_its_seeds():
    assert interval({("a", 0): 40}) == Interval(40, None, None)
    assert interval({("a", 0): 49, ("a", 1): 51}).high == pytest.approx(62.706, abs=1e-3)


def test_games_that_agree_by_luck_keep_the_doubt_of_their_seeds():
    found = interval({(game, seed): 49 + 2 * seed for game in "ab" for seed in (0, 1)})
    assert found.high == pytest.approx(50 + 12.706 / 2**0.5, abs=1e-3)


def test_intervals_cover_the_truth_with_few_games():
    draw, covered = random.Random(0), 0
    for _ in range(300):
        games = {game: draw.gauss(50, 8) for game in "abc"}
        found = interval({(game, seed): draw.gauss(games[game], 3) for game in games for seed in range(4)})
        covered += found.low <= 50 <= found.high
    assert 0.92 < covered / 300 < 0.99


def test_a_comparison_is_paired():
    levels = {"a": 10, "b": 50, "c": 90}
    rows = [
        run(agent, game, at + lead) for game, at in levels.items() for agent, lead in [("x", 5), ("y", 0)]
    ]
    (comparison,) = sweep_of(*rows).comparisons
    assert (comparison.agent, comparison.better, comparison.difference) == ("x", 3, Interval(5, 5, 5))


def test_the_fallback_keeps_the_better_score_and_every_cost():
    firsts = [run("x", "a", 10, cost=1), run("x", "b", 40, cost=1), run("x", "c", 70, cost=1)]
    others = [run("y", game, 0, cost=0) for game in "abc"]
    seconds = [run("z", *each, cost=5, is_fallback=True) for each in [("a", 100), ("b", 20), ("c", 100)]]
    sweep = sweep_of(*firsts, *others, *seconds, fallback=Fallback("z", 70))
    x, _ = sweep.standings
    assert (x.score.mean, x.score_with_fallback.mean) == (40, 70)
    assert (x.fallback_runs, x.cost, x.cost_with_fallback, sweep.cost, sweep.score) == (2, 3, 13, 18, 20)


def test_baselines_that_do_not_match_the_levels_are_called_out():
    rows = [run("x", game, 80, baselines=(3, 3), win_levels=count) for game, count in [("a", 2), ("b", 3)]]
    assert [each.text for each in sweep_of(*rows).callouts] == [
        "distrust the scores of b: the baselines do not match the levels"
    ]


def test_what_would_flatter_a_score_is_called_out():
    sweep = sweep_of(
        run("x", "a", 80, tools={"search": ToolUse(3, 2), "observe": ToolUse(4, 2)}, sandbox=False),
        run("x", "b", None, status="failed"),
        run("x", "new", None),
        run("x", "c", 0, retired=True, cost=2),
    )
    assert (sweep.runs, sweep.failed, sweep.score, sweep.cost) == (3, 1, 40, 2)
    assert [each.kind for each in sweep.callouts] == ["tool", "unfinished", "baselines", "sandbox", "retired"]
    assert sweep.callouts[0].text == "the tool search failed on 2 of its 3 calls by x"
