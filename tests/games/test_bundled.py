from itertools import cycle, islice

import pytest

from schema_fast.core.actions import RESET, Action
from schema_fast.games.bundled.cabinet import BAR_FULL, BAR_TOP
from schema_fast.games.catalogue import BUNDLED, find_game
from tests.games.helpers import solutions

pytestmark = pytest.mark.parametrize("name", BUNDLED)


def steps_left(frame):
    return frame.grid[BAR_TOP * 64 : (BAR_TOP + 1) * 64].count(BAR_FULL)


@pytest.mark.parametrize("seed", [-1, 0, 1, 2**40])
def test_each_level_is_cleared_in_its_baseline_of_actions(name, seed):
    listing = find_game(name, seed=seed)
    game = listing.open()
    for level, (plan, baseline) in enumerate(zip(solutions(name, seed), listing.baselines, strict=True)):
        assert [game.act(action).level for action in plan] == [level] * (baseline - 1) + [level + 1]
    assert (game.frame.state, game.frame.level) == ("WIN", game.frame.win_levels)


def test_the_seed_decides_the_layout(name):
    first, again, other = (find_game(name, seed=seed).open().frame for seed in (1, 1, -1))
    assert first == again != other


def test_an_empty_bar_loses_the_level_and_a_reset_restores_it(name):
    game = find_game(name).open()
    opening, first = game.frame, solutions(name)[0][0]
    back = {1: Action(2), 2: Action(1), 3: Action(4), 4: Action(3)}.get(first.id, first)
    budget = steps_left(opening)
    frames = [game.act(action) for action in islice(cycle([first, back]), budget)]
    assert [steps_left(frame) for frame in frames] == list(reversed(range(budget)))
    assert [frame.state for frame in frames] == ["NOT_FINISHED"] * (budget - 1) + ["GAME_OVER"]
    assert game.act(Action(RESET)) == opening
