"""The BFS of the numba ports. It draws, hashes and stores each grid, and compares contents.

A record is a grid followed by a state, as bytes. A successor is built in the first free record, so
keeping it costs no copy.
"""

import time

import numpy as np
from numba import njit

from benches.baselines import Lap

SIDE = 64
CELLS = SIDE * SIDE
ALIVE, DEAD, CLEARED = range(3)
_CACHE_LINE = 64
_HALF = np.uint64(32)
_MIXER = np.uint64(0x9E3779B97F4A7C15)

# Nothing here allocates, so numba's reference counts, which are atomic, can be left out.
native = njit(_nrt=False, error_model="numpy", forceinline=True)


@native
def copy(target, source):
    # A plain loop is vectorised, and a slice assignment is not.
    for i in range(len(source)):
        target[i] = source[i]


@native
def fill(grid, x, y, width, height, colour):
    for row in range(height):
        start = np.uint64((y + row) * SIDE + x)
        for column in range(width):
            grid[start + np.uint64(column)] = colour


@native
def _hash(words, multipliers):
    # No term waits for another, so the sum is vectorised.
    total = np.uint64(0)
    for i in range(len(words)):
        total += (words[i] ^ (words[i] >> _HALF)) * multipliers[i]
    return ((total ^ (total >> _HALF)) * _MIXER) >> _HALF


@native
def _equal(a, b):
    difference = np.uint64(0)
    for i in range(len(a)):
        difference |= a[i] ^ b[i]
    return difference == 0


@native
def _insert(table, words, index, multipliers):
    """Open addressing. A slot holds a hash and a record's index plus one. Returns whether it was new."""
    code, mask = _hash(words[index], multipliers), len(table) - 1
    slot = np.int64(code) & mask
    while table[slot, 1]:
        if table[slot, 0] == code and _equal(words[table[slot, 1] - 1], words[index]):
            return False
        slot = (slot + 1) & mask
    table[slot, 0], table[slot, 1] = code, index + 1
    return True


def _compile_search(step, draw, state_size):
    @native
    def search(records, words, table, multipliers, actions, depth):
        _insert(table, words, 0, multipliers)
        expanded, count = 0, 1
        for _ in range(depth):
            layer_end = count
            for parent in range(expanded, layer_end):
                for action in actions:
                    if count == len(records):
                        raise MemoryError("the store is full")
                    state = records[count, CELLS : CELLS + state_size]
                    copy(state, records[parent, CELLS : CELLS + state_size])
                    outcome = step(state, action)
                    if outcome == CLEARED:
                        raise AssertionError("a race meets no plan")
                    if outcome == ALIVE:
                        draw(records[count, :CELLS], state)
                        count += _insert(table, words, count, multipliers)
            expanded = layer_end
        return count

    return search


def _aligned_zeros(rows, columns):
    block = np.zeros(rows * columns + _CACHE_LINE, np.uint8)
    start = -block.ctypes.data % _CACHE_LINE
    return block[start : start + rows * columns].reshape(rows, columns)


class PortSearch:
    """`step(state, action)` edits a state and gives its outcome; `draw(grid, state)` draws it.

    The store is made once, so that laps after the first pay for no allocation and no page fault.
    """

    def __init__(self, step, draw, start, course, capacity):
        self._search = _compile_search(step, draw, len(start))
        self._actions, self._depth = np.array([action[0] for action in course.actions]), course.depth
        self._records = _aligned_zeros(capacity, CELLS + len(start) + -len(start) % _CACHE_LINE)
        self._records[0, : CELLS + len(start)] = [*np.ravel(course.entry), *start]
        self._words = self._records.view(np.uint64)
        self._table = np.zeros((2 << capacity.bit_length(), 2), np.uint32)
        self._multipliers = np.random.default_rng(0).integers(1 << 64, size=self._words.shape[1], dtype="u8")
        self._multipliers |= 1
        self._count = 0

    def lap(self):
        began = time.process_time()
        self._table.fill(0)
        self._count = self._search(
            self._records, self._words, self._table, self._multipliers, self._actions, self._depth
        )
        return Lap(self._count, time.process_time() - began)

    def grids(self):
        return {record[:CELLS].tobytes() for record in self._records[: self._count]}
