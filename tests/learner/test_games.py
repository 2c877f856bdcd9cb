"""The learner on games that it was not built around."""

import re
from pathlib import Path

import pytest

from schema_fast import backtest, play
from schema_fast.agents.learner.history import History
from schema_fast.agents.learner.theory import learn
from schema_fast.agents.learner.words import Words
from schema_fast.agents.learner.writer import write_model
from schema_fast.compiler.translate import translate
from schema_fast.core.grid import grid_rows
from schema_fast.games.catalogue import SHUFFLED
from tests.harness.helpers import rows
from tests.learner.toys import GAMES
from tests.support import corpus


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "name"), list(enumerate(GAMES)))
def test_it_wins_each_mix_of_rules(toy, seed, name):
    assert toy(name, seed).won


@pytest.mark.slow
@pytest.mark.parametrize("game", SHUFFLED)
def test_it_wins_a_shuffled_game_by_native_searches_of_a_model_that_backtests(game, tmp_path):
    result = play(game, seed=7, run=tmp_path)
    assert (result.state, result.engine) == ("WIN", "native")
    assert result.score > 70
    assert backtest(tmp_path / "workspace" / "world_model.py", tmp_path, engine="python").green


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        ("plates", r"Every \w+ gate turns into a \w+ floor when crates cover"),
        ("crosses", r"A clicked \w+ lamp becomes \w+ lamp and turns, in its row and column,"),
    ],
)
def test_its_model_is_certified_readable_and_native(toy, name, rule):
    result = toy(name, tools=None)
    source = Path(result.run, "workspace", "world_model.py").read_text()
    assert result.won
    assert rows(Path(result.run), "backtest_finished")[-1]["mismatches"] == []
    assert re.search(rule, source)
    assert ("def push" in source, "def reaches" in source) == (name == "plates", name == "crosses")
    assert translate(source)[1].obstacles == []


@pytest.mark.slow
@pytest.mark.parametrize("game", corpus.GAMES.values(), ids=str)
def test_any_theory_of_a_real_game_is_a_model_that_runs(game):
    trace = game.trace
    history = History(trace.grid, trace.level)
    for step in trace.steps[:30]:
        history.add(step, None)
    theories = list(filter(None, (learn(history.until(steps), trace.legal) for steps in (1, 3, 10, 30))))
    assert theories
    for theory in theories:
        level, entry = theory.scene.attempt.level, grid_rows(theory.scene.attempt.entry)
        names = {
            "unknown": lambda _, candidates: candidates[0],
            "CURRENT_LEVEL": level,
            "__name__": "builtins",
        }
        exec(write_model(theory, Words(theory)), names)
        assert len(names["predict"](names["init_state"](entry), entry, trace.legal[0], 9, 9)[0]) == 64
