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
    for variable in read_before_written(stepper.body[start:]):
        check.append(ir.Load(value := Variable(), variable, is_checked=False))
        shown.append(value)
    if stepper.node.name == "predict" and not _always_returns_state(stepper.node):
        shown += stepper.parameters[:1]
    is_repeat = Variable(type=Type.BOOL)
    check.append(ir.Apply(is_repeat, primitives.REPEATS, [Immediate(str(frames)), *shown]))
    check.append(ir.If(is_repeat, [ir.Return(primitives.ABSENT)]))
    stepper.body[start:start] = check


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
