"""Calls: direct where the callee is known, in place for the commonest builtins, and through the runtime."""

import ast

from schema_fast.compiler import catalogue, ir
from schema_fast.compiler import primitives as p
from schema_fast.compiler.ir import Immediate, Operand, Type, Variable
from schema_fast.compiler.lower.builder import Builder, lower_condition, lower_expression
from schema_fast.compiler.lower.displays import collect_list, dict_with_keys, list_from
from schema_fast.compiler.lower.loops import comprehend, comprehend_all, each, open_source
from schema_fast.compiler.lower.namespaces import namespace_use
from schema_fast.compiler.lower.targets import built, has_star, load_name
from schema_fast.compiler.module import Constant, Library, Module
from schema_fast.compiler.scopes import defaults_of, parameters_of

# These use up their first argument before they do anything else, so a list serves as well as a generator.
_DRAINING = {
    *(
        f"builtins.{name}"
        for name in ("list", "tuple", "set", "frozenset", "dict", "sorted", "sum", "min", "max")
    ),
    "collections.deque",
    "collections.Counter",
}


@lower_expression.register
def _call(node: ast.Call, b: Builder) -> Operand:
    result = _lower_call(b, node)
    return b.apply(p.BOOLEAN, result) if result.type is Type.BOOL else result


@lower_condition.register
def _call_for_truth(node: ast.Call, b: Builder) -> Operand:
    result = _lower_call(b, node)
    return result if result.type is Type.BOOL else b.apply(p.TRUTH, result)


def _is_plain(call: ast.Call) -> bool:
    return not has_star(call.args) and all(keyword.arg for keyword in call.keywords)


def _lower_call(b: Builder, call: ast.Call) -> Operand:
    if used := namespace_use(b, call):
        return used
    match b.meaning(call.func):
        case Library(dotted):
            return _call_library(b, call, dotted)
        case ast.FunctionDef() as definition if result := _call_directly(b, call, b.module, definition):
            return result
    if isinstance(call.func, ast.Attribute) and _is_plain(call):
        return _call_method(b, call, call.func)
    if isinstance(call.func, ast.Call | ast.Attribute) or getattr(call.func, "id", None) == "cls":
        b.program.reach_any_constructor()
    return _call_value(b, call, b.value(call.func))


def _arguments(b: Builder, call: ast.Call, *, drains: bool = False) -> list[Operand]:
    nodes = [*call.args, *(keyword.value for keyword in call.keywords)]
    if drains and b.program.may_inline_generators and nodes and isinstance(nodes[0], ast.GeneratorExp):
        return [collect_list(nodes[0], b), *map(b.value, nodes[1:])]
    if drains and b.program.may_inline_generators and len(nodes) == 1 and (mapped := _mapped(b, nodes[0])):
        return [mapped]
    return list(map(b.value, nodes))


def _mapped(b: Builder, node: ast.expr) -> Operand | None:
    """`list(map(function, iterable))`, if that is what the node would drain to."""
    match node:
        case ast.Call(mapper, [function, iterable], []) if not has_star(node.args):
            if b.library_name(mapper) != "builtins.map":
                return None
            shortcut = p.BUILTINS.get((b.library_name(function) or "", 1))
            callee = [] if shortcut else [b.value(function)]
            source, result = open_source(b, iterable), b.apply(p.START_LIST)
            with each(b, source) as item:
                b.do(p.COLLECT, result, b.apply(shortcut or p.CALL, *callee, built(b, item)))
            return b.apply(p.FINISH_LIST, result)
    return None


def _keyword_names(b: Builder, call: ast.Call) -> Immediate:
    return b.constant(tuple(keyword.arg for keyword in call.keywords)) if call.keywords else p.ABSENT


def _call_value(b: Builder, call: ast.Call, callee: Operand, *, drains: bool = False) -> Operand:
    if _is_plain(call):
        arguments = _arguments(b, call, drains=drains)
        if call.keywords:
            return b.apply(p.CALL_NAMED, callee, _keyword_names(b, call), *arguments)
        return b.apply(p.CALL, callee, *arguments)
    positional = list_from(b, call.args)
    keywords = b.apply(p.EMPTY_DICT) if call.keywords else p.NONE
    for keyword in call.keywords:
        given = dict_with_keys(b, [keyword.arg], [keyword.value]) if keyword.arg else b.value(keyword.value)
        b.do(p.MERGE_KEYWORDS, keywords, given)
    return b.apply(p.CALL_SPREAD, callee, positional, keywords)


def _call_method(b: Builder, call: ast.Call, method: ast.Attribute) -> Operand:
    if method.attr == "__class__":
        b.program.reach_any_constructor()
    receiver, name = b.value(method.value), b.attribute_name(method)
    arguments = _arguments(b, call, drains=method.attr == "join" and "join" not in b.program.attribute_names)
    if not call.keywords and (shortcut := p.METHODS.get((method.attr, len(arguments)))):
        return b.apply(shortcut, name, receiver, *arguments)
    if not call.keywords and method.attr in b.program.attribute_names:
        return b.apply(p.CALL_OWN_METHOD, name, receiver, *arguments)
    b.program.note_method(b.module, method)
    return b.apply(p.CALL_METHOD, name, _keyword_names(b, call), receiver, *arguments)


