"""Rewrites that let a mark see which way the code goes, and keep every value as it was."""

import ast
from collections.abc import Callable
from typing import Any

from schema_fast.engine.syntax import placed

type Note = Callable[[bool, ast.expr], ast.expr]
"""Marks an expression as being on the true side, or the false."""


def open_block(block: list[ast.stmt], like: Any, mark: Callable[[ast.expr], ast.expr]) -> None:
    has_docstring = bool(block) and isinstance(getattr(block[0], "value", None), ast.Constant)
    place = has_docstring and isinstance(block[0], ast.Expr)
    block.insert(place, placed(ast.Expr(mark(placed(ast.Constant(None), like))), like))


def _tested(note: Note, test: ast.expr) -> ast.expr:
    """test  =>  True if test else False"""
    sides = (note(truth, placed(ast.Constant(truth), test)) for truth in (True, False))
    return placed(ast.IfExp(test, *sides), test)


def _tested_and_passed(note: Note, operand: ast.expr) -> ast.expr:
    """operand  =>  kept if (kept := operand) else kept"""
    keeping, kept = _kept(operand)
    return placed(ast.IfExp(keeping, note(True, kept), note(False, kept)), operand)


def _passed(note: Note, value: ast.expr) -> ast.expr:
    """Nothing asks for this value's truth, and an array has none. So what is no bool takes both sides."""
    keeping, kept = _kept(value)

    def choice(left: ast.expr, operator: ast.cmpop, right: bool | str, *sides: ast.expr) -> ast.expr:
        test = placed(ast.Compare(left, [operator], [placed(ast.Constant(right), value)]), value)
        return placed(ast.IfExp(test, *sides), value)

    kind: ast.expr = kept
    for name in ("__class__", "__name__"):
        kind = placed(ast.Attribute(kind, name, ast.Load()), value)
    true, false = note(True, kept), note(False, kept)
    of_numpy = placed(ast.IfExp(kept, true, false), value)
    rest = choice(kind, ast.Eq(), "bool", of_numpy, note(True, false))
    return choice(keeping, ast.Is(), True, true, choice(kept, ast.Is(), False, false, rest))


def _kept(value: ast.expr) -> tuple[ast.expr, ast.expr]:
    name = f"_value_{value.lineno}_{value.col_offset}"
    keeping = ast.NamedExpr(placed(ast.Name(name, ast.Store()), value), value)
    return placed(keeping, value), placed(ast.Name(name, ast.Load()), value)


FORKS = {"tested": _tested, "tested and passed": _tested_and_passed, "passed": _passed}
"""By what the model does with the expression."""
