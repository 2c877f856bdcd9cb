"""Turn a run, a sweep or someone else's trace into a page, and a run into a GIF."""

import argparse
from pathlib import Path

from schema_fast.cli.output import print_json, say, warn


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source",
        type=Path,
        metavar="SOURCE",
        help="a run's folder, a sweep's, or an events.jsonl or a toolkit's recording, plain or gzipped",
    )
    parser.add_argument(
        "-o",
        "--out",
        type=Path,
        metavar="FILE",
        help="the page to write (default: beside the log or the sweep)",
    )
    parser.add_argument("--gif", type=Path, metavar="FILE", help="also write the run as a GIF")
    parser.add_argument(
        "--games", type=Path, metavar="DIR", help="take the baselines from these games' metadata"
    )
    parser.add_argument("--baselines", type=Path, metavar="CSV", help="take the baselines from this table")


def run(arguments: argparse.Namespace) -> int:
    from schema_fast.lab.report.making import report

    written = report(
        arguments.source,
        arguments.out,
        gif=arguments.gif,
        games=arguments.games,
        baselines=arguments.baselines,
    )
    for notice in written.notices:
        warn(f"note: {notice}")
    if arguments.json:
        print_json(written)
        return 0
    say(f"Wrote {written.page}")
    if written.runs:
        say(f"It links to the pages of its runs, in {written.runs[0].parent}")
    if written.gif:
        say(f"Wrote {written.gif}")
    return 0
