"""Runs that are killed at random moments all resume to the history of an unbroken run."""

import random
from contextlib import nullcontext

import pytest

from schema_fast.games.catalogue import BUNDLED, find_game
from tests.support.kills import Trial, scripted_llm

RUNS, KILLS_IN_A_RUN = 7, 5


@pytest.mark.parametrize("player", ["search", "learner", "llm"])
@pytest.mark.parametrize("game", BUNDLED)
def test_kills(game, player, tmp_path, report):
    chance = random.Random(seed := random.randrange(1 << 32))
    model = find_game(game).example_model if player == "search" else None
    with scripted_llm(game) if player == "llm" else nullcontext() as environment:
        trial = Trial(tmp_path, game, environment, world_model=model)
        assert trial.unbroken["result"]["state"] == "WIN"
        for number in range(RUNS):
            assert trial.broken(str(number), KILLS_IN_A_RUN, chance) == trial.unbroken, f"seed {seed}"
    report(f"{game}, played by {player}: {RUNS * KILLS_IN_A_RUN} kills, and no difference")
