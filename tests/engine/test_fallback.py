"""What the kernel leaves to CPython, and how the two keep the same globals."""

import textwrap

import pytest

from schema_fast import InputError, ModelError
from schema_fast.compiler import cache
from tests.support import oracle
from tests.support.small_models import MOVES, START, backtest, load, played, search

SELDOM = """
    import re
    def predict(state, grid, action, x, y):
        n = state.get("n", 0) + action
        if n == 7:
            n = len(re.sub("a", "bb", "aaaa"))
        return grid, {}, {"n": n}
"""
ALWAYS = """
    import re
    def cell(action):
        return len(re.sub("a", "bb", "a" * action))
    def step(grid, action, x, y):
        grid[0][0] = cell(action)
        return grid
"""
MEMOS = {
    "dict": """
    TABLE = {}
    def f(n):
        if n not in TABLE:
            TABLE[n] = [n * n % 16]
        return TABLE[n][0]
    """,
    "lru_cache": """
    from functools import lru_cache
    @lru_cache(maxsize=None)
    def f(n):
        return n * n % 16
    """,
    "lazy": """
    TABLE = None
    def f(n):
        global TABLE
        if TABLE is None:
            TABLE = [i * i % 16 for i in range(16)]
        return TABLE[n % 16]
    """,
}
MEMO_USER = """
    def predict(state, grid, action, x, y):
        n = state.get("n", 0) + action
        grid[0][0] = f(n)
        return grid, {}, {"n": n}
"""
GLOBAL_STATE = """
    import re
    TOTALS = [0]
    def init_state(entry):
        TOTALS[0] += 1
        return {}
    def step(grid, action, x, y):
        TOTALS[0] += len(re.escape("ab")) if action == 3 else action
        grid[0][0] = TOTALS[0] % 16
        return grid
"""


def test_a_seldom_line_costs_only_its_own_steps():
    found = search(SELDOM, max_depth=200)
    assert (found.engine, found.fallbacks) == ("native", 3)
    assert found.states == oracle.count_states(textwrap.dedent(SELDOM), START, MOVES, 200)
    assert found.notices == [
        "world_model.py, line 5: 3 steps ran in CPython, as the kernel does not handle re.sub()"
    ]


def test_a_model_that_cannot_be_compiled_runs_in_cpython_and_is_told_where():
    found = backtest(ALWAYS, played((1, 2), (2, 4)))
    assert (found.engine, found.mismatches) == ("python", [])
    assert "line 3, and the compiler does not handle re.sub()" in found.notices[0]
    with pytest.raises(InputError, match=r"no native kernel: .* line 3"):
        backtest(ALWAYS, played((1, 2)), engine="native")


@pytest.mark.parametrize("kind", MEMOS)
def test_memo_tables_are_native(kind):
    found = search(MEMOS[kind] + MEMO_USER, max_depth=100)
    assert (found.engine, found.fallbacks, found.states) == ("native", 0, 301)


def test_globals_stay_in_step_across_both_engines_and_resets():
    total, steps = 1, []
    for action in [1, 2, 1, 1, 2, 2, 1, 2, 1, 1, 2, 1, 3, 1, 2, 0, 2, 1, 1, 3, 3, 1] * 6:
        total += {0: 1, 3: 2}.get(action, action)
        steps.append((action, total % 16))
    found = backtest(GLOBAL_STATE, played(*steps))
    assert (found.engine, found.mismatches) == ("native", [])
    assert 0 < found.fallbacks < len(steps) / 2


@pytest.mark.parametrize("engine", ["auto", "python"])
@pytest.mark.parametrize(
    "statement",
    ["OPENED.add(action)", "global OPENED; OPENED = OPENED | {action}"],
    ids=["changed", "rebound"],
)
def test_game_state_in_a_global_is_refused_with_its_line(statement, engine):
    source = f"""
        OPENED = set()
        def step(grid, action, x, y):
            {statement}
            grid[0][action] = len(OPENED)
            return grid
    """
    with pytest.raises(ModelError, match=r"line 3: game state is kept in .* global"):
        search(source, engine=engine, max_depth=3)


@pytest.mark.parametrize("engine", ["auto", "python"])
@pytest.mark.parametrize(
    "statement",
    ["G[0] = (G[0] + action - 2) % 3; colour = G[0]", "colour = G[0]; G[0] = action % 3"],
    ids=["a position", "the last action"],
)
def test_a_global_that_each_round_of_moves_restores_is_refused_too(statement, engine):
    source = (
        f"G = [0]\ndef step(grid, action, x, y):\n    {statement}\n    grid[0][0] = colour\n    return grid"
    )
    with pytest.raises(ModelError, match=r"cannot be searched|line 3: game state is kept"):
        search(source, engine=engine, max_depth=3)


@pytest.mark.parametrize("value", ["object()", "itertools.cycle([1, 2])", "[].append"])
def test_a_state_that_equals_no_other_is_not_taken_for_a_leak(value):
    source = f"import itertools\ndef predict(state, grid, *action): return grid, {{}}, [{value}]"
    assert search(source, max_depth=2).outcome in ("depth", "exhausted")


@pytest.mark.parametrize("engine", ["auto", "python"])
@pytest.mark.parametrize(
    "ending",
    ['{"level_up": p == (9, 0) and not FLAGS}, p', "{}, (state if p[0] == 6 and not FLAGS else p)"],
    ids=["hides a plan", "opens a door"],
)
def test_a_flag_that_is_set_once_is_refused_too(ending, engine):
    source = f"""
        FLAGS = set()
        def init_state(entry):
            return 0, 0
        def predict(state, grid, action, x, y):
            p = min(9, state[0] + (action == 1)), min(3, state[1] + (action == 2))
            if p == (0, 2):
                FLAGS.add(p)
            return grid, {ending}
    """
    with pytest.raises(ModelError, match="line 7: game state is kept"):
        search(source, engine=engine)


def test_a_memo_table_beside_classes_of_the_models_own_is_not_refused():
    source = """
        from dataclasses import dataclass
        from enum import Enum
        Way = Enum("Way", "A B C")
        TABLE = {}
        @dataclass(frozen=True)
        class State:
            way: Way
            seen: frozenset
        def predict(state, grid, action, x, y):
            way = TABLE.setdefault(action, Way(action))
            return grid, {}, State(way, getattr(state, "seen", frozenset()) | {way})
    """
    assert search(source).states == 13


def test_a_random_model_is_refused():
    source = "import random\ndef step(grid, *action): return [random.choices(range(16), k=64)] * 64"
    with pytest.raises(ModelError, match="different answers to the same state"):
        search(source, max_depth=2)


def test_a_global_that_is_rebound_unseen_is_not_taken_for_a_constant():
    source = "STEP = 1\nglobals()['STEP'] = 2\ndef step(grid, *action): grid[0][0] = STEP; return grid"
    found = backtest(source, played((1, 2)))
    assert (found.engine, found.mismatches) == ("python", [])
    assert "STEP" in found.notices[0]


def test_a_wrong_kernel_is_caught_and_the_job_is_done_in_cpython(tmp_path, monkeypatch):
    monkeypatch.setenv("SCHEMA_FAST_CACHE", str(tmp_path))
    right = "def step(grid, action, x, y):\n    grid[0][0] = action + 1\n    return grid"
    wrong = cache.Build(right.replace("+ 1", "+ 2")).wait()
    wrong.library.replace(cache.Build(right).wait().library)
    with load(right) as model:
        found = model.backtest(played((1, 2), (2, 3)))
    assert (found.engine, found.mismatches) == ("python", [])
    assert "different answers" in found.notices[0]
