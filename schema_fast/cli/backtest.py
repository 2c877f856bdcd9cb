"""Check a world model against recorded play."""

import argparse

from msgspec import structs

from schema_fast.api import backtest
from schema_fast.cli.common import add_model_and_trace, describe_work, show_notices
from schema_fast.cli.output import print_json, say, warn
from schema_fast.engine.results import Backtest, Mismatch

configure = add_model_and_trace


def run(arguments: argparse.Namespace) -> int:
    report = backtest(arguments.model, arguments.trace, engine=arguments.engine)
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
