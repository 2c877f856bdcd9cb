"""Write a copy of a run that is fit to publish: without keys, user names or local paths."""

import argparse
from pathlib import Path

from schema_fast.cli.output import print_json, say
from schema_fast.lab.scoring.exporting import export


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="RUN", help="a run's folder, or a log")
    parser.add_argument("--out", type=Path, metavar="DIR", help="a new folder (default: RUN-export)")


def run(arguments: argparse.Namespace) -> int:
    result = export(arguments.path, arguments.out)
    if arguments.json:
        print_json(result)
        return 0
    say(f"Wrote {len(result.files)} files to {result.out}.")
    say(f"Taken out: {', '.join(f'{kind} {count}' for kind, count in result.redacted.items())}.")
    if result.left_out:
        say(f"Left out: {', '.join(result.left_out)}.")
    return 0
