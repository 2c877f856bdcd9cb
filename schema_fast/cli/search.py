"""Search a world model for a plan that clears a level."""

import argparse
import sys
from pathlib import Path
from typing import get_args

from schema_fast.api import search
from schema_fast.cli.common import TRACE_HELP, add_model_and_engine, describe_work, show_notices
from schema_fast.cli.output import print_json, say, warn
from schema_fast.cli.search_watch import SearchWatch
from schema_fast.core.actions import parse_actions
from schema_fast.core.sizes import parse_size
from schema_fast.engine.guesses import tell_guesses
from schema_fast.engine.results import Search, SearchOptions, Strategy, Technique
from schema_fast.engine.search import words

_DEFAULTS = SearchOptions()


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
    parser.add_argument(
        "--memory", type=parse_size, default=_DEFAULTS.memory, metavar="SIZE", help="default: 2G"
    )
    parser.add_argument(
        "--threads", type=int, default=_DEFAULTS.threads, metavar="N", help="the most threads to use"
    )
    parser.add_argument(
        "--goal", metavar="EXPR", help="search for this test of `state` and `grid`, not for a cleared level"
    )
    parser.add_argument(
        "--subgoal",
        action="append",
        default=[],
        metavar="EXPR",
        help="one to meet on the way; repeat it for a chain",
    )
    parser.add_argument(
        "--without",
        action="append",
        default=[],
        choices=get_args(Technique),
        help="turn a technique off; repeat it for more",
    )
    parser.add_argument(
        "--checkpoint",
        type=Path,
        metavar="FILE",
        help="keep the search here, and go on from here if it exists",
    )
    parser.add_argument(
        "--guesses",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="flag the actions that lean on untested rules, which takes a pass in CPython (default: on)",
    )
    parser.add_argument(
        "--progress",
        action=argparse.BooleanOptionalAction,
        help="report on standard error (default: on a terminal)",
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
        goal=arguments.goal,
        subgoals=arguments.subgoal,
        without=arguments.without,
    )
    shows_progress = sys.stderr.isatty() if arguments.progress is None else arguments.progress
    with SearchWatch(shows_progress, stops_gently=bool(arguments.checkpoint)) as watch:
        report = search(
            arguments.model,
            arguments.trace,
            options,
            engine=arguments.engine,
            checkpoint=arguments.checkpoint,
            guesses=arguments.guesses,
            on_progress=watch if shows_progress or arguments.checkpoint else None,
        )
    show_notices(report)
    for fault in words.faults(report):
        warn(f"note: {fault}")
    if arguments.json:
        print_json(report)
    else:
        _show(report)
    return 1 if report.plan is None else 0


def _show(report: Search) -> None:
    say(
        f"{report.outcome}: no plan, as {words.why_no_plan(report)}"
        if report.plan is None
        else words.plan_line(report)
    )
    for line in [*words.findings(report), *tell_guesses(report.guesses or [])]:
        say(line)
    resumed = ", on top of an earlier search" if report.resumed else ""
    say(f"{report.states:,} states to depth {report.depth}, {describe_work(report)}{resumed}")
