"""Seeded random walks through a corpus game, as its model plays them, and logs of any trace."""

import json
import random
from functools import lru_cache

from isal import igzip

from schema_fast import Action
from schema_fast.core.grid import grid_rows
from schema_fast.core.trace import Outcome, Step, Trace
from tests.support.oracle import PlainModel

RESET_CHANCE = 0.01


def walk(game, seed, transitions):
    """It keeps to the levels that the record clears. It RESETs after a death, and now and then."""
    chance, recorded = random.Random(seed), game.trace
    levels = [
        recorded.level_before(index) for index, step in enumerate(recorded.steps) if step.outcome.clears
    ]
    entries = {level: recorded.at_entry(level).grid for level in levels}
    moves = [step.action for step in recorded.steps if step.action.id]
    model, level = PlainModel(game.model.read_text()), chance.choice(levels)
    trace, grid, state = Trace(entries[level], level), entries[level], model.enter(level, entries[level])
    for _ in range(transitions):
        action = chance.choice(moves)
        rows, info, state = model.names["predict"](state, grid_rows(grid), *action)
        grid = b"".join(map(bytes, rows if type(rows) is list else rows.tolist()))
        clears, dead = bool(info.get("level_up") or info.get("win")), bool(info.get("dead"))
        if clears:
            level = levels[(levels.index(level) + 1) % len(levels)]
            grid, state = entries[level], model.enter(level, entries[level])
        trace.steps.append(Step(action, grid, level, Outcome(level_up=clears, dead=dead)))
        if dead or chance.random() < RESET_CHANCE:
            grid, state = entries[level], model.enter(level, entries[level])
            trace.steps.append(Step(Action(0), grid, level))
    return trace


def write_log(path, trace):
    rows = [_row(trace.grid, kind="turn_started", level=trace.level, legal=trace.legal)]
    for step in trace.steps:
        flags = {flag: getattr(step.outcome, flag) for flag in ("level_up", "dead", "win")}
        action, x, y = step.action
        rows.append(_row(step.grid, kind="action_taken", action=action, x=x, y=y, level=step.level, **flags))
    text = "".join(rows).encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(igzip.compress(text) if path.suffix == ".gz" else text)
    return path


def _row(grid, **fields):
    lines = ",".join([_line(grid[start : start + 64]) for start in range(0, 4096, 64)])
    return f'{json.dumps(fields, separators=(",", ":"))[:-1]},"grid":[{lines}]}}\n'


@lru_cache(1 << 14)
def _line(cells):
    return f"[{','.join(map(str, cells))}]"
