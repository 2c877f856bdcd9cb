"""Logs and sweeps to report on, and a way to read a page's data without a browser."""

import base64
import json
import re
import shutil
import zlib

import msgspec

from schema_fast.core.grid import grid_rows
from schema_fast.games.catalogue import find_game
from schema_fast.harness.events import LlmReplied, RiskDecided
from schema_fast.harness.profile import Profile
from schema_fast.harness.run import open_run
from schema_fast.lab.sweep.manifest import Agent, Fallback, Game, Harness, Manifest
from schema_fast.lab.sweep.rows import BacktestRow, RunRow, SearchRow, ToolUse
from tests.games.helpers import write_game
from tests.harness.helpers import MODEL, WRONG_MODEL, commit, say

MARKUP = '</script><img src=x onerror="document.title=1"><b id=injected>{{ 7*7 }} &amp; <!--'
VERDICTS = ["modelless", "probe", "reset", "held", "refuted", "held", "held", "refuted", "held", "held"]


def play_the_corridor(folder):
    """A won run with a step of each kind, in the order of VERDICTS. Its first step is animated."""
    games = write_game(folder / "games", baseline_actions=[6, 3])
    with open_run(find_game("walk", games), folder / "run", Profile(engine="python", name=MARKUP)) as run:
        thinking = {"parts": [{"part_kind": "thinking", "content": "Perhaps it blinks."}]}
        run.log.append(LlmReplied(MARKUP, 100, 20, cost=0.25, message=thinking))
        say(run, "commit_actions", actions="3", reason=MARKUP)
        say(run, "write_file", content=WRONG_MODEL)
        commit(run, "4", probe=True)
        commit(run, "0")
        say(run, "write_file", content=WRONG_MODEL.replace("2 * at + 1", "max(1, 3 * (at == 1))"))
        commit(run, "4 4 4")
        run.log.append(LlmReplied("It takes one step at a time.", 200, 30, cost=0.5))
        say(run, "write_file", content=f"{MODEL}# {MARKUP}\n")
        run.log.append(RiskDecided(0, [], ["a long plan"], "reviewer", False, MARKUP))
        commit(run, "4")
        commit(run, "4")
        run.workspace.write("world_model.py", "def (")
        commit(run, "3")
        run.workspace.write("world_model.py", f"{MODEL}# {MARKUP}\n")
        commit(run, "4 4")
        run.finish("the game is won")
    return folder / "run"


def grid(*cells):
    return bytes(cells).ljust(64 * 64, b"\0")


def action(*cells, **fields):
    return {"kind": "action_taken", "action": 1, "level": 0, "grid": grid_rows(grid(*cells)), **fields}


def write_log(path, *rows):
    opening = {"kind": "turn_started", "grid": grid_rows(grid())}
    path.write_text("".join(f"{json.dumps(row)}\n" for row in (opening, *rows)))
    return path


def write_sweep(folder, run):
    """Two agents and a fallback on two seeds. Each run that has a log is a copy of `run`."""

    def row(agent, seed, score, **fields):
        name = f"{agent}/{seed}"
        if fields.setdefault("status", "finished") == "finished":
            shutil.copytree(run, folder / (where := f"runs/{len(list(folder.glob('runs/*')))} #?"))
        else:
            where = "runs/none"
        fields["baselines"] = (4, 2)
        return RunRow(id=name, folder=where, agent=agent, game="walk-aaaa", seed=seed, score=score, **fields)

    rows = [
        row("strong", 0, 90, state="WIN", cost=1.5),
        row("strong", 1, 100, state="WIN", tools={"search": ToolUse(3, 2)}),
        row(MARKUP, 0, 9),
        row(MARKUP, 1, None, status="failed", error=MARKUP),
        row("second", 0, 50, is_fallback=True, cost=2),
        BacktestRow(
            id="b", model=MARKUP, model_hash="", trace="t", status="finished", verdict="red", mismatches=3
        ),
        SearchRow(id="s", model="m.py", model_hash="", trace="t", search="quick", level=None),
    ]
    manifest = Manifest(
        harness=Harness("0.1.0", "abc", "def", "0.9.9"),
        agents={name: Agent("123", {"instructions": MARKUP}) for name in ("strong", MARKUP, "second")},
        games=[Game("walk-aaaa", "456", (4, 2), "789")],
        fallback=Fallback("second", 50),
    )
    (folder / "sweep.json").write_bytes(msgspec.json.encode(manifest))
    (folder / "results.ndjson").write_bytes(b"".join(msgspec.json.encode(row) + b"\n" for row in rows))
    return folder


def data_of(page, part):
    text = re.search(f'id="data-{part}">([^<]*)', page.read_text())[1]
    return json.loads(zlib.decompress(base64.b64decode(text)))


def facts_of(page):
    return dict(re.findall(r"<dt>([\w ]+)</dt><dd><b[^>]*>([^<]*)", page.read_text()))
