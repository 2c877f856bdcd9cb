"""Call one of the agent's tools on a run, to play from a shell."""

import argparse
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from schema_fast.agents.shell import client, wire
from schema_fast.cli.output import print_json, say, warn
from schema_fast.core.errors import InputError

REFUSED = 2


def run(words: Sequence[str]) -> int:
    """The run's server reads the tool's own arguments, so that this command has little to import."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    parser.add_argument("--run", default=os.environ.get("SCHEMA_FAST_RUN"))
    # With -h among these, a text such as "-height" would be taken for it.
    for flag in ("--json", "--no-sandbox", "--help"):
        parser.add_argument(flag, action="store_true")
    try:
        options, rest = parser.parse_known_args(words)
    except argparse.ArgumentError as error:
        raise InputError(str(error)) from None
    if options.help or "-h" in rest or not rest:
        from schema_fast.agents.shell.syntax import manual
        from schema_fast.harness.log import read_past
        from schema_fast.harness.settings import DEFAULTS

        profile = None
        with suppress(InputError):
            profile = read_past(Path(options.run)).settings if options.run else None
        say(manual(next((word for word in rest if word != "-h"), None), profile or DEFAULTS).rstrip())
        return 0
    if not options.run:
        raise InputError("give the run's folder with --run DIR (see `schema-fast tool --help`)")
    request = wire.Request(words=rest, folder=str(Path.cwd()), sandbox=not options.no_sandbox)
    reply = client.ask(Path(options.run), request)
    if reply.get("wants_input"):
        reply = client.ask(Path(options.run), request | {"input": _standard_input()})
    if warning := reply.pop("warning", None):
        warn(f"note: {warning}")
    if options.json:
        print_json({"png": None, **reply})
    else:
        picture = f"\nThe picture is {reply['png']}" if "png" in reply else ""
        (warn if reply["is_error"] else say)(reply["output"].removesuffix("\n") + picture)
    return REFUSED if reply["is_error"] else 0


def _standard_input() -> str:
    if sys.stdin is None or sys.stdin.isatty():
        return ""
    try:
        return sys.stdin.buffer.read().decode("utf-8-sig")
    except UnicodeError:
        raise InputError("standard input is not text in UTF-8") from None
