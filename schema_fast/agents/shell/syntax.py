"""A tool's arguments as a command line, worked out from its definition."""

import argparse
import re
from textwrap import indent
from typing import Any, NoReturn

from schema_fast.agents.guide import guide
from schema_fast.agents.options import add_run_options
from schema_fast.core.errors import InputError
from schema_fast.harness.profile import Profile
from schema_fast.harness.settings import DEFAULTS
from schema_fast.harness.tools import TOOLS, Tool, tools_of

START, STOP = "start", "stop"
_PROGRAM = "schema-fast tool"
_STDIN = "-"
_INTRODUCTION = f"""\
usage: {_PROGRAM} NAME [ARGUMENTS] --run DIR [--json] [--no-sandbox]

Play a game from a shell. The run is kept in DIR, which $SCHEMA_FAST_RUN can name instead.

    {_PROGRAM} start GAME --games FOLDER --run DIR      # once; it shows the first grid
    {_PROGRAM} commit_actions 1 2 6:10,20 --probe --run DIR
    {_PROGRAM} write_file --run DIR <<'END'             # saves and backtests world_model.py
    ...
    END
    {_PROGRAM} search --run DIR
    {_PROGRAM} commit_actions 4 4 1 --expect level_up --reason 'found by search' --run DIR

Text that a tool needs and is not given comes from standard input, as does a value of "{_STDIN}".
The files are in DIR/workspace, where you may also edit them. --png saves a picture, and prints its path.
The exit status is 2 if the tool refuses or fails, and otherwise 0.
"""
_COMMANDS = {
    START: "Start a run, or resume one with other options, and show the grid.",
    STOP: "Close the run until the next call. That happens anyway after half an hour without one.",
}


class WantsInput(Exception):
    """The words cannot be understood without standard input."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}\n{_usage(self)}")


def parse(words: list[str], given_input: str | None) -> tuple[str, dict[str, Any]]:
    """The name of a tool or a command, and its arguments. Raises WantsInput."""
    name = words[0].replace("-", "_")
    arguments = vars(_parser(name).parse_intermixed_args(_with_values_attached(name, words[1:])))
    if name not in TOOLS:
        return name, arguments
    schemas, required = _schemas(TOOLS[name]), TOOLS[name].parameters().get("required", [])
    for key, value in list(arguments.items()):
        if value == []:
            del arguments[key]
        elif schemas[key].get("repeats"):
            if _STDIN in value and value[1:]:
                _parser(name).error(f"standard input cannot give one of several texts for {key}")
            arguments[key] = value if value[1:] else value[0]
        elif isinstance(value, list) and schemas[key].get("items", {}).get("type") != "string":
            text = " ".join(value)
            arguments[key] = (
                re.split(r"[,\s]+", text.strip()) if schemas[key].get("type") == "array" else text
            )
    piped = [key for key in schemas if arguments.get(key, _STDIN if key in required else None) == _STDIN]
    if len(piped) == 1:
        if given_input is None:
            raise WantsInput
        # An empty file is seldom what somebody who forgot the text meant.
        if given_input or piped[0] in arguments:
            return name, arguments | {piped[0]: given_input}
    if piped:
        _parser(name).error(f"{name} needs {' and '.join(piped)}, and standard input can give only one text")
    return name, arguments


def _with_values_attached(name: str, words: list[str]) -> list[str]:
    """`--old -TILE` becomes `--old=-TILE`, as argparse would take the text for an option.

    A flag that has no default may be given a value: `--risky false` becomes `--no-risky`.
    """
    schemas = _schemas(TOOLS[name]) if name in TOOLS else {}
    types = {f"--{key.replace('_', '-')}": schema.get("type") for key, schema in schemas.items()}
    spelled = {
        f"{flag}={value}": meaning
        for flag, schema in zip(types, schemas.values(), strict=True)
        if schema.get("type") == "boolean" and "default" not in schema
        for value, meaning in (("true", flag), ("false", f"--no-{flag[2:]}"))
    }
    attached: list[str] = []
    for word in words:
        is_text = attached and types.get(attached[-1]) == "string" and word.partition("=")[0] not in types
        if is_text and word.startswith("-"):
            attached[-1] += f"={word}"
        elif attached and (meaning := spelled.get(f"{attached[-1]}={word.lower()}")):
            attached[-1] = meaning
        else:
            attached.append(spelled.get(word.lower(), word))
    return attached


def manual(name: str | None, profile: Profile = DEFAULTS) -> str:
    """Of one tool, or else everything that it takes to play."""
    if name:
        parser = _parser(name := name.replace("-", "_"))
        return parser.format_help() if name in _COMMANDS else _entry(parser)
    entries = (_entry(_parser(name)) for name in (START, *tools_of(profile), STOP))
    return "\n".join([_INTRODUCTION, guide(profile), "# The tools\n", *entries])


def _entry(parser: argparse.ArgumentParser) -> str:
    return f"{_usage(parser)}\n{indent(parser.description or '', '    ')}\n"


def _usage(parser: argparse.ArgumentParser) -> str:
    return " ".join(parser.format_usage().split()).removeprefix("usage: ")


def _parser(name: str) -> argparse.ArgumentParser:
    if name not in TOOLS and name not in _COMMANDS:
        raise InputError(f"there is no tool {name}: choose from {', '.join([START, *TOOLS, STOP])}")
    description = TOOLS[name].description() if name in TOOLS else _COMMANDS[name]
    parser = _Parser(
        f"{_PROGRAM} {name}", None, description, add_help=False, argument_default=argparse.SUPPRESS
    )
    if name == START:
        add_run_options(parser)
    elif name in TOOLS:
        _add_arguments(parser, TOOLS[name])
    return parser


def _add_arguments(parser: argparse.ArgumentParser, tool: type[Tool]) -> None:
    """Each is an option. The first may also be given bare, and then in several words."""
    usage = []
    for number, (key, schema) in enumerate(_schemas(tool).items()):
        flag, value = f"--{key.replace('_', '-')}", "|".join(schema.get("enum", [key.upper()]))
        if schema.get("type") == "boolean":
            parser.add_argument(flag, action=argparse.BooleanOptionalAction)
            forms = {False: flag, True: f"--no-{flag[2:]}", None: f"{flag} true|false"}
            usage.append(f"[{forms[schema.get('default')]}]")
            continue
        if schema.get("repeats"):
            parser.add_argument(flag, action="append")
            usage.append(f"[{flag} {value}]...")
            continue
        is_list = schema.get("type") == "array"
        parser.add_argument(flag, nargs="+" if is_list else None, action="extend" if is_list else "store")
        if number == 0:
            parser.add_argument(key, nargs="*", metavar=value)
        usage.append(f"[{value}]" if number == 0 else f"[{flag} {value}{' ...' * is_list}]")
    parser.usage = " ".join(["%(prog)s", *usage])


def _schemas(tool: type[Tool]) -> dict[str, dict[str, Any]]:
    """By argument. Of one that may be null, its other type. One that is a text or a list of them repeats."""
    schemas = {}
    for key, schema in tool.parameters()["properties"].items():
        first, *others = (each for each in schema.get("anyOf", [schema]) if each.get("type") != "null")
        schemas[key] = first | {"repeats": bool(others)}
    return schemas
