"""A model's runaway code ends as its own error."""

import pytest

from schema_fast import ModelError
from tests.support.small_models import backtest, load, played

TEMPLATE = """
def deeper(n):
    return deeper(n + 1) + 1

def step(grid, action, x, y):
    if action == 2:
        {}
    return grid
"""


@pytest.mark.parametrize(
    ("statement", "complaint"),
    [
        ("while True: pass", "line 6: still running after"),
        ("deeper(0)", "line 2: RecursionError"),
        ("grid = [0] * 10**11", "line 6: MemoryError"),
        ("raise SystemExit(3)", "line 6: SystemExit"),
    ],
)
def test_a_runaway_step_is_a_mismatch(statement, complaint):
    found = backtest(TEMPLATE.format(statement), played((1, 0), (2, 0), (1, 0)))
    assert found.mismatches == [1]
    assert f"world_model.py, {complaint}" in found.details[0].reason


def test_a_backtest_stops_after_a_few_time_outs():
    found = backtest(TEMPLATE.format("grid = [0] * 10**11"), played(*[(2, 0)] * 50))
    assert (found.stopped_early, found.mismatches) == (True, [0, 1, 2])


def test_recursion_that_cpython_allows_is_native():
    source = TEMPLATE.format("grid[0][0] = deeper(0) % 16").replace(
        "return deeper(n + 1) + 1", "return n < 500 and deeper(n + 1) + 1"
    )
    found = backtest(source, played((2, 500 % 16)))
    assert (found.engine, found.fallbacks, found.mismatches) == ("native", 0, [])


@pytest.mark.slow
def test_a_loop_inside_one_call_ends_the_worker_with_its_line():
    with pytest.raises(ModelError, match=r"line 6: the model ran for too long"):
        backtest(TEMPLATE.format("sum(range(10**15))"), played((2, 0)))


def test_a_model_outlives_its_worker():
    with load(TEMPLATE.format("__import__('os').abort()")) as model:
        with pytest.raises(ModelError, match=r"line 6: the process that runs the model ended \(Aborted\)"):
            model.backtest(played((2, 0)))
        assert model.backtest(played((1, 0))).green


def test_what_a_model_prints_goes_nowhere(capfd):
    source = "import os, sys\nprint('a'); print('b', file=sys.stderr); os.write(1, b'c')\n" + TEMPLATE.format(
        "print(grid)"
    )
    assert backtest(source, played((2, 0))).green
    assert capfd.readouterr() == ("", "")


def test_a_model_gets_none_of_the_hosts_keys(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "dummy")
    source = "import os\nassert 'OPENAI_API_KEY' not in os.environ\n" + TEMPLATE.format("pass")
    assert backtest(source, played((2, 0))).green
