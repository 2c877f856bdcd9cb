"""Reads a table of baselines: a row a game, and a column a level."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from schema_fast.core.errors import InputError

_LARGEST = 16 << 20
_BLANKS = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none"}
_LEVEL = re.compile(r"level(\d{1,4})")
# A count is whole, so a separator before three digits groups them, unless those could be decimals of 0.
_COUNT = re.compile(r"\+?(\d{1,9}|\d{1,3}(?:[,'\s]\d{3})+|\d{1,3}\.(?!000)\d{3})(?:[.,]0{1,2})?")
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d+)?[eE]\+?0*\d")


class Row(NamedTuple):
    """`cells` go by their column's name, in lower case and with only its letters and digits."""

    place: str
    cells: dict[str, str]

    @property
    def game_id(self) -> str:
        return (self.cells.get("gameid") or self.cells.get("game") or "").lower()

    @property
    def has_counts(self) -> bool:
        return any(
            _LEVEL.fullmatch(name) and cell.lower() not in _BLANKS for name, cell in self.cells.items()
        )

    def baselines(self) -> tuple[int, ...]:
        """Raises InputError."""
        levels = {int(found[1]): name for name in self.cells if (found := _LEVEL.fullmatch(name))}
        numbers = range(0 if 0 in levels else 1, max(levels) + 1)
        counts = [self._count(levels.get(number, "")) for number in numbers]
        while counts and not counts[-1]:
            counts.pop()
        if not all(counts):
            raise self._fault(f"level{numbers[[*map(bool, counts)].index(False)]} has no count above 0")
        baselines = tuple(filter(None, counts))
        for name, counted in (("nlevels", len(baselines)), ("totalbaselineactions", sum(baselines))):
            if (said := self._count(name)) not in (None, counted):
                what = "levels" if name == "nlevels" else "actions in all"
                raise self._fault(f"it gives {said} {what}, but its columns make that {counted}")
        return baselines

    def _count(self, name: str) -> int | None:
        if (cell := self.cells.get(name, "")).lower() in _BLANKS:
            return None
        if _SCIENTIFIC.fullmatch(cell) and (number := float(cell.replace(",", "."))).is_integer():
            return int(number)
        if not (found := _COUNT.fullmatch(cell)):
            raise self._fault(f"{name} is {cell[:40]!r}, which should be a plain whole number")
        return int(re.sub(r"\D", "", found[1]))

    def _fault(self, what: str) -> InputError:
        return InputError(f"{self.place}, for {self.game_id}: {what}")


def read_table(path: Path) -> list[Row]:
    """A row is checked only when it is used, so titles, notes and totals do no harm. Raises InputError."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            text = file.read(_LARGEST + 1)
        if len(text) > _LARGEST:
            raise InputError(
                f"{path} is too large for a table of baselines: the limit is {_LARGEST >> 20} MB"
            )
        for delimiter in ",;\t|":
            if rows := [row for row in _rows(path, text, delimiter) if row.game_id and row.has_counts]:
                return rows
    except (OSError, csv.Error) as error:
        raise InputError(f"cannot read the baselines {path}: {getattr(error, 'strerror', error)}") from None
    raise InputError(
        f"{path} holds no baselines: it must be CSV in UTF-8, with columns game_id, level1, level2 etc"
    )


def _rows(path: Path, text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    header: list[str] = []
    for cells in reader:
        names, place = (
            [re.sub(r"[\W_]", "", cell).lower() for cell in cells],
            f"{path}, line {reader.line_num}",
        )
        if {"gameid", "game"} & set(names) and (levels := list(filter(_LEVEL.fullmatch, names))):
            if len(set(levels)) < len(levels):
                raise InputError(f"{place}: a level has two columns")
            header = names
        elif header:
            yield Row(place, dict(zip(header, map(str.strip, cells), strict=False)))
