"""Lets a search do once for all moves what a step does before it looks at the action.

Many models first read the board, or wipe what moves. The runtime saves its memory at that point, and later
calls jump straight there: see csrc/runtime/memo/prelude.h.
"""

import ast

from schema_fast.compiler import ir, primitives
from schema_fast.compiler.call_graph import CallGraph, is_costly
from schema_fast.compiler.ir import Immediate, Type, Variable
from schema_fast.compiler.variables import read_before_written


def add_prelude(stepper: ir.Function, firsts: list[ir.Statement], graph: CallGraph) -> None:
    """`firsts` are the statements at which those of the source start."""
    node, body = stepper.node, stepper.body
    if stepper.is_generator or not isinstance(node, ast.FunctionDef) or node.args.vararg:
        return
    given = stepper.parameters[2 if node.name == "predict" else 1 :][:3]
    action = {s.variable for s in body if isinstance(s, ir.Store) and s.source in given}
    starts = [index for index, statement in enumerate(body) if any(statement is first for first in firsts)]
    if not starts or any(variable.is_captured for variable in action):
        return
    uses = (index for index in range(starts[0], len(body)) if _touches(body[index], action))
    first_use = next(uses, starts[0])
    begin, end = starts[0], max(index for index in starts if index <= first_use)
    if not is_costly(body[begin:end]) and not any(isinstance(s, ir.Call) for s in ir.walk(body[begin:end])):
        return

    cells = [s.variable for s in body[:begin] if isinstance(s, ir.Declare) and s.variable.is_captured]
    kept = [v for v in dict.fromkeys([*read_before_written(body[end:]), *cells]) if v not in action]
    depth, prelude = Immediate(str(graph.frames(stepper))), ir.Block()
    restores: list[ir.Statement] = [
        ir.Apply(variable, primitives.RESUMED, [Immediate(str(index), Type.INT)])
        for index, variable in enumerate(kept)
    ]
    prelude.body = [
        *ir.when(primitives.IS_RESUMED, [depth], [*restores, ir.Exit(prelude)]),
        *body[begin:end],
        *ir.when(primitives.WANTS_PRELUDE, [depth], [ir.Apply(None, primitives.SAVE_PRELUDE, list(kept))]),
    ]
    body[begin:end] = [prelude]


def _touches(statement: ir.Statement, variables: set[Variable]) -> bool:
    return any(isinstance(s, ir.Load | ir.Store) and s.variable in variables for s in ir.walk([statement]))
