"""Assignments, branches and loops."""

import ast

from schema_fast.compiler import catalogue, ir
from schema_fast.compiler import primitives as p
from schema_fast.compiler.lower.builder import Builder, LoopExits, lower_statement, number
from schema_fast.compiler.lower.expressions import get_item, may_grow, repeated_item
from schema_fast.compiler.lower.fills import try_fill
from schema_fast.compiler.lower.loops import each, open_source
from schema_fast.compiler.lower.targets import (
    Item,
    assign,
    has_star,
    item_setter,
    load_name,
    slice_bounds,
    store_name,
)
from schema_fast.compiler.module import Library

# A pass through a while loop is charged as this many items of a for loop, as its body is seldom short.
_WHILE_FUEL = 8


@lower_statement.register
def _nothing(node: ast.Pass | ast.Global | ast.Nonlocal, b: Builder) -> None:
    pass


@lower_statement.register
def _expression(node: ast.Expr, b: Builder) -> None:
    if not isinstance(node.value, ast.Constant):
        b.value(node.value)


@lower_statement.register
def _import(node: ast.Import | ast.ImportFrom, b: Builder) -> None:
    """Uses of an imported name go straight to the library, so there is nothing to bind."""
    for alias in node.names:
        meaning = b.module.meaning_of_import(alias)
        if not isinstance(meaning, Library) or not catalogue.has_module(meaning.dotted.partition(".")[0]):
            b.unsupported(node, f"importing {alias.name} here", "import it at the top of the file")


def _item(b: Builder, node: ast.expr, target: ast.expr) -> Item:
    """The value, with its tuples left unbuilt where the target takes them apart."""
    match node, target:
        case ast.Tuple(values), ast.Tuple(parts) if len(values) == len(parts) and not has_star(
            values + parts
        ):
            return tuple(_item(b, value, part) for value, part in zip(values, parts, strict=True))
    return b.value(node)


@lower_statement.register
def _assignment(node: ast.Assign, b: Builder) -> None:
    match node.targets:
        case [ast.Subscript(container, ast.Slice(step=None) as bounds)] if parts := repeated_item(node.value):
            item, count = map(b.value, parts)
            b.do(p.FILL_SLICE, b.value(container), *slice_bounds(b, bounds), item, count)
        case [target]:
            assign(b, target, _item(b, node.value, target))
        case targets:
            value = b.value(node.value)
            for target in targets:
                assign(b, target, value)


@lower_statement.register
def _annotated(node: ast.AnnAssign, b: Builder) -> None:
    if node.value:
        assign(b, node.target, b.value(node.value))


@lower_statement.register
def _augmented(node: ast.AugAssign, b: Builder) -> None:
    operator = p.binary(node.op, in_place=True, may_grow=may_grow(b, node.op, node.value))
    match target := node.target:
        case ast.Name(name):
            store_name(b, name, target, b.apply(operator, load_name(b, name, target), b.value(node.value)))
        case ast.Attribute():
            owner, attribute = b.value(target.value), b.attribute_name(target)
            old = b.apply(p.GET_ATTRIBUTE, owner, attribute)
            b.do(p.SET_ATTRIBUTE, owner, attribute, b.apply(operator, old, b.value(node.value)))
        case ast.Subscript():
            container, key = b.value(target.value), b.value(target.slice)
            item = get_item(b, container, key, target.slice)
            b.do(item_setter(b, target), container, key, b.apply(operator, item, b.value(node.value)))


@lower_statement.register
def _deletion(node: ast.Delete, b: Builder) -> None:
    for target in node.targets:
        if isinstance(target, ast.Name):
            load_name(b, target.id, target)
            store_name(b, target.id, target, None)
        elif isinstance(target, ast.Subscript):
            b.do(p.DELETE_ITEM, b.value(target.value), b.value(target.slice))
        elif isinstance(target, ast.Attribute):
            b.do(p.DELETE_ATTRIBUTE, b.value(target.value), b.attribute_name(target))
        else:
            b.unsupported(target, "del of a tuple", "delete each by itself")


@lower_statement.register
def _branch(node: ast.If, b: Builder) -> None:
    with b.when(b.condition(node.test)) as branch:
        b.run(node.body)
    with b.into(branch.orelse):
        b.run(node.orelse)


def _loop_body(b: Builder, node: ast.For | ast.While, on_break: ir.Block) -> None:
    with b.block() as on_continue, b.within(LoopExits(on_break, on_continue)):
        b.run(node.body)


@lower_statement.register
def _for(node: ast.For, b: Builder) -> None:
    with b.block() as on_break:
        try_fill(b, node, on_break)
        with each(b, open_source(b, node.iter)) as item:
            assign(b, node.target, item)
            _loop_body(b, node, on_break)
        b.run(node.orelse)


@lower_statement.register
def _while(node: ast.While, b: Builder) -> None:
    with b.block() as on_break:
        with b.block() as finished, b.loop():
            b.at_line(node.lineno)
            b.do(p.SPEND, number(_WHILE_FUEL))
            if not (isinstance(node.test, ast.Constant) and node.test.value):
                b.exit_unless(b.condition(node.test), finished)
            _loop_body(b, node, on_break)
        b.run(node.orelse)


@lower_statement.register
def _leave_loop(node: ast.Break | ast.Continue, b: Builder) -> None:
    loop = next(construct for construct in reversed(b.enclosing) if isinstance(construct, LoopExits))
    b.jump(ir.Exit(loop.on_break if isinstance(node, ast.Break) else loop.on_continue), loop)


@lower_statement.register
def _return(node: ast.Return, b: Builder) -> None:
    b.jump(ir.Return(b.value(node.value) if node.value else p.NONE), None)
