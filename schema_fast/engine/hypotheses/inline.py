"""Finds the unknowns that a model declares inside its functions, where no step may have come to them yet."""

import ast
from collections import defaultdict
from types import CodeType

from schema_fast.compiler.module import GIVEN_VALUES
from schema_fast.engine.unknowns import NAME, bound_name, declares_unknowns, is_declaration

_PURE = {"range", "list", "tuple"}


def inline_declarations(source: str) -> list[CodeType]:
    """Those that mean the same wherever they stand, to be evaluated once the top level has run."""
    if not declares_unknowns(source):
        return []
    tree = ast.parse(source)
    inside = {
        node
        for function in ast.walk(tree)
        if isinstance(function, ast.FunctionDef | ast.Lambda)
        for node in ast.walk(function)
        if node is not function
    }
    bindings = defaultdict(list)
    for node in ast.walk(tree):
        bindings[bound_name(node)].append(node)

    def is_constant(node: ast.AST) -> bool:
        match node:
            case ast.Name(name) if bound := bindings[name]:
                return len(bound) == 1 and bound[0] not in inside
            case ast.Name(name):
                return name == NAME or name not in GIVEN_VALUES
            case ast.Call(function):
                return isinstance(function, ast.Name) and function.id in _PURE
        return not isinstance(node, ast.Attribute | ast.Yield | ast.YieldFrom | ast.Await)

    calls = [
        call
        for call in inside
        if isinstance(call, ast.Call) and is_declaration(call) and not bindings[NAME]
        if all(node is call or is_constant(node) for node in ast.walk(call))
    ]
    calls.sort(key=lambda call: (call.lineno, call.col_offset))
    return [compile(ast.Expression(call), "<declaration>", "eval") for call in calls]
