"""Grids packed small, in a form that a browser unpacks by itself: see web/frames.js."""

import zlib
from collections.abc import Iterable, Iterator
from itertools import batched

import numpy as np
from msgspec import Struct

from schema_fast.core.grid import SIDE, Grid

_CELLS = SIDE * SIDE
_BATCH = 64
BLANK = bytes(_CELLS)


class Reel(Struct, frozen=True, array_like=True):
    """Each frame as its XOR with the one before, two cells to a byte, and all deflated.

    It holds `kept` frames, evenly spread among the `length` that there were.
    """

    length: int
    kept: int
    data: bytes

    @classmethod
    def of(cls, frames: Iterable[Grid], base: Grid) -> "Reel":
        """`base` stands before the first frame."""
        count, pieces, deflater = 0, [], None
        for batch in batched(frames, _BATCH):
            cells = np.frombuffer(b"".join((base, *batch)), np.uint8)
            changes = cells[_CELLS:] ^ cells[:-_CELLS]
            deflater = deflater or zlib.compressobj()
            pieces.append(deflater.compress((changes[::2] << 4 | changes[1::2]).tobytes()))
            count, base = count + len(batch), batch[-1]
        return cls(count, count, b"".join([*pieces, deflater.flush()]) if deflater else b"")

    def frames(self, base: Grid, most: int) -> Iterator[Grid]:
        """At most that many, evenly spread, and ending with the last."""
        if count := min(most, self.kept):
            changes = np.frombuffer(zlib.decompress(self.data), np.uint8).reshape(self.kept, -1)
            chosen = np.arange(1, count + 1) * self.kept // count - 1
            for pairs in np.bitwise_xor.accumulate(changes)[chosen]:
                cells = np.column_stack((pairs >> 4, pairs & 15)).ravel()
                yield (cells ^ np.frombuffer(base, np.uint8)).tobytes()

    def thinned(self, most: int) -> "Reel":
        if self.kept <= most:
            return self
        # Any base will do, as it cancels out.
        return Reel(self.length, most, Reel.of(self.frames(BLANK, most), BLANK).data)
