"""Finds the unknowns that a model declares inside its functions, where no step may have come to them yet."""

import ast
from types import CodeType

from schema_fast.compiler.module import GIVEN_VALUES
from schema_fast.compiler.scopes import Scopes
from schema_fast.engine.unknowns import NAME, declares_unknowns, is_declaration

_PURE = {"range", "list", "tuple"}


def inline_declarations(source: str) -> list[CodeType]:
    """Those that mean the same wherever they stand, to be evaluated once the top level has run."""
    scopes = Scopes(ast.parse(source if declares_unknowns(source) else ""))
    top = scopes.module

    def is_constant(node: ast.AST) -> bool:
        match node:
            case ast.Name(name) if bound := top.bindings.get(name):
                is_bound_once = [scopes.around[each] for each in bound] == [top]
                return name != NAME and is_bound_once and scopes.owner_of(node) is top
            case ast.Name(name):
                return scopes.owner_of(node) is top and (name == NAME or name not in GIVEN_VALUES)
            case ast.Call(function):
                return isinstance(function, ast.Name) and function.id in _PURE
        return not isinstance(node, ast.Attribute | ast.Yield | ast.YieldFrom | ast.Await)

    calls = [
        call
        for call, scope in scopes.around.items()
        if isinstance(call, ast.Call) and is_declaration(call)
        if any(isinstance(each.node, ast.FunctionDef | ast.Lambda) for each in scope.enclosing())
        if all(node is call or is_constant(node) for node in ast.walk(call))
    ]
    return [compile(ast.Expression(call), "<declaration>", "eval") for call in calls]
