"""Finds the variables that closures capture, and the reads that may find a variable unbound."""

from collections.abc import Iterable

from schema_fast.compiler import ir

Bound = frozenset[ir.Variable] | None
"""The variables that certainly have values, or None where control cannot reach."""


def find_captures(functions: Iterable[ir.Function]) -> None:
    done: set[ir.Function] = set()

    def visit(function: ir.Function) -> list[ir.Variable]:
        if function not in done:
            done.add(function)
            statements = list(ir.walk(function.body))
            declared = {statement.variable for statement in statements if isinstance(statement, ir.Declare)}
            used = [
                statement.variable for statement in statements if isinstance(statement, ir.Load | ir.Store)
            ]
            used += [
                v
                for statement in statements
                if isinstance(statement, ir.Close)
                for v in visit(statement.function)
            ]
            function.captures = [variable for variable in dict.fromkeys(used) if variable not in declared]
            for variable in function.captures:
                variable.is_captured = True
        return function.captures

    for function in functions:
        visit(function)


def find_unbound_reads(function: ir.Function) -> None:
    """Also drops the statements that cannot be reached."""
    flow = _Flow()
    flow.through(function.body, frozenset())
    for load, is_bound in flow.loads:
        load.is_checked = load.variable.is_captured or not is_bound
        load.variable.may_be_unbound |= load.is_checked


def read_before_written(body: list[ir.Statement]) -> list[ir.Variable]:
    """The variables whose values on entry may matter to the statements."""
    flow, statements = _Flow(), list(ir.walk(body))
    flow.through(body, frozenset())
    read = [load.variable for load, is_bound in flow.loads if not is_bound]
    read += [variable for s in statements if isinstance(s, ir.Close) for variable in s.function.captures]
    declared = {statement.variable for statement in statements if isinstance(statement, ir.Declare)}
    return [variable for variable in dict.fromkeys(read) if variable not in declared]


def _meet(a: Bound, b: Bound) -> Bound:
    return b if a is None else a if b is None else a & b


def _unbound_in(body: list[ir.Statement]) -> set[ir.Variable]:
    return {s.variable for s in ir.walk(body) if isinstance(s, ir.Store) and s.source is None}


class _Flow:
    def __init__(self) -> None:
        self.at_end: dict[ir.Block, Bound] = {}
        self.loads: list[tuple[ir.Load, bool]] = []

    def through(self, body: list[ir.Statement], bound: Bound) -> Bound:
        for index, statement in enumerate(body):
            if bound is None:
                del body[index:]
                break
            bound = self.after(statement, bound)
        return bound

    def after(self, statement: ir.Statement, bound: frozenset[ir.Variable]) -> Bound:
        match statement:
            case ir.Declare(variable) | ir.Store(variable, None):
                return bound - {variable}
            case ir.Store(variable):
                return bound | {variable}
            case ir.Load(_, variable):
                self.loads.append((statement, variable in bound))
            case ir.Block(body):
                return _meet(self.through(body, bound), self.at_end.get(statement))
            case ir.Exit(block):
                self.at_end[block] = _meet(self.at_end.get(block), bound)
                return None
            case ir.If(_, body, orelse):
                return _meet(self.through(body, bound), self.through(orelse, bound))
            case ir.Loop(body):
                self.through(body, bound - _unbound_in(body))
                return None
            case ir.Try(_, body):
                self.through(body, bound)
                return bound - _unbound_in(body)
            case ir.Return() | ir.Apply(primitive=ir.Primitive(returns=False)):
                return None
        return bound
