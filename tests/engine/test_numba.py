from pathlib import Path

import pytest

import schema_fast
from schema_fast import Action, ModelError, SearchOptions
from tests.support.small_models import START, load, played

COUNTER = """
    from numba import njit

    def init_state(entry_grid):
        return [entry_grid[0][0], 0]

    @njit
    def predict(state, grid, action, x, y):
        state[0] += action
        state[1] = (10, 11, 12)[action - 1] + x - y
        after = grid.astype(np.int64)
        after[0, 0] = state[0] if state[0] != 5 else 16
        return after, 1 if state[0] == 9 else 2 if state[0] > 9 else 0, state
"""


def test_a_numba_model_agrees_with_its_own_dispatcher():
    reports = {}
    for engine in ("auto", "python"):
        with load(COUNTER, engine=engine) as model:
            reports[engine] = (
                model.search(START, SearchOptions(strategy="bfs")),
                model.backtest(played((3, 3), (2, 5), (1, 4))),
            )
    (search, backtest), (python_search, python_backtest) = reports.values()
    assert (search.engine, search.fallbacks, python_search.engine) == ("numba", 0, "python")
    assert (search.plan, search.states, search.errors) == (
        [Action(3)] * 3,
        python_search.states,
        python_search.errors,
    )
    assert backtest.mismatches == python_backtest.mismatches == [1]
    assert "only colours" in backtest.details[0].reason


@pytest.mark.slow
def test_the_example_wins_its_game(tmp_path):
    example = Path(__file__).parents[2] / "examples" / "numba_model.py"
    result = schema_fast.play("push", world_model=example, run=tmp_path / "run")
    assert (result.state, result.engine) == ("WIN", "numba")


def test_what_numba_cannot_compile_is_the_models_error():
    with pytest.raises(ModelError, match="numba cannot compile step"):
        load("import numba\n@numba.njit\ndef step(grid, action, x, y):\n    return grid, {'dead': open('x')}")
