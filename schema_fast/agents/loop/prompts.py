"""What each agent is told at the start, and the tools that it has."""

from typing import NamedTuple

from schema_fast.agents.guide import guide, packaged
from schema_fast.harness.events import MAIN_AGENT, LlmTold
from schema_fast.harness.profile import Profile
from schema_fast.harness.tools import Tool, tools_of

OPENING = LlmTold(
    MAIN_AGENT, "opening", "The game has started, and no action has been taken. Begin by observing."
)


class Compact(Tool):
    """Start this conversation afresh, to free your context. A good time is just after a level is cleared.

    You keep `summary`, notes.md, the world model with its backtest, and the present grid. Put in `summary`
    whatever else you will need: what you were doing, what has failed, and what to try next.
    """

    name = "compact"
    summary: str


class Role(NamedTuple):
    prompt: str
    tools: dict[str, type[Tool]]


def role_of(agent: str, profile: Profile) -> Role:
    tools = tools_of(profile) | {Compact.name: Compact}
    if agent == MAIN_AGENT:
        return Role(guide(profile), tools)
    harmless = {name: tool for name, tool in tools.items() if not tool.acts}
    return Role(f"{guide(profile)}\n{packaged('sub_agent.md')}", harmless)
