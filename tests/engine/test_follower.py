"""The follower, fed a history in pieces and disturbed by dry runs, agrees with the contract."""

import random
from contextlib import closing
from textwrap import dedent

import pytest
from msgspec import structs

from schema_fast import Action
from schema_fast.engine.forecast import RemoteFollower
from tests.support import oracle
from tests.support.corpus import GAMES
from tests.support.small_models import played

FAULTY = """
_sound = predict if "predict" in globals() else lambda state, *rest: step(*rest)
def predict(state, grid, action, x, y):
    chance = sum(map(sum, grid)) % 11
    result = _sound(state, grid, action, x, y)
    result[0][5][5] = result[0][5][5] if chance > 1 else 15 // chance
    return result
"""
IN_A_GLOBAL = """
    TOTAL = [0]
    def step(grid, action, x, y):
        TOTAL[0] += action
        grid[0][0] = TOTAL[0] % 16
        return grid
"""


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    return lambda: closing(RemoteFollower(tmp_path_factory.mktemp("workspace"), "world_model.py"))


def follow_in_pieces(follower, source, trace, longest):
    chance, wrong, count = random.Random(0), [], 0
    moves = [step.action for step in trace.steps if step.action.id]
    while count < len(trace.steps):
        count += chance.randint(1, longest)
        wrong += follower.follow(
            structs.replace(trace, steps=trace.steps[:count]), source, {}, afresh=False
        ).mismatches
        coming = [step.action for step in trace.steps[count : count + 3] if step.action.id]
        for _ in range(chance.randrange(3)):
            follower.simulate(chance.choice([coming, chance.sample(moves, 2)]))
    return wrong


@pytest.mark.parametrize("name", ["ls20", "sp80", "vc33"])
def test_a_faulty_model_of_a_real_game(start, name):
    source, trace = GAMES[name].model.read_text() + FAULTY, GAMES[name].trace
    expected = oracle.mismatches(source, trace)
    assert 0 < len(expected) < len(trace.steps)
    with start() as follower:
        assert follow_in_pieces(follower, source, trace, 6) == expected


def test_a_dry_run_leaves_no_mark_on_a_global(start):
    actions = random.Random(1).choices([1, 2, 3], k=60)
    trace = played(*((action, sum(actions[:count]) % 16) for count, action in enumerate(actions, 1)))
    with start() as follower:
        assert follow_in_pieces(follower, dedent(IN_A_GLOBAL), trace, 3) == []
        ahead = [follower.simulate([Action(number)])[0].grid[0] for number in (1, 2, 1)]
    assert ahead == [(sum(actions) + number) % 16 for number in (1, 2, 1)]


def test_the_win_condition_is_reported_apart(start):
    source = dedent(IN_A_GLOBAL) + "def is_win_condition(grid): return grid[0][0] == 3"
    with start() as follower:
        found = follower.follow(played((1, 1), (2, 3), (1, 4)), source, {}, afresh=False)
    assert (found.mismatches, found.win_condition_mismatches) == ({}, [1])


@pytest.mark.parametrize("first_write", [0, 300, 450, 9999])
def test_a_long_history_is_shared_out_only_where_that_changes_nothing(start, first_write):
    """The model is wrong from its tenth action of 2 on, as it counts those in a global."""
    source = dedent("""
        SEEN = []
        def predict(state, grid, action, x, y):
            if action == 2:
                SEEN.append(1)
            if action == 3:
                grid[0][0] = 1
            grid[1][1] = int(len(SEEN) >= 10)
            return grid
    """)
    actions = [0 if index % 25 == 24 else 3 if index == 400 else 1 for index in range(610)]
    for index in range(first_write, min(first_write + 12, len(actions))):
        actions[index] = 2
    trace = played(*((action, 0) for action in actions))
    with start() as follower:
        found = follower.follow(trace, source, {}, afresh=False)
        assert follower.simulate([Action(3)])[0].untried == ()
    assert list(found.mismatches) == oracle.mismatches(source, trace)
    assert found.transitions == sum(map(bool, actions))
