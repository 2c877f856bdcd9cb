"""Improve a profile by evidence: propose edits, and promote those that raise its score."""

import argparse
from pathlib import Path

from schema_fast.cli.output import dollars, print_json, say, warn


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "config", type=Path, metavar="CONFIG", help="a TOML file: the profile, and the splits"
    )
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="where the work is kept; one there is resumed"
    )


def run(arguments: argparse.Namespace) -> int:
    from schema_fast.lab.improve.loop import improve

    result = improve(arguments.config, arguments.out, on_progress=warn)
    if arguments.json:
        print_json(result)
    else:
        say(f"{result.promoted} of {len(result.proposals)} edits are promoted, and {result.reason}")
        for proposal in result.proposals:
            if proposal.verdict == "promoted":
                say(f"  {proposal.edit}")
        if result.test_before is None or result.test_after is None:
            say("The test is not finished: raise budget.cost, and call again")
        else:
            say(f"Test score: {result.test_before:.1f} before, {result.test_after:.1f} after")
        if result.cost != 0:
            say(f"Cost: {dollars(result.cost)}")
        say(f"The best profile is {result.profile}")
    return 1 if result.test_after is None else 0
