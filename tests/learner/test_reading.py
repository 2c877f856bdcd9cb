"""What the learner makes of frames: where the tiles and the bar are, and what is a crate."""

import numpy as np
import pytest

from schema_fast.agents.learner.history import History
from schema_fast.agents.learner.model.drawing import Layout
from schema_fast.agents.learner.strips import find_strips
from schema_fast.agents.learner.theory import learn
from schema_fast.core.actions import Action
from schema_fast.core.trace import Step

COLOURS = {".": 0, "#": 3, "P": 9, "B": 12, "o": 14}
WALK = ["P....o", ".P...o", "..P..o", "...P.o"]


def frame(row, size, corner=(12, 20)):
    """A room whose middle row is given."""
    signs = ["########", "#....#.#", f"#{row}#", "#.#....#", "########"]
    board = np.kron([[COLOURS[sign] for sign in line] for line in signs], np.ones((size, size), int))
    grid = np.zeros((64, 64), np.uint8)
    grid[corner[1] :, corner[0] :][: 5 * size, : 8 * size] = board
    return grid


def theory_of(frames):
    history = History(frames[0].tobytes(), 0)
    for grid in frames[1:]:
        history.add(Step(Action(4), grid.tobytes(), 0), None)
    return learn(history.attempts, (1, 2, 3, 4))


def test_a_player_of_one_cell_makes_cells_the_tiles():
    theory = theory_of([frame(row, 1) for row in WALK])
    assert theory.screen.layouts == {0: Layout(12, 20, 1, 8, 5)}
    assert theory.game.keys[4] == "right"


def test_a_busy_display_does_not_shift_the_tiles():
    frames, random = [frame(row, 6, (8, 20)) for row in WALK], np.random.default_rng(0)
    for grid in frames:
        grid[:5, 50:62] = 5 * random.integers(2, size=(5, 12))
    assert theory_of(frames).screen.layouts == {0: Layout(8, 20, 6, 8, 5)}


@pytest.mark.parametrize("thickness", [1, 6, 8])
def test_a_bar_may_be_thick(thickness):
    frames = [frame(row, 4) for row in WALK]
    for steps, grid in enumerate(frames):
        grid[-thickness:, : 64 - 2 * steps] = 7
    assert theory_of(frames).screen.bar.place == (0, 64 - thickness, 64, thickness)


def test_a_bar_may_lose_marks_of_the_players_size():
    frames = [frame(row, 3) for row in WALK]
    for steps, grid in enumerate(frames):
        grid[grid == COLOURS["P"]] = 0
        grid[27, 16 + 3 * steps] = COLOURS["P"]
        grid[1, 2 : 62 - steps] = 7
    assert theory_of(frames).screen.bar.place == (2, 1, 60, 1)


def test_a_row_of_small_lamps_is_no_bar():
    grid = np.zeros((64, 64), np.uint8)
    for x in range(20, 45, 5):
        grid[20:23, x : x + 3] = grid[25:28, x : x + 3] = 8
    history = History(grid.tobytes(), 0)
    for x in (20, 25):
        grid[20:23, x : x + 3] = grid[25:28, x : x + 3] = 11
        history.add(Step(Action(6, x + 1, 21), grid.tobytes(), 0), None)
    assert find_strips(history.attempts) == ()


def test_a_small_board_of_lamps_is_not_one_tile():
    def drawn(lamps):
        grid = np.zeros((64, 64), np.uint8)
        grid[16:34, 31:49] = np.kron(8 + lamps, np.ones((6, 6), int))
        return grid.tobytes()

    lamps = np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0]])
    history = History(drawn(lamps), 0)
    for row in range(3):
        lamps[row, :2] ^= 1
        history.add(Step(Action(6, 33, 18 + 6 * row), drawn(lamps), 0), None)
    assert learn(history.attempts, (6,)).screen.layouts == {0: Layout(31, 16, 6, 3, 3)}


def test_a_crate_that_sinks_without_a_trace_is_still_a_crate():
    theory = theory_of([frame(row, 4) for row in [".PB.o.", "..PBo.", "...Po."]])
    [crate] = theory.screen.crates
    assert theory.game.pushing[crate, "e"][0].sinks
    assert not theory.surprises
