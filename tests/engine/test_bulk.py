"""Many traces through one worker must each fare as if alone."""

import random
import textwrap

import pytest

from schema_fast import Action, InputError, backtest_many
from schema_fast.core.trace import Step, Trace
from schema_fast.engine.containment import is_self_contained
from tests.support import oracle
from tests.support.corpus import GAMES
from tests.support.small_models import corner, load, played
from tests.support.walks import walk, write_log

TEMPLATE = """
{top}
def init_state(entry):
    global G
    n = entry[0][0] + CURRENT_LEVEL
    {init}
    return {{"n": n}}
def predict(state, grid, action, x, y):
    global G
    n = state["n"] + action
    {step}
    grid[0][0] = n % 3
    return grid, {{}}, {{"n": n}}
"""
BOX = "from dataclasses import dataclass\n@dataclass\nclass Box:\n    n: int = 0\n"
# Each is a top level, a line of init_state, and a line of predict.
MEMORIES = {
    "none": (BOX, "G = Box(n)", "n += G.n"),
    "a count of entries": ("G = 0", "G += 1", "n += G"),
    "the entry before": ("G = 0", "n, G = n + G, n", "pass"),
    "a count that stops": ("G = [0]", "G[0] = min(G[0] + 1, 4)", "n += G[0]"),
    "steps": ("G = [0]", "pass", "G[0] += action == 3; n += G[0]"),
    "steps in CPython": (
        "import re\nG = [0]",
        "pass",
        "G[0] += action == 3 and len(re.escape('a')); n += G[0]",
    ),
    "a class": (BOX, "Box.n += 1; n += Box.n", "pass"),
    "a default": ("def f(seen=[]):\n    seen.append(0)\n    return len(seen) // 3", "n += f()", "pass"),
    "a generator": ("G = (i // 3 for i in range(999))", "n += next(G)", "pass"),
    "an iterator": ("import itertools\nG = itertools.count()", "pass", "n += action == 3 and next(G)"),
    "an array": ("G = np.zeros(4, int)[1:]", "G.base[0] += 1; n += int(G.base[0]) // 3", "pass"),
    "a cache": (
        "import functools\nG = 0\n@functools.cache\ndef f(key): return G",
        "G = n; n += f(CURRENT_LEVEL % 2)",
        "n += f(action)",
    ),
    "another module": ("import random\nrandom.seed(1)", "n += random.random() < 0.2", "pass"),
    "a failure": ("G = 0", "G += 1; n //= G % 3", "pass"),
}


def wander(seed):
    """Few levels and entry grids, so that traces meet the same ones, by different ways."""
    chance = random.Random(seed)
    trace = Trace(corner(chance.randrange(2)))
    for _ in range(30):
        level = (trace.last_level + (chance.random() < 0.06)) % 3
        [action] = chance.choices([0, 1, 2, 3], [8, 12, 12, 1])
        trace.steps.append(Step(Action(action), corner(chance.randrange(2)), level))
    return trace


@pytest.fixture(scope="module")
def wanderings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("traces")
    return {write_log(folder / f"{seed}.jsonl.gz", trace := wander(seed)): trace for seed in range(40)}


def write_model(path, source):
    path.write_text(textwrap.dedent(source))
    return path


@pytest.mark.parametrize("engine", ["auto", "python"])
@pytest.mark.parametrize("memory", MEMORIES)
def test_no_trace_sees_what_another_left_in_the_model(tmp_path, wanderings, memory, engine):
    top, init, step = MEMORIES[memory]
    source = TEMPLATE.format(top=top, init=init, step=step)
    found = backtest_many([write_model(tmp_path / "m.py", source)], wanderings, engine=engine, threads=1)
    assert [each.report.mismatches for each in found] == [
        oracle.mismatches(source, trace) for trace in wanderings.values()
    ]


def test_a_numba_models_globals_start_afresh_for_each_trace():
    source = """
        import numba
        ENTRIES = []
        def init_state(entry):
            ENTRIES.append(0)
            return [len(ENTRIES)]
        @numba.njit
        def predict(state, grid, action, x, y):
            grid[0, 0] = state[0]
            return grid
    """
    with load(source) as model:
        found = [model.backtest(played((1, 1), (0, 0), (1, 2))) for _ in range(4)]
    assert [(each.engine, each.mismatches) for each in found] == [("numba", [])] * 4


def test_init_state_is_not_paid_for_each_trace_or_reset():
    slow = TEMPLATE.format(top=BOX, init="G = Box(sum(range(3_000_000)))", step="n += G.n")
    with load(slow) as model:
        first, _, third = (model.backtest(played(*[(1, 0), (0, 0)] * 50)) for _ in range(3))
    assert third.mismatches == first.mismatches
    assert third.init_seconds < first.init_seconds / 4


@pytest.mark.parametrize("name", ["ls20", "ka59", "m0r0"])
def test_a_corpus_model_fares_as_in_plain_cpython(tmp_path, name):
    game = GAMES[name]
    traces = [walk(game, seed % 3, 40) for seed in range(9)]
    for seed, trace in enumerate(traces):
        del trace.steps[10 + seed]
        write_log(tmp_path / f"{seed}.jsonl", trace)
    found = [each.report for each in backtest_many([game.model], [tmp_path], engine="native")]
    assert [each.mismatches for each in found] == [
        oracle.mismatches(game.model.read_text(), trace) for trace in traces
    ]
    assert not all(each.green for each in found)


def test_a_trace_that_ends_the_worker_spoils_only_its_own_row(tmp_path):
    source = "import os\ndef step(grid, action, x, y):\n    return os.abort() if action == 2 else grid"
    logs = [write_log(tmp_path / f"{i}.jsonl", played((action, 0))) for i, action in enumerate([1, 2, 1])]
    found = list(backtest_many([write_model(tmp_path / "m.py", source)], logs, engine="python"))
    assert [each.verdict for each in found] == ["green", "error", "green"]
    assert "line 3: the process that runs the model ended" in found[1].error


def test_a_lone_path_is_not_taken_for_a_list_of_letters():
    with pytest.raises(InputError, match="takes a list"):
        backtest_many("model.py", ["events.jsonl"])


@pytest.mark.parametrize(
    ("source", "is_closed"),
    [
        ("import collections.abc\nfrom math import *\nstate.random = np.zeros(3)", True),
        ("import time", False),
        ("from numpy import random", False),
        ("np.random.rand()", False),
        ("import math as m\nm.count = 1", False),
        ("setattr(np, 'count', 1)", False),
        ("open('notes').read()", False),
    ],
)
def test_only_a_model_that_keeps_to_itself_is_remembered(source, is_closed):
    assert is_self_contained(source) == is_closed
