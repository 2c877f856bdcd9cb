"""The command-line options that start a run, whoever plays it."""

import argparse
from typing import Any, cast, get_args

from schema_fast.engine.results import EngineChoice
from schema_fast.games.catalogue import BUNDLED, DEFAULT_GAME
from schema_fast.harness.profile import Effort
from schema_fast.harness.settings import DEFAULTS, Choices


def add_run_options(parser: argparse.ArgumentParser) -> None:
    """Those that are not given come from the run, if it exists."""
    games = f"one of {', '.join(BUNDLED)} (default: {DEFAULT_GAME}), NAME-shuffled, or a game in --games"
    parser.add_argument("game", nargs="?", metavar="GAME", help=games)
    parser.add_argument("--games", metavar="DIR", help="a folder of ARC-AGI-3 games")
    parser.add_argument("--seed", type=int, metavar="N", help="chooses a bundled game's layouts (default: 0)")
    parser.add_argument(
        "--profile", metavar="FILE", help="the agent's settings, which other options override"
    )
    _add(parser, "max_actions", "the most actions in the run", type=int, metavar="N")
    _add(parser, "seconds", "the time limit of each search", type=float, metavar="S")
    _add(parser, "engine", "what runs the model", choices=get_args(EngineChoice))
    llm = parser.add_argument_group("with an LLM", "A resumed run keeps those that are left out.")
    _add(llm, "llm", "provider:model; it plays, or else serves as sub-agents", metavar="NAME")
    _add(llm, "effort", "how hard it reasons", choices=get_args(Effort))
    _add(llm, "max_cost", "the most dollars for the run", type=float, metavar="USD")
    _add(llm, "max_tokens", "the most tokens, in and out, for the run", type=int, metavar="N")
    _add(llm, "max_minutes", "the most minutes for the run", type=float, metavar="N")
    _add(llm, "max_requests", "the most requests before play stops", type=int, metavar="N")
    _add(llm, "min_requests", "requests on a level before it may give up", type=int, metavar="N")
    _add(llm, "context", "the tokens that a conversation may hold", type=int, metavar="N")
    _add(llm, "prices", "dollars for a million tokens", type=float, nargs=2, metavar=("IN", "OUT"))
    _add(llm, "llm_timeout", "the seconds after which a request is sent again", type=float, metavar="S")


def choices_in(arguments: argparse.Namespace) -> Choices:
    return cast(Choices, {name: getattr(arguments, name, None) for name in Choices.__annotations__})


def _add(group: argparse._ActionsContainer, name: str, meaning: str, **options: Any) -> None:
    default = getattr(DEFAULTS, name)
    meaning += "" if default is None else f" (default: {str(default).removesuffix('.0')})"
    group.add_argument(f"--{name.replace('_', '-')}", help=meaning, **options)
