"""Appends IR to the function that is being lowered."""

import ast
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import singledispatch

from schema_fast.compiler import ir
from schema_fast.compiler import primitives as p
from schema_fast.compiler.ir import Immediate, Operand, Primitive, Type, Variable
from schema_fast.compiler.manifest import MODEL, Obstacle, Slot
from schema_fast.compiler.module import Library, Meaning, Module
from schema_fast.compiler.program import Program, constant_source

_REWRITE = "do without it, or move it to init_state or the top level, which run in CPython"


@singledispatch
def lower_expression(node: ast.AST, b: "Builder") -> Operand:
    return b.unsupported(node, f"the expression `{_excerpt(node)}`")


@singledispatch
def lower_condition(node: ast.AST, b: "Builder") -> Operand:
    """The expression's truth, as a bool."""
    return b.apply(p.TRUTH, lower_expression(node, b))


@singledispatch
def lower_statement(node: ast.AST, b: "Builder") -> None:
    b.unsupported(node, f"the statement `{_excerpt(node)}`")


def _excerpt(node: ast.AST) -> str:
    return ast.unparse(node).partition("\n")[0][:40]


def number(value: int) -> Immediate:
    """A C++ integer, as against a Python one."""
    return Immediate(str(value))


@dataclass
class LoopExits:
    on_break: ir.Block
    on_continue: ir.Block


@dataclass
class Finally:
    """A jump out of its `body` must run the finally clause first, and is then taken from `jumps`."""

    body: ir.Block
    chosen: Variable
    jumps: list[Callable[[], None]]


class Builder:
    def __init__(self, program: Program, function: ir.Function) -> None:
        self.program, self.function = program, function
        self.module: Module = program.modules[function]
        self.statements = function.body
        self.enclosing: list[LoopExits | Finally] = []
        self.handled_exceptions: list[Variable] = []
        self.closing_shows = False
        """Whether code would run if CPython closed a generator that is suspended here."""
        self.line = 0

    def value(self, node: ast.expr) -> Operand:
        return lower_expression(node, self)

    def condition(self, node: ast.expr) -> Operand:
        return lower_condition(node, self)

    def run(self, body: list[ast.stmt]) -> None:
        for statement in body:
            self.at_line(statement.lineno)
            lower_statement(statement, self)

    def emit(self, statement: ir.Statement) -> None:
        self.statements.append(statement)

    def apply(self, primitive: Primitive, *operands: Operand) -> Variable:
        assert primitive.result
        target = Variable(type=primitive.result)
        self.emit(ir.Apply(target, primitive, list(operands)))
        return target

    def do(self, primitive: Primitive, *operands: Operand) -> None:
        self.emit(ir.Apply(None, primitive, list(operands)))

    def move(self, target: Variable, source: Operand) -> None:
        self.emit(ir.Apply(target, p.MOVE, [source]))

    def at_line(self, line: int) -> None:
        """A library function leaves the line as that of the model's call."""
        self.line = line
        if self.module.name == MODEL:
            self.do(p.AT_LINE, number(line))

    def constant(self, value: object) -> Immediate:
        match value:
            case None | bool():
                return Immediate(str(value))
            case int() if abs(value) < 2**62:
                return Immediate(f"small_int({value})", Type.INT)
            case tuple([int(), int()]) if all(type(item) is int and abs(item) < 2**26 for item in value):
                return Immediate(f"pack_pair(small_int({value[0]}), small_int({value[1]}))")
        return self.program.slot(Slot("constant", constant_source(value)))

    def meaning(self, node: ast.expr) -> Meaning:
        return self.program.assume(self.module, node)

    def constants(self, nodes: list[ast.expr]) -> list[object] | None:
        if (values := self.module.constants(nodes)) is not None:
            for node in nodes:
                self.meaning(node)
        return values

    def library_name(self, node: ast.expr) -> str | None:
        return meaning.dotted if isinstance(meaning := self.meaning(node), Library) else None

    def attribute_name(self, node: ast.Attribute) -> Immediate:
        self.program.reach_attribute(name := node.attr)
        if name.startswith("__") and not name.endswith("__"):
            for scope in self.module.scopes.around[node].enclosing():
                if isinstance(scope.node, ast.ClassDef) and scope.node.name.strip("_"):
                    return self.constant(f"_{scope.node.name.lstrip('_')}{name}")
        return self.constant(name)

    def unsupported(self, node: ast.AST, what: str, advice: str = _REWRITE) -> Operand:
        """Only the steps that come this way go to CPython."""
        if self.module.name == MODEL:
            line = getattr(node, "lineno", self.line)
            self.program.obstacles.add(Obstacle(line, what, advice))
            self.do(p.AT_LINE, number(line))
        self.do(p.DECLINE, Immediate(json.dumps(what.encode("ascii", "replace").decode())))
        return p.NONE

    @contextmanager
    def into(self, statements: list[ir.Statement]) -> Iterator[None]:
        outer, self.statements = self.statements, statements
        yield
        self.statements = outer

    @contextmanager
    def block(self) -> Iterator[ir.Block]:
        self.emit(block := ir.Block())
        with self.into(block.body):
            yield block

    @contextmanager
    def loop(self) -> Iterator[None]:
        self.emit(loop := ir.Loop())
        with self.into(loop.body):
            yield

    @contextmanager
    def when(self, condition: Operand) -> Iterator[ir.If]:
        self.emit(branch := ir.If(condition))
        with self.into(branch.body):
            yield branch

    @contextmanager
    def within(self, construct: LoopExits | Finally) -> Iterator[None]:
        self.enclosing.append(construct)
        yield
        self.enclosing.pop()

    def exit_if(self, condition: Operand, block: ir.Block) -> None:
        self.emit(ir.If(condition, body=[ir.Exit(block)]))

    def exit_unless(self, condition: Operand, block: ir.Block) -> None:
        self.emit(ir.If(condition, orelse=[ir.Exit(block)]))

    def jump(self, statement: ir.Exit | ir.Return, out_to: LoopExits | None) -> None:
        """Leaves for a loop's exit, or the function's, through any finally clauses on the way."""
        for construct in reversed(self.enclosing):
            if construct is out_to:
                break
            if isinstance(construct, Finally):
                construct.jumps.append(lambda: self.jump(statement, out_to))
                self.move(construct.chosen, self.constant(len(construct.jumps)))
                self.emit(ir.Exit(construct.body))
                return
        self.emit(statement)
