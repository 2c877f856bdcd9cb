"""Run games, backtests and searches in bulk, on this machine or on a cluster."""

import argparse
import signal
from contextlib import ExitStack
from pathlib import Path

from msgspec import structs

from schema_fast.cli.output import print_json


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("config", type=Path, metavar="CONFIG", help="a TOML file that lists the jobs")
    parser.add_argument(
        "--out",
        type=Path,
        required=True,
        metavar="DIR",
        help="where the results go; a sweep there is resumed",
    )
    place = parser.add_mutually_exclusive_group()
    place.add_argument("--workers", type=int, metavar="N", help="run N jobs at once, on this machine")
    place.add_argument("--scheduler", metavar="ADDRESS", help="run on the Dask scheduler at this address")


def run(arguments: argparse.Namespace) -> int:
    from schema_fast.cli.sweep_screen import SweepScreen, conclude
    from schema_fast.core.config import from_table
    from schema_fast.lab.sweep.config import Place, load_config
    from schema_fast.lab.sweep.driver import sweep
    from schema_fast.lab.sweep.folder import TABLE_NAME

    config = load_config(arguments.config)
    place = {"workers": arguments.workers, "scheduler": arguments.scheduler}
    if (given := from_table(place, Place, "the command line")) != Place():
        config = structs.replace(config, cluster=given)
    with SweepScreen() as screen, ExitStack() as stack:
        # As after Ctrl-C, Slurm's allocations are cancelled and the table is written.
        stack.callback(
            signal.signal, signal.SIGTERM, signal.signal(signal.SIGTERM, signal.default_int_handler)
        )
        result = sweep(config, arguments.out, on_progress=screen.show)
    table = arguments.out / TABLE_NAME
    if arguments.json:
        summary = {
            name: value for name, value in structs.asdict(result).items() if name not in ("rows", "manifest")
        }
        print_json(summary | {"table": table})
    else:
        conclude(result, table)
    return 1 if result.failed or result.unfinished else 0
