"""Which branches a plan leans on, and the search for a way to one."""

import gzip
import json
from contextlib import closing
from textwrap import dedent

import pytest

from schema_fast import Action, InputError, SearchOptions, WorldModel, parse_actions
from schema_fast.core.trace import Outcome, Step, Trace
from schema_fast.engine.aiming import aim
from schema_fast.engine.branches import Branches
from schema_fast.engine.coverage import Coverage
from schema_fast.engine.forecast import RemoteFollower
from schema_fast.engine.guesses import dry_run
from tests.support import command
from tests.support.corpus import GAMES


def new_branches(body, tried, then):
    """Those that `f(then)` takes after `f` has had all of `tried`. The marks must change no answer."""
    source = "import numpy as np\ndef f(n):\n    " + body.replace("\n", "\n    ")
    coverage, plain, marked = Coverage(source, "model.py"), {}, {}
    exec(source, plain)
    exec(coverage.code, marked)
    for value in [*tried, then]:
        coverage.vouch_for(coverage.untried())
        assert repr(marked["f"](value)) == repr(plain["f"](value))
    return list(map(str, Branches(source).outermost(coverage.untried())))


@pytest.mark.parametrize(
    ("body", "tried", "then", "expected"),
    [
        ("if n: return 1", [0], 1, "3a: `n` is true"),
        ("if n: n = 2", [1], 0, "3b: `n` is false"),
        ("if n: return 1 if n > 1 else 2", [0, 1], 2, "3c: `n > 1` is true"),
        ("if n == 1 or n == 2: return 1", [0, 1], 2, "3e: `n == 2` is true"),
        ("if not (n and n < 5): return 1", [0, 1], 7, "3e: `n < 5` is false"),
        ("return n or []", [0], 3, "3a: `n` is true"),
        ("return n > 0 and n < 5", [0, 1], 7, "3d: `n < 5` is false"),
        ("return {'dead': np.int8(n) == 3}", [0], 3, "3a: `np.int8(n) == 3` is true"),
        ("return np.arange(3) == n", [0], 9, None),
        ("return [i for i in range(3) if i < n]", [5], 2, "3b: `i < n` is false"),
        ("return [i for i in range(n or 0)]", [0], 2, "3a: the loop over `range(n or 0)` is entered"),
        ("for i in range(n): n += 1", [0], 1, "3a: the loop over `range(n)` is entered"),
        ("for i in (1, 2):\n    if i == n: break", [2], 3, "3b: the loop over `(1, 2)` runs to its end"),
        ("while n > 2: n -= 1", [1], 4, "3a: `n > 2` is true"),
        ("match n:\n    case 1: pass\n    case 2: pass", [1], 2, "5a: the case `2` matches"),
        ("match n:\n    case 1: pass", [1], 2, "3a: no case matches `n`"),
        ("try: 1 / n\nexcept ZeroDivisionError: pass", [1], 0, "4a: `ZeroDivisionError` is caught"),
        ("def g():\n    'Text.'\nreturn [int, g][n](), g.__doc__", [0], 1, "3a: `def g()` is called"),
        ("return [int, lambda: 1][n]()", [0], 1, "3a: `lambda: 1` is called"),
        ("if n > 5: return 1 if n > 6 else 2\nreturn 3", [0], 9, "3a: `n > 5` is true"),
        ("if n > 5: return 1\nreturn n or 2", [9], 1, "3b: `n > 5` is false"),
        ("if n > 5: return 1", [1, 9], 7, None),
    ],
)
def test_each_kind_of_branch(body, tried, then, expected):
    assert new_branches(body, tried, then) == [expected] * bool(expected)


def test_a_long_chain_of_cases():
    body = "if n < 0: pass\n" + "".join(f"elif n == {n}: return {n}\n" for n in range(600))
    assert new_branches(body, [600], 599) == ["603a: `n == 599` is true"]


WALK = dedent("""
    from functools import cache
    SEEN = {}
    @cache
    def is_far(at):
        return at > 5
    def is_mud(at):
        if at not in SEEN:
            SEEN[at] = at == -3
        return SEEN[at]
    def is_goal(state, grid):
        return state["at"] == 1
    def init_state(grid):
        return {"at": 0}
    def predict(state, grid, action, x, y):
        state["at"] += {1: 1, 2: -1, 3: 2}[action]
        grid[0][0] = int(is_far(state["at"])) + int(is_mud(state["at"])) + int(is_goal(state, grid))
        return grid, {"level_up": state["at"] == 4, "dead": state["at"] == -4}, state
""")
START = Trace(bytes(4096), legal=(1, 2, 3))


def named(text):
    branches = Branches(WALK)
    return next(name for name in branches.names if str(branches[name]).endswith(f"`{text}` is true"))


@pytest.mark.parametrize(
    ("text", "may_die", "plan"),
    [
        ("at > 5", False, "1 3 3 1"),
        ("at == -3", False, "2 2 2"),
        ('state["at"] == -4', False, None),
        ('state["at"] == -4', True, "2 2 2 2"),
    ],
)
def test_a_search_finds_the_shortest_way_to_a_branch_and_ends_no_level_on_it(text, may_die, plan):
    with WorldModel(aim(WALK, named(text), may_die=may_die), engine="python") as model:
        found = model.search(START, SearchOptions(strategy="bfs", max_depth=6))
    assert found.plan == (plan and parse_actions(plan))


def test_an_aimed_model_is_native():
    with WorldModel(aim(WALK, named("at > 5")), engine="native") as model:
        found = model.search(START, SearchOptions(seconds=5))
    assert (len(found.plan), found.fallbacks) == (4, 0)


def test_a_wrong_name_is_answered_with_those_of_its_line():
    with pytest.raises(InputError, match="no branch '6': that line has 6a: `at > 5` is true; 6b"):
        aim(WALK, "6")


def test_a_dry_run_may_open_with_a_reset_and_flags_every_action_that_guesses():
    lost = Trace(START.grid, steps=[Step(Action(2), START.grid, 0, Outcome(dead=True))])
    with closing(RemoteFollower(None, "model.py")) as follower:
        with pytest.raises(InputError, match="level lost"):
            dry_run(follower, WALK, lost, [Action(1)], {})
        result = dry_run(follower, WALK, lost, parse_actions("0 3 1 3 1 1"), {})
    assert [each.index for each in result.guesses if "at > 5" in str(each.branches)] == [4, 5]


def test_the_commands_flag_what_only_the_rest_of_the_trace_would_have_tested(tmp_path):
    game, log = GAMES["tu93"], tmp_path / "events.jsonl"
    lines = gzip.decompress(game.log.read_bytes()).decode().splitlines(keepends=True)
    log.write_text("".join(lines[:4]))
    found = json.loads(command.run("search", game.model, log, "--engine=python", "--json").stdout)
    assert found["guesses"][-1]["index"] == len(found["plan"]) - 1
    assert 'LEVEL["goal"]' in found["guesses"][-1]["branches"][0]["text"]
    plan = " ".join(str(step.action) for step in game.trace.steps[:3])
    assert (
        "No guesses" in command.run("simulate", game.model, game.log, "--level=0", "--actions", plan).stdout
    )


def test_a_search_may_be_spared_its_guesses():
    game = GAMES["tu93"]
    answer = command.run("search", game.model, game.log, "--level=0", "--no-guesses", "--json")
    found = json.loads(answer.stdout)
    assert (found["outcome"], found["guesses"]) == ("found", None)
