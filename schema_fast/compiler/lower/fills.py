"""Loops that paint a run or a rectangle in one colour. The runtime does the regular case at one stroke.

for y in range(top, bottom):            for dy in range(h):
    grid[y][left:right] = [c] * w           for dx in range(w):
                                                grid[top + dy][left + dx] = c
"""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from schema_fast.compiler import ir
from schema_fast.compiler import primitives as p
from schema_fast.compiler.ir import Operand
from schema_fast.compiler.lower.builder import Builder
from schema_fast.compiler.lower.expressions import repeated_item
from schema_fast.compiler.lower.targets import has_star, store_name

_EXACT = (ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.Mod)


@dataclass
class _Sweep:
    """A loop over a range with no step."""

    target: ast.Name
    bounds: list[ast.expr]


def try_fill(b: Builder, loop: ast.For, done: ir.Block) -> None:
    """Emits a way to `done`, if the loop is a fill. It has no effect unless it gets there."""
    sweeps: list[_Sweep] = []
    inner: ast.stmt = loop
    while isinstance(inner, ast.For) and len(inner.body) == 1 and (sweep := _sweep(b, inner)):
        sweeps.append(sweep)
        inner = inner.body[0]
    match inner:
        case ast.Assign([ast.Subscript(ast.Subscript(ast.Name() as grid, row), across)], value):
            pass
        case _:
            return
    colour, width = value, None
    if isinstance(across, ast.Slice):
        if not (across.lower and across.upper and not across.step and (parts := repeated_item(value))):
            return
        colour, width = parts[0], [across.upper, parts[1]]
        across = across.lower
    names = [sweep.target.id for sweep in sweeps]
    moves = [_moved_by(index, names) for index in (row, across)]
    fixed = [colour, *(width or []), *(bound for sweep in sweeps for bound in sweep.bounds)]
    if (
        not sweeps
        or len(set(names)) < len(names)
        or sorted(name for name in moves if name) != sorted(names)
        or (width and moves[1])
        or not all(map(_is_arithmetic, [row, across, *fixed]))
        or any(name in names for part in (grid, *fixed) for name in _names(part))
        or sum(name in names for index in (row, across) for name in _names(index)) != len(names)
    ):
        return

    with b.block() as irregular:
        counts: dict[str | None, Operand] = {None: b.constant(1)}
        lasts = []
        for sweep in sweeps:
            first, stop = [b.constant(0), *(_int(b, bound, irregular) for bound in sweep.bounds)][-2:]
            b.exit_unless(b.apply(p.HOLDS[ast.Lt], first, stop), irregular)
            counts[sweep.target.id] = b.apply(p.binary(ast.Sub()), stop, first)
            lasts.append(b.apply(p.binary(ast.Sub()), stop, b.constant(1)))
            store_name(b, sweep.target.id, sweep.target, first)
        painted = _int(b, colour, irregular)
        top, left = _int(b, row, irregular), _int(b, across, irregular)
        columns = counts[moves[1]]
        if width:
            right, columns = (_int(b, part, irregular) for part in width)
            b.exit_unless(b.apply(p.SAME_BITS, b.apply(p.binary(ast.Add()), left, columns), right), irregular)
        b.exit_unless(
            b.apply(p.FILL_BLOCK, b.value(grid), top, counts[moves[0]], left, columns, painted), irregular
        )
        for sweep, last in zip(sweeps, lasts, strict=True):
            store_name(b, sweep.target.id, sweep.target, last)
        b.emit(ir.Exit(done))


def _sweep(b: Builder, loop: ast.For) -> _Sweep | None:
    match loop:
        case ast.For(ast.Name() as target, ast.Call(function, [_] | [_, _] as bounds, []), orelse=[]):
            if b.library_name(function) == "builtins.range" and not has_star(bounds):
                return _Sweep(target, bounds)
    return None


def _names(node: ast.expr) -> Iterator[str]:
    return (part.id for part in ast.walk(node) if isinstance(part, ast.Name))


def _moved_by(index: ast.expr, names: list[str]) -> str | None:
    """The loop variable that is a term of the sum, if there is one."""
    match index:
        case ast.Name(name) if name in names:
            return name
        case ast.BinOp(left, ast.Add(), right):
            return _moved_by(left, names) or _moved_by(right, names)
        case ast.BinOp(left, ast.Sub()):
            return _moved_by(left, names)
    return None


def _is_arithmetic(node: ast.expr) -> bool:
    match node:
        case ast.Name() | ast.Constant(int()) | ast.Subscript(ast.Name(), ast.Constant(int(0 | 1))):
            return True
        case ast.BinOp(left, operator, right):
            can_fail = isinstance(operator, ast.FloorDiv | ast.Mod) and not (
                isinstance(right, ast.Constant) and right.value
            )
            return isinstance(operator, _EXACT) and not can_fail and all(map(_is_arithmetic, (left, right)))
    return False


def _int(b: Builder, node: ast.expr, irregular: ir.Block) -> Operand:
    """Only ints and pairs of them are read, so it cannot matter how often, or in what order."""
    match node:
        case ast.BinOp(left, operator, right):
            return b.apply(p.binary(operator), _int(b, left, irregular), _int(b, right, irregular))
        case ast.Subscript(container, ast.Constant(index)):
            b.exit_unless(b.apply(p.IS_PAIR, pair := b.value(container)), irregular)
            return b.apply(p.SECOND_OF if index == 1 else p.FIRST_OF, pair)
    b.exit_unless(b.apply(p.IS_INT, value := b.value(node)), irregular)
    return b.apply(p.AS_INT, value)
