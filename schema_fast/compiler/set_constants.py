"""CPython's compiler turns a display such as {1, 2, 3} into a frozenset, whose order then shows."""

import warnings
from collections.abc import Iterator
from types import CodeType


def folded_set(display: str) -> frozenset[object] | None:
    """The constant that stands for the display, if its items are all constants. Nothing is run."""
    with warnings.catch_warnings(action="ignore"):
        try:
            code = compile(f"lambda _: _ in {display}", "<display>", "eval").co_consts[0]
        except SyntaxError:
            return None
    return None if code.co_names else next(filter(_is_set, code.co_consts), None)


def set_in_code(display: str, code: CodeType) -> frozenset[object] | None:
    """The very constant that the module's code uses: equal displays share the first one's."""
    wanted = folded_set(display)
    assert wanted is not None
    spelling = sorted(map(repr, wanted))
    same = (found for found in _sets_in(code) if found == wanted and sorted(map(repr, found)) == spelling)
    return next(same, wanted)


def _is_set(constant: object) -> bool:
    return isinstance(constant, frozenset)


def _sets_in(code: CodeType) -> Iterator[frozenset[object]]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _sets_in(constant)
        elif _is_set(constant):
            yield constant
