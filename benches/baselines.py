"""What a user has without this project: a plain-Python search."""

import copy
import time

import numpy as np

from schema_fast.core.grid import grid_rows


def quick_key(value):
    kind = type(value)
    if kind is dict:
        return tuple([(key, quick_key(item)) for key, item in value.items()])
    if isinstance(value, (list, tuple)):
        return tuple([quick_key(item) for item in value])
    if kind is set:
        return frozenset(value)
    if kind is np.ndarray:
        return value.tobytes()
    return quick_key(vars(value)) if hasattr(value, "__dict__") else value


def branchable(model, start, actions):
    """The model's predict, given a copy of the state only if it is seen to edit its state."""
    predict, state = model.names["predict"], model.enter(start.level, start.grid)
    before = quick_key(state)
    for action in actions:
        predict(state, grid_rows(start.grid), *action)
        if quick_key(state) != before:
            return lambda state, *rest: predict(copy.deepcopy(state), *rest)
    return predict


def lean_bfs(model, start, actions, depth):
    """A careful programmer's BFS: no copies, and no conversions that the model does not force.

    Returns the states that it found, and the CPU seconds that it took.
    """
    predict, state = branchable(model, start, actions), model.enter(start.level, start.grid)
    entry, actions = grid_rows(start.grid), [tuple(action) for action in actions]
    began = time.process_time()
    seen, layer = {(b"".join(map(bytes, entry)), quick_key(state))}, [(entry, state)]
    for _ in range(depth):
        parents, layer = layer, []
        for grid, state in parents:
            for action in actions:
                try:
                    after, info, successor = predict(state, grid, *action)
                except Exception:
                    continue
                if info.get("dead"):
                    continue
                assert not (info.get("level_up") or info.get("win")), "a race meets no plan"
                if type(after) is not list:
                    after = after.tolist()
                key = (b"".join(map(bytes, after)), quick_key(successor))
                if key not in seen:
                    seen.add(key)
                    layer.append((after, successor))
    return len(seen), time.process_time() - began
