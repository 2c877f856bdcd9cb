"""The places where a model holds a value of the moment against something stored, and what passes there."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

from schema_fast.engine.audit.flows import Flows
from schema_fast.engine.syntax import Slot, placed

WATCH = "_watch"
"""The builtin through which a watched model reports."""
_MOST_KEYS = 4
_DISPLAYS = ast.List | ast.Tuple | ast.Dict


@dataclass(eq=False)
class Lookup:
    """`key` is held against `table`: compared with it, or looked up in it for an `entry`.

    A `match` has its cases' `constants` in place of a table. By step, `keys` has the first few that passed,
    and `hits` the first that was found, with what was found.
    """

    node: Any
    key: ast.expr
    table: ast.expr | None
    kind: Literal["equality", "order", "entry"]
    is_negated: bool = False
    constants: list[Any] = field(default_factory=list)
    keys: dict[int, list[Any]] = field(default_factory=dict)
    hits: dict[int, tuple[Any, Any]] = field(default_factory=dict)


class Watch:
    """Finds the lookups of a tree, and takes down what passes through them at each `step`."""

    def __init__(self, flows: Flows) -> None:
        self.step = 0
        self._flows = flows
        found = [(*each, slot) for slot in _slots(flows.nodes) for each in self._found(slot.node)]
        self.lookups = [lookup for lookup, *_ in found]
        self._slots = [(key, whole) for _, key, whole in found]
        self._last: list[Any] = [None] * len(found)

    def plant(self) -> None:
        """TABLE[key]  =>  _watch.result(7, TABLE[_watch.key(7, key)])"""
        for number, (lookup, (key, whole)) in enumerate(zip(self.lookups, self._slots, strict=True)):
            key.wrap(partial(_reported, "key", number))
            if not isinstance(lookup.node, ast.Match):
                whole.wrap(partial(_reported, "result", number))

    def key(self, number: int, key: Any) -> Any:
        lookup = self.lookups[number]
        # A list may be the state's own, and grow.
        self._last[number] = kept = tuple(key) if type(key) is list else key
        if len(keys := lookup.keys.setdefault(self.step, [])) < _MOST_KEYS:
            keys.append(kept)
        if lookup.table is None:
            parts = kept if type(kept) is tuple else (kept,)
            self.result(number, any(type(part) in (int, str) and part in lookup.constants for part in parts))
        return key

    def result(self, number: int, result: Any) -> Any:
        lookup = self.lookups[number]
        if self.step not in lookup.hits and _is_hit(lookup, result):
            lookup.hits[self.step] = self._last[number], result
        return result

    def _found(self, node: ast.AST) -> Iterator[tuple[Lookup, Slot]]:
        if node not in self._flows.scopes.around:
            return  # It is part of a signature's annotation.
        for lookup, key in _candidates(node):
            is_followed = self._flows.is_level(lookup.key) or self._flows.is_count(lookup.key)
            if isinstance(lookup.key, ast.Constant | ast.Slice | ast.Starred) or _has_slice(lookup.key):
                continue
            # As in [first, second][CURRENT_LEVEL], whatever those are.
            is_menu = self._flows.is_level(lookup.key) and isinstance(lookup.table, _DISPLAYS)
            if lookup.table is not None and not is_menu and not self._flows.is_stored(lookup.table):
                continue
            if is_followed or not (lookup.kind == "order" or self._flows.is_cell(lookup.key)):
                yield lookup, key


def _is_hit(lookup: Lookup, result: Any) -> bool:
    if lookup.kind != "entry":
        return result is not lookup.is_negated and type(result) is bool
    if isinstance(lookup.node, ast.Subscript):
        return True
    is_plain = type(result) in (int, bool, str, type(None))
    return not (
        result in lookup.constants if is_plain else type(result) in (list, tuple, dict, set) and not result
    )


def _candidates(node: ast.AST) -> Iterator[tuple[Lookup, Slot]]:
    match node:
        case ast.Compare(left, [ast.Eq() | ast.NotEq() | ast.In() | ast.NotIn() as operator], [right]):
            is_negated = isinstance(operator, ast.NotEq | ast.NotIn)
            yield Lookup(node, left, right, "equality", is_negated), Slot.of(node, "left")
            if isinstance(operator, ast.Eq | ast.NotEq):
                yield Lookup(node, right, left, "equality", is_negated), Slot(node.comparators, 0)
        case ast.Compare(left, [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE(), *more], [right, *_]):
            yield Lookup(node, right, left, "order"), Slot(node.comparators, 0)
            if not more:
                yield Lookup(node, left, right, "order"), Slot.of(node, "left")
        case ast.Subscript(table, key, ast.Load()):
            yield Lookup(node, key, table, "entry"), Slot.of(node, "slice")
        case ast.Call(ast.Attribute(table, "get"), [key, *default]):
            absent = [None, *(each.value for each in default if isinstance(each, ast.Constant))]
            yield Lookup(node, key, table, "entry", constants=absent), Slot(node.args, 0)
        case ast.Match(subject, cases):
            parts = (part for case in cases for part in ast.walk(case.pattern))
            constants = [part.value for part in parts if isinstance(part, ast.Constant)]
            yield Lookup(node, subject, None, "equality", constants=constants), Slot.of(node, "subject")


def _has_slice(key: ast.expr) -> bool:
    return isinstance(key, ast.Tuple) and any(isinstance(part, ast.Slice) for part in key.elts)


def _slots(nodes: list[ast.AST]) -> Iterator[Slot]:
    """Of all that could be a lookup."""
    kinds = ast.Compare | ast.Subscript | ast.Call | ast.Match
    known = set(nodes)
    for parent in nodes:
        for name, value in ast.iter_fields(parent):
            if isinstance(value, kinds) and value in known:
                yield Slot.of(parent, name)
            elif isinstance(value, list):
                yield from (Slot(value, at) for at, item in enumerate(value) if isinstance(item, kinds))


def _reported(what: str, number: int, value: ast.expr) -> ast.expr:
    method = ast.Attribute(ast.Name(WATCH, ast.Load()), what, ast.Load())
    return placed(ast.Call(method, [ast.Constant(number), value], []), value)
