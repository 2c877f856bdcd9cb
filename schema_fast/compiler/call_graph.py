"""The graph of direct calls: what may recurse, how deep it may go, and what may be worth remembering."""

import ast
from functools import cache

from schema_fast.compiler import ir, primitives

_MOST_FRAMES_BELOW = 12
# Each of these may do a loop's worth of work.
_COSTLY = (
    primitives.CALL,
    primitives.CALL_NAMED,
    primitives.CALL_METHOD,
    primitives.CALL_SPREAD,
    primitives.COPY_ROWS,
)


class CallGraph:
    def __init__(self, functions: list[ir.Function]) -> None:
        self._callees = {
            function: {
                statement.function for statement in ir.walk(function.body) if isinstance(statement, ir.Call)
            }
            for function in functions
        }
        self.reachable = cache(self._reachable)

    def _reachable(self, function: ir.Function) -> set[ir.Function]:
        found: set[ir.Function] = set()
        pending = [function]
        while pending:
            pending += (fresh := self._callees[pending.pop()] - found)
            found |= fresh
        return found

    def is_recursive(self, function: ir.Function) -> bool:
        return function in self.reachable(function)

    def frames(self, function: ir.Function) -> int:
        """The most frames that a call may take up before the next place where they are counted."""
        below = [callee for callee in self.reachable(function) if not self.is_recursive(callee)]
        return function.frames + min(sum(callee.frames for callee in below), _MOST_FRAMES_BELOW)

    def may_remember(self, function: ir.Function) -> bool:
        """Whether it is pure is found out as it runs. Here it need only have a result that takes work."""
        if function.is_generator or function.captures or not isinstance(function.node, ast.FunctionDef):
            return False
        results = {s.source for s in ir.walk(function.body) if isinstance(s, ir.Return)}
        return results != {primitives.NONE} and any(map(_is_costly, (function, *self.reachable(function))))


def _is_costly(function: ir.Function) -> bool:
    return any(
        isinstance(statement, ir.Loop) or (isinstance(statement, ir.Apply) and statement.primitive in _COSTLY)
        for statement in ir.walk(function.body)
    )
