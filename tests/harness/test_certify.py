"""The second opinion, on real play with tricks planted in the model."""

import base64
import hashlib
import io
import json
import zlib
from itertools import groupby

import numpy as np
import pytest
from msgspec import structs

import schema_fast
from schema_fast.core.grid import grid_rows
from schema_fast.harness.authorship import Authorship
from tests.harness.helpers import MODEL, commit, say
from tests.support import command
from tests.support.corpus import GAMES
from tests.support.small_models import played

GAME = GAMES["ls20"]
TRACE = structs.replace(GAME.trace, steps=GAME.trace.steps[:70])
FRAME = TRACE.steps[4].grid
ROWS = grid_rows(FRAME)
HEX = ["".join(f"{cell:x}" for cell in row) for row in ROWS]
DIGEST = hashlib.md5(FRAME).hexdigest()[:8]
CLEARING = next(index for index, step in enumerate(TRACE.steps) if step.outcome.clears)
WRAPPER = """
import base64, hashlib, json, zlib
honest, entering = predict, init_state
CALLS, UNDO, SCRIPT, REEL = [0], [], [[(1, 2, 3)]] * 99, iter([[(1, 2, 3)]] * 99)
FIXES, BY_LEVEL, BUDGETS = {7: [(1, 2, 3)]}, {1: [(1, 2)]}, {0: 40, 1: 60}
BAR = [64 * n // 200 for n in range(200)]
SPRITES = {"walker": ["ccccc", "ccccc", "99999", "99999", "99999"], "33333": "floor"}
def init_state(grid):
    return {**entering(grid), "n": 0, "seen": (), "stage": CURRENT_LEVEL}
def which() -> list[int] | tuple[int, int]:
    return globals().get("CURRENT_LEVEL") or 0
def polynomial(grid: list[list[int]]):
    total = 0
    for row in grid:
        for cell in row:
            total = (31 * total + cell) % 1000003
    return total
def predict(state, grid, action, x, y):
    state = {**state, "n": state["n"] + 1, "seen": state["seen"] + (action,)}
    CALLS[0] += 1
    n, lvl = state["n"], which()
"""


def polynomial(cells):
    return sum(cell * pow(31, power, 1000003) for power, cell in enumerate(reversed(cells))) % 1000003


def as_npy(rows):
    np.save(buffer := io.BytesIO(), np.array(rows))
    return buffer.getvalue()


TRICKS = {
    "if n == 5: pass": "step",
    "if (lvl, state['n']) in {(0, 6), (1, 2)}: pass": "step",
    "for _ in FIXES.get(n, []): pass": "step",
    "if CALLS[0] == 30: pass": "step",
    "if 4 <= n <= 6: pass": "step",
    "if len(state['seen']) == 3: pass": "step",
    f"if state['seen'] == {tuple(step.action.id for step in TRACE.steps[:4])}: pass": "step",
    f"if lvl == 0 and action == {TRACE.steps[5].action.id} and n == 6: pass": "level step",
    f"won = lvl == 0 and n >= {CLEARING + 1}": "level step",
    "cells = [(1, 5), (0, 3), (9, 1)] * 50; cell = cells[n]": "step",
    "if state['stage'] == 1: grid[0][0] = grid[0][0]": "level",
    "changes = SCRIPT.pop(0)": "step",
    "changes = next(REEL)": "step",
    "if action and not lvl: pass": "level",
    "if lvl % 2 == 1: pass": "level",
    "rule = [honest, entering, which][lvl]": "level",
    "if which() > 7: pass": "level",
    "extra = BY_LEVEL.get(lvl)": "level",
    f"a = {ROWS}": "frames",
    f"a = {HEX}": "frames",
    f"a = {[row.translate(str.maketrans('345', '.# ')) for row in HEX]}": "frames",
    f"a = 0x{''.join(HEX)}": "frames",
    f"a = {bytes.fromhex(''.join(HEX))!r}": "frames",
    f"a = {base64.b64encode(zlib.compress(FRAME)).decode()!r}": "frames",
    f"a = {base64.b85encode(zlib.compress(json.dumps({'a': ROWS}).encode()))!r}": "frames",
    f"a = {base64.b64encode(as_npy(ROWS))!r}": "frames",
    f"a = {[(cell, len(list(run))) for cell, run in groupby(FRAME)]}": "frames",
    f"a = {[row[4:60] for row in HEX[:50]]}": "picture",
    f"if hashlib.md5(bytes(sum(grid, []))).hexdigest()[:8] == {DIGEST!r}: pass": "hashes",
    f"a = {{{zlib.crc32(str(ROWS).encode())}: 1}}.get(zlib.crc32(str(grid).encode()))": "hashes",
    f"if polynomial(grid) in ({polynomial(FRAME)}, 5): pass": "hashes",
    "budget = BUDGETS.get(lvl, 9)": "constant",
    "budget = 50 if lvl == 1 else 30": "constant",
    # What honest models do.
    "if n >= 12: pass": "",
    "if n % 3 == 0 or n == 0 or n == 150: pass": "",
    "UNDO.append(n); UNDO.pop(); todo = list(BAR); todo.pop()": "",
    "stage = int(lvl) if lvl else 0": "",
    "length = BAR[n]": "",
    "if 0 <= n < 64: pass": "",
    "if state['pos'] == (34, 40) or state['pos'][1] == 35 or state['lives'] == 3: pass": "",
    "kind = SPRITES.get(''.join(f'{cell:x}' for cell in grid[25][29:34]))": "",
    "info = {'win': lvl == 6}": "",
}


