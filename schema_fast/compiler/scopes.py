"""Which variable a name stands for, by Python's rules."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from schema_fast.compiler.ir import Variable

FunctionNode = ast.FunctionDef | ast.Lambda
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


@dataclass(eq=False)
class Scope:
    node: ast.AST
    parent: "Scope | None"
    bindings: dict[str, list[ast.AST]] = field(default_factory=lambda: defaultdict(list))
    """For each name that belongs here, the nodes that assign to it."""
    variables: dict[str, Variable] = field(default_factory=dict)

    def variable(self, name: str) -> Variable:
        return self.variables.setdefault(name, Variable(name))

    def enclosing(self) -> Iterator["Scope"]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent


def parameters_of(function: FunctionNode) -> list[ast.arg]:
    """In the order that the runtime passes them."""
    given = function.args
    return [*given.posonlyargs, *given.args, *given.kwonlyargs, *filter(None, [given.vararg, given.kwarg])]


def defaults_of(function: FunctionNode) -> list[ast.expr | None]:
    """One for each parameter but *args and **kwargs."""
    given = function.args
    required = len(given.posonlyargs) + len(given.args) - len(given.defaults)
    return [*[None] * required, *given.defaults, *given.kw_defaults]


def _bound_name(node: ast.AST) -> str | None:
    match node:
        case ast.Name(id=name, ctx=ast.Store() | ast.Del()) | ast.arg(arg=name):
            return name
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef() | ast.ExceptHandler():
            return node.name
        case ast.MatchAs() | ast.MatchStar():
            return node.name
        case ast.MatchMapping():
            return node.rest
        case ast.alias():
            return node.asname or node.name.partition(".")[0]
    return None


class Scopes:
    def __init__(self, tree: ast.Module) -> None:
        self.module = Scope(tree, None)
        self.opened_by: dict[ast.AST, Scope] = {tree: self.module}
        self.around: dict[ast.AST, Scope] = {}
        self.parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
        self._declarations: dict[tuple[Scope, str], ast.Global | ast.Nonlocal] = {}
        self._bindings: list[tuple[Scope, str, ast.AST]] = []
        for statement in tree.body:
            self._visit(statement, self.module)
        # A nonlocal name's owner is known only once all the other bindings are in.
        for scope, name, node in sorted(
            self._bindings, key=lambda binding: binding[:2] in self._declarations
        ):
            owner = self.owner(name, scope) if (scope, name) in self._declarations else scope
            owner.bindings[name].append(node)

    def owner(self, name: str, scope: Scope) -> Scope:
        """The scope that `name` belongs to when it is used in `scope`. The module has all the rest."""
        for candidate in scope.enclosing():
            if isinstance(candidate.node, ast.ClassDef) and candidate is not scope:
                if name == "__class__":
                    return candidate
            elif isinstance(self._declarations.get((candidate, name)), ast.Global):
                break
            elif name in candidate.bindings:
                return candidate
        return self.module

    def owner_of(self, use: ast.Name) -> Scope:
        return self.owner(use.id, self.around[use])

    def _visit(self, node: ast.AST, scope: Scope) -> None:
        if isinstance(node, ast.Name) and isinstance(self.parents[node], ast.NamedExpr):
            while isinstance(node.ctx, ast.Store) and isinstance(scope.node, Comprehension) and scope.parent:
                scope = scope.parent
        self.around[node] = scope
        if name := _bound_name(node):
            self._bindings.append((scope, name, node))
        if isinstance(node, ast.Global | ast.Nonlocal):
            self._declarations.update({(scope, name): node for name in node.names})
        outside, inside = _split(node)
        for part in outside:
            self._visit(part, scope)
        if inside:
            self.opened_by[node] = inner = Scope(node, scope)
            for part in inside:
                self._visit(part, inner)


def _split(node: ast.AST) -> tuple[list[ast.AST], list[ast.AST]]:
    """A node's parts that are evaluated in the scope around it, and those in a scope of its own."""
    match node:
        case ast.FunctionDef():
            return [*node.decorator_list, *filter(None, defaults_of(node))], [
                *parameters_of(node),
                *node.body,
            ]
        case ast.Lambda():
            return [*filter(None, defaults_of(node))], [*parameters_of(node), node.body]
        case ast.ClassDef():
            return [*node.decorator_list, *node.bases, *node.keywords], [*node.body]
        case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
            first = node.generators[0]
            rest = [part for part in ast.iter_child_nodes(node) if part is not first]
            return [first.iter], [first.target, *first.ifs, *rest]
        case ast.arg():
            return [], []
    return list(ast.iter_child_nodes(node)), []
