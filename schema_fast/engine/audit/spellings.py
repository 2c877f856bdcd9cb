"""Spells out a value in each way that it could hold rows of cells."""

import ast
import base64
import bz2
import gzip
import io
import json
import lzma
import pickle
import re
import zipfile
import zlib
from array import array
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np

from schema_fast.core.grid import COLOURS, SIDE

_MOST_SYMBOLS = 64 << 20
_DEEPEST_DECODING = 5
_SHORTEST_CODE = 24
_FEWEST_CELLS = 256


def _members(archive: bytes) -> list[bytes]:
    with zipfile.ZipFile(io.BytesIO(archive)) as opened:
        return [opened.read(name) for name in opened.namelist()]


def _literals(source: bytes) -> list[Any]:
    return [value for _, value in literals_in(ast.parse(source))]


def _runs(text: bytes) -> list[tuple[int, int]]:
    """As in "5x12 3x4" or "5:12,3:4"."""
    return [
        (int(a, 16 if a.isalpha() else 10), int(b)) for a, b in re.findall(rb"(\w{1,2})[x:*](\d{1,4})", text)
    ]


_DECODERS: tuple[Callable[[bytes], Any], ...] = (
    lambda code: bytes.fromhex(code.decode()),
    partial(base64.b64decode, validate=True),
    partial(base64.b64decode, altchars=b"-_", validate=True),
    *(base64.b32decode, base64.b85decode, base64.a85decode),
    *(zlib.decompress, partial(zlib.decompress, wbits=-zlib.MAX_WBITS)),
    *(gzip.decompress, bz2.decompress, lzma.decompress, _members),
    lambda code: np.load(io.BytesIO(code)) if code.startswith(b"\x93NUMPY") else None,
    lambda code: pickle.loads(code) if code.startswith(pickle.PROTO) else None,
    *(json.loads, _literals, _runs),
)


def literals_in(tree: ast.AST) -> Iterator[tuple[ast.expr, Any]]:
    """The largest expressions that are plain data, with their values."""
    pending = [tree]
    while pending:
        if isinstance(node := pending.pop(), ast.Constant | ast.List | ast.Tuple | ast.Set | ast.Dict):
            with suppress(ValueError, TypeError):
                yield node, ast.literal_eval(node)
                continue
        pending += ast.iter_child_nodes(node)


class Spelling:
    """`symbols` has one for each cell of any row that the value holds, among much that means nothing."""

    def __init__(self, value: object) -> None:
        self.symbols = bytearray()
        self._met: dict[int, object] = {}
        pending = deque([(value, 0)])
        while pending and len(self.symbols) < _MOST_SYMBOLS:
            part, depth = pending.pop()
            if isinstance(part, int) and part.bit_length() < SIDE:
                self.symbols.append(part & 255)
            elif isinstance(part, str | bytes | bytearray | int):
                # These wait, so as not to come between the rows of one frame.
                pending.extendleft((decoded, depth + 1) for decoded in self._text(part, depth))
            elif id(part) not in self._met:
                self._met[id(part)] = part
                pending += ((item, depth) for item in reversed(self._parts(part)))

    def _text(self, value: str | bytes | bytearray | int, depth: int) -> list[object]:
        """Returns what it decodes to."""
        text = f"{value:0{SIDE}x}" if isinstance(value, int) else value
        raw = text.encode("latin-1", "replace") if isinstance(text, str) else bytes(text)
        self.symbols += raw
        if len(raw) < _SHORTEST_CODE:
            return []
        unwrapped = b"".join(raw.split())
        if not isinstance(text, str):
            self.symbols += raw.hex().encode()
        if unwrapped != raw:
            self.symbols += unwrapped
        if len(numbers := re.findall(rb"\b\d{1,2}\b", raw)) >= SIDE:
            self.symbols += bytes(map(int, numbers))
        decoded = []
        for decode in _DECODERS if depth < _DEEPEST_DECODING else ():
            for code in dict.fromkeys([raw, unwrapped]):
                with suppress(Exception):
                    decoded.append(decode(code))
                    break
        return decoded

    def _parts(self, value: Any) -> list[Any]:
        if isinstance(value, np.ndarray | np.generic | array | memoryview):
            flat = np.asarray(value).ravel()
            if flat.dtype.kind not in "biuf":
                return list(flat.tolist())
            self.symbols += flat[:_MOST_SYMBOLS].astype(np.uint8).tobytes()
        elif isinstance(value, dict):
            cells = [(*key, item) for key, item in value.items() if isinstance(key, tuple)]
            return [*value, *value.values(), *_drawn(cells)]
        elif isinstance(value, list | tuple | deque | set | frozenset):
            items = list(value)
            try:
                self.symbols += bytes(items)
            except (TypeError, ValueError):
                return [*items, *_drawn(items)]
        elif not isinstance(value, ModuleType) and (isinstance(value, type) or not callable(value)):
            return list(getattr(value, "__dict__", {}).values())
        return []


def _drawn(items: list[Any]) -> list[Any]:
    """Pairs as runs of a colour, and triples as cells, in either order."""
    if not items or not all(isinstance(item, list | tuple) and len(item) in (2, 3) for item in items):
        return []
    try:
        table = np.array(items)
    except ValueError:
        return []
    if table.ndim != 2 or table.dtype.kind != "i" or table.min() < 0 or table.max() > SIDE * SIDE:
        return []
    if table.shape[1] == 2:
        runs = (table.T, table.T[::-1])
        return [np.repeat(a, b) for a, b in runs if a.max() < COLOURS and 0 == b.sum() % SIDE < b.min()]
    if len(table) < _FEWEST_CELLS or table.max() >= SIDE:
        return []
    grid = np.full((SIDE, SIDE), COLOURS, np.uint8)
    grid[table[:, 0], table[:, 1]] = table[:, 2]
    return [grid, grid.T]
