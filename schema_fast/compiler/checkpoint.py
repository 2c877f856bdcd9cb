"""Lets a search stop a step just before it draws, if the rest of the step has been done before.

What is left of a step depends only on the variables that it will read, and on the globals. The runtime
remembers those values: see csrc/runtime/memo/repeats.h.
"""

import ast

from schema_fast.compiler import ir, primitives
from schema_fast.compiler.ir import Immediate, Operand, Type, Variable
from schema_fast.compiler.variables import read_before_written


def add_checkpoint(stepper: ir.Function, frames: int) -> None:
    """`frames` is the depth at which the engine itself calls the stepper."""
    if stepper.is_generator or stepper.captures or not isinstance(stepper.node, ast.FunctionDef):
        return
    start = stepper.starts.get(_first_drawing(stepper.node))
    if start is None or start >= len(stepper.body):
        return
    check: list[ir.Statement] = []
    shown: list[Operand] = []
    holders: list[Operand] = []
    rest = list(ir.walk(stepper.body[start:]))
    for variable in read_before_written(stepper.body[start:]):
        check.append(ir.Load(value := Variable(), variable, is_checked=False))
        names = _entries_read(variable, rest)
        (holders if names else shown).append(value)
        for name in names:
            check.append(ir.Apply(entry := Variable(), primitives.NAMED_OR_ALL, [value, name]))
            shown.append(entry)
    if stepper.node.name == "predict" and not _always_returns_state(stepper.node):
        shown += stepper.parameters[:1]
    is_repeat = Variable(type=Type.BOOL)
    check.append(
        ir.Apply(is_repeat, primitives.REPEATS, [Immediate(f"{frames}, {len(holders)}"), *shown, *holders])
    )
    check.append(ir.If(is_repeat, [ir.Return(primitives.ABSENT)]))
    stepper.body[start:start] = check


def _entries_read(variable: Variable, rest: list[ir.Statement]) -> list[Operand]:
    """The names in `variable["name"]`, if the variable has no other use. The old state often has none."""
    values = {s.target for s in rest if isinstance(s, ir.Load) and s.variable is variable}
    names: list[Operand] = []
    for statement in rest:
        match statement:
            case ir.Apply(_, primitives.GET_NAMED, [holder, Immediate() as name]) if holder in values:
                names.append(name)
            case _ if values & {*getattr(statement, "operands", ()), getattr(statement, "source", None)}:
                return []
    return [] if variable.is_captured else list(dict.fromkeys(names))


def _first_drawing(stepper: ast.FunctionDef) -> ast.stmt:
    """The first statement to mention the grid that the last one returns."""
    match stepper.body[-1]:
        case ast.Return(ast.Tuple([ast.Name(grid), *_]) | ast.Name(grid)):
            return next(
                statement
                for statement in stepper.body
                if any(isinstance(node, ast.Name) and node.id == grid for node in ast.walk(statement))
            )
    return stepper.body[-1]


def _always_returns_state(stepper: ast.FunctionDef) -> bool:
    """If it does not, the state that it was given is the next one."""
    return all(
        isinstance(node.value, ast.Tuple)
        and sum(not isinstance(part, ast.Starred) for part in node.value.elts) > 2
        for node in _own_nodes(stepper)
        if isinstance(node, ast.Return)
    )


def _own_nodes(parent: ast.AST) -> list[ast.AST]:
    children = [child for child in ast.iter_child_nodes(parent) if not isinstance(child, ast.FunctionDef)]
    return [node for child in children for node in (child, *_own_nodes(child))]
