"""Answers an LLM's calls, including those that an earlier sitting was killed in the middle of."""

from contextlib import suppress

import msgspec

from schema_fast.agents.loop.messages import Call
from schema_fast.agents.loop.prompts import Compact, role_of
from schema_fast.agents.loop.record import Attempt
from schema_fast.core.actions import spaced
from schema_fast.core.errors import InputError
from schema_fast.harness.reports import position, step_report
from schema_fast.harness.rights import may_use
from schema_fast.harness.run import Run
from schema_fast.harness.tools import TOOLS, Answer, call_tool
from schema_fast.harness.tools.commit import CommitActions
from schema_fast.harness.tools.files import EditFile, WriteFile
from schema_fast.harness.verdicts import standing


def answer_call(run: Run, agent: str, call: Call, attempt: Attempt | None) -> Answer:
    tools = role_of(agent, run.settings).tools
    if call.name in TOOLS and not may_use(run.settings, call.name):
        return call_tool(run, call.name, call.arguments or {}, call.id)  # It refuses, and logs that.
    if call.name not in tools:
        return Answer(f"you have no tool {call.name}: yours are {', '.join(tools)}", is_error=True)
    if call.arguments is None:
        return Answer(f"bad arguments for {call.name}: they are not a whole JSON object", is_error=True)
    if call.name == Compact.name:
        return _accept_summary(call)
    if attempt and attempt.answer:
        return Answer(attempt.answer.output, attempt.answer.is_error)
    if attempt and tools[call.name].acts and len(run.trace.steps) > attempt.step:
        return _finish_plan(run, call, attempt)
    if attempt and (saved := _finish_change(run, call)):
        return saved
    return call_tool(run, call.name, call.arguments, call.id)


def _accept_summary(call: Call) -> Answer:
    try:
        msgspec.convert(call.arguments, Compact)
    except ValueError as error:
        return Answer(f"bad arguments for {call.name}: {error}", is_error=True)
    return Answer("The conversation will start afresh.")


def _finish_plan(run: Run, call: Call, attempt: Attempt) -> Answer:
    """Commits the rest of a plan, unless the gate would have stopped it where the kill did."""
    asked, steps = (
        CommitActions.from_arguments(call.arguments or {}),
        run.trace.steps[attempt.step :],
    )
    said = f"The run was interrupted in this call, having taken {spaced(step.action for step in steps)}."
    if (run.gate.dropped and not run.gate.was_no_op()) if asked.probe else run.gate.may_go_on:
        rest = {"resume": True, "reason": asked.reason, "probe": asked.probe, "risky": asked.risky}
        answer = call_tool(run, call.name, rest, call.id)
        return Answer(f"{said} As for the rest: {answer.output}", answer.is_error)
    last = step_report(run, len(run.trace.steps) - 1)
    lines = [said, f"The last action, after which {steps[-1].outcome}: {last}"]
    if run.gate.dropped:
        lines.append(f"Dropped: {spaced(run.gate.dropped)}")
    return Answer("\n".join([*lines, standing(run.theory), position(run)]))


def _finish_change(run: Run, call: Call) -> Answer | None:
    """A change that has been made already must not be made twice, so the file is saved as it stands."""
    with suppress(InputError, ValueError):
        change = TOOLS[call.name].from_arguments(call.arguments or {})
        if isinstance(change, EditFile | WriteFile) and _has(text := run.workspace.read(change.path), change):
            if not may_use(run.settings, WriteFile.name):
                return Answer(f"Saved {change.path}.")
            return call_tool(run, WriteFile.name, {"path": change.path, "content": text}, call.id)
    return None


def _has(text: str, change: EditFile | WriteFile) -> bool:
    if isinstance(change, WriteFile):
        return change.append and text.endswith(change.content)
    # Replacements are saved together, and no later one can have overwritten the last.
    old, new = change.replacements()[-1]
    return new in text and (old in new or old not in text)
