"""What counts as one state, and what a state keeps from step to step."""

import textwrap

import pytest

from tests.support import oracle
from tests.support.small_models import MOVES, START, search

MODELS = {
    "dict order does not count": """
        def predict(state, grid, action, x, y):
            state[action] = 1
            return grid, {}, state
    """,
    "nor do container types, or 1 against True": """
        from collections import deque
        def predict(state, grid, action, x, y):
            n = len(state.get("v", ())) % 3 + 1
            return grid, {}, {"v": ([1] * n, (True,) * n, deque([1.0] * n))[action - 1]}
    """,
    "dict order is kept": """
        def predict(state, grid, action, x, y):
            state[action] = state.pop(action, 0) % 3 + 1
            grid[0][0] = next(iter(state))
            return grid, {}, state
    """,
    "aliases are kept": """
        def init_state(entry):
            shared = [0]
            return {"a": shared, "b": [shared, (shared,)], "c": [0]}
        def predict(state, grid, action, x, y):
            if action == 3:
                state["a"], state["c"] = state["c"], state["a"]
            else:
                state["a"][0] += action
            grid[0][0] = state["b"][1][0][0] % 16
            return grid, {}
    """,
    "a global put in the state is copied": """
        ROW = [0, 0]
        def predict(state, grid, action, x, y):
            if action == 1:
                return grid, {}, {"row": ROW}
            if "row" in state:
                state["row"][action - 2] += 1
            return grid, {}, state
    """,
    "sets are rebuilt as deepcopy rebuilds them": """
        def init_state(entry):
            return {"cells": {7, 15, 23}, "nested": [frozenset({8, 0, 16, 24})]}
        def predict(state, grid, action, x, y):
            if action == 1:
                grid[0][0] = next(iter(state["nested"][0])) // 8
            elif action == 2:
                state["cells"].add(state["cells"].pop() + 8)
            else:
                grid[1][:3] = [cell % 16 for cell in state["cells"]][:3] + [0] * (3 - len(state["cells"]))
            return grid, {}, state
    """,
    "arrays": """
        def init_state(entry):
            return {"counts": np.zeros((2, 2), np.int8), "level": np.int64(0)}
        def predict(state, grid, action, x, y):
            state["counts"][action // 2, action % 2] -= 100
            return grid, {}, state
    """,
    "functions, enums and big ints": """
        from enum import Enum
        class Way(Enum):
            UP = 1
            DOWN = 2
        def double(n): return n * 2
        def grow(n): return n << 40 | 1
        def init_state(entry):
            return {"rule": double, "n": 1, "way": Way.UP.name}
        def predict(state, grid, action, x, y):
            if action == 3:
                return grid, {}, dict(state, n=state["rule"](state["n"]))
            return grid, {}, dict(state, rule=(double, grow)[action - 1], way=Way(action).name)
    """,
    "errors are dead ends": """
        def predict(state, grid, action, x, y):
            n = state.get("n", 0) + action
            grid[0][0] = [1, 2, 3, 4, 5, 99, 6][n]
            return grid, {"dead": n == 4}, {"n": n}
    """,
}
OPAQUE = """
    from fractions import Fraction
    def predict(state, grid, action, x, y):
        return grid, {}, {"total": state.get("total", 0) + Fraction(1, action)}
"""


@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize("engine", ["native", "python"])
@pytest.mark.parametrize("name", MODELS)
def test_states_equal_the_oracles(name, engine):
    found = search(MODELS[name], engine=engine, max_depth=6)
    assert (found.engine, found.fallbacks) == (engine, 0)
    assert found.states == oracle.count_states(textwrap.dedent(MODELS[name]), START, MOVES, 6) > 3


def test_a_state_that_only_cpython_can_hold_is_still_searched():
    found = search(OPAQUE, max_depth=5)
    assert found.engine == "python"
    assert found.states == oracle.count_states(textwrap.dedent(OPAQUE), START, MOVES, 5)
