"""The world-model contract in the plainest CPython, sharing no code with the engine."""

import copy
import sys
from collections import deque
from types import ModuleType

import numpy as np

from schema_fast.core.grid import grid_rows


class PlainModel:
    def __init__(self, source):
        module = sys.modules["plain_model"] = ModuleType("plain_model")
        self.names = vars(module)
        self.names.update(np=np, numpy=np, ENTRY_GRID=None, CURRENT_LEVEL=None)
        exec(source, self.names)

    def enter(self, level, grid):
        self.names.update(ENTRY_GRID=grid_rows(grid), CURRENT_LEVEL=level)
        return self.names["init_state"](grid_rows(grid)) if "init_state" in self.names else {}

    def step(self, state, grid, action):
        """Returns (grid, clears, dead, state), and raises if the grid is malformed."""
        state, rows = copy.deepcopy(state), grid_rows(grid)
        has_state = "predict" in self.names
        result = (
            self.names["predict"](state, rows, *action) if has_state else self.names["step"](rows, *action)
        )
        after, info, state = (
            (*result, *(None, {}, state)[len(result) :]) if isinstance(result, tuple) else (result, {}, state)
        )
        cells = np.array(after)
        assert cells.shape == (64, 64)
        assert np.isin(cells, range(16)).all()
        return (
            cells.astype(np.uint8).tobytes(),
            bool(info.get("level_up") or info.get("win")),
            bool(info.get("dead")),
            state,
        )


def mismatches(source, trace):
    model, wrong = PlainModel(source), []
    grid, entry, level, entered, state = trace.grid, trace.grid, trace.level, None, None
    for index, step in enumerate(trace.steps):
        if step.action.id == 0:
            entered = None
        else:
            try:
                if entered != level:
                    state, entered = model.enter(level, entry), level
                after, clears, dead, state = model.step(state, grid, step.action)
                ended = step.outcome.clears or step.outcome.dead
                assert (clears, dead) == (step.outcome.clears, step.outcome.dead)
                assert ended or after == step.grid
            except Exception:
                wrong.append(index)
        grid = step.grid
        if step.level != level:
            level, entry = step.level, grid
    return wrong


def data_of(value):
    if isinstance(value, dict):
        return frozenset((key, data_of(item)) for key, item in value.items())
    if isinstance(value, list | tuple | deque):
        return tuple(map(data_of, value))
    if isinstance(value, np.ndarray):
        return value.shape, value.tobytes()
    if hasattr(value, "__dict__") and not callable(value):
        return type(value).__name__, data_of(vars(value))
    return frozenset(value) if isinstance(value, set) else value


def count_states(source, trace, actions, depth):
    """The live (grid, state) pairs within `depth` actions of the trace's opening, where no plan lies."""
    model = PlainModel(source)
    start = model.enter(trace.level, trace.grid)
    seen, layer = {(trace.grid, data_of(start))}, [(trace.grid, start)]
    for _ in range(depth):
        parents, layer = layer, []
        for grid, state in parents:
            for action in actions:
                try:
                    after, clears, dead, successor = model.step(state, grid, action)
                except Exception:
                    continue
                assert dead or not clears
                if not dead and (after, data_of(successor)) not in seen:
                    seen.add((after, data_of(successor)))
                    layer.append((after, successor))
    return len(seen)
