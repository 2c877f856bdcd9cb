"""Finds the branches of a model that no recorded step has taken.

Each branch gets an instruction that does nothing, on a line of its own far below the source. CPython reports
that line once and is then told not to, so a branch costs one call, however hot it is.
"""

import ast
import sys
from collections.abc import Iterable
from types import CodeType

from schema_fast.core.errors import ModelError
from schema_fast.engine.branches import Branches
from schema_fast.engine.bytecode import compile_model
from schema_fast.engine.syntax import placed

_TOOL = sys.monitoring.COVERAGE_ID
_FIRST_LINE = 1 << 24


class Coverage:
    """`code` is the model, with the marks. A process has one at a time: a new one takes over."""

    def __init__(self, source: str, name: str) -> None:
        self.tried: set[str] = set()
        self._seen: set[str] = set()
        self._lines: dict[str, int] = {}
        try:
            branches = Branches(source, name)
            branches.plant(self._marked)
            self.code = compile(branches.tree, name, "exec", dont_inherit=True)
        except (ModelError, SyntaxError, RecursionError):
            # This tells what is wrong with the model, unless it is only too deep to be marked.
            self.code = compile_model(source, name)
        self._names = {line: name for name, line in self._lines.items()}
        if sys.monitoring.get_tool(_TOOL) is None:
            sys.monitoring.use_tool_id(_TOOL, "schema-fast")
        sys.monitoring.register_callback(_TOOL, sys.monitoring.events.LINE, self._see)
        codes = [self.code]
        for code in codes:
            sys.monitoring.set_local_events(_TOOL, code, sys.monitoring.events.LINE)
            codes.extend(inner for inner in code.co_consts if isinstance(inner, CodeType))

    def untried(self) -> tuple[str, ...]:
        """Those that have first been taken since the last call."""
        seen, self._seen = self._seen, set()
        return tuple(sorted(seen - self.tried))

    def vouch_for(self, names: Iterable[str]) -> None:
        self.tried.update(names)

    def rewind(self) -> None:
        """Branches that nothing vouches for count as new again."""
        self._seen.clear()
        sys.monitoring.restart_events()

    def _marked(self, name: str, value: ast.expr) -> ast.expr:
        """value  =>  value if True else None, which compiles to a NOP on the line of the True"""
        line = self._lines.setdefault(name, _FIRST_LINE + len(self._lines))
        true = ast.Constant(True, lineno=line, end_lineno=line, col_offset=0, end_col_offset=0)
        return placed(ast.IfExp(true, value, placed(ast.Constant(None), value)), value)

    def _see(self, code: CodeType, line: int) -> object:
        if line in self._names:
            self._seen.add(self._names[line])
        return sys.monitoring.DISABLE
