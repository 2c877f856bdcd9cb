"""Rewrites a model so that an unknown is chosen where it is used, rather than where it is declared.

    BUDGET = {0: unknown("b", range(99))}   ->   BUDGET = hold({0: later(unknown)("b", range(99))})
    left = BUDGET[CURRENT_LEVEL] - moves    ->   left = whole(parts(BUDGET)[CURRENT_LEVEL]) - moves

Text is only inserted, so lines keep their numbers. Whatever is left alone is chosen as it is declared, which
gives the same answers with more work.
"""

import ast
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from schema_fast.compiler.manifest import ENTRY_POINTS
from schema_fast.compiler.module import GIVEN_MODULES, GIVEN_VALUES
from schema_fast.compiler.scopes import Scopes
from schema_fast.engine.containment import is_self_contained
from schema_fast.engine.unknowns import declares_unknowns, is_declaration

READER = "_unknowns"

_READ_FROM_OUTSIDE = {*ENTRY_POINTS, "init_state", *GIVEN_VALUES, *GIVEN_MODULES}
# With these a global can be read without its name, or at compile time.
_BACK_DOORS = {"globals", "locals", "vars", "__globals__", "f_globals", "numba"}
_SLICE_MAKERS = {"slice", "s_", "index_exp"}
_NEEDED_BUILTINS = {"isinstance", "type", "len", "tuple", "list", "dict", "NotImplemented"}
_DISPLAYS = ast.Dict | ast.DictComp | ast.List | ast.ListComp


class Rewritten(NamedTuple):
    """`prelude` is the end of `source`, on its own lines. It must be run first."""

    source: str
    prelude: str = ""


@lru_cache(maxsize=8)
def with_holes(source: str) -> Rewritten:
    if not (declares_unknowns(source) and is_self_contained(source)):
        return Rewritten(source)
    try:
        lines = _Rewriter(ast.parse(source)).apply(source)
    except RecursionError:
        lines = None
    if lines is None:
        return Rewritten(source)
    prelude = Path(__file__).with_name("prelude.py").read_text(encoding="utf-8")
    return Rewritten("\n".join([*lines, prelude]), "\n" * len(lines) + prelude)


