"""The tools of a run. Each is defined once, by a class: its name, description, arguments and effect."""

from typing import Any

from msgspec import structs

from schema_fast.core.errors import InputError
from schema_fast.games.game import GameError
from schema_fast.harness.errors import Refusal
from schema_fast.harness.events import ToolFinished, ToolStarted
from schema_fast.harness.profile import Profile
from schema_fast.harness.rights import may_use, require_right
from schema_fast.harness.run import Run
from schema_fast.harness.tools.backtest import Backtest
from schema_fast.harness.tools.base import Answer, Tool
from schema_fast.harness.tools.certify import Certify
from schema_fast.harness.tools.commit import CommitActions
from schema_fast.harness.tools.delegate import Delegate
from schema_fast.harness.tools.files import EditFile, ReadFile, WriteFile
from schema_fast.harness.tools.history import ReadHistory
from schema_fast.harness.tools.hypotheses import Experiment, Fit
from schema_fast.harness.tools.observe import Observe
from schema_fast.harness.tools.python import RunPython
from schema_fast.harness.tools.search import Search
from schema_fast.harness.tools.simulate import Simulate

__all__ = ["TOOLS", "Answer", "Tool", "call_tool", "tools_of"]

TOOLS: dict[str, type[Tool]] = {
    tool.name: tool
    for tool in (
        *(Observe, ReadHistory, ReadFile, WriteFile, EditFile),
        *(Backtest, Certify, Fit, Experiment, Search, Simulate, CommitActions, RunPython, Delegate),
    )
}


def tools_of(profile: Profile) -> dict[str, type[Tool]]:
    return {name: tool for name, tool in TOOLS.items() if may_use(profile, name)}


def call_tool(run: Run, name: str, arguments: dict[str, Any], call_id: str) -> Answer:
    """Logs the call and its answer. The caller's mistakes come back as answers, with `is_error` set."""
    turn = run.gate.turn
    run.log.append(ToolStarted(turn, call_id, name, arguments))
    try:
        said = _parse(name, arguments, run.settings).use(run)
        answer = Answer(said) if isinstance(said, str) else said
    except GameError:
        raise  # The game may now be ahead of the log, so the run cannot go on.
    except InputError as error:
        answer = Answer(str(error), is_error=True)
    # Half of a surrogate pair, which an LLM can send, would break a strict encoder.
    answer = structs.replace(answer, output=answer.output.encode(errors="replace").decode())
    run.log.append(ToolFinished(turn, call_id, name, answer.output, answer.is_error))
    return answer


def _parse(name: str, arguments: dict[str, Any], profile: Profile) -> Tool:
    if name not in TOOLS:
        raise Refusal(f"there is no tool {name}: the tools are {', '.join(tools_of(profile))}")
    require_right(profile, name)
    try:
        return TOOLS[name].from_arguments(arguments)
    except ValueError as error:
        raise Refusal(f"bad arguments for {name}: {error}") from None
