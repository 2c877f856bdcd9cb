"""globals() and __dict__, in the uses that need no live dict."""

import ast
import builtins

from schema_fast.compiler import primitives as p
from schema_fast.compiler.ir import Operand, Variable
from schema_fast.compiler.lower.builder import Builder
from schema_fast.compiler.manifest import Slot

_READING_METHODS = ("copy", "get", "items", "keys", "values")
_COPYING_FUNCTIONS = ("builtins.dict", "copy.copy", "copy.deepcopy")


def global_by_name(b: Builder, namespace: ast.expr, key: ast.expr) -> Operand | None:
    """The slot that `globals()[key]` would read, whose value may be absent."""
    match namespace, key:
        case ast.Call(function, [], []), ast.Constant(str(name)) if (
            b.library_name(function) == "builtins.globals"
        ):
            if not hasattr(builtins, name):
                b.program.reach_global(b.module, name)
                return b.apply(p.MOVE, b.program.slot(Slot("global", name, b.module.name)))
    return None


def _attributes_owner(b: Builder, node: ast.expr) -> ast.expr | None:
    match node:
        case ast.Attribute(owner, "__dict__"):
            return owner
        case ast.Call(function, [owner], []) if b.library_name(function) == "builtins.vars":
            return owner
    return None


def _is_only_read(b: Builder, node: ast.expr) -> bool:
    match b.module.scopes.parents[node]:
        case ast.keyword(arg=None) | ast.Compare() | ast.Subscript(ctx=ast.Load()):
            return True
        case ast.Dict(keys, values):
            return keys[values.index(node)] is None if node in values else False
        case ast.Attribute(attr=name):
            return name in _READING_METHODS
        case ast.Call(function):
            return (
                getattr(function, "attr", None) == "update" or b.library_name(function) in _COPYING_FUNCTIONS
            )
    return False


def namespace_use(b: Builder, node: ast.expr) -> Operand | None:
    if (owner := _attributes_owner(b, node)) and _is_only_read(b, node):
        return b.apply(p.COPY_ATTRIBUTES, b.value(owner))
    match node:
        case ast.Call(ast.Attribute(target, "update"), [source], []) if owner := _attributes_owner(b, target):
            return b.apply(p.UPDATE_ATTRIBUTES, b.value(owner), b.value(source))
        case ast.Call(ast.Attribute(namespace, "get"), [key, *default], []) if len(default) < 2:
            if found := global_by_name(b, namespace, key):
                return _or_else(b, found, b.value(default[0]) if default else p.NONE)
        case ast.Subscript(namespace, key) if found := global_by_name(b, namespace, key):
            return b.apply(p.BOUND, found)
    return None


def _or_else(b: Builder, found: Operand, otherwise: Operand) -> Operand:
    b.move(result := Variable(), found)
    with b.when(b.apply(p.IS_ABSENT, found)):
        b.move(result, otherwise)
    return result
