"""Lets a search stop a step before it draws, if the rest of the step has been done before.

What is left of a step depends only on the variables that it will read, and on the globals. The runtime
remembers those values: see csrc/runtime/memo/repeats.h.
"""

import ast

from schema_fast.compiler import ir, primitives
from schema_fast.compiler.call_graph import CallGraph
from schema_fast.compiler.ir import Immediate, Operand, Variable
from schema_fast.compiler.variables import read_before_written


def add_checkpoint(stepper: ir.Function, graph: CallGraph) -> ir.Function | None:
    """Returns the function that it is put in, which may then return no value at all."""
    node = stepper.node
    if stepper.is_generator or stepper.captures or not isinstance(node, ast.FunctionDef):
        return None
    drawing = stepper.starts[_first_drawing(node)]
    if drawing >= len(stepper.body):
        return None
    holder, start = stepper, _earliest_like(stepper, drawing)
    given_state = stepper.parameters[:1] if node.name == "predict" and not _always_returns_state(node) else []
    if not given_state and (call := _call_that_decides(stepper, start, graph)):
        holder, end = call.function, max(call.function.starts.values())
        after = next(index for index, statement in enumerate(stepper.body) if statement is call) + 1
        stepper.body[after:after] = _return_if(primitives.IS_ABSENT, [call.target])
        start = _earliest_like(holder, end)
    holder.body[start:start] = _check(holder.body[start:], graph.frames(stepper), given_state)
    return holder


def _check(rest: list[ir.Statement], depth: int, also: list[Variable]) -> list[ir.Statement]:
    check: list[ir.Statement] = []
    shown, holders = list(also), list[Variable]()
    statements = list(ir.walk(rest))
    for variable in read_before_written(rest):
        check.append(ir.Load(value := Variable(), variable, is_checked=False))
        names = _entries_read(variable, statements)
        (holders if names else shown).append(value)
        for name in names:
            check.append(ir.Apply(entry := Variable(), primitives.NAMED_OR_ALL, [value, name]))
            shown.append(entry)
    check += _return_if(primitives.REPEATS, [Immediate(str(len(holders))), *shown, *holders])
    return ir.when(primitives.WANTS_CHECKPOINT, [Immediate(str(depth))], check)


def _return_if(test: ir.Primitive, operands: list[Operand]) -> list[ir.Statement]:
    return ir.when(test, operands, [ir.Return(primitives.ABSENT)])


def _earliest_like(function: ir.Function, start: int) -> int:
    """Goes back over the statements that need nothing more than the rest does, to spare those too."""
    needed = set(read_before_written(function.body[start:]))
    for earlier in sorted((index for index in function.starts.values() if index < start), reverse=True):
        if not needed.issuperset(read_before_written(function.body[earlier:])):
            break
        start = earlier
    return start


def _call_that_decides(stepper: ir.Function, start: int, graph: CallGraph) -> ir.Call | None:
    """The call in `state = advance(...)`, if it comes just before, and the rest needs only that state."""
    match [s for s in stepper.body[:start] if getattr(s, "primitive", None) is not primitives.AT_LINE][-2:]:
        case [ir.Call(result, callee) as call, ir.Store(variable, source)] if source is result:
            is_own = graph.calls[callee] == 1 and not callee.escapes and not callee.is_generator
            is_whole = callee.starts and max(callee.starts.values()) < len(callee.body)
            if is_own and is_whole and read_before_written(stepper.body[start:]) == [variable]:
                return call
    return None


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