def _words(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        match node:
            case ast.Name(word) | ast.Attribute(_, word) | ast.alias(word) | ast.ImportFrom(str(word)):
                yield word.partition(".")[0]


class _Rewriter:
    def __init__(self, tree: ast.Module) -> None:
        self._tree, self._scopes, self._words = tree, Scopes(tree), set(_words(tree))
        self._wraps: list[tuple[ast.expr, str, str]] = []

    def apply(self, source: str) -> list[str] | None:
        """None if there is nothing to do."""
        if self._words & _BACK_DOORS or self._scopes.module.bindings.keys() & _NEEDED_BUILTINS:
            return None
        barred = {*_READ_FROM_OUTSIDE, *self._names_that_cannot_be_wrapped()}
        stores = [store for store in self._top_level_stores() if store[0] not in barred]
        holders = {name for name, _, value in stores if self._has_holes(value)}
        if not holders:
            return None
        extended = {name for name, target, value in stores if target and self._has_holes(value)}
        for name, target, value in stores:
            if name in holders:
                self._hold(value, is_forced=not target and name in extended)
                if target:
                    self._wraps.append((target, f"{READER}.slots(", f", {self._has_holes(value)})"))
        targets = {target for _, target, _ in stores}
        for node in self._scopes.around:
            is_read = isinstance(node, ast.Name) and node.id in holders and isinstance(node.ctx, ast.Load)
            if is_read and node not in targets:
                assert isinstance(node, ast.Name)
                self._open(node)
        return self._spliced(source)

    def _names_that_cannot_be_wrapped(self) -> Iterator[str]:
        for node in ast.walk(self._tree):
            if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
                yield node.target.id
            if isinstance(node, ast.pattern):
                yield from (part.id for part in ast.walk(node) if isinstance(part, ast.Name))

    def _top_level_stores(self) -> Iterator[tuple[str, ast.Name | None, ast.expr]]:
        """Each `NAME = value` and `NAME[key] = value`, the second with its NAME."""

        def paired(target: ast.expr, value: ast.expr) -> Iterator[tuple[str, ast.Name | None, ast.expr]]:
            match target, value:
                case ast.Name(name), _:
                    yield name, None, value
                case ast.Subscript(ast.Name(name) as holder, key), _ if not isinstance(key, ast.Slice):
                    yield name, holder, value
                case ast.Tuple(targets), ast.Tuple(values) if len(targets) == len(values):
                    if not any(isinstance(part, ast.Starred) for part in (*targets, *values)):
                        for pair in zip(targets, values, strict=True):
                            yield from paired(*pair)

        for node, scope in self._scopes.around.items():
            match node:
                case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                    if scope is self._scopes.module:
                        yield from paired(target, value)

    def _slots_of(self, node: ast.expr) -> list[ast.expr]:
        """The expressions whose values become the items of this one."""
        may_be_sliced = self._words & _SLICE_MAKERS
        match node:
            case ast.Dict(keys, values):
                return [value for key, value in zip(keys, values, strict=True) if key]
            case ast.DictComp(_, value):
                return [value]
            case ast.Call(ast.Name("dict"), _, keywords):
                return [keyword.value for keyword in keywords if keyword.arg]
            case ast.List(items) | ast.Tuple(items) if not may_be_sliced:
                return items
            case ast.ListComp(item) | ast.Call(ast.Name("tuple" | "list"), [ast.GeneratorExp(item)]):
                return [] if may_be_sliced else [item]
        return []

    def _has_holes(self, node: ast.expr) -> bool:
        parts = [node.body, node.orelse] if isinstance(node, ast.IfExp) else self._slots_of(node)
        return is_declaration(node) or any(map(self._has_holes, parts))

    def _hold(self, node: ast.expr, *, is_forced: bool = False) -> None:
        if isinstance(node, ast.Call) and is_declaration(node):
            self._wraps.append((node.func, f"{READER}.later(", ")"))
        elif isinstance(node, ast.IfExp):
            self._hold(node.body)
            self._hold(node.orelse)
        elif self._has_holes(node) or (is_forced and isinstance(node, _DISPLAYS)):
            self._wraps.append((node, f"{READER}.hold((", f"), {is_forced})"))
            for slot in self._slots_of(node):
                self._hold(slot)

    def _open(self, node: ast.expr) -> None:
        """Only what is looked up in a container is read."""
        parent = self._scopes.parents[node]
        lookup: ast.AST | None = None
        match parent:
            case ast.Subscript(value, key, ast.Load()) if value is node and not isinstance(key, ast.Slice):
                lookup = parent
            case ast.Attribute(_, "get") if getattr(self._scopes.parents[parent], "func", None) is parent:
                lookup = self._scopes.parents[parent]
            case (
                ast.Compare(_, [ast.In() | ast.NotIn()], [members])
                | ast.For(_, members)
                | ast.comprehension(_, members)
            ) if members is node:
                self._wraps.append((node, "_unknown_members(", ")"))
                return
        if isinstance(lookup, ast.expr):
            self._open(lookup)
        self._wraps.append((node, "_unknown_parts(" if lookup else "_unknown_whole(", ")"))

    def _spliced(self, source: str) -> list[str]:
        lines = [line.encode() for line in re.split(r"\r\n?|\n", source)]
        insertions = []
        for node, before, after in self._wraps:
            start, end = (node.lineno, node.col_offset), (node.end_lineno or 0, node.end_col_offset or 0)
            # At one place, inner wraps close, then outer ones; outer ones open, then inner ones.
            insertions.append((start, 1, (-end[0], -end[1]), before))
            insertions.append((end, 0, (-start[0], -start[1]), after))
        for (number, column), *_, text in sorted(insertions, reverse=True):
            line = lines[number - 1]
            # A keyword may touch a bracket, as in `else[...]`.
            gap = b" " * line[:column][-1:].isalpha()
            lines[number - 1] = line[:column] + gap * (text[0] == "_") + text.encode() + line[column:]
        return [line.decode() for line in lines]
