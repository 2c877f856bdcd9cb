"""Search a world model for a plan that clears a level."""

import argparse
import re
from pathlib import Path
from typing import get_args

from schema_fast.api import search
from schema_fast.cli.common import TRACE_HELP, add_model_and_engine, describe_work, show_notices
from schema_fast.cli.output import print_json, say, warn
from schema_fast.core.actions import parse_actions
from schema_fast.engine.results import Search, SearchOptions, Strategy

_DEFAULTS = SearchOptions()
_ENDINGS = {
    "exhausted": "no plan exists with these moves",
    "depth": "no plan within the depth allowed",
    "time": "no plan before time ran out",
    "memory": "no plan before memory ran out",
    "incomplete": "no plan, but the model's errors hid some states",
}


def _size(text: str) -> int:
    parts = re.fullmatch(r"(\d+(?:\.\d+)?) ?(?:([KMGT])i?)?B?", text, re.IGNORECASE)
    if not parts:
        raise argparse.ArgumentTypeError(f"{text!r} is not a size such as 500M or 2G")
    return int(float(parts[1]) * 1024 ** " KMGT".index((parts[2] or " ").upper()))


def configure(parser: argparse.ArgumentParser) -> None:
    add_model_and_engine(parser)
    parser.add_argument("trace", type=Path, metavar="TRACE", help=TRACE_HELP)
    parser.add_argument(
        "--level", type=int, metavar="N", help="start at this level's entry, not at the trace's end"
    )
    parser.add_argument(
        "--actions", metavar='"1 2 6:10,20"', help="the moves to try (default: the model's, or all legal)"
    )
    parser.add_argument("--strategy", choices=get_args(Strategy), default=_DEFAULTS.strategy)
    parser.add_argument("--max-depth", type=int, metavar="D", help="the most moves in a plan")
    parser.add_argument(
        "--seconds", type=float, default=_DEFAULTS.seconds, metavar="S", help="default: %(default)g"
    )
    parser.add_argument("--memory", type=_size, default=_DEFAULTS.memory, metavar="SIZE", help="default: 2G")
    parser.add_argument(
        "--threads", type=int, default=_DEFAULTS.threads, metavar="N", help="the most threads to use"
    )


def run(arguments: argparse.Namespace) -> int:
    options = SearchOptions(
        level=arguments.level,
        actions=None if arguments.actions is None else parse_actions(arguments.actions),
        strategy=arguments.strategy,
        max_depth=arguments.max_depth,
        seconds=arguments.seconds,
        memory=arguments.memory,
        threads=arguments.threads,
    )
    report = search(arguments.model, arguments.trace, options, engine=arguments.engine)
    show_notices(report)
    if report.errors:
        warn(f"note: the model failed on {report.errors:,} transitions, first with: {report.first_error}")
    if arguments.json:
        print_json(report)
    else:
        _show(report)
    return 0 if report.plan else 1


def _show(report: Search) -> None:
    if report.plan:
        kind = "shortest plan" if report.optimal else "plan"
        say(f"{kind} ({len(report.plan)}): {' '.join(map(str, report.plan))}")
    else:
        say(f"{report.outcome}: {_ENDINGS[report.outcome]}")
    say(f"{report.states:,} states to depth {report.depth}, {describe_work(report)}")
