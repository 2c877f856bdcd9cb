"""Names, and assignment to any kind of target."""

import ast

from schema_fast.compiler import ir
from schema_fast.compiler import primitives as p
from schema_fast.compiler.ir import Operand, Variable
from schema_fast.compiler.lower.builder import Builder, number
from schema_fast.compiler.manifest import Slot
from schema_fast.compiler.module import Constant

type Item = Operand | tuple[Item, ...]
"""A tuple that is about to be unpacked need never be built."""


def built(b: Builder, item: Item) -> Operand:
    if not isinstance(item, tuple):
        return item
    return b.apply(p.PAIR_OF if len(item) == 2 else p.TUPLE_OF, *(built(b, part) for part in item))


def has_star(nodes: list[ast.expr]) -> bool:
    return any(isinstance(node, ast.Starred) for node in nodes)


def declare_variables(b: Builder, node: ast.AST) -> None:
    scope = b.module.scopes.opened_by[node]
    for name in scope.bindings:
        b.emit(ir.Declare(scope.variable(name)))


def load_name(b: Builder, name: str, site: ast.AST) -> Operand:
    scopes = b.module.scopes
    owner = scopes.owner(name, scopes.around[site])
    if owner is scopes.module:
        b.program.reach_global(b.module, name)
        return b.apply(p.DEFINED, b.program.slot(Slot("global", name, b.module.name)))
    b.emit(ir.Load(target := Variable(), owner.variable(name)))
    return target


def store_name(b: Builder, name: str, site: ast.AST, source: Operand | None) -> None:
    scopes = b.module.scopes
    owner = scopes.owner(name, scopes.around[site])
    if owner is scopes.module:
        b.do(p.STORE_GLOBAL, b.program.slot(Slot("global", name, b.module.name)), source or p.ABSENT)
    else:
        b.emit(ir.Store(owner.variable(name), source))


def slice_bounds(b: Builder, bounds: ast.Slice) -> list[Operand]:
    return [b.value(bound) if bound else p.NONE for bound in (bounds.lower, bounds.upper)]


def item_setter(b: Builder, target: ast.Subscript) -> ir.Primitive:
    key = b.module.meaning(target.slice)
    return p.SET_NAMED if isinstance(key, Constant) and isinstance(key.value, str) else p.SET_ITEM


def assign(b: Builder, target: ast.expr, item: Item) -> None:
    match target:
        case ast.Name():
            store_name(b, target.id, target, built(b, item))
        case ast.Tuple() | ast.List():
            for part, value in zip(target.elts, unpack(b, target.elts, item), strict=True):
                assign(b, part, value)
        case ast.Starred():
            assign(b, target.value, item)
        case ast.Attribute():
            b.do(p.SET_ATTRIBUTE, b.value(target.value), b.attribute_name(target), built(b, item))
        case ast.Subscript(slice=ast.Slice(step=None) as bounds):
            b.do(p.SET_SLICE, b.value(target.value), *slice_bounds(b, bounds), built(b, item))
        case ast.Subscript():
            b.do(item_setter(b, target), b.value(target.value), b.value(target.slice), built(b, item))


def unpack(b: Builder, targets: list[ast.expr], item: Item) -> tuple[Item, ...]:
    star = next((i for i, target in enumerate(targets) if isinstance(target, ast.Starred)), None)
    if isinstance(item, tuple) and len(item) == len(targets) and star is None:
        return item
    return unpack_value(b, built(b, item), len(targets), star)


def unpack_value(b: Builder, source: Operand, count: int, star: int | None) -> tuple[Operand, ...]:
    if star is not None:
        whole = b.apply(p.UNPACK_AROUND_STAR, source, number(star), number(count - star - 1))
    elif count == 2:
        two = b.apply(p.UNPACK_TWO, source)
        return b.apply(p.FIRST_OF_TWO, two), b.apply(p.SECOND_OF_TWO, two)
    else:
        whole = b.apply(p.UNPACK, source, number(count))
    return tuple(b.apply(p.UNPACKED, whole, number(index)) for index in range(count))
