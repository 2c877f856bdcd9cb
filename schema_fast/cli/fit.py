"""Find the values of a model's unknowns that recorded play allows."""

import argparse
from pathlib import Path

from schema_fast.api import fit
from schema_fast.cli.common import TRACE_HELP, add_model_and_engine, describe_work, show_notices
from schema_fast.cli.output import print_json, say
from schema_fast.engine.hypotheses.messages import FitOptions

_DEFAULTS = FitOptions()


def configure(parser: argparse.ArgumentParser) -> None:
    add_model_and_engine(parser)
    parser.add_argument("trace", type=Path, metavar="TRACE", help=TRACE_HELP)
    parser.add_argument(
        "--seconds", type=float, default=_DEFAULTS.seconds, metavar="S", help="default: %(default)g"
    )
    parser.add_argument(
        "--most",
        type=int,
        default=_DEFAULTS.most,
        metavar="N",
        help="the most assignments to list in the JSON (default: %(default)d)",
    )


def run(arguments: argparse.Namespace) -> int:
    options = FitOptions(seconds=arguments.seconds, most=arguments.most)
    report = fit(arguments.model, arguments.trace, options, engine=arguments.engine)
    show_notices(report)
    if arguments.json:
        print_json(report)
    else:
        from schema_fast.harness.hypothesis_words import tell_fit

        say("\n".join([*tell_fit(report), f"{report.tried:,} tried: {describe_work(report)}"]))
    return 0 if report.survivors else 1
