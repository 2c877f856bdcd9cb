"""A run that is cut short at any row goes on as if it had not been."""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from itertools import takewhile
from pathlib import Path

import pytest

from schema_fast.core.errors import InputError
from schema_fast.harness.events import (
    ActionTaken,
    LlmReplied,
    LlmTold,
    ToolFinished,
    ToolStarted,
    TurnCommitted,
)
from schema_fast.harness.workspace import Workspace
from tests.agents.provider import CHAT, SILENCE, Error
from tests.agents.scripts import LOOK, RUN, STEP, commit, delegate, write
from tests.harness.helpers import MODEL, WRONG_MODEL, rows

SCRIPT = [
    [
        ("write_file", {"path": "notes.md", "content": "seen: x", "append": True}),
        ("edit_file", {"path": "notes.md", "old": ["x", "z"], "new": ["x z", "y"]}),
    ],
    ("commit_actions", {"actions": "4 3 4", "probe": True}),
    write(WRONG_MODEL),
    commit("3 4 3"),
    delegate("Repair it."),
    ("edit_file", {"old": "2 * at", "new": "at"}),
    "Repaired.",
    ("compact", {"summary": "Walk on."}),
    "Let me think.",
    STEP,
    commit("4 4 4"),
]
ROWS = ("llm_told", "llm_replied", "action_taken")
CUTS = (LlmTold, LlmReplied, ToolStarted, ToolFinished, TurnCommitted, ActionTaken)


class Killed(BaseException):
    pass


def story():
    """All that must come out the same. The answer to an interrupted call may be worded otherwise."""
    keys = ("agent", "cause", "call_id", "request", "action", "grid")
    files = {path.name: path.read_text() for path in (RUN / "workspace").glob("*.*")}
    until_won = takewhile(lambda row: row.get("state") != "WIN", rows(RUN))
    return [[row.get(key) for key in keys] for row in until_won if row["kind"] in ROWS], files


@pytest.mark.slow
def test_an_interruption_after_any_row_loses_and_repeats_nothing(provider, walk, monkeypatch):
    provider.script = list(SCRIPT)
    assert walk(llm=CHAT, max_tokens=1000).won
    unbroken, cuts = story(), set()
    assert unbroken[1] == {"notes.md": "seen: x y", "world_model.py": MODEL}
    shutil.rmtree(RUN)
    provider.script = list(SCRIPT)

    def kill_once(*place):
        place = (*place, len(story()[0]))
        if place not in cuts:
            cuts.add(place)
            raise Killed

    def kill_at_each_new_row(event):
        if isinstance(event, CUTS) and rows(RUN, "llm_replied"):
            kill_once(type(event), getattr(event, "call_id", None))

    def write_and_kill(workspace, name, text):
        save(workspace, name, text)
        kill_once(name)

    save = Workspace.write
    monkeypatch.setattr(Workspace, "write", write_and_kill)
    options, result = {"llm": CHAT, "max_tokens": 1000}, None
    while result is None:
        try:
            result = walk(**options, on_event=kill_at_each_new_row)
        except Killed:
            options = {}
    assert (result.won, result.llm.requests, provider.script) == (True, len(SCRIPT), [])
    assert story() == unbroken
    assert len(rows(RUN, "run_started")) > 50
    assert rows(RUN, "llm_configured")[-1]["settings"]["max_tokens"] == 1000


@pytest.mark.slow
def test_the_command_survives_kill_9_while_a_sub_agent_waits_for_its_reply(provider, walk):
    def kill(_):
        os.kill(process.pid, signal.SIGKILL)
        return Error(500)

    provider.script = [STEP, delegate("Look."), LOOK, kill, "Seen.", LOOK, LOOK]
    program = Path(sys.executable).with_name("schema-fast")
    options = f"play walk --games games --run run --llm {CHAT} --max-requests 5 --prices 1 2 --effort low"
    process = subprocess.Popen([program, *options.split()], stdout=subprocess.DEVNULL)
    assert process.wait() == -signal.SIGKILL
    result = walk()
    assert (result.reason, result.actions) == ("the limit of 5 requests to the LLM is reached", 1)
    assert provider.requests[4] == provider.requests[3]
    assert result.llm.cost == pytest.approx(65e-6)


def test_an_action_that_breaks_the_game_is_not_sent_again(provider, walk):
    provider.script = [commit("2"), STEP]
    with pytest.raises(InputError, match="the game broke"):
        walk(llm=CHAT, max_actions=1)
    assert walk().actions == 1
    assert "The game failed" in provider.heard[1]


def test_ctrl_c_drops_the_request_at_once(provider, walk):
    def interrupt(_):
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        return SILENCE

    provider.script = [STEP, interrupt, STEP]
    with pytest.raises(KeyboardInterrupt):
        walk(llm=CHAT, max_actions=2)
    assert walk().actions == 2


def test_a_run_with_only_the_counts_of_its_replies_goes_on_when_told_how(provider, walk):
    provider.script = [STEP, STEP]
    walk(llm=CHAT, max_actions=1)
    old = [row for row in rows(RUN) if row["kind"] not in ("llm_told", "llm_configured")]
    for row in old:
        row.pop("settings", None)
        if row["kind"] == "llm_replied":
            for key in set(row) - {"kind", "seq", "ts", "text", "input_tokens", "output_tokens"}:
                del row[key]
    (RUN / "events.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in old))
    with pytest.raises(InputError, match="give --llm"):
        walk()
    result = walk(llm=CHAT, max_actions=2)
    assert (result.actions, result.llm.tokens) == (2, 20)
