"""Parses the command line, and turns errors into messages and exit statuses."""

import argparse
import contextlib
import importlib
import io
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from schema_fast.core.confinement.policy import no_sandbox
from schema_fast.core.errors import InputError
from schema_fast.engine.launch import early_worker

BAD_INPUT = 2
_COMMANDS = (
    "play",
    "backtest",
    "search",
    "simulate",
    "certify",
    "fit",
    "experiment",
    "compile",
    "doctor",
    "improve",
    "mcp",
    "profile",
    "report",
    "runs",
    "score",
    "verify",
    "export",
    "submit",
    "sweep",
    "tool",
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see `{self.prog} --help`)")


def _parser(words: Sequence[str]) -> argparse.ArgumentParser:
    """Only the command that is named is imported, as some take longer to import than others do to run."""
    parser = _Parser(
        prog="schema-fast",
        description="The Schema method for ARC-AGI-3, with world models compiled to native code.",
        epilog="Exit status: 0 success; 1 a red backtest, no plan, or a game not won; 2 bad input.",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in set(words[:1]) & set(_COMMANDS) or _COMMANDS:
        module = importlib.import_module(f"schema_fast.cli.{name}")
        summary = (module.__doc__ or "").partition("\n")[0]
        command = commands.add_parser(name, help=summary, description=summary)
        if name == "tool":
            continue  # It reads its own words.
        module.configure(command)
        command.add_argument("--json", action="store_true", help="print one JSON object on standard output")
        command.add_argument(
            "--no-sandbox", action="store_true", help="run a model's code unconfined, with your permissions"
        )
        command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A user's text may not fit the locale.
    # The commands are imported only after this, so that the worker's imports and theirs run side by side.
    needs_worker = set(words[:1]) & {"backtest", "compile", "search"} and "--no-sandbox" not in words
    with early_worker() if needs_worker else contextlib.nullcontext():
        return _run(words)


def _run(words: Sequence[str]) -> int:
    from schema_fast.cli.output import print_json, warn

    try:
        if list(words[:1]) == ["tool"]:
            from schema_fast.cli import tool

            return tool.run(words[1:])
        arguments = _parser(words).parse_args(words)
        with no_sandbox() if arguments.no_sandbox else contextlib.nullcontext():
            status: int = arguments.run(arguments)
    except InputError as error:
        warn(f"schema-fast: {error}")
        if "--json" in words:
            print_json({"error": str(error)})
        return BAD_INPUT
    except KeyboardInterrupt:
        warn("schema-fast: interrupted")
        return 128 + signal.SIGINT
    except BrokenPipeError:
        sys.stdout = None  # Its reader has gone, so nothing more can be flushed.
        return 128 + signal.SIGPIPE
    return status
