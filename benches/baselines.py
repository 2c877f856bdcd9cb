"""What a user has without this project: searches in plain Python, timed in CPU seconds.

PyPy imports this file too, so it keeps to Python 3.9 and does without numpy where there is none.
"""

import copy
import sys
import time
from collections import deque, namedtuple
from types import ModuleType

try:
    import numpy as np
except ImportError:
    np = None

_ARRAY = np and np.ndarray

# Plain data: `entry` is the level's first grid as lists, and an action is (id, x, y).
Course = namedtuple("Course", "level entry actions depth")
Lap = namedtuple("Lap", "states seconds")


def give_globals(module):
    vars(module).update(ENTRY_GRID=None, CURRENT_LEVEL=None)
    if np:
        vars(module).update(np=np, numpy=np)
    # A dataclass looks its module up by name.
    sys.modules[module.__name__] = module
    return module


def interpreted(path):
    model = give_globals(ModuleType("interpreted_model"))
    exec(path.read_text(), vars(model))
    return model


def enter(model, course):
    model.ENTRY_GRID, model.CURRENT_LEVEL = copy.deepcopy(course.entry), course.level
    return model.init_state(copy.deepcopy(course.entry)) if hasattr(model, "init_state") else {}


def quick_key(value):
    kind = type(value)
    if kind is dict:
        return tuple([(key, quick_key(item)) for key, item in value.items()])
    if isinstance(value, (list, tuple)):
        return tuple([quick_key(item) for item in value])
    if kind is set:
        return frozenset(value)
    if kind is _ARRAY:
        return value.tobytes()
    return quick_key(vars(value)) if hasattr(value, "__dict__") else value


def branchable(model, course):
    """The model's predict, given a copy of the state only if it is seen to edit its state."""
    predict, state = model.predict, enter(model, course)
    before = quick_key(state)
    for action in course.actions:
        predict(state, copy.deepcopy(course.entry), *action)
        if quick_key(state) != before:
            return lambda state, *rest: predict(copy.deepcopy(state), *rest)
    return predict


def lean_bfs(model, course):
    """A careful programmer's BFS: no copies, and no conversions that the model does not force."""
    predict, state = branchable(model, course), enter(model, course)
    entry, actions = copy.deepcopy(course.entry), [tuple(action) for action in course.actions]
    began = time.process_time()
    seen, layer = {(b"".join(map(bytes, entry)), quick_key(state))}, [(entry, state)]
    for _ in range(course.depth):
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
    return Lap(len(seen), time.process_time() - began)


def schema_bfs(model, course):
    """The BFS phase of Schema's published method: grids are arrays, and a state is known by its repr."""
    predict, state = branchable(model, course), enter(model, course)
    began = time.process_time()
    entry = np.asarray(course.entry, dtype=np.int8)
    seen, queue = {entry.tobytes() + repr(state).encode(): state}, deque([(entry, state, 0)])
    while queue and queue[0][2] < course.depth:
        grid, state, length = queue.popleft()
        for action in course.actions:
            try:
                after, info, successor = predict(state, grid.tolist(), *action)
                after = np.asarray(after, dtype=np.int8)
            except Exception:
                continue
            key = None if info.get("dead") else after.tobytes() + repr(successor).encode()
            if key and key not in seen:
                seen[key] = successor
                queue.append((after, successor, length + 1))
    seconds = time.process_time() - began
    # Equal sets can print in different orders, so the method meets a few states twice.
    return Lap(len({(key[: entry.size], quick_key(state)) for key, state in seen.items()}), seconds)
