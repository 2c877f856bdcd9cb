"""The offline learner: on bundled games in guises that it was never developed on, and on real games."""

import os
import statistics
from itertools import pairwise
from pathlib import Path
from random import Random

import pytest

from schema_fast import play
from schema_fast.core.actions import CLICK, RESET, Action
from schema_fast.core.grid import SIDE
from schema_fast.core.score import game_score
from schema_fast.games.catalogue import SHUFFLED, find_game

UNSEEN_SEEDS = range(1_000_000, 1_000_050)
GAMES = os.environ.get("SCHEMA_FAST_BENCH_GAMES")
ACTIONS = int(os.environ.get("SCHEMA_FAST_BENCH_ACTIONS", 500))
PUBLIC = (
    *("ar25", "bp35", "cd82", "cn04", "dc22", "ft09", "g50t", "ka59", "lf52", "lp85", "ls20", "m0r0", "r11l"),
    *("re86", "s5i5", "sb26", "sc25", "sk48", "sp80", "su15", "tn36", "tr87", "tu93", "vc33", "wa30"),
)


def cpu_seconds():
    """Of this process, and of the workers that have ended."""
    return sum(os.times()[:4])


@pytest.mark.parametrize("game", SHUFFLED)
def test_unseen_seeds(game, tmp_path, report, target):
    started = cpu_seconds()
    results = [play(game, seed=seed, run=tmp_path / str(seed)) for seed in UNSEEN_SEEDS]
    score, actions = (
        statistics.mean(getattr(each, name) for each in results) for name in ("score", "actions")
    )
    seconds = (cpu_seconds() - started) / len(results)
    report(f"{game}: a mean score of {score:.1f}, in {actions:.0f} actions and {seconds:.1f} s of CPU a run")
    target(f"Wins of the learner on {game}, of 50", sum(each.won for each in results), at_least=45, unit="")


def play_at_random(listing):
    """Returns the actions that each cleared level took. It restarts a level only when it is lost."""
    game, random, ends = listing.open(), Random(0), [0]
    for taken in range(1, ACTIONS + 1):
        number = RESET if game.frame.state == "GAME_OVER" else random.choice(game.frame.legal)
        frame = game.act(Action(number, *(random.choices(range(SIDE), k=2) if number == CLICK else ())))
        ends += [taken] * (frame.level + 1 - len(ends))
        if frame.state == "WIN":
            break
    return [end - start for start, end in pairwise(ends)]


@pytest.mark.skipif(not GAMES, reason="set SCHEMA_FAST_BENCH_GAMES to a folder of the public games")
def test_public_games(tmp_path, report):
    report(f"| Game | Levels | Learner: cleared | score | Random: cleared | score |  ({ACTIONS} actions)")
    rows = []
    for name in PUBLIC:
        listing, started = find_game(name, Path(GAMES)), cpu_seconds()
        learned = play(name, games=GAMES, run=tmp_path / name, max_actions=ACTIONS)
        seconds, chanced = cpu_seconds() - started, play_at_random(listing)
        assert learned.won or learned.actions == ACTIONS, learned.reason
        row = (
            learned.win_levels,
            learned.levels,
            learned.score,
            len(chanced),
            game_score(chanced, listing.baselines),
        )
        rows.append(row)
        report("| {} | {} | {} | {:.2f} | {} | {:.2f} |  ({:.0f} s of CPU)".format(listing.id, *row, seconds))
    levels, cleared, score, lucky, luck = map(sum, zip(*rows, strict=True))
    report(f"| All | {levels} | {cleared} | {score / len(rows):.2f} | {lucky} | {luck / len(rows):.2f} |")
