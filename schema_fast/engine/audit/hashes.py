"""Tells which of a model's lookups go by a hash of the whole grid, however it is computed.

Such a key changes with any one cell. That of a sprite or a tile does not.
"""

from contextlib import suppress
from functools import partial
from typing import Any

from schema_fast.core.grid import COLOURS, SIDE, Grid
from schema_fast.core.trace import Trace
from schema_fast.engine.audit.lookups import Lookup, Watch
from schema_fast.engine.copying import deep_copy
from schema_fast.engine.cpython import Failure, Model

_SMALLEST_NUMBER, _SHORTEST_TEXT = 256, 4
_CELLS = [y * SIDE + x for x, y in ((9, 11), (50, 14), (31, 33), (13, 49), (53, 52))]
_TRIAL = -1
"""The step under which a trial is taken down."""


def _may_be_hash(key: Any) -> bool:
    if type(key) is tuple:
        return any(map(_may_be_hash, key))
    if isinstance(key, str | bytes):
        return len(key) >= _SHORTEST_TEXT
    return hasattr(key, "__index__") and not getattr(key, "ndim", 0) and abs(key) >= _SMALLEST_NUMBER


def _changed(grid: Grid, cell: int | None) -> Grid:
    return grid if cell is None else grid[:cell] + bytes([(grid[cell] + 1) % COLOURS]) + grid[cell + 1 :]


class Trials:
    """Takes recorded steps again, with a cell changed. `states` has the state before each."""

    def __init__(self, model: Model, watch: Watch, trace: Trace, states: dict[int, Any]) -> None:
        self._model, self._watch, self._trace, self._states = model, watch, trace, states
        self._keys: dict[int, list[dict[Lookup, str]]] = {}

    def hashed_step(self, lookup: Lookup) -> int | None:
        """The first on which the lookup found a hash of the grid."""
        step = next((step for step, (key, _) in lookup.hits.items() if _may_be_hash(key)), None)
        if step not in self._states:
            return None
        if step not in self._keys:
            self._keys[step] = [self._trial(step, cell) for cell in (None, *_CELLS)]
        plain, *changed = (keys.get(lookup) for keys in self._keys[step])
        return step if sum(keys not in (None, plain) for keys in changed) >= len(_CELLS) - 1 else None

    def _trial(self, step: int, cell: int | None) -> dict[Lookup, str]:
        level, grid = self._trace.level_before(step), _changed(self._trace.grid_before(step), cell)
        self._watch.step = _TRIAL
        with suppress(Failure):
            fresh = self._model.enter(level, _changed(self._trace.at_entry(level).grid, cell))
            # A hash of the entry grid may be in the state.
            for state in (self._states[step], fresh):
                self._model.answer(0, partial(deep_copy, state), grid, *self._trace.steps[step].action)
        for lookup in self._watch.lookups:
            lookup.hits.pop(_TRIAL, None)
        return {each: repr(each.keys.pop(_TRIAL)) for each in self._watch.lookups if _TRIAL in each.keys}
