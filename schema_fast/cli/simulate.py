"""Run a plan in a world model, and tell which of its actions lean on untested rules."""

import argparse
from pathlib import Path

from msgspec import structs

from schema_fast.api import simulate
from schema_fast.cli.common import TRACE_HELP, add_model
from schema_fast.cli.output import print_json, say
from schema_fast.core.actions import parse_actions
from schema_fast.core.grid import grid_rows
from schema_fast.engine.guesses import tell_guesses, tell_no_guesses
from schema_fast.engine.model import read_model
from schema_fast.engine.results import Prediction


def configure(parser: argparse.ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument("trace", type=Path, metavar="TRACE", help=TRACE_HELP)
    parser.add_argument("--actions", required=True, metavar='"1 2 6:10,20"', help="the plan")
    parser.add_argument(
        "--level", type=int, metavar="N", help="start at this level's entry, not at the trace's end"
    )


def run(arguments: argparse.Namespace) -> int:
    plan = parse_actions(arguments.actions)
    result = simulate(arguments.model, arguments.trace, plan, level=arguments.level)
    last = result.predictions[-1]
    if arguments.json:
        print_json({"predictions": list(map(_with_rows, result.predictions)), "guesses": result.guesses})
    else:
        say(last.ending(len(result.predictions), len(plan)))
        say("\n".join(tell_guesses(result.guesses)) or tell_no_guesses(read_model(arguments.model)))
    return 1 if last.error else 0


def _with_rows(prediction: Prediction) -> dict[str, object]:
    return {**structs.asdict(prediction), "grid": prediction.grid and grid_rows(prediction.grid)}
