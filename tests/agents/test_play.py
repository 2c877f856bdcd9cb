from pathlib import Path
from random import Random

import pytest

from schema_fast.agents.play import play
from schema_fast.core.actions import CLICK, RESET, Action
from schema_fast.core.errors import InputError
from schema_fast.engine.model import WorldModel
from schema_fast.games.catalogue import BUNDLED, find_game
from schema_fast.harness.profile import Profile
from schema_fast.harness.run import open_run
from tests.games.helpers import solutions
from tests.harness.helpers import MODEL, WRONG_MODEL, commit, rows


@pytest.mark.parametrize("name", BUNDLED)
def test_each_example_model_wins_natively_by_shortest_plans(name):
    for seed in (3, 4):
        result = play(name, seed=seed, world_model=find_game(name).example_model)
        assert (result.state, result.engine, result.score) == ("WIN", "native", 100)
        assert tuple(result.level_actions) == find_game(name, seed=seed).baselines


@pytest.mark.parametrize("name", BUNDLED)
def test_each_example_model_predicts_aimless_play_too(name):
    random, listing = Random(0), find_game(name)
    with open_run(listing, None, Profile()) as run:
        for solution in solutions(name)[:3]:
            for action in solution[:-1]:
                commit(run, str(action))
            level = run.gate.frame.level
            while run.gate.frame.state == "NOT_FINISHED" and run.gate.frame.level == level:
                number = random.choice(run.gate.frame.legal)
                point = random.choices(range(64), k=2) if number == CLICK else ()
                commit(run, str(Action(number, *point)))
            if run.gate.frame.level == level:
                for action in (RESET, *solution):
                    commit(run, str(action))
    assert any(step.outcome.dead for step in run.trace.steps)
    with WorldModel.from_file(listing.example_model, engine="python") as model:
        assert model.backtest(run.trace).mismatches == []


def test_a_refuted_model_stops_play_and_a_repaired_one_resumes_it(walk):
    leaping = WRONG_MODEL.replace("at == 2", "at == 3")
    assert walk(leaping).reason.startswith("the model is refuted at step 1")
    assert walk().reason.startswith("the model fails its backtest at step 1")
    result = walk(MODEL)
    assert (result.state, result.actions, result.score) == ("WIN", 6, None)


@pytest.mark.parametrize(
    "source",
    [
        'KEY = unknown("key", [9, 4])' + MODEL.replace("action == 4", "action == KEY"),
        'LAST = unknown("last", range(9))' + MODEL.replace("action == 1", "action == 1 or at >= LAST"),
    ],
    ids=["safe to test", "fatal to test"],
)
def test_play_goes_on_if_only_another_survivor_has_a_plan(walk, source):
    assert walk(source).won


def test_no_plan_stops_play(walk):
    result = walk("def step(grid, action, x, y): return grid")
    assert (result.won, result.actions) == (False, 0)
    assert result.reason.startswith("no plan was found for level 0: no state within reach")


@pytest.mark.parametrize("spare", [0, 1], ids=["lost", "hopeless"])
def test_a_level_that_cannot_be_cleared_is_restarted(spare):
    with open_run(find_game("lamps"), Path("run"), Profile()) as run:
        for _ in range(14 - spare):
            commit(run, str(Action(CLICK, 31, 29)))
        assert (run.gate.frame.state == "GAME_OVER") == (not spare)
    result = play(run="run", max_actions=20, world_model=find_game("lamps").example_model)
    assert result.levels >= 1
    assert rows(Path("run"), "action_taken")[14 - spare]["action"] == RESET


def test_a_resumed_run_remembers_its_game_seed_and_engine():
    assert not play("keys", seed=5, run="run", max_actions=3, world_model=find_game("keys").example_model).won
    won = play(run="run")
    assert (won.state, won.score) == ("WIN", 100)
    assert play(run="run") == won
    with pytest.raises(InputError, match="holds a run of keys with seed 5"):
        play("lamps", run="run")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"profile": Profile(player="model")}, "no example model"),
        ({"source": "def ("}, r"given\.py"),
        ({"world_model": "absent.py"}, r"absent\.py"),
        ({"source": MODEL, "llm": "any"}, "not both"),
        ({"max_actions": -1}, "negative"),
        ({"max_requests": 0}, "at least 1"),
        ({"seconds": float("nan")}, "above 0"),
    ],
)
def test_bad_input_leaves_no_run(walk, options, message):
    with pytest.raises(InputError, match=message):
        walk(**options)
    assert not Path("run").exists()
