"""The graph of direct calls: what may recurse, how deep it may go, and what may be worth remembering."""

import ast
from collections import Counter
from functools import cache

from schema_fast.compiler import ir, primitives

_MOST_FRAMES_BELOW = 12
_LARGEST_INLINED, _MOST_GROWTH = 20, 120
_FREE = (primitives.MOVE, primitives.AT_LINE, primitives.NOT, primitives.BOOLEAN)
# Each of these may do a loop's worth of work.
_COSTLY = (
    primitives.CALL,
    primitives.CALL_NAMED,
    primitives.CALL_METHOD,
    primitives.CALL_OWN_METHOD,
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
        self.calls = Counter(s.function for f in functions for s in ir.walk(f.body) if isinstance(s, ir.Call))
        self.reachable, self.size = cache(self._reachable), cache(self._size)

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

    def _size(self, function: ir.Function) -> int:
        """In operations, with those of the functions that are inlined into it."""
        return sum(
            self.size(s.function) if isinstance(s, ir.Call) and self.is_worth_inlining(s.function) else 1
            for s in ir.walk(function.body)
            if isinstance(s, ir.Call) or (isinstance(s, ir.Apply) and s.primitive not in _FREE)
        )

    def is_worth_inlining(self, function: ir.Function) -> bool:
        """The C++ compiler counts the slow paths, and so finds even the smallest helper too large."""
        if function.is_generator or function.memo_site is not None or self.is_recursive(function):
            return False
        return (
            self.size(function) <= _LARGEST_INLINED
            and self.size(function) * self.calls[function] <= _MOST_GROWTH
        )

    def may_remember(self, function: ir.Function) -> bool:
        """Whether it is pure is found out as it runs. Here it need only have a result that takes work."""
        if function.is_generator or function.captures or not isinstance(function.node, ast.FunctionDef):
            return False
        results = {s.source for s in ir.walk(function.body) if isinstance(s, ir.Return)}
        return results != {primitives.NONE} and any(
            is_costly(f.body) for f in (function, *self.reachable(function))
        )


def is_costly(body: list[ir.Statement]) -> bool:
    return any(
        isinstance(statement, ir.Loop) or (isinstance(statement, ir.Apply) and statement.primitive in _COSTLY)
        for statement in ir.walk(body)
    )
