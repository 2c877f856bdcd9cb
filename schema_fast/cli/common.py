"""What the commands that run a model on a trace have in common."""

import argparse
from pathlib import Path
from typing import get_args

from schema_fast.cli.output import warn
from schema_fast.engine.results import EngineChoice, Report

TRACE_HELP = "an events.jsonl or a toolkit's recording, plain or gzipped, or a run's folder"


def add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL", help="a world model: a Python file")


def add_model_and_engine(parser: argparse.ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument(
        "--engine",
        choices=get_args(EngineChoice),
        default="auto",
        help="auto: compiled where possible; native: compiled, or else an error; python: CPython alone",
    )


def models_and_traces(paths: list[Path]) -> tuple[list[Path], list[Path]]:
    """The models are those that end in .py, or else the first."""
    models = [path for path in paths if path.suffix == ".py"] or paths[:1]
    return models, [path for path in paths if path not in models]


def show_notices(report: Report) -> None:
    if report.assignment:
        from schema_fast.harness.hypothesis_words import tell_assignment

        warn(f"note: this is with {tell_assignment(report.assignment)}")
    for notice in report.notices:
        warn(f"note: {notice}")


def describe_work(report: Report) -> str:
    built = f", after a build of {report.compile_seconds:.1f} s" if report.compile_seconds else ""
    fallbacks = f", fallbacks: {report.fallbacks:,}" if report.fallbacks else ""
    engine = f"engine: {report.engine}{fallbacks}"
    return f"{report.transitions:,} transitions in {report.seconds:.3f} s{built} ({engine})"
