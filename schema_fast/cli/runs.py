"""List who ran what, with which rights, at what cost and score."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from schema_fast.cli.output import dollars, print_json, say, say_table, warn
from schema_fast.lab.runs import RunEntry, Stint, list_runs

_HEADINGS = (
    "run",
    "game",
    "seed",
    "state",
    "levels",
    "actions",
    "score",
    "cost",
    "player",
    "profile",
    "rights",
)
_OF_THE_RUN = _HEADINGS.index("player")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folders",
        nargs="*",
        type=Path,
        default=[Path("runs")],
        metavar="DIR",
        help="a run, or any folder above some",
    )


def run(arguments: argparse.Namespace) -> int:
    entries = list_runs(*arguments.folders)
    if arguments.json:
        print_json({"runs": entries})
    elif entries:
        say_table([_HEADINGS, *(line for entry in entries for line in _lines(entry))])
    else:
        say("There are no runs.")
    errors = [entry.error for entry in entries if entry.error]
    for error in errors:
        warn(f"schema-fast: {error}")
    return 2 if errors else 0


def _lines(entry: RunEntry) -> Iterator[tuple[object, ...]]:
    """A further line for each change of player or profile."""
    score = None if entry.score is None else f"{entry.score:.1f}"
    state = "damaged" if entry.error else entry.state
    facts: tuple[object, ...] = (
        entry.run,
        entry.game,
        entry.seed,
        state,
        entry.levels,
        entry.actions,
        score,
        dollars(entry.cost),
    )
    for stint in entry.stints or [Stint(None, None, None, None, None)]:
        player = " ".join(filter(None, [stint.player, stint.llm]))
        profile = " ".join(filter(None, [stint.profile_hash, stint.profile.name if stint.profile else None]))
        yield (*facts, player or None, profile or None, _rights(stint))
        facts = ("",) * _OF_THE_RUN


def _rights(stint: Stint) -> str | None:
    if (profile := stint.profile) is None:
        return None
    risky = ["declared"] * profile.gate.declare_risk + list(profile.gate.always_risky)
    parts = [
        "all tools"
        if profile.tools is None
        else f"only {', '.join(profile.tools)}"
        if profile.tools
        else "no tools",
        profile.without and f"without {', '.join(profile.without)}",
        risky and f"risky: {', '.join(risky)}",
        stint.sandbox is False and "NO SANDBOX",
    ]
    return "; ".join(str(part) for part in parts if part)
