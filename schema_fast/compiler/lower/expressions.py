"""Names, operators, subscripts, attributes and f-strings."""

import ast

from schema_fast.compiler import catalogue
from schema_fast.compiler import primitives as p
from schema_fast.compiler.ir import Immediate, Operand, Variable
from schema_fast.compiler.lower.builder import Builder, lower_expression, number
from schema_fast.compiler.lower.namespaces import namespace_use
from schema_fast.compiler.lower.targets import load_name, slice_bounds, store_name
from schema_fast.compiler.module import Constant, Library


def known_value(b: Builder, node: ast.expr) -> Operand | None:
    match b.meaning(node):
        case Constant(value):
            return b.constant(value)
        case Library(dotted):
            is_name = dotted.startswith("builtins.") and isinstance(node, ast.Name)
            return b.apply(p.DEFINED if is_name else p.BOUND, b.program.reach_library(dotted))
    return None


def repeated_item(node: ast.expr) -> tuple[ast.expr, ast.expr] | None:
    """The two parts of `[item] * count`."""
    match node:
        case ast.BinOp(ast.List([item]), ast.Mult(), count) if not isinstance(item, ast.Starred):
            return item, count
    return None


def may_grow(b: Builder, operator: ast.operator, *operands: ast.expr) -> bool:
    """Whether it multiplies by a large constant, as hashes do on their way past 63 bits."""
    meanings = [b.module.meaning(operand) for operand in operands]
    factors = [meaning.value for meaning in meanings if isinstance(meaning, Constant)]
    return isinstance(operator, ast.Mult) and any(
        type(factor) is int and abs(factor) > 2**16 for factor in factors
    )


@lower_expression.register
def _constant(node: ast.Constant, b: Builder) -> Operand:
    if node.value is ...:
        return Immediate("Ellipsis")
    return known_value(b, node) or b.unsupported(node, f"a {type(node.value).__name__} constant")


@lower_expression.register
def _name(node: ast.Name, b: Builder) -> Operand:
    return known_value(b, node) or load_name(b, node.id, node)


@lower_expression.register
def _walrus(node: ast.NamedExpr, b: Builder) -> Operand:
    store_name(b, node.target.id, node.target, value := b.value(node.value))
    return value


@lower_expression.register
def _attribute(node: ast.Attribute, b: Builder) -> Operand:
    return (
        known_value(b, node)
        or namespace_use(b, node)
        or b.apply(p.GET_ATTRIBUTE, b.value(node.value), b.attribute_name(node))
    )


@lower_expression.register
def _binary(node: ast.BinOp, b: Builder) -> Operand:
    if isinstance(node.op, ast.MatMult):
        return b.apply(
            p.CALL, b.program.reach_library("numpy.matmul"), b.value(node.left), b.value(node.right)
        )
    if parts := repeated_item(node):
        return b.apply(p.REPEAT_ITEM, *map(b.value, parts))
    primitive = p.binary(node.op, may_grow=may_grow(b, node.op, node.left, node.right))
    return known_value(b, node) or b.apply(primitive, b.value(node.left), b.value(node.right))


@lower_expression.register
def _unary(node: ast.UnaryOp, b: Builder) -> Operand:
    if isinstance(node.op, ast.Not):
        return b.apply(p.BOOLEAN, b.condition(node))
    return known_value(b, node) or b.apply(p.UNARY[type(node.op)], b.value(node.operand))


@lower_expression.register
def _choice(node: ast.IfExp, b: Builder) -> Operand:
    result = Variable()
    with b.when(b.condition(node.test)) as branch:
        b.move(result, b.value(node.body))
    with b.into(branch.orelse):
        b.move(result, b.value(node.orelse))
    return result


@lower_expression.register
def _slice(node: ast.Slice, b: Builder) -> Operand:
    return b.apply(p.MAKE_SLICE, *slice_bounds(b, node), b.value(node.step) if node.step else p.NONE)


def get_item(b: Builder, container: Operand, key: Operand, key_node: ast.expr) -> Operand:
    match b.module.meaning(key_node):
        case Constant(str()):
            return b.apply(p.GET_NAMED, container, key)
        case Constant(0 | 1 as index) if type(index) is int:
            return b.apply(p.GET_COORDINATE, container, key)
    return b.apply(p.GET_ITEM, container, key)


@lower_expression.register
def _subscript(node: ast.Subscript, b: Builder) -> Operand:
    if result := namespace_use(b, node):
        return result
    if (dotted := b.library_name(node.value)) and catalogue.library_function(f"{dotted}.getitem"):
        return b.apply(p.CALL, b.program.reach_library(f"{dotted}.getitem"), b.value(node.slice))
    if dotted == "numpy.s_":
        return b.value(node.slice)
    container = b.value(node.value)
    if isinstance(node.slice, ast.Slice) and not node.slice.step:
        return b.apply(p.GET_SLICE, container, *slice_bounds(b, node.slice))
    key = b.value(node.slice)
    if isinstance(node.value, ast.Subscript) and not isinstance(key, Immediate):
        return b.apply(p.GET_CELL, container, key)
    return get_item(b, container, key, node.slice)


@lower_expression.register
def _fstring(node: ast.JoinedStr, b: Builder) -> Operand:
    return b.apply(p.JOIN_FIELDS, *map(b.value, node.values)) if node.values else b.constant("")


@lower_expression.register
def _field(node: ast.FormattedValue, b: Builder) -> Operand:
    value = b.value(node.value)
    specification = b.value(node.format_spec) if node.format_spec else b.constant("")
    conversion = {-1: 0, ord("a"): ord("r")}.get(node.conversion, node.conversion)
    return b.apply(p.FORMAT_FIELD, value, number(conversion), specification)
