"""Report what a world model's green backtest hides."""

import argparse
from pathlib import Path

from schema_fast.cli.common import TRACE_HELP, add_model
from schema_fast.cli.output import print_json, say
from schema_fast.harness.certificate import certify
from schema_fast.harness.certificate_words import tell_certificate


def configure(parser: argparse.ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument("trace", type=Path, metavar="TRACE", help=TRACE_HELP)
    parser.add_argument(
        "--written-at",
        type=int,
        metavar="STEP",
        help="the number of actions taken before the model was written (default: what the log says)",
    )


def run(arguments: argparse.Namespace) -> int:
    certificate = certify(arguments.model, arguments.trace, written_at=arguments.written_at)
    if arguments.json:
        print_json(certificate)
    else:
        say(tell_certificate(certificate, None))
    return 0 if certificate.green else 1
