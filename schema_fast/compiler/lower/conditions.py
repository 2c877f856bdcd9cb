"""Comparisons and logic. Where only an expression's truth is wanted, no bool object is made."""

import ast

from schema_fast.compiler import primitives as p
from schema_fast.compiler.ir import Operand, Type, Variable
from schema_fast.compiler.lower.builder import Builder, lower_condition, lower_expression
from schema_fast.compiler.lower.loops import set_constant
from schema_fast.compiler.lower.namespaces import global_by_name
from schema_fast.compiler.lower.targets import has_star

_MOST_UNROLLED = 4


@lower_condition.register
def _negation(node: ast.UnaryOp, b: Builder) -> Operand:
    if isinstance(node.op, ast.Not):
        return b.apply(p.NOT, b.condition(node.operand))
    return b.apply(p.TRUTH, b.value(node))


def _logic(node: ast.BoolOp, b: Builder, result: Variable) -> Operand:
    stop = b.exit_unless if isinstance(node.op, ast.And) else b.exit_if
    with b.block() as decided:
        for operand in node.values:
            if operand is node.values[-1]:
                b.move(result, b.condition(operand) if result.type is Type.BOOL else b.value(operand))
            else:
                stop(_kept_and_tested(b, operand, result), decided)
    return result


def _kept_and_tested(b: Builder, node: ast.expr, result: Variable) -> Operand:
    if isinstance(node, ast.Compare) and result.type is not Type.BOOL:
        _chain(node, b, result, truth := Variable(type=Type.BOOL))
        return truth
    b.move(result, b.condition(node) if result.type is Type.BOOL else b.value(node))
    return _truth(b, result)


def _truth(b: Builder, result: Variable) -> Operand:
    return result if result.type is Type.BOOL else b.apply(p.TRUTH, result)


def _chain(node: ast.Compare, b: Builder, result: Variable, truth: Variable | None = None) -> Operand:
    """Also sets `truth`, if there is one."""
    left = b.value(node.left)
    with b.block() as decided:
        for operator, comparator in zip(node.ops, node.comparators, strict=True):
            is_last = comparator is node.comparators[-1]
            is_tested = truth or not is_last
            holds: Operand | None
            if is_tested and result.type is not Type.BOOL and type(operator) in p.COMPARE_INTO:
                right = b.value(comparator)
                b.move(result, p.NONE)  # So that it is not taken for an int.
                holds, left = b.apply(p.COMPARE_INTO[type(operator)], result, left, right), right
            else:
                left = _link(b, node, operator, left, comparator, result)
                holds = _truth(b, result) if is_tested else None
            if truth and holds:
                b.move(truth, holds)
            if holds and not is_last:
                b.exit_unless(holds, decided)
    return result


def _link(
    b: Builder, node: ast.Compare, operator: ast.cmpop, left: Operand, comparator: ast.expr, result: Variable
) -> Operand:
    """One comparison of a chain. Returns the left side of the next."""
    if comparator is node.comparators[-1] and isinstance(operator, ast.In | ast.NotIn):
        found = global_by_name(b, comparator, node.left) if len(node.ops) == 1 else None
        outcome = b.apply(p.NOT, b.apply(p.IS_ABSENT, found)) if found else _membership(b, left, comparator)
    else:
        right = b.value(comparator)
        outcome, left = _compare(b, operator, left, right, result.type), right
    if isinstance(operator, ast.NotIn | ast.IsNot):
        outcome = b.apply(p.NOT, outcome)
    b.move(result, outcome if outcome.type is result.type else b.apply(p.BOOLEAN, outcome))
    return left


def _compare(b: Builder, operator: ast.cmpop, left: Operand, right: Operand, wanted: Type) -> Operand:
    if isinstance(operator, ast.In | ast.NotIn):
        return b.apply(p.CONTAINS, right, left)
    if isinstance(operator, ast.Is | ast.IsNot):
        has_singleton = {left, right} & {p.NONE, b.constant(True), b.constant(False)}
        return b.apply(p.SAME_BITS if has_singleton else p.IDENTICAL, left, right)
    return b.apply((p.HOLDS if wanted is Type.BOOL else p.COMPARE)[type(operator)], left, right)


def _membership(b: Builder, item: Operand, container: ast.expr) -> Operand:
    parts = container.elts if isinstance(container, ast.Tuple | ast.List) else []
    if not 0 < len(parts) <= _MOST_UNROLLED or has_star(parts):
        return b.apply(p.CONTAINS, set_constant(b, container) or b.value(container), item)
    candidates = [b.value(part) for part in parts]
    found = Variable(type=Type.BOOL)
    with b.block() as decided:
        for candidate in candidates:
            b.move(found, b.apply(p.EQUAL, candidate, item))
            b.exit_if(found, decided)
    return found


lower_expression.register(ast.BoolOp, lambda node, b: _logic(node, b, Variable()))
lower_expression.register(ast.Compare, lambda node, b: _chain(node, b, Variable()))
lower_condition.register(ast.BoolOp, lambda node, b: _logic(node, b, Variable(type=Type.BOOL)))
lower_condition.register(ast.Compare, lambda node, b: _chain(node, b, Variable(type=Type.BOOL)))
