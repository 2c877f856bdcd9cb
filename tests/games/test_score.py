import pytest

from schema_fast.core.actions import RESET, Action
from schema_fast.core.score import actions_per_level, game_score
from schema_fast.core.trace import Outcome, Step, Trace


@pytest.mark.parametrize(
    ("actions", "baselines", "score"),
    [
        ([], [10, 10], 0),
        ([10, 10], [10, 10], 100),
        ([20, 10], [10, 10], (25 + 2 * 100) / 3),
        ([1, 20], [10, 10], (115 + 2 * 25) / 3),
        ([1, 1], [10, 10], 100),
        ([1], [10, 10, 10], 100 / 6),
    ],
)
def test_game_score(actions, baselines, score):
    assert game_score(actions, baselines) == pytest.approx(score)


def test_resets_count_towards_their_level_and_an_open_level_does_not_count():
    grid = bytes(4096)
    steps = [
        Step(Action(1), grid, 1, Outcome(level_up=True)),
        Step(Action(1), grid, 1, Outcome(dead=True)),
        Step(Action(RESET), grid, 1),
        Step(Action(1), grid, 2, Outcome(level_up=True)),
        Step(Action(1), grid, 2),
    ]
    assert actions_per_level(Trace(grid, steps=steps)) == [1, 3]
