"""Grids packed small, in a form that a browser unpacks by itself: see web/frames.js."""

import zlib
from collections.abc import Iterable, Iterator
from itertools import batched

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from schema_fast.core.grid import SIDE, Grid

_CELLS = SIDE * SIDE
_BATCH = 64


class Reel(Struct, frozen=True, array_like=True):
    """Each frame as its XOR with the one before, two cells to a byte, and all deflated.

    It holds `kept` frames, evenly spread among the `length` that there were, and ending with the last.
    """

    length: int
    kept: int
    data: bytes

    @classmethod
    def of(cls, frames: Iterable[Grid], base: Grid = bytes(_CELLS)) -> "Reel":
        """`base` stands before the first frame."""
        count, pieces, deflater = 0, [], zlib.compressobj()
        for batch in batched(frames, _BATCH):
            cells = np.frombuffer(b"".join((base, *batch)), np.uint8)
            changes = cells[_CELLS:] ^ cells[:-_CELLS]
            pieces.append(deflater.compress((changes[::2] * 16 | changes[1::2]).tobytes()))
            count, base = count + len(batch), batch[-1]
        return cls(count, count, b"".join([*pieces, deflater.flush()]) if count else b"")

    def frames(self, base: Grid, most: int) -> Iterator[Grid]:
        cells = np.frombuffer(base, np.uint8)
        for pairs in self._changes(min(most, self.kept)).view(np.uint8):
            cells = cells ^ np.column_stack((pairs >> 4, pairs & 15)).ravel()
            yield cells.tobytes()

    def thinned(self, most: int) -> "Reel":
        if self.kept <= most:
            return self
        return Reel(self.length, most, zlib.compress(self._changes(most).tobytes()) if most else b"")

    def _changes(self, count: int) -> NDArray[np.uint64]:
        """A row for each of that many frames. The changes of those between them are folded in."""
        if not count:
            return np.empty(0, np.uint64)
        changes = np.frombuffer(zlib.decompress(self.data), np.uint64).reshape(self.kept, -1)
        return np.bitwise_xor.reduceat(changes, np.arange(count) * self.kept // count)
