"""A search skips the parts of a step that it has done before, and only those."""

import textwrap

import pytest

from tests.support import oracle
from tests.support.small_models import MOVES, START, search

PRELUDE = """
    def draw(*colours):
        return [[sum(range(300)) % 1 + colours[y % len(colours)] % 16] * 64 for y in range(64)]
"""
MODELS = {
    "the action is drawn": """
    def predict(state, grid, action, x, y):
        s = {"n": (state.get("n", 0) + action) % 5}
        return draw(s["n"], action), {}, s
    """,
    "the old grid is drawn": """
    def predict(state, grid, action, x, y):
        s = {"n": (state.get("n", 0) + action) % 5}
        g = draw(s["n"], grid[0][0], grid[1][0])
        return g, {}, s
    """,
    "the state is changed in place, and not returned": """
    def predict(state, grid, action, x, y):
        state["n"] = state.get("n", 0) + action
        parity = state["n"] % 2
        return draw(parity), {}
    """,
    "a closure reads a variable": """
    def predict(state, grid, action, x, y):
        n = (state.get("n", 0) + action) % 5
        return draw(n, *map(lambda k: k * action, (1, 2))), {}, {"n": n}
    """,
    "a closure made earlier": """
    def predict(state, grid, action, x, y):
        n = (state.get("n", 0) + action) % 5
        colour = lambda: action
        return draw(n, colour()), {}, {"n": n}
    """,
    "a loop variable outlives its loop": """
    def predict(state, grid, action, x, y):
        n = (state.get("n", 0) + action) % 5
        k = action
        g = draw(n)
        for k in range(n % 2):
            pass
        g[0][0] = k
        return g, {}, {"n": n}
    """,
    "two variables are one list": """
    def predict(state, grid, action, x, y):
        a = [(state.get("n", 0) + 1) % 5]
        b = a if action == 2 else a[:]
        g = draw(0)
        a[0] += 1
        g[0][0] = b[0]
        return g, {}, {"n": a[0]}
    """,
    "equal sets in another order": """
    def predict(state, grid, action, x, y):
        cells, n = set([8, 16, 24][action - 1 :] + [8, 16, 24]), (state.get("n", 0) + 1) % 5
        return draw(*(cell // 8 for cell in cells)), {}, {"n": n}
    """,
    "the stepper calls itself": """
    def predict(state, grid, action, x, y):
        n = predict(state, grid, 2, x, y)[2]["n"] + 3 if action == 3 else state.get("n", 0) + action
        return draw(n), {}, {"n": n}
    """,
    "the stepper is wrapped": """
    def twice(inner):
        return lambda state, grid, *action: inner(inner(state, grid, *action)[2], grid, *action)
    @twice
    def predict(state, grid, action, x, y):
        n = state.get("n", 0) + action
        return draw(n), {}, {"n": n}
    """,
    "the info reads the old state": """
    def predict(state, grid, action, x, y):
        state.setdefault("n", 0)
        s = {"n": (state["n"] * 2 + action) % 11, "last": action // 3}
        return draw(s["n"]), {"dead": state["n"] % 3 == 1}, s
    """,
    "drawing changes the old state, if that is the new one too": """
    def spoil(s):
        s["hurt"] = s["n"] % 2
        return draw(s["n"])
    def predict(state, grid, action, x, y):
        state.update(n=(state.get("n", 0) + 1 + action // 3) % 9, hurt=0)
        s = state if action != 2 else dict(state)
        return spoil(s), {"dead": state["hurt"]}, s
    """,
    "a helper makes the state": """
    def advance(state, action):
        s = dict(state, n=state.get("n", 0) + action)
        if action == 3 and s["n"] % 2:
            return s
        for _ in range(2):
            s["n"] = s["n"] * 2 % 13
        return s
    def predict(state, grid, action, x, y):
        s = advance(state, action)
        return draw(s["n"]), {}, s
    """,
    "the board is read and wiped before the action is": """
    def predict(state, grid, action, x, y):
        g = [row[:] for row in grid]
        marks = [(i, j) for j in range(64) for i in range(64) if g[j][i]] or [(0, 0)]
        seen = state.setdefault("seen", set())
        total = 0
        def wipe(i, j):
            nonlocal total
            g[j][i], total = 0, total + i
        for mark in marks:
            wipe(*mark)
        rest = (n for n in range(1, 9))
        next(rest)
        i, j = marks.pop()
        seen.add(action * next(rest) % 4)
        wipe(action, 9)
        g[j][(total + len(marks)) % 7] = len(seen)
        return g, {}
    """,
    "the action is only passed on": """
    def predict(state, grid, *action):
        base = draw(state.get("n", 0))
        base[0][0] = action[0]
        return base, {}, {"n": state.get("n", 0) + action[0]}
    """,
    "what is drawn is not a colour": """
    def predict(state, grid, action, x, y):
        n = state.get("n", 0) + action
        g = draw(n)
        g[0][0] = 99 * (n == 4)
        return g, {}, {"n": n}
    """,
    "drawing fails": """
    def predict(state, grid, action, x, y):
        n = state.get("n", 0) + action
        return draw(1 // (n - 4)), {}, {"n": n}
    """,
}


@pytest.mark.parametrize("name", MODELS)
def test_states_equal_the_oracles(name):
    source = PRELUDE + MODELS[name]
    found, judged = (search(source, engine=engine, max_depth=7) for engine in ("native", "python"))
    assert (found.fallbacks, found.transitions, found.errors) == (0, judged.transitions, judged.errors)
    assert found.states == oracle.count_states(textwrap.dedent(source), START, MOVES, 7) > 5
