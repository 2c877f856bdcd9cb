"""Leaves out the tables at the end of a model, so that editing them needs no new kernel.

A kernel is handed such values at run time. Only the end of a file can go, as it goes by line numbers.
"""

import ast
from functools import lru_cache
from typing import TypeGuard

_DATA = (ast.Dict, ast.List, ast.Tuple, ast.Constant, ast.UnaryOp, ast.USub, ast.Call, ast.keyword, ast.Load)
_HARMLESS = {"range", "unknown"}


@lru_cache(maxsize=8)
def without_tables(source: str) -> str:
    """`NAME = {...}` becomes `NAME = {}`, and likewise a list or a call, unless it may hold code."""
    try:
        body = ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return source
    harmless = _HARMLESS | {node.name for node in body if _is_record(node)}
    harmless |= {table[0] for node in body if (table := _table(node))}
    names: list[str] = []
    while len(body) > 1 and (table := _table(body[-1])) and _is_data(table[1], harmless):
        if body[-1].col_offset:
            break  # It shares its line.
        names.insert(0, table[0])
        body.pop()
    if not names or "\r" in source or "\f" in source:
        return source
    code = source.split("\n")[: body[-1].end_lineno]
    # The blank line ends a last line that has a backslash.
    return "\n".join([*code, "", *(f"{name} = {{}}" for name in names), ""])


def _table(node: ast.stmt) -> tuple[str, ast.expr] | None:
    match node:
        case ast.Assign([ast.Name(name)], ast.Dict() | ast.List() | ast.Call() as value) if name.isupper():
            return name, value
    return None


def _is_record(node: ast.stmt) -> TypeGuard[ast.ClassDef]:
    """A named tuple with no methods."""
    match node:
        case ast.ClassDef(bases=[ast.Name("NamedTuple")], decorator_list=[]):
            return all(isinstance(part, ast.AnnAssign | ast.Expr) for part in node.body)
    return False


def _is_data(value: ast.expr, harmless: set[str]) -> bool:
    nodes = ast.walk(value)
    return all(
        node.id in harmless if isinstance(node, ast.Name) else isinstance(node, _DATA) for node in nodes
    )
