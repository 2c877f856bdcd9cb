"""Compute the score of runs from their logs alone."""

import argparse
from pathlib import Path

from schema_fast.cli.output import print_json, say, say_table, warn
from schema_fast.lab.scoring.scores import Scores, score


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "traces",
        nargs="+",
        type=Path,
        metavar="TRACE",
        help="a log, a recording, a run, or a folder of those",
    )
    parser.add_argument("--baselines", type=Path, metavar="CSV", help="a table: game_id, level1, level2, ...")
    parser.add_argument("--games", type=Path, metavar="DIR", help="games whose metadata has the baselines")


def run(arguments: argparse.Namespace) -> int:
    scores = score(arguments.traces, baselines=arguments.baselines, games=arguments.games)
    for notice in scores.notices:
        warn(f"note: {notice}")
    if arguments.json:
        print_json(scores)
    else:
        _show(scores)
    return 0


def _show(scores: Scores) -> None:
    rows = [
        (
            game.game,
            f"{run.score:6.2f}",
            f"{run.levels}/{len(run.baselines)}",
            run.actions,
            run.state if run.finished else "unfinished",
            run.run,
        )
        for game in scores.games
        for run in game.runs
    ]
    say_table([("game", " score", "levels", "actions", "state", "run"), *rows])
    count = len(scores.games)
    say(f"score {scores.score:.2f} over {count} game{'s' * (count > 1)}")
    if len(rows) > count:
        say(f"That is by the mean of each game's runs. By the best of them, it is {scores.best_score:.2f}.")
    if scores.unplayed:
        say(f"With 0 for {len(scores.unplayed)} unplayed games, it is {scores.score_with_unplayed:.2f}.")
