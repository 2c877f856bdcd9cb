from hashlib import sha256

import pytest

from schema_fast.core.actions import Action
from schema_fast.games.bundled.push.shuffled import Shuffled
from schema_fast.games.catalogue import SHUFFLED, bare_name, find_game


@pytest.mark.parametrize("name", SHUFFLED)
def test_a_shuffled_game_has_the_levels_of_the_plain_one_in_another_guise(name):
    shuffled, again, plain = (find_game(each, seed=1) for each in (name, name, bare_name(name)))
    assert shuffled.baselines == plain.baselines
    assert shuffled.open().frame == again.open().frame != plain.open().frame


def test_the_seed_changes_the_colours_the_tile_size_and_the_keys():
    guises = [Shuffled(seed)._guise for seed in range(4)]
    assert all(len({str(part) for part in parts}) > 1 for parts in zip(*guises, strict=True))


@pytest.mark.parametrize(
    ("name", "digest"), [("keys", "4a609c73870e"), ("push", "72837c11eeb1"), ("lamps", "c5b9188a3ddf")]
)
def test_the_plain_games_look_as_stored_runs_have_them(name, digest):
    game = find_game(name).open()
    plan = [Action(6, 20, 7)] if name == "lamps" else [Action(key) for key in (1, 2, 3, 4)]
    grids = [game.frame.grid, *(game.act(action).grid for action in plan)]
    assert sha256(b"".join(grids)).hexdigest()[:12] == digest
