"""Finds the variables that only ever hold small ints, across calls. Types only remove tag checks."""

from collections import defaultdict
from collections.abc import Iterator

from schema_fast.compiler import ir
from schema_fast.compiler.ir import Operand, Type, Variable

_ANYTHING: Operand = ir.Immediate("")


def infer_ints(functions: list[ir.Function]) -> None:
    """Takes every variable for an int, until something else is seen to flow into it."""
    feeds: dict[Operand, list[Variable]] = defaultdict(list)
    candidates: set[Variable] = set()
    for function in functions:
        for target, sources in _flows(function):
            if target.type is Type.VALUE:
                candidates.add(target)
                for source in sources:
                    feeds[source].append(target)
    candidates -= {
        product for function in functions for product in _products(function) if _feeds_itself(product, feeds)
    }
    refuted = [source for source in feeds if source not in candidates and source.type is not Type.INT]
    while refuted:
        for target in feeds.pop(refuted.pop(), []):
            if target in candidates:
                candidates.remove(target)
                refuted.append(target)
    for variable in candidates:
        variable.type = Type.INT


def _products(function: ir.Function) -> Iterator[Variable]:
    for statement in ir.walk(function.body):
        if isinstance(statement, ir.Apply) and statement.target and "Op::Mul" in statement.primitive.cpp:
            yield statement.target


def _feeds_itself(start: Variable, feeds: dict[Operand, list[Variable]]) -> bool:
    """A product that does, such as a hash or a bit mask under construction, soon outgrows a small int."""
    seen: set[Variable] = set()
    pending = [start]
    while pending and start not in seen:
        pending += (fresh := set(feeds.get(pending.pop(), ())) - seen)
        seen |= fresh
    return start in seen


def _flows(function: ir.Function) -> Iterator[tuple[Variable, list[Operand]]]:
    """Each target, with the operands that must be ints for it to be one."""
    if function.escapes:
        yield from ((parameter, [_ANYTHING]) for parameter in function.parameters)
    for statement in ir.walk(function.body):
        match statement:
            case ir.Apply(Variable() as target, primitive, operands):
                yield target, operands if primitive.keeps_ints else [_ANYTHING]
            case ir.Call(target, callee, operands):
                yield target, [callee.result]
                yield from (
                    (parameter, [operand])
                    for parameter, operand in zip(callee.parameters, operands, strict=True)
                )
            case ir.Load(target, variable):
                yield target, [variable]
            case ir.Store(variable, source):
                yield (
                    variable,
                    [_ANYTHING if variable.may_be_unbound or variable.is_captured else source or _ANYTHING],
                )
            case ir.Return(source):
                yield function.result, [_ANYTHING if function.is_generator else source]
            case ir.Close(target) | ir.Try(target):
                yield target, [_ANYTHING]
