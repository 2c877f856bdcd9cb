"""Check world models against recorded play."""

import argparse
from pathlib import Path

from msgspec import structs

from schema_fast.api import backtest
from schema_fast.cli import backtest_bulk
from schema_fast.cli.common import (
    TRACE_HELP,
    add_model_and_engine,
    describe_work,
    models_and_traces,
    show_notices,
)
from schema_fast.cli.output import print_json, say, warn
from schema_fast.core.errors import InputError
from schema_fast.core.log_files import log_of, logs_at
from schema_fast.core.processes import thread_count
from schema_fast.engine.results import Backtest, Mismatch


def configure(parser: argparse.ArgumentParser) -> None:
    add_model_and_engine(parser)
    parser.add_argument(
        "paths",
        type=Path,
        nargs="+",
        metavar="TRACE",
        help=f"{TRACE_HELP}; a folder of those; or a further model, if it ends in .py",
    )
    parser.add_argument("--threads", type=int, metavar="N", help="the most cores to use (default: all)")
    parser.add_argument("--csv", type=Path, metavar="FILE", help="write a row for each model and trace")


def run(arguments: argparse.Namespace) -> int:
    arguments.threads = thread_count(arguments.threads)
    models, traces = models_and_traces(list(dict.fromkeys([arguments.model, *arguments.paths])))
    if not traces:
        raise InputError("give a trace as well: every path that ends in .py is taken for a model")
    logs = list(dict.fromkeys(log for trace in traces for log in logs_at(trace)))
    if len(arguments.paths) > 1 or logs != [log_of(traces[0])] or arguments.csv:
        return backtest_bulk.run(models, logs, arguments)
    report = backtest(models[0], logs[0], engine=arguments.engine)
    show_notices(report)
    if arguments.json:
        details = [
            {**structs.asdict(detail), "predicted": detail.predicted.outcome} for detail in report.details
        ]
        print_json({**structs.asdict(report), "details": details})
        if failed := next((detail for detail in report.details if detail.predicted.error), None):
            warn(_describe(failed))
    else:
        _show(report)
    return 0 if report.green else 1


def _describe(mismatch: Mismatch) -> str:
    return f"step {mismatch.index} (level {mismatch.level}, action {mismatch.action}): {mismatch.reason}"


def _show(report: Backtest) -> None:
    verdict = "green" if report.green else f"red, with {len(report.mismatches):,} wrong"
    say(f"{verdict}: {describe_work(report)}")
    first_with_reason = {detail.reason: detail for detail in reversed(report.details)}
    for detail in sorted(first_with_reason.values(), key=lambda detail: detail.index):
        say(f"  {_describe(detail)}")
    if report.stopped_early:
        say("The model kept timing out, so the rest of the trace was not checked.")
    if wrong := report.win_condition_mismatches:
        say(f"is_win_condition is wrongly not false after {len(wrong):,} steps, from step {wrong[0]}.")