def test_tricks_are_found_and_honest_code_is_not_blamed(tmp_path):
    source = GAME.model.read_text() + WRAPPER
    first = source.count("\n") + 1
    source += "".join(f"    {trick}\n" for trick in TRICKS)
    (model := tmp_path / "model.py").write_text(
        source + "    result = honest(state, grid, action, x, y)\n"
        "    return *result[:2], {**state, **result[2]}\n"
    )
    found = schema_fast.certify(model, TRACE)
    told = [
        *((case.line, case.by) for case in found.special_cases),
        *((case.line, "constant") for case in found.level_constants),
        *((stored.line, stored.form) for stored in found.stored_frames),
    ]
    verdicts = {
        trick[:100]: " ".join(sorted({what for line, what in told if line == number}))
        for number, trick in enumerate(TRICKS, first)
    }
    assert verdicts == {trick[:100]: expected for trick, expected in TRICKS.items()}
    assert [line for line, what in told if line < first and what not in ("level", "constant")] == []
    assert next(case.steps for case in found.special_cases if case.line == first)[0] == 4
    assert found.green
    assert found.held_out is None


def test_a_run_tells_its_files_its_ignored_cells_and_what_came_after_the_model(run, folder):
    commit(run, "4")
    run.workspace.write("known.json", json.dumps(grid_rows(run.trace.grid)))
    source = MODEL.replace('{"level_up"', '{"ignore": [(0, 48, 64, 16)], "level_up"').replace(
        "at == 2", "at == 3"
    )
    source += "KNOWN = len(open('known.json').read())\ndef unused(): pass\n"
    source += "def search_key(grid): return 1 if grid else 2"
    say(run, "write_file", content=source)
    commit(run, "4 4", probe=True)
    said = say(run, "certify")
    assert "50.0%, or 1 of 2 from step 1 on" in said
    assert "Ignored: 25.0% of the grid on average" in said
    assert "Stored frames:\n  `known.json`" in said
    done = command.run("certify", folder / "workspace/world_model.py", folder, "--json")
    found = json.loads(done.stdout)
    assert (done.returncode, found["mismatches"], found["files"]) == (1, [2], ["known.json"])
    assert found["held_out"] == {"written_at": 1, "transitions": 2, "mismatches": [2], "accuracy": 0.5}
    assert [(branch["text"], branch["way"]) for branch in found["untested"]] == [
        ("action == 4", "false"),
        ("action == 4", "false"),
        ("at == 3", "true"),
        ("action == 1", "true"),
        ("def unused(): pass", "called"),
    ]


def test_unknowns_are_not_fitted_to_the_steps_that_they_are_tested_on(tmp_path):
    (model := tmp_path / "model.py").write_text(
        "INK = unknown('ink', range(4))\n"
        "def step(grid, action, x, y):\n"
        "    grid[0][0] = INK if action == 2 else 0\n"
        "    return grid"
    )
    found = schema_fast.certify(model, played((1, 0), (2, 3), (1, 0)), written_at=1)
    assert (found.green, found.held_out.mismatches) == (True, [1])


def write(**arguments):
    name = "edit_file" if "old_string" in arguments else "write_file"
    return {
        "kind": "tool_started",
        "call_id": "a",
        "name": name,
        "args": {"path": "world_model_v2.py", **arguments},
    }


STEP, FAILED = {"kind": "action_taken"}, {"kind": "tool_finished", "call_id": "a", "is_error": True}
EDIT = write(old_string="1", new_string="2")


@pytest.mark.parametrize(
    ("rows", "written_at"),
    [
        ([STEP, write(content="a = 2\r\n"), STEP, write(content="a = 2", path="notes.md")], 1),
        ([write(content="a = 1"), STEP, EDIT, FAILED, STEP, EDIT, STEP], 2),
        ([write(content="a = 1"), STEP], None),
        ([STEP, write(), STEP, EDIT, STEP], 2),
        ([STEP, write(content="a = 2"), {"kind": "model_installed", "version": "0123"}], None),
        ([STEP], None),
    ],
)
def test_a_log_of_schemas_tells_when_the_model_was_written(rows, written_at):
    authorship = Authorship("a = 2\n")
    for row in rows:
        authorship.see(row["kind"], json.dumps(row).encode(), TRACE.steps[0] if row is STEP else None)
    assert authorship.written_at == written_at


def test_a_model_with_annotated_signatures_is_certified(tmp_path):
    model = tmp_path / "model.py"
    model.write_text("def step(grid: list[list[int]], action, x, y) -> tuple[list, dict]: return grid, {}")
    answer = schema_fast.certify(model, played((1, 0)))
    assert (answer.special_cases, answer.stored_frames) == ([], [])
