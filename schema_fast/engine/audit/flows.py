"""Follows values through a model's variables, entries and calls, as far as its text plainly shows."""

import ast
from collections.abc import Callable, Hashable, Iterator
from typing import Any

from schema_fast.compiler.gauges.source import entry_name
from schema_fast.compiler.scopes import Scopes, parameters_of

LEVEL = "CURRENT_LEVEL"
_PASSING_ON = ("int", "str", "min", "max", "len", "tuple", "getattr")
_UNPACKING = ("enumerate", "zip", "sorted", "reversed", "list", "tuple", "set", "dict", "frozenset")

type Place = Hashable
"""A variable with its scope; the name of an entry or an attribute; or a function, for what it returns."""


class Flows:
    """`is_data` says whether a global of that name holds something that the model brought with it."""

    def __init__(self, tree: ast.Module, is_data: Callable[[str], bool]) -> None:
        self.scopes, self._is_data = Scopes(tree), is_data
        self.nodes = [
            node for node in ast.walk(tree) if node in self.scopes.around or not isinstance(node, ast.expr)
        ]
        """All but the annotations of functions, which lie in no scope."""
        self._functions = {node.name: node for node in self.nodes if isinstance(node, ast.FunctionDef)}
        self._flows = [
            (place, value) for node in self.nodes for place, value in self._flows_at(node) if place
        ]
        loops = [node for node in self.nodes if isinstance(node, ast.For | ast.comprehension)]
        self._looped = [(place, loop.iter) for loop in loops for place in self._bound(loop.target)]
        self._loop_variables = {place for place, _ in self._looped}
        self._levels = self._spread({LEVEL, (self.scopes.module, LEVEL)}, self._carries, self._flows)
        self._counts = self._spread(set(self._counted()), self._carries, self._flows)
        self._stored: set[Place] = set()
        local = [flow for flow in self._flows if isinstance(flow[0], tuple) and flow[0][0].parent]
        self._spread(self._stored, lambda value, _: self._is_table(value), [*local, *self._looped])

    def is_level(self, node: ast.expr) -> bool:
        match node:
            case ast.BinOp(left, ast.Mod() | ast.FloorDiv() | ast.BitAnd(), ast.Constant()):
                return self.is_level(left)
        return self._carries(node, self._levels)

    def is_count(self, node: ast.expr) -> bool:
        """Whether it goes up by one on each call of some function."""
        return self._carries(node, self._counts)

    def is_stored(self, node: ast.expr) -> bool:
        """Whether it is written in the model, or is a part of something that is."""
        match node:
            case ast.Constant(value):
                return value is not None
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                return bool(items) and all(map(self.is_stored, items))
            case ast.Dict(keys):
                return bool(keys) and all(key and self.is_stored(key) for key in keys)
            case ast.Name(name) if self.scopes.owner_of(node) is self.scopes.module:
                return name != LEVEL and self._is_data(name)
            case ast.Name():
                return self._place(node) in self._stored
            case ast.Subscript(whole) | ast.Attribute(whole) | ast.UnaryOp(_, whole):
                return self.is_stored(whole)
            case ast.Call(ast.Attribute(whole, "get" | "items" | "keys" | "values" | "split")):
                return self.is_stored(whole)
            case ast.Call(ast.Name(name), [first, *_]) if name in _UNPACKING:
                return self.is_stored(first)
            case ast.Call(ast.Name("range"), [_, _, *_] as bounds):
                return all(map(self.is_stored, bounds))
            case ast.BinOp(left, _, right):
                return self.is_stored(left) and self.is_stored(right)
        return False

    def is_cell(self, node: ast.expr) -> bool:
        """Whether it is a loop's variable or is picked by one, and so has many values in a step."""
        match node:
            case ast.Name():
                return self._place(node) in self._loop_variables
            case ast.Subscript(whole, index):
                return self.is_cell(whole) or self.is_cell(index)
            case ast.Tuple(items):
                return all(map(self.is_cell, items))
            case ast.BinOp(left, _, right):
                return self.is_cell(left) or self.is_cell(right)
        return False

    def _is_table(self, value: ast.expr) -> bool:
        """A variable that starts at 0 is not stored for that."""
        return not isinstance(value, ast.Constant) and self.is_stored(value)

    def _place(self, node: ast.expr) -> Place:
        match node:
            case ast.Name(name):
                return self.scopes.owner_of(node), name
            case ast.Subscript(ast.Name() as box, ast.Constant(int(index))):
                return (*self._place(box), index)  # type: ignore[misc]
            case ast.Call(ast.Name(name) | ast.Attribute(_, name)) if name in self._functions:
                return self._functions[name]
        return entry_name(node)

    def _carries(self, node: ast.expr, places: set[Place]) -> bool:
        match node:
            case _ if self._place(node) in places:
                return True
            case ast.BinOp(left, ast.Add() | ast.Sub(), ast.Constant()) | ast.FormattedValue(left):
                parts = [left]
            case ast.IfExp(_, body, orelse):
                parts = [body, orelse]
            case ast.BoolOp(_, parts) | ast.Tuple(parts) | ast.JoinedStr(parts):
                pass
            case ast.Call(ast.Name(name), parts) if name in _PASSING_ON:
                pass
            case _:
                return False
        return any(self._carries(part, places) for part in parts)

    def _spread(
        self, places: set[Place], passes: Callable[[Any, set[Place]], bool], flows: list[tuple[Place, Any]]
    ) -> set[Place]:
        while new := {place for place, value in flows if place not in places and passes(value, places)}:
            places |= new
        return places

    def _flows_at(self, node: ast.AST) -> Iterator[tuple[Place, ast.expr]]:
        match node:
            case ast.Assign(targets, value):
                for target in targets:
                    yield from self._assigned(target, value)
            case ast.AnnAssign(target, _, ast.expr() as value) | ast.NamedExpr(target, value):
                yield from self._assigned(target, value)
            case ast.Dict(keys, values):
                pairs = zip(keys, values, strict=True)
                yield from (
                    (key.value, value)
                    for key, value in pairs
                    if isinstance(key, ast.Constant) and isinstance(key.value, str)
                )
            case ast.Return(ast.expr() as value) if not isinstance(value, ast.Tuple):
                yield self.scopes.around[node].node, value
            case ast.Call(callee, arguments, keywords):
                named = [(keyword.arg, keyword.value) for keyword in keywords]
                if not isinstance(function := self._place(node), ast.FunctionDef):
                    yield from named
                    return
                names = [each.arg for each in parameters_of(function)][isinstance(callee, ast.Attribute) :]
                for name, value in [*zip(names, arguments, strict=False), *named]:
                    yield (self.scopes.opened_by[function], name), value

    def _assigned(self, target: ast.expr, value: ast.expr) -> Iterator[tuple[Place, ast.expr]]:
        if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
            for pair in zip(target.elts, value.elts, strict=False):
                yield from self._assigned(*pair)
        else:
            yield self._place(target), value

    def _bound(self, target: ast.expr) -> list[Place]:
        return [self._place(name) for name in ast.walk(target) if isinstance(name, ast.Name)]

    def _counted(self) -> Iterator[Place]:
        """What is stepped by one outside any `if` or loop."""
        for function in self._functions.values():
            simple = (each for each in function.body if not hasattr(each, "body"))
            for node in (node for statement in simple for node in ast.walk(statement)):
                match node:
                    case (
                        ast.AugAssign(counted, ast.Add(), ast.Constant(1))
                        | ast.BinOp(counted, ast.Add(), ast.Constant(1) | ast.List([_]) | ast.Tuple([_]))
                        | ast.Call(ast.Attribute(counted, "append"))
                    ) if place := self._place(counted):
                        yield place
