"""Function bodies, closures and generators."""

import ast

from schema_fast.compiler import ir
from schema_fast.compiler import primitives as p
from schema_fast.compiler.ir import Operand, Variable
from schema_fast.compiler.lower.builder import Builder, lower_expression, lower_statement
from schema_fast.compiler.lower.loops import comprehend, each, open_source, over
from schema_fast.compiler.lower.targets import built, declare_variables, store_name
from schema_fast.compiler.program import Program
from schema_fast.compiler.scopes import FunctionNode, defaults_of, parameters_of


def lower_function(program: Program, function: ir.Function) -> None:
    b, node = Builder(program, function), function.node
    if isinstance(node, ast.GeneratorExp):
        function.parameters = [iterator := Variable()]
        b.at_line(node.lineno)
        comprehend(b, node, over(b, iterator), lambda: _yield(b, node, b.value(node.elt)))
    else:
        declare_variables(b, node)
        for parameter in parameters_of(node):
            function.parameters.append(given := Variable())
            store_name(b, parameter.arg, parameter, given)
        if isinstance(node, ast.Lambda):
            b.at_line(node.lineno)
            b.emit(ir.Return(b.value(node.body)))
        else:
            for statement in node.body:
                function.starts[statement] = len(function.body)
                b.run([statement])
    b.emit(ir.Return(p.NONE))


def _close(b: Builder, node: FunctionNode) -> Operand:
    defaults = [b.value(default) if default else p.ABSENT for default in defaults_of(node)]
    names = b.constant(tuple(parameter.arg for parameter in parameters_of(node)[: len(defaults)]))
    function = b.program.reach(b.module, node, escapes=True)
    b.emit(ir.Close(target := Variable(), function, names, defaults if set(defaults) - {p.ABSENT} else []))
    return target


@lower_expression.register
def _lambda(node: ast.Lambda, b: Builder) -> Operand:
    return _close(b, node)


@lower_statement.register
def _definition(node: ast.FunctionDef, b: Builder) -> None:
    decorators = [b.value(decorator) for decorator in node.decorator_list]
    function = _close(b, node)
    for decorator in reversed(decorators):
        function = b.apply(p.CALL, decorator, function)
    store_name(b, node.name, node, function)


@lower_expression.register
def _generator(node: ast.GeneratorExp, b: Builder) -> Operand:
    iterator = b.apply(p.MAKE_ITERATOR, b.value(node.generators[0].iter))
    b.emit(ir.Close(function := Variable(), b.program.reach(b.module, node, escapes=True), p.ABSENT, []))
    return b.apply(p.CALL, function, iterator)


def _yield(b: Builder, node: ast.expr, item: Operand) -> None:
    b.function.is_generator = True
    if b.closing_shows:
        b.unsupported(node, "yield inside a try with finally or a bare except", "catch Exception instead")
    else:
        b.emit(ir.Yield(item))


@lower_expression.register
def _yield_one(node: ast.Yield, b: Builder) -> Operand:
    _yield(b, node, b.value(node.value) if node.value else p.NONE)
    return p.NONE


@lower_expression.register
def _yield_from(node: ast.YieldFrom, b: Builder) -> Operand:
    with each(b, open_source(b, node.value)) as item:
        _yield(b, node, built(b, item))
    if isinstance(b.module.scopes.parents[node], ast.Expr):
        return p.NONE
    return b.unsupported(node, "the value of `yield from`")