def _call_directly(b: Builder, call: ast.Call, module: Module, definition: ast.FunctionDef) -> Operand | None:
    """Binds the arguments now, if they plainly fit."""
    signature = definition.args
    names = [parameter.arg for parameter in parameters_of(definition)]
    positional = names[: len(signature.posonlyargs) + len(signature.args)]
    given = [*positional[: len(call.args)], *(keyword.arg for keyword in call.keywords)]
    defaults = {
        name: meaning.value
        for name, default in zip(names, defaults_of(definition), strict=False)
        if default and isinstance(meaning := b.program.assume(module, default), Constant)
    }
    fits = (
        _is_plain(call)
        and not (signature.vararg or signature.kwarg)
        and len(set(given)) == len(call.args) + len(call.keywords)
        and all(keyword.arg in names[len(signature.posonlyargs) :] for keyword in call.keywords)
        and all(name in given or name in defaults for name in names)
    )
    if not fits:
        return None
    values = dict(zip(given, _arguments(b, call), strict=True))
    operands = [values.get(name) or b.constant(defaults[name]) for name in names]
    b.emit(ir.Call(result := Variable(), b.program.reach(module, definition, escapes=False), operands))
    b.at_line(b.line)
    return result


def _call_library(b: Builder, call: ast.Call, dotted: str) -> Operand:
    if _is_plain(call) and (result := _in_place(b, call, dotted)):
        return result
    if not catalogue.is_available(dotted):
        return b.unsupported(call, f"{dotted.removeprefix('builtins.')}()")
    if dotted in ("builtins.getattr", "builtins.hasattr") and len(call.args) > 1:
        name = b.meaning(call.args[1])
        b.program.reach_attribute(name.value if isinstance(name, Constant) else None)
    if dotted == "dataclasses.replace":
        b.program.reach_any_constructor()
    if (found := catalogue.library_function(dotted)) and (result := _call_directly(b, call, *found)):
        return result
    # A key function would run between the generator's steps.
    drains = dotted in _DRAINING and (
        dotted == "builtins.sorted" or all(k.arg != "key" for k in call.keywords)
    )
    return _call_value(b, call, b.program.reach_library(dotted), drains=drains)


def _in_place(b: Builder, call: ast.Call, dotted: str) -> Operand | None:
    match dotted.removeprefix("builtins."), call.args, call.keywords:
        case "any" | "all" as name, [ast.GeneratorExp() as generator], [] if b.program.may_inline_generators:
            return _quantify(b, generator, wants_any=name == "any")
        case "next", [ast.GeneratorExp() as generator, *default], [] if len(default) < 2:
            return _first(b, generator, default) if b.program.may_inline_generators else None
        case "round", [ast.BinOp(left, ast.Div(), right)], []:
            return b.apply(p.ROUND_QUOTIENT, b.value(left), b.value(right))
        case "print", shown, keywords if any(_is_standard_stream(b, keyword) for keyword in keywords):
            for node in (*shown, *(k.value for k in keywords if not _is_standard_stream(b, k))):
                b.value(node)
            return p.NONE
        case "bool", [value], []:
            return b.condition(value)
        case "isinstance", [value, classes], []:
            return b.apply(p.IS_INSTANCE, b.value(value), _classes(b, classes))
        case "super", [], []:
            return _super(b, call)
        case "dict", [], [_, *_] as keywords:
            return dict_with_keys(
                b, [keyword.arg for keyword in keywords], [keyword.value for keyword in keywords]
            )
        case "dict", [_], keywords:
            source, *values = _arguments(b, call, drains=True)
            result = b.apply(p.TO_DICT, source)
            for keyword, operand in zip(keywords, values, strict=True):
                b.do(p.INSERT, result, b.constant(keyword.arg), operand)
            return result
        case _, arguments, [] if shortcut := p.BUILTINS.get((dotted, len(arguments))):
            return b.apply(shortcut, *_arguments(b, call, drains=dotted in _DRAINING))
    return None


def _is_standard_stream(b: Builder, keyword: ast.keyword) -> bool:
    return keyword.arg == "file" and b.library_name(keyword.value) in ("sys.stdout", "sys.stderr")


def _classes(b: Builder, node: ast.expr) -> Operand:
    """`A | B` is tested as `(A, B)` is."""
    match node:
        case ast.BinOp(left, ast.BitOr(), right):
            return built(b, (_classes(b, left), _classes(b, right)))
        case ast.Constant(None) if isinstance(b.module.scopes.parents[node], ast.BinOp):
            return b.program.reach_library("types.NoneType")
    return b.value(node)


def _quantify(b: Builder, generator: ast.GeneratorExp, *, wants_any: bool) -> Operand:
    b.move(result := Variable(type=Type.BOOL), p.TRUE if wants_any else p.FALSE)
    stop = b.exit_if if wants_any else b.exit_unless
    with b.block() as decided:
        comprehend_all(b, generator, lambda: stop(b.condition(generator.elt), decided))
        b.move(result, p.FALSE if wants_any else p.TRUE)
    return result


def _first(b: Builder, generator: ast.GeneratorExp, default: list[ast.expr]) -> Operand:
    source, result = open_source(b, generator.generators[0].iter), Variable()
    for node in default:
        b.move(result, b.value(node))
    with b.block() as found:

        def take() -> None:
            b.move(result, b.value(generator.elt))
            b.emit(ir.Exit(found))

        comprehend(b, generator, source, take)
        if not default:
            b.do(p.RAISE, Immediate("kStopIteration"))
    return result


def _super(b: Builder, call: ast.Call) -> Operand:
    scopes, method = b.module.scopes, b.function.node
    if (
        isinstance(method, ast.FunctionDef)
        and isinstance(scopes.parents[method], ast.ClassDef)
        and method.args.args
    ):
        return b.apply(
            p.MAKE_SUPER, load_name(b, "__class__", call), load_name(b, parameters_of(method)[0].arg, call)
        )
    return b.unsupported(call, "super() outside a method's own body")
