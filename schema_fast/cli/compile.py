"""Build a world model's kernel, and list the lines that it leaves to CPython."""

import argparse
from pathlib import Path

import msgspec

from schema_fast.api import compile_model
from schema_fast.cli.output import print_json, say


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL", help="a world model: a Python file")
    parser.add_argument("--cpp", action="store_true", help="show the generated C++")


def run(arguments: argparse.Namespace) -> int:
    report = compile_model(arguments.model)
    if arguments.json:
        print_json(report if arguments.cpp else msgspec.structs.replace(report, cpp=None))
    elif arguments.cpp:
        say(report.cpp or "")
    else:
        say(f"engine: {report.engine}")
        if report.functions:
            say(f"compiled: {', '.join(report.functions)}")
        for obstacle in report.obstacles:
            say(
                f"{arguments.model}, line {obstacle.line}: {obstacle.what} runs in CPython; {obstacle.advice}"
            )
    return 1 if report.engine == "python" else 0
