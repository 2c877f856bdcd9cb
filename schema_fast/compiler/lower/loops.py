"""Iteration. A loop over range(), enumerate(), zip() or a dict's items builds no iterator and no tuples."""

import ast
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from schema_fast.compiler import ir
from schema_fast.compiler import primitives as p
from schema_fast.compiler.ir import Immediate, Operand, Variable
from schema_fast.compiler.lower.builder import Builder
from schema_fast.compiler.lower.targets import Item, assign, declare_variables, has_star
from schema_fast.compiler.manifest import Slot
from schema_fast.compiler.scopes import Comprehension
from schema_fast.compiler.set_constants import folded_set

Source = Callable[[ir.Block], Item]
"""Emits the code that takes the next item, or exits the block if there is none."""


def set_constant(b: Builder, node: ast.expr) -> Immediate | None:
    """The frozenset that CPython's compiler puts in place of a display of constants."""
    if not isinstance(node, ast.Set) or folded_set(source := ast.unparse(node)) is None:
        return None
    return b.program.slot(Slot("set", source, b.module.name))


def open_source(b: Builder, node: ast.expr) -> Source:
    if isinstance(node, ast.Call) and not has_star(node.args) and (source := _open_call(b, node)):
        return source
    if isinstance(node, ast.Tuple | ast.List) and (constants := b.constants(node.elts)) is not None:
        return over(b, b.constant(constants))
    return over(b, set_constant(b, node) or b.value(node))


def over(b: Builder, iterable: Operand) -> Source:
    return _pulling(b, b.apply(p.ITERATE, iterable))


def _pulling(b: Builder, cursor: Variable, advance: ir.Primitive = p.ADVANCE) -> Source:
    def pull(end: ir.Block) -> Item:
        item = b.apply(advance, cursor)
        b.exit_if(b.apply(p.IS_ABSENT, item), end)
        return item

    return pull


def _open_call(b: Builder, call: ast.Call) -> Source | None:
    keywords = {keyword.arg: keyword.value for keyword in call.keywords}
    match b.library_name(call.func), call.args, list(keywords):
        case "builtins.range", [_] | [_, _] | [_, _, _], []:
            return _open_range(b, [b.value(argument) for argument in call.args])
        case ("builtins.enumerate", [iterable], [] | ["start"]) | ("builtins.enumerate", [iterable, _], []):
            return _open_enumerate(b, iterable, next(iter([*call.args[1:], *keywords.values()]), None))
        case "builtins.zip", [_, *_], []:
            sources = [open_source(b, argument) for argument in call.args]
            return lambda end: tuple(source(end) for source in sources)
    match call:
        case ast.Call(ast.Attribute(mapping, "items" | "values" | "keys" as part), [], []):
            if part not in b.program.attribute_names:
                return _open_dict(b, mapping, part)
    return None


def _open_range(b: Builder, bounds: list[Operand]) -> Source:
    start, stop, step = [*([b.constant(0)] if len(bounds) == 1 else []), *bounds, b.constant(1)][:3]
    counter = b.apply(p.COUNT_RANGE, start, stop, step)

    def pull(end: ir.Block) -> Item:
        b.exit_unless(b.apply(p.COUNT_ON, counter), end)
        return b.apply(p.COUNTED, counter)

    return pull


def _open_enumerate(b: Builder, iterable: ast.expr, start: ast.expr | None) -> Source:
    source = open_source(b, iterable)
    b.move(count := Variable(), b.apply(p.TO_INDEX, b.value(start)) if start else b.constant(0))

    def pull(end: ir.Block) -> Item:
        item, index = source(end), b.apply(p.MOVE, count)
        b.move(count, b.apply(p.binary(ast.Add()), count, b.constant(1)))
        return index, item

    return pull


def _open_dict(b: Builder, mapping: ast.expr, part: str) -> Source:
    cursor = b.apply(p.ITERATE_DICT, b.value(mapping))

    def pull(end: ir.Block) -> Item:
        key = _pulling(b, cursor, p.ADVANCE_KEY)(end)
        if part == "keys":
            return key
        value = b.apply(p.CURRENT_VALUE, cursor)
        return value if part == "values" else (key, value)

    return pull


@contextmanager
def each(b: Builder, source: Source) -> Iterator[Item]:
    with b.block() as end, b.loop():
        yield source(end)


def comprehend(b: Builder, node: Comprehension, first: Source, innermost: Callable[[], None]) -> None:
    """Runs the comprehension's loops in place. `first` is its outermost iterable, opened already."""

    def nest(clauses: list[ast.comprehension], source: Source) -> None:
        clause, *rest = clauses
        with each(b, source) as item, b.block() as skip:
            assign(b, clause.target, item)
            for test in clause.ifs:
                b.exit_unless(b.condition(test), skip)
            if rest:
                nest(rest, open_source(b, rest[0].iter))
            else:
                innermost()

    if isinstance(node, ast.GeneratorExp):
        b.function.frames += 2
    declare_variables(b, node)
    nest(node.generators, first)


def comprehend_all(b: Builder, node: Comprehension, innermost: Callable[[], None]) -> None:
    comprehend(b, node, open_source(b, node.generators[0].iter), innermost)
