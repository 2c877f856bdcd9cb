"""An LLM as the proposer. It is slow to import."""

from collections.abc import Callable
from typing import Any

import msgspec

from schema_fast.agents.guide import packaged, prompt_of
from schema_fast.agents.loop.client import Client
from schema_fast.agents.loop.conversation import Conversation
from schema_fast.agents.loop.errors import Stop
from schema_fast.agents.loop.messages import Call, calls_of
from schema_fast.agents.loop.prompts import Role
from schema_fast.core.config import as_toml
from schema_fast.core.errors import InputError
from schema_fast.harness.events import LlmReplied, LlmTold
from schema_fast.harness.profile import Profile
from schema_fast.harness.tools import Tool
from schema_fast.lab.improve.edits import Brief, Edit, Proposed
from schema_fast.lab.improve.weaknesses import Cause

_AGENT = "proposer"


class Propose(Tool):
    """Propose one small edit, of one editable `key`, against one `cause`. Say why it should help in `reason`.

    `value` is the key's new value. For `prompt` and `instructions` it is a passage of up to 2,000 characters,
    which takes the place of the passage given in `replaces`, or else is added at the end.
    """

    name = "propose"
    key: str
    value: str | int | float | list[str]
    cause: Cause
    reason: str
    replaces: str = ""


def ask_for_edits(
    client: Client, brief: Brief, notify: Callable[[str], Any]
) -> tuple[list[Proposed], LlmReplied]:
    conversation = Conversation(_AGENT, [LlmTold(_AGENT, "opening", _in_words(brief))])
    try:
        reply = client.ask(conversation, notify, Role(packaged("proposer.md"), {Propose.name: Propose}))
    except Stop as stop:
        raise InputError(f"the proposer gave no answer: {client.explain(stop)}") from None
    return list(map(_read, calls_of(reply))), reply


def _read(call: Call) -> Proposed:
    if (arguments := call.arguments) is None:
        return Proposed(Edit("", None), "it is malformed: its arguments are not a whole JSON object")
    try:
        return Proposed(Edit(**msgspec.structs.asdict(Propose.from_arguments(arguments))))
    except ValueError as error:
        return Proposed(
            Edit(str(arguments.get("key", "")), arguments.get("value")), f"it is malformed: {error}"
        )


def _in_words(brief: Brief) -> str:
    # A name or a path might tell which games there are.
    table = {
        key: value for key, value in brief.profile.table().items() if key not in ("name", "folder", "prompt")
    }
    sections = {
        "The player's prompt, `prompt`": prompt_of(brief.profile),
        "The rest of its profile": as_toml(table),
        "The editable keys": "\n".join(f"- {key}: {_json(_schema(key))}" for key in brief.editable),
        f"Weaknesses of its training runs, which score {brief.score:.1f}": "\n".join(
            map(_json, brief.weaknesses)
        ),
        "Edits that have been tried": "\n".join(map(_json, brief.tried)),
    }
    body = (f"## {title}\n\n{text or 'None.'}" for title, text in sections.items())
    return "\n\n".join([*body, f"Propose up to {brief.wanted} edits."])


def _schema(key: str) -> object:
    kind = Profile
    for part in key.split("."):
        [kind] = [field.type for field in msgspec.structs.fields(kind) if field.name == part]
    return msgspec.json.schema(kind)


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
