"""Replay a run on the real game, and compare every frame."""

import argparse
from pathlib import Path

from schema_fast.cli.output import print_json, say, warn
from schema_fast.lab.scoring.verification import verify


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="RUN", help="a run's folder, a log or a recording")
    parser.add_argument(
        "--games",
        type=Path,
        metavar="DIR",
        help="the folder of games (default: where it was last played from)",
    )


def run(arguments: argparse.Namespace) -> int:
    result = verify(arguments.path, games=arguments.games)
    for notice in result.notices:
        warn(f"note: {notice}")
    if arguments.json:
        print_json(result)
    elif difference := result.difference:
        place = "the opening" if difference.step is None else f"step {difference.step}"
        say(f"not verified: {result.game} and the log differ at {place}: {difference.reason}")
    else:
        score = "" if result.score is None else f", for a score of {result.score:.2f}"
        say(f"verified: {result.game} answers all {result.steps:,} actions as the log says{score}")
    return 0 if result.verified else 1
