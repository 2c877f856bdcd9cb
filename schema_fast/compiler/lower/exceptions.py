"""raise, assert and try."""

import ast
from collections.abc import Callable

from schema_fast.compiler import ir
from schema_fast.compiler import primitives as p
from schema_fast.compiler.ir import Immediate, Variable
from schema_fast.compiler.lower.builder import Builder, Finally, lower_statement
from schema_fast.compiler.lower.targets import store_name
from schema_fast.compiler.manifest import MODEL


@lower_statement.register
def _raise(node: ast.Raise, b: Builder) -> None:
    match node.exc:
        case ast.Call(ast.Name("NotImplementedError"), [ast.Constant(str(what))]) if b.module.name != MODEL:
            b.unsupported(node, what)
        case None if b.handled_exceptions:
            b.do(p.RAISE_VALUE, b.handled_exceptions[-1])
        case None:
            b.unsupported(node, "a bare raise outside an except clause")
        case exception:
            value = b.value(exception)
            if node.cause:
                b.value(node.cause)
            b.do(p.RAISE_VALUE, value)


@lower_statement.register
def _assert(node: ast.Assert, b: Builder) -> None:
    with b.when(b.apply(p.NOT, b.condition(node.test))):
        if node.msg:
            b.value(node.msg)
        b.do(p.RAISE, Immediate("kAssertionError"))


def _attempt(b: Builder, body: Callable[[], None], on_success: ir.Block, *, sees_all: bool) -> Variable:
    """Goes on from here only with the exception that `body` raised."""
    b.emit(attempt := ir.Try(Variable()))
    outer, b.closing_shows = b.closing_shows, b.closing_shows or sees_all
    with b.into(attempt.body):
        body()
        b.emit(ir.Exit(on_success))
    b.closing_shows = outer
    return attempt.target


def _sees_closing(handler: ast.ExceptHandler) -> bool:
    return not handler.type or any(
        name in ast.unparse(handler.type) for name in ("BaseException", "GeneratorExit")
    )


def _handle(b: Builder, node: ast.Try) -> None:
    if not node.handlers:
        b.run(node.body)
        return
    with b.block() as finished:
        with b.block() as succeeded:
            exception = _attempt(
                b, lambda: b.run(node.body), succeeded, sees_all=any(map(_sees_closing, node.handlers))
            )
            b.handled_exceptions.append(exception)
            for handler in node.handlers:
                matches = (
                    b.apply(p.EXCEPTION_MATCHES, exception, b.value(handler.type)) if handler.type else p.TRUE
                )
                with b.when(matches):
                    if handler.name:
                        store_name(b, handler.name, handler, exception)
                    b.run(handler.body)
                    if handler.name:
                        store_name(b, handler.name, handler, None)
                    b.emit(ir.Exit(finished))
            b.do(p.RAISE_VALUE, b.handled_exceptions.pop())
        b.run(node.orelse)


@lower_statement.register
def _try(node: ast.Try, b: Builder) -> None:
    """Every way out of the body comes to one copy of the finally clause, and notes where to go on to."""
    if not node.finalbody:
        _handle(b, node)
        return
    b.move(chosen := Variable(), b.constant(0))
    with b.block() as body, b.within(clause := Finally(body, chosen, [])):
        exception = _attempt(b, lambda: _handle(b, node), body, sees_all=True)
        clause.jumps.append(lambda: b.do(p.RAISE_VALUE, exception))
        b.move(chosen, b.constant(len(clause.jumps)))
    b.run(node.finalbody)
    for choice, jump in enumerate(clause.jumps, 1):
        with b.when(b.apply(p.SAME_BITS, chosen, b.constant(choice))):
            jump()
