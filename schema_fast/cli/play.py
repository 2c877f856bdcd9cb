"""Play a game, with the offline learner, an LLM or a given world model."""

import argparse
from pathlib import Path

from schema_fast.agents.options import add_run_options, choices_in
from schema_fast.cli.output import print_json


def configure(parser: argparse.ArgumentParser) -> None:
    add_run_options(parser)
    parser.add_argument("--online", action="store_true", help="play GAME on the ARC-AGI-3 service")
    parser.add_argument("--competition", action="store_true", help="with --online: in competition mode")
    parser.add_argument(
        "--world-model",
        type=Path,
        metavar="FILE",
        help="play by searching this model (default: the offline learner writes its own)",
    )
    parser.add_argument(
        "--run",
        type=Path,
        metavar="DIR",
        dest="run_folder",
        help="where the run is kept; one that exists is resumed (default: a new folder in runs/)",
    )


def run(arguments: argparse.Namespace) -> int:
    from schema_fast.agents.play import play
    from schema_fast.cli.screen import Screen

    with Screen(quiet=arguments.json) as screen:
        result = play(
            arguments.game,
            games=arguments.games,
            seed=arguments.seed,
            profile=arguments.profile,
            llm=arguments.llm,
            world_model=arguments.world_model,
            run=arguments.run_folder,
            online=arguments.online,
            competition=arguments.competition,
            on_event=screen.follow,
            approve=screen.ask if screen.is_attended else None,
            **choices_in(arguments),
        )
    if arguments.json:
        print_json(result)
    else:
        screen.conclude(result)
    return 0 if result.won else 1
