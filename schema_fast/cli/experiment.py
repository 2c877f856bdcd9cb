"""Find the actions that best tell rival models, or a model's surviving assignments, apart."""

import argparse
from pathlib import Path

from schema_fast.api import experiment
from schema_fast.cli.common import (
    TRACE_HELP,
    add_model_and_engine,
    describe_work,
    models_and_traces,
    show_notices,
)
from schema_fast.cli.output import print_json, say
from schema_fast.core.actions import parse_actions
from schema_fast.core.errors import InputError
from schema_fast.core.events import read_trace
from schema_fast.engine.hypotheses.experiment import ExperimentOptions


def configure(parser: argparse.ArgumentParser) -> None:
    add_model_and_engine(parser)
    parser.add_argument(
        "paths",
        type=Path,
        nargs="+",
        metavar="TRACE",
        help=f"{TRACE_HELP}; or a rival model, if it ends in .py",
    )
    parser.add_argument(
        "--level", type=int, metavar="N", help="start at this level's entry, not at the trace's end"
    )
    parser.add_argument("--branch", metavar="NAME", help="aim at this branch of MODEL, as `certify` names it")
    parser.add_argument("--actions", metavar='"1 2 6:10,20"', help="the moves to try (default: all legal)")
    parser.add_argument("--max-depth", type=int, metavar="D", help="the most actions in a plan")
    parser.add_argument(
        "--seconds", type=float, default=ExperimentOptions().seconds, metavar="S", help="default: %(default)g"
    )
    parser.add_argument(
        "--seek-win",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="also look for a plan that clears the level under all of them (default: on)",
    )


def run(arguments: argparse.Namespace) -> int:
    models, traces = models_and_traces([arguments.model, *arguments.paths])
    if len(traces) != 1:
        raise InputError(
            f"give one trace, not {len(traces)}: every path that ends in .py is taken for a model"
        )
    options = ExperimentOptions(
        level=arguments.level,
        actions=None if arguments.actions is None else parse_actions(arguments.actions),
        max_depth=arguments.max_depth,
        seconds=arguments.seconds,
        seek_win=arguments.seek_win,
        branch=arguments.branch,
    )
    trace = read_trace(traces[0])
    report = experiment(models, trace, options, engine=arguments.engine)
    show_notices(report)
    if arguments.json:
        print_json(report)
    else:
        from schema_fast.harness.hypothesis_words import tell_experiment

        start = trace if options.level is None else trace.at_entry(options.level)
        say("\n".join([*tell_experiment(report, start.last_grid), describe_work(report)]))
    return 0 if report.plan or report.winning_plan else 1
