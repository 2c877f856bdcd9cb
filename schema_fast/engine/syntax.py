"""A model's syntax tree: reading it, quoting it, and changing it in place."""

import ast
import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from schema_fast.core.errors import ModelError
from schema_fast.engine.bytecode import compile_model

_LONGEST_TEXT = 80


class Slot(NamedTuple):
    """Where an expression stands in the tree."""

    holder: Any
    key: Any

    @classmethod
    def of(cls, node: ast.AST, name: str) -> "Slot":
        return cls(vars(node), name)

    @property
    def node(self) -> Any:
        return self.holder[self.key]

    def wrap(self, wrapper: Callable[[Any], ast.expr]) -> None:
        self.holder[self.key] = wrapper(self.node)


def parse_model(source: str, name: str) -> ast.Module:
    """Raises ModelError."""
    try:
        return ast.parse(source, name)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        compile_model(source, name)
        raise ModelError(f"{name} is nested too deeply") from None


class Excerpts:
    """The source of nodes, on one short line."""

    def __init__(self, source: str) -> None:
        self._lines = re.split(rb"\r\n?|\n", source.encode(errors="replace"))

    def of(self, node: Any) -> str:
        has_body = isinstance(node, ast.FunctionDef | ast.ClassDef | ast.ExceptHandler | ast.Match)
        lines = self._lines[node.lineno - 1 : node.lineno if has_body else node.end_lineno][:_LONGEST_TEXT]
        ends = [*map(len, lines[:-1]), len(lines[-1]) if has_body else node.end_col_offset]
        starts = [node.col_offset] + [0] * (len(lines) - 1)
        pieces = (
            line[a : min(b, a + 4 * _LONGEST_TEXT)] for line, a, b in zip(lines, starts, ends, strict=True)
        )
        text = " ".join(b" ".join(pieces).decode(errors="ignore").split()).removesuffix(":")
        return text if len(text) <= _LONGEST_TEXT else f"{text[: _LONGEST_TEXT - 3]}..."


def uses_numba(tree: ast.Module) -> bool:
    modules = [node.name for node in ast.walk(tree) if isinstance(node, ast.alias)]
    modules += [node.module or "" for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    return any(module.partition(".")[0] == "numba" for module in modules)


def placed[N: ast.AST](node: N, like: Any) -> N:
    """As ast.copy_location, in a fraction of the time."""
    vars(node).update(
        lineno=like.lineno,
        col_offset=like.col_offset,
        end_lineno=like.end_lineno,
        end_col_offset=like.end_col_offset,
    )
    return node


class Mentions:
    """Which names each definition at the top level leads to. The rest of the top level goes by ""."""

    def __init__(self, tree: ast.Module) -> None:
        self._direct: dict[str, set[str]] = {}
        for statement in tree.body:
            names = self._direct.setdefault(getattr(statement, "name", ""), set())
            names.update(node.id for node in ast.walk(statement) if isinstance(node, ast.Name))

    def reached_from(self, starts: Iterable[str]) -> set[str]:
        reached, pending = set[str](), list(starts)
        while pending:
            if (name := pending.pop()) not in reached:
                reached.add(name)
                pending += self._direct.get(name, ())
        return reached
