"""The CPython side of a model that is being fitted. csrc/runtime/reading.h is the compiled side."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from types import CodeType
from typing import Any, ClassVar

from schema_fast import _core
from schema_fast.core.grid import Grid
from schema_fast.engine import unknowns
from schema_fast.engine.hypotheses.holes import READER
from schema_fast.engine.ignoring import IgnoringModel

_CHANGEABLE, _FIXED = -1, -2


class Aliased(Exception):
    """The model has changed a container of unknowns, for which a copy therefore cannot stand."""


def chosen(unknown: int, /) -> int:
    return Reader.present.chooser.choose(unknown)


def lend(copy: object, twin: object, /) -> object:
    Reader.present.copies.append((copy, twin))
    return copy


def _kind(value: object) -> int | None:
    """A hole's number, or a shell's kind."""
    is_marked = type(value) is tuple and len(value) == 3 and value[0] is NotImplemented
    return value[1] if is_marked and isinstance(value, tuple) else None


class Reader(unknowns.Unknowns):
    """Numbers the unknowns as they are declared, over all the runs of one fit."""

    present: ClassVar["Reader"]

    def __init__(self, chooser: _core.Chooser) -> None:
        Reader.present = self
        self.chooser = chooser
        self.numbers: dict[str, int] = {}
        self.candidates: list[Sequence[Any]] = []
        self.misuse: str | None = None
        self.leaves_holes = True
        self.copies: list[tuple[object, object]] = []
        self._is_aliased = False
        self._pinned: unknowns.Choices | None = None

    def __call__(self, name: str, candidates: object = None, *more: object) -> Any:
        _, number, listed = self._hole(name, candidates, *more)
        is_free = self._pinned is None
        return listed[self.chooser.choose(number) if is_free else self.chosen_in(self._pinned or {}, name)]

    def chosen_in(self, choices: unknowns.Choices, name: str) -> int:
        """They may have been made for an earlier text of the model, with more candidates."""
        return min(choices.get(name, 0), len(self.candidates[self.numbers[name]]) - 1)

    @contextmanager
    def pinned(self, choices: unknowns.Choices) -> Iterator[None]:
        """The model runs under this one assignment, though its unknowns may not be numbered yet."""
        self._pinned, leaves_holes, self.leaves_holes = choices, self.leaves_holes, False
        try:
            yield
        finally:
            self._pinned, self.leaves_holes = None, leaves_holes

    def foresee(self, declaration: CodeType, names: dict[str, Any]) -> None:
        """Numbers the unknown that a function declares, without choosing it."""
        plain = {name: names[name] for name in declaration.co_names if name in names}
        if any(_kind(value) is not None for value in plain.values()):
            return
        try:
            eval(declaration, plain | {unknowns.NAME: self._hole})
        except (TypeError, ValueError) as error:
            # A global may be yet to be filled.
            if plain.keys() <= {unknowns.NAME}:
                self.misuse = str(error)
        except Exception:
            return

    def later(self, unknown: object) -> Callable[..., Any] | object:
        return self._hole if unknown is self and self.leaves_holes else unknown

    def hold(self, container: Any, is_forced: bool) -> Any:
        kinds = set(map(_kind, container.values() if isinstance(container, dict) else container))
        if kinds <= {None} and not (is_forced and self.leaves_holes):
            return container
        is_fixed = isinstance(container, tuple) and _CHANGEABLE not in kinds
        return NotImplemented, _FIXED if is_fixed else _CHANGEABLE, container

    def slots(self, holder: Any, for_holes: bool) -> Any:
        """What the top level's `HOLDER[key] = value` stores in."""
        kind = _kind(holder)
        if kind is None and not (for_holes and self.leaves_holes):
            return holder
        self._is_aliased |= kind != _CHANGEABLE or bool(self.copies)
        return holder[2] if kind == _CHANGEABLE else {}

    def begin_run(self) -> None:
        self.copies, self._is_aliased = [], False

    def check_copies(self, since: int = 0) -> None:
        try:
            is_intact = all(copy == twin for copy, twin in self.copies[since:])
        except Exception:
            is_intact = False
        if self._is_aliased or not is_intact:
            raise Aliased

    def _hole(self, name: str, candidates: object = None, *more: object) -> tuple[Any, int, Sequence[Any]]:
        listed = unknowns.listed_candidates(name, candidates, *more)
        if name not in self.numbers:
            if len(self.numbers) == unknowns.MOST_UNKNOWNS:
                self.misuse = f"a model may have at most {unknowns.MOST_UNKNOWNS} unknowns"
                raise ValueError(self.misuse)
            self.numbers[name] = self.chooser.diagram.add_unknown(len(listed))
            self.candidates.append(_as_declared(listed))
        elif not _are_alike(listed, self.candidates[self.numbers[name]]):
            self.misuse = f"the unknown {name!r} must have the same candidates wherever it is declared"
            raise ValueError(self.misuse)
        return NotImplemented, self.numbers[name], listed


def _as_declared(listed: Sequence[Any]) -> Sequence[Any]:
    """The model may go on to change the candidate that it is given."""
    if isinstance(listed, range):
        return listed
    return tuple(each.copy() if type(each) in (list, dict, set) else each for each in listed)


def _are_alike(some: Sequence[Any], others: Sequence[Any]) -> bool:
    with suppress(Exception):  # Arrays do not compare so.
        if some == others:
            return True
    return len(some) == len(others) and all(
        a is b or unknowns.label(a, 0) == unknowns.label(b, 0) for a, b in zip(some, others, strict=True)
    )


class ReadModel(IgnoringModel):
    """One run of a model whose unknowns the present trial chooses."""

    def __init__(self, code: CodeType, prelude: CodeType, reader: Reader, *, heeds_ignore: bool) -> None:
        self._prelude, self._reader, self.heeds_ignore = prelude, reader, heeds_ignore
        reader.begin_run()
        try:
            super().__init__(code, reader)
        finally:
            reader.check_copies()

    def enter(self, level: int, entry: Grid) -> Any:
        try:
            return super().enter(level, entry)
        finally:
            self._reader.check_copies()

    def answer(self, entry: int, fetch_state: Callable[[], Any], grid: Grid, *action: int | None) -> Any:
        lasting = len(self._reader.copies)
        try:
            return super().answer(entry, fetch_state, grid, *action)
        finally:
            self._reader.check_copies(lasting)
            del self._reader.copies[lasting:]

    def _run_top_level(self) -> None:
        self.names[READER] = self._reader
        exec(self._prelude, self.names)
        super()._run_top_level()
