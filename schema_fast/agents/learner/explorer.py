"""Explores a game with no theory of it: takes the nearest action that has not been tried from its frame."""

from collections import Counter, deque
from functools import lru_cache
from itertools import islice
from random import Random

from schema_fast.agents.learner.controls import UNDO
from schema_fast.agents.learner.history import Attempt, Move
from schema_fast.agents.learner.strips import Strip, without_strips
from schema_fast.core.actions import CLICK, RESET, Action
from schema_fast.core.grid import Grid
from schema_fast.harness.cells import STRIDE, Cells, array_of, box_around, cells_where, islands

_MOST_OF_A_COLOUR = 32
_MOST_DOUBTS = 2
"""A way that has led elsewhere this often is no longer taken."""
_KEY_TRIES_A_CLICK_TRY = 8
"""A key may have met walls for a while."""
_BUTTON_SIZE = (16).bit_length()

type _Sort = tuple[int, ...]
"""A key, or the colour and the rough size of a patch to click."""


class Explorer:
    """Frames that differ only in the `strips` are one."""

    def __init__(self, strips: tuple[Strip, ...], click_tries: int) -> None:
        self.strips, self._click_tries = strips, click_tries
        self._read = -1
        self._ways: dict[Grid, dict[Action, Grid | None]] = {}
        self._doubts: Counter[tuple[Grid, Action]] = Counter()
        self._tries: Counter[_Sort] = Counter()
        self._effects: Counter[_Sort] = Counter()
        self._finds: Counter[_Sort] = Counter()

    def choose(self, attempts: list[Attempt], legal: tuple[int, ...], steps: int) -> Action:
        for move in (move for attempt in attempts for move in attempt.moves if move.step > self._read):
            self._record(move)
        attempt = attempts[-1]
        entry = self._frame(attempt.entry)
        here = self._frame(attempt.moves[-1].after or attempt.entry) if attempt.moves else entry
        random, last_resort = Random(steps), None
        firsts: dict[Grid, Action | None] = {here: None}
        queue = deque([here])
        while queue:
            frame = queue.popleft()
            ways = self._ways.get(frame, {})
            untried = [(action, sort) for action, sort in _options(frame, legal) if action not in ways]
            if promising := [option for option in untried if self._is_promising(option[1])]:
                return (
                    firsts[frame] or max(promising, key=lambda it: (self._worth(it[1]), random.random()))[0]
                )
            if untried and not last_resort:
                last_resort = firsts[frame] or min(untried, key=lambda option: self._tries[option[1]])[0]
            onward = [*ways.items(), *([(Action(RESET), entry)] if frame == here and attempt.moves else [])]
            for action, end in onward:
                is_usable = action.id in (*legal, RESET) and self._doubts[frame, action] < _MOST_DOUBTS
                if end is not None and end not in firsts and is_usable:
                    firsts[end] = firsts[frame] or action
                    queue.append(end)
        # With all tried, something that the frames do not show must matter.
        return last_resort or random.choice(_options(here, legal) or [(Action(RESET), ())])[0]

    def _frame(self, grid: Grid) -> Grid:
        return without_strips(grid, self.strips)

    def _record(self, move: Move) -> None:
        self._read, start = move.step, self._frame(move.before)
        end = self._frame(move.after) if move.after and move.goes_on else None
        ways, sort = self._ways.setdefault(start, {}), _sort_of(start, move.action)
        if move.action not in ways:
            self._tries[sort] += 1
            self._effects[sort] += end != start
            self._finds[sort] += move.outcome.clears or (end is not None and end not in self._ways)
        elif ways[move.action] != end:
            self._doubts[start, move.action] += 1
        if end is not None:
            self._ways.setdefault(end, {})
        # A way that has been safe is more likely to have met the end of the bar than to kill.
        ways[move.action] = end or ways.get(move.action)

    def _is_promising(self, sort: _Sort) -> bool:
        patience = self._click_tries * (_KEY_TRIES_A_CLICK_TRY if len(sort) == 1 else 1)
        return sort != (UNDO,) and (self._effects[sort] > 0 or self._tries[sort] < patience)

    def _worth(self, sort: _Sort) -> tuple[bool, float, int]:
        """What has never been tried comes first: keys, and then patches of the size of a button."""
        tries = self._tries[sort]
        size = 0 if len(sort) == 1 or tries else -1 - abs(sort[1] - _BUTTON_SIZE)
        return not tries, round((self._finds[sort] + 1) / (tries + 2), 1), size


def _sort_of(frame: Grid, action: Action) -> _Sort:
    if action.x is None or action.y is None:
        return (action.id,)
    array = array_of(frame)
    colour = int(array[action.y, action.x])
    patch = next(islands(cells_where(array == colour), 1 << action.y * STRIDE + action.x))
    return colour, patch.bit_count().bit_length()


@lru_cache(maxsize=4096)
def _options(frame: Grid, legal: tuple[int, ...]) -> list[tuple[Action, _Sort]]:
    keys = [key for key in legal if key not in (RESET, CLICK)]
    options: list[tuple[Action, _Sort]] = [(Action(key), (key,)) for key in keys]
    for colour in sorted(set(frame)) if CLICK in legal else ():
        for patch in islice(islands(cells_where(array_of(frame) == colour)), _MOST_OF_A_COLOUR):
            options.append((Action(CLICK, *_point_in(patch)), (colour, patch.bit_count().bit_length())))
    return options


@lru_cache(maxsize=4096)
def _point_in(patch: Cells) -> tuple[int, int]:
    box = box_around(patch)
    x, y = (box.left + box.right) // 2, (box.top + box.bottom) // 2
    row = patch >> y * STRIDE
    return min((at for at in range(box.left, box.right + 1) if row >> at & 1), key=lambda at: abs(at - x)), y
