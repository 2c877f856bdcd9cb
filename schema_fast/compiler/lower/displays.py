"""Tuples, lists, sets and dicts, written out or as comprehensions."""

import ast

from schema_fast.compiler import primitives as p
from schema_fast.compiler.ir import Immediate, Operand, Primitive
from schema_fast.compiler.lower.builder import Builder, lower_expression
from schema_fast.compiler.lower.expressions import known_value
from schema_fast.compiler.lower.loops import comprehend_all, set_constant
from schema_fast.compiler.lower.targets import built, has_star
from schema_fast.compiler.manifest import Slot
from schema_fast.compiler.program import constant_source


def _gather(b: Builder, parts: list[ast.expr], into: Operand, add: Primitive, add_all: Primitive) -> Operand:
    for part in parts:
        if isinstance(part, ast.Starred):
            b.do(add_all, into, b.value(part.value))
        else:
            b.do(add, into, b.value(part))
    return into


def list_from(b: Builder, parts: list[ast.expr]) -> Operand:
    if not parts or has_star(parts):
        return _gather(b, parts, b.apply(p.EMPTY_LIST), p.PUSH, p.EXTEND)
    if (constants := b.constants(parts)) is not None:
        return b.apply(p.TO_LIST, b.constant(constants))
    return b.apply(p.LIST_OF, *map(b.value, parts))


def dict_with_keys(b: Builder, keys: list[object], values: list[ast.expr]) -> Operand:
    """The keys are distinct constants, so their index is built once and shared."""
    prototype = ", ".join(f"{constant_source(key)}: None" for key in keys)
    return b.apply(p.DICT_LIKE, b.program.slot(Slot("constant", f"{{{prototype}}}")), *map(b.value, values))


@lower_expression.register
def _tuple(node: ast.Tuple, b: Builder) -> Operand:
    if has_star(node.elts):
        return b.apply(p.TO_TUPLE, list_from(b, node.elts))
    return known_value(b, node) or built(b, tuple(map(b.value, node.elts)))


@lower_expression.register
def _list(node: ast.List, b: Builder) -> Operand:
    return list_from(b, node.elts)


@lower_expression.register
def _set(node: ast.Set, b: Builder) -> Operand:
    result = b.apply(p.EMPTY_SET)
    if len(node.elts) > 2 and (constant := set_constant(b, node)):
        b.do(p.SET_UPDATE, result, constant)
        return result
    return _gather(b, node.elts, result, p.SET_ADD, p.SET_UPDATE)


@lower_expression.register
def _dict(node: ast.Dict, b: Builder) -> Operand:
    keys = b.constants([key for key in node.keys if key])
    if keys and len(set(keys)) == len(node.keys):
        return dict_with_keys(b, keys, node.values)
    result = b.apply(p.EMPTY_DICT)
    for key, value in zip(node.keys, node.values, strict=True):
        if key:
            b.do(p.INSERT, result, b.value(key), b.value(value))
        else:
            b.do(p.MERGE, result, b.value(value))
    return result


def _row_copy(b: Builder, node: ast.ListComp | ast.GeneratorExp) -> str | None:
    """Spots `[row[:] for row in grid]` and its like."""
    match node.generators:
        case [ast.comprehension(target=ast.Name(row), ifs=[])]:
            match node.elt:
                case ast.Subscript(ast.Name(name), ast.Slice(None, None, None)) if name == row:
                    return "Slice"
                case ast.Call(ast.Attribute(ast.Name(name), "copy"), [], []) if name == row:
                    b.program.reach_attribute("copy")
                    return "Method"
                case ast.Call(function, [ast.Name(name)], []) if name == row:
                    return "List" if b.library_name(function) == "builtins.list" else None
    return None


def collect_list(node: ast.ListComp | ast.GeneratorExp, b: Builder) -> Operand:
    if how := _row_copy(b, node):
        return b.apply(p.COPY_ROWS, Immediate(f"RowCopy::{how}"), b.value(node.generators[0].iter))
    result = b.apply(p.START_LIST)
    comprehend_all(b, node, lambda: b.do(p.COLLECT, result, b.value(node.elt)))
    return b.apply(p.FINISH_LIST, result)


lower_expression.register(ast.ListComp, collect_list)


@lower_expression.register
def _set_comprehension(node: ast.SetComp, b: Builder) -> Operand:
    result = b.apply(p.EMPTY_SET)
    comprehend_all(b, node, lambda: b.do(p.SET_ADD, result, b.value(node.elt)))
    return result


@lower_expression.register
def _dict_comprehension(node: ast.DictComp, b: Builder) -> Operand:
    result = b.apply(p.EMPTY_DICT)
    comprehend_all(b, node, lambda: b.do(p.INSERT, result, b.value(node.key), b.value(node.value)))
    return result
