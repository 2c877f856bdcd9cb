"""Show a profile in full, or say how two differ."""

import argparse
from difflib import unified_diff
from pathlib import Path

from schema_fast.agents.guide import prompt_of
from schema_fast.cli.output import as_json, print_json, say
from schema_fast.core.errors import InputError
from schema_fast.harness.profile import TEXTS, Profile, differences
from schema_fast.lab.runs import read_profile


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("verb", choices=["show", "diff"], help="show takes one profile or none, and diff two")
    parser.add_argument(
        "sources", nargs="*", type=Path, metavar="PROFILE", help="a TOML file, or a run's folder"
    )


def run(arguments: argparse.Namespace) -> int:
    profiles = [read_profile(source) for source in arguments.sources] or [Profile()]
    if (len(profiles), arguments.verb) not in [(1, "show"), (2, "diff")]:
        raise InputError("`profile show` takes one profile, and `profile diff` two")
    (_show if arguments.verb == "show" else _diff)(*profiles, as_object=arguments.json)
    return 0


def _show(profile: Profile, *, as_object: bool) -> None:
    if as_object:
        print_json({"hash": profile.hash, "profile": profile.table()})
    else:
        say(profile.as_file().rstrip())


def _diff(first: Profile, second: Profile, *, as_object: bool) -> None:
    changes = differences(first, second)
    if as_object:
        print_json({"first": first.hash, "second": second.hash, "differences": changes})
        return
    say(f"{first.hash} -> {second.hash}" if changes else f"They are the same: {first.hash}")
    for change in changes:
        if change.key in TEXTS:
            texts = (
                prompt_of(each) if change.key == "prompt" else each.instructions for each in (first, second)
            )
            old, new = map(str.splitlines, texts)
            say("\n  ".join([f"{change.key}:", *list(unified_diff(old, new, n=1, lineterm=""))[2:]]))
        else:
            old_value, new_value = (
                "(not set)" if each is None else as_json(each) for each in (change.first, change.second)
            )
            say(f"{change.key}: {old_value} -> {new_value}")
