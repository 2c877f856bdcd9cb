import pytest

from schema_fast import Action
from schema_fast.core.trace import Outcome, Step, Trace
from tests.support.small_models import BLANK, backtest, corner, load, played

COUNTER = """
    def predict(state, grid, action, x, y):
        n = state.get("n", 0) + action
        grid[0][0] = n
        return grid, {"win": n == 9}, {"n": n}
"""
engines = pytest.mark.parametrize("engine", ["native", "python"])


@engines
def test_a_reset_is_not_scored_and_starts_the_state_again(engine):
    found = backtest(COUNTER, played((1, 1), (2, 3), (0, 0), (2, 2), (1, 7)), engine=engine)
    assert (found.transitions, found.mismatches) == (4, [4])
    assert found.details[0].reason == "1 cell differs at x=0, y=0: predicted 3, but it is 7"


@engines
def test_the_grid_is_not_checked_where_the_level_ends(engine):
    trace = played((3, 3), (3, 6))
    trace.steps += [
        Step(Action(3), corner(14), 1, Outcome(level_up=True)),
        Step(Action(1), corner(1), 1, Outcome(dead=True)),
    ]
    found = backtest(COUNTER, trace, engine=engine)
    assert found.mismatches == [3]
    assert found.details[0].reason == "the model predicted that play goes on, but the player dies"


@engines
@pytest.mark.parametrize(
    ("grid", "complaint"),
    [
        ("grid[:63]", "the grid has 63 rows"),
        ("grid[:5] + [grid[5][1:]] + grid[6:]", "row 5 of the grid has 63 cells"),
        ("[[16] * 64] + grid[1:]", "16"),
        ("[[-1] * 64] + grid[1:]", "the cell at x=0, y=0 is -1"),
        ("None", "returned a NoneType"),
    ],
)
def test_a_malformed_grid_is_a_mismatch_that_says_why(grid, complaint, engine):
    source = f"def step(grid, action, x, y):\n    return {grid} if action == 2 else grid"
    found = backtest(source, played((1, 0), (2, 0), (1, 0)), engine=engine)
    assert found.mismatches == [1]
    assert complaint in found.details[0].reason


@engines
def test_a_failing_init_state_fails_its_levels_steps(engine):
    source = COUNTER + "\n    def init_state(entry): return {'n': [0][CURRENT_LEVEL]}"
    trace = played((3, 3), (3, 6))
    trace.steps += [Step(Action(3), BLANK, 1, Outcome(level_up=True)), Step(Action(1), corner(1), 1)]
    found = backtest(source, trace, engine=engine)
    assert found.mismatches == [3]
    assert "line 6: IndexError" in found.details[0].reason


@engines
def test_the_win_condition_is_reported_apart(engine):
    source = COUNTER + "\n    def is_win_condition(grid): return grid[0][0] == 3"
    found = backtest(source, played((1, 1), (2, 3), (1, 4)), engine=engine)
    assert (found.mismatches, found.win_condition_mismatches) == ([], [1])


def test_an_empty_trace_is_green():
    found = backtest(COUNTER, Trace(BLANK))
    assert (found.green, found.transitions) == (True, 0)


def test_cpython_answers_while_the_kernel_builds(tmp_path, monkeypatch):
    gate, compiler = tmp_path / "gate", tmp_path / "slow-c++"
    compiler.write_text(f'#!/bin/sh\nwhile [ ! -e {gate} ]; do sleep 0.02; done\nexec c++ "$@"\n')
    compiler.chmod(0o755)
    monkeypatch.setenv("CXX", str(compiler))
    monkeypatch.setenv("SCHEMA_FAST_CACHE", str(tmp_path))
    with load(COUNTER) as model:
        assert model.backtest(played((1, 1)), wait=False).engine == "python"
        gate.touch()
        assert model.backtest(played((1, 1))).engine == "native"
