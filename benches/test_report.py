"""The page of a 2,000-action run: its size, the time that it takes to open, and what it costs to make."""

import json
import os
import random
import subprocess
import time
from statistics import median

import msgspec
import pytest

from schema_fast.core.grid import grid_rows
from schema_fast.harness.cells import array_of
from schema_fast.harness.events import ticks
from schema_fast.harness.perception import show
from tests.support.browser import chromium
from tests.support.command import COMMAND
from tests.support.corpus import GAMES

ACTIONS, ACTIONS_IN_PLAN, PLANS_TO_A_VERSION = 2000, 4, 5


def churn(game):
    """The cells that an action changes, on average."""
    trace = game.trace
    changed = (array_of(trace.grid_before(at)) != array_of(step.grid) for at, step in enumerate(trace.steps))
    return sum(cells.sum() for cells in changed) / len(trace.steps)


def write_run(folder, game, frames):
    """The game's recording over and over. An action's animation is the `frames` grids that follow it."""
    grids, draw = [step.grid for step in game.trace.steps], random.Random(0)
    lines = game.model.read_text().splitlines()
    words = " ".join(each.model.read_text() for each in GAMES.values()).split()
    changes = list(ticks([*grids, grids[0]]))[1:]

    def prose(length):
        return " ".join(draw.choices(words, k=length))

    def rows():
        yield {"kind": "run_started", "game_id": str(game), "format_version": 1}
        yield {"kind": "turn_started", "grid": grid_rows(game.trace.grid)}
        for index in range(ACTIONS):
            at = index % len(grids)
            if index % (ACTIONS_IN_PLAN * PLANS_TO_A_VERSION) == 0:
                lines.insert(draw.randrange(len(lines)), f"# {prose(10)}")
                (folder / "models" / f"{index}.py").write_text("\n".join(lines))
                yield {"kind": "model_installed", "version": str(index)}
            if index % ACTIONS_IN_PLAN == 0:
                yield {"kind": "llm_replied", "text": prose(200), "input_tokens": 50_000, "cost": 0.1}
                yield {"kind": "tool_started", "name": "observe", "args": {}}
                yield {"kind": "tool_finished", "output": show(grids[at])}
                yield {"kind": "turn_committed", "plan": [[1]] * ACTIONS_IN_PLAN, "reason": prose(30)}
            rest = (changes[(at + frame) % len(grids)] for frame in range(frames - 1))
            grid = grid_rows(grids[at])
            yield {
                "kind": "action_taken",
                "action": 1,
                "level": 0,
                "grid": grid,
                "ticks": [{"g": grid}, *rest],
            }
            if index % ACTIONS_IN_PLAN == ACTIONS_IN_PLAN - 1:
                yield {"kind": "model_mispredicted", "predicted": grid_rows(grids[at - 1])}
            else:
                yield {"kind": "model_confirmed", "cells": []}

    (folder / "models").mkdir()
    with (folder / "events.jsonl").open("wb") as log:
        log.writelines(msgspec.json.encode(row) + b"\n" for row in rows())


def seconds_to_open(browser, page):
    tab, start = browser.new_page(), time.perf_counter()
    tab.goto(f"{page.as_uri()}#step={ACTIONS - 1}")
    tab.wait_for_selector("body[data-ready]")
    seconds = time.perf_counter() - start
    assert f"Step {ACTIONS - 1}" in tab.inner_text("#place")
    tab.close()
    return seconds


@pytest.mark.parametrize("frames", [5, 50])
def test_a_long_run(tmp_path, report, target, frames):
    game = max(GAMES.values(), key=churn)
    write_run(tmp_path, game, frames)
    start = time.perf_counter()
    with subprocess.Popen([COMMAND, "report", tmp_path, "--json"], stdout=subprocess.PIPE) as process:
        page = tmp_path / json.load(process.stdout)["page"]
        peak = os.wait4(process.pid, 0)[2].ru_maxrss / 1024
    seconds, log = time.perf_counter() - start, tmp_path / "events.jsonl"
    what = f"2,000 actions of {game} with {frames} frames each"
    report(f"{what}: {log.stat().st_size / 1e6:.0f} MB of log, in {seconds:.1f} s and {peak:.0f} MiB")
    log.unlink()
    target(f"The page of {what}", page.stat().st_size / 1e6, at_most=5, unit=" MB")
    with chromium() as browser:
        opening = median(seconds_to_open(browser, page) for _ in range(3))
    target(f"Opening the page of {what}", opening, at_most=2, unit=" s")
