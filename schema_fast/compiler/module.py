"""A parsed module, and what can be told of its names without running it."""

import ast
import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from schema_fast.compiler.manifest import MODEL, Place
from schema_fast.compiler.scopes import FunctionNode, Scope, Scopes

GIVEN_MODULES = {"np": "numpy", "numpy": "numpy"}
GIVEN_VALUES = ("ENTRY_GRID", "CURRENT_LEVEL", "unknown", "__name__")

_FOLDED_OPERATORS: dict[type[ast.AST], Callable[..., int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
}


@dataclass(frozen=True)
class Constant:
    """None, a bool, a number, a string, or a tuple of those."""

    value: Any


@dataclass(frozen=True)
class Library:
    dotted: str


Meaning = Constant | Library | ast.FunctionDef | None


class Module:
    def __init__(self, name: str, tree: ast.Module) -> None:
        self.name, self.tree = name, tree
        self.scopes = Scopes(tree)
        self._meanings: dict[tuple[Scope, str], Meaning] = {}

    def is_global(self, use: ast.Name) -> bool:
        return self.scopes.owner_of(use) is self.scopes.module

    def bindings(self, use: ast.Name) -> list[ast.AST]:
        return self.scopes.owner_of(use).bindings.get(use.id, [])

    def meaning(self, node: ast.expr) -> Meaning:
        """What the expression always is, if that is plain from the source."""
        match node:
            case ast.Constant(value=None | bool() | int() | float() | str() | bytes()):
                return Constant(node.value)
            case ast.Name():
                return self._meaning_of_name(node.id, self.scopes.owner_of(node))
            case ast.Attribute() if isinstance(owner := self.meaning(node.value), Library):
                return Library(f"{owner.dotted}.{node.attr}")
            case ast.Tuple() if (items := self.constants(node.elts)) is not None:
                return Constant(tuple(items))
            case ast.UnaryOp(op=ast.USub()):
                match self.meaning(node.operand):
                    case Constant(int(number) | float(number)):
                        return Constant(-number)
            case ast.BinOp() if type(node.op) in _FOLDED_OPERATORS:
                match self.constants([node.left, node.right]):
                    case [int(left), int(right)] if right and abs(left) < 2**31 and abs(right) < 2**31:
                        return Constant(_FOLDED_OPERATORS[type(node.op)](left, right))
        return None

    def constants(self, nodes: list[ast.expr]) -> list[Any] | None:
        """Their values, if all are constant."""
        values = []
        for node in nodes:
            if not isinstance(meaning := self.meaning(node), Constant):
                return None
            values.append(meaning.value)
        return values

    def meaning_of_import(self, alias: ast.alias) -> Meaning:
        name = alias.asname or alias.name.partition(".")[0]
        owner = self.scopes.owner(name, self.scopes.around[alias])
        return None if owner is self.scopes.module else self._meaning_of_name(name, owner)

    def place(self, function: FunctionNode) -> Place:
        if isinstance(function, ast.FunctionDef):
            line = min([function.lineno, *(decorator.lineno for decorator in function.decorator_list)])
            return Place(self.name, function.name, line)
        body = function.body
        span = (body.lineno, body.col_offset, body.end_lineno or 0, body.end_col_offset or 0)
        return Place(self.name, "<lambda>", function.lineno, span)

    def _meaning_of_name(self, name: str, owner: Scope) -> Meaning:
        if (owner, name) not in self._meanings:
            self._meanings[owner, name] = None  # In case it is defined through itself.
            self._meanings[owner, name] = self._find_meaning(name, owner)
        return self._meanings[owner, name]

    def _find_meaning(self, name: str, owner: Scope) -> Meaning:
        bindings = owner.bindings.get(name, [])
        is_global = owner is self.scopes.module
        if is_global and self.name == MODEL and name in GIVEN_VALUES:
            return None
        if is_global and not bindings:
            return Library(GIVEN_MODULES.get(name, f"builtins.{name}"))
        imports = {self._imported(node) if isinstance(node, ast.alias) else None for node in bindings}
        if len(imports) == 1 and None not in imports:
            return imports.pop()
        if not is_global or len(bindings) != 1 or self.scopes.around[bindings[0]] is not owner:
            return None
        if isinstance(definition := bindings[0], ast.FunctionDef):
            return None if definition.decorator_list else definition
        value = self._assigned_value(definition)
        return meaning if value and isinstance(meaning := self.meaning(value), Constant) else None

    def _imported(self, alias: ast.alias) -> Library:
        statement = self.scopes.parents[alias]
        if isinstance(statement, ast.ImportFrom):
            return Library(f"{statement.module}.{alias.name}")
        return Library(alias.name if alias.asname else alias.name.partition(".")[0])

    def _assigned_value(self, target: ast.AST) -> ast.expr | None:
        """The expression that an unconditional assignment gives this name, as in `A, B = 1, 2`."""
        parent = self.scopes.parents[target]
        if isinstance(parent, ast.Assign | ast.AnnAssign):
            return parent.value if self.scopes.parents[parent] is self.tree else None
        if isinstance(parent, ast.Tuple) and isinstance(whole := self._assigned_value(parent), ast.Tuple):
            is_plain = not any(isinstance(part, ast.Starred) for part in (*parent.elts, *whole.elts))
            if is_plain and len(parent.elts) == len(whole.elts):
                return next(
                    value for part, value in zip(parent.elts, whole.elts, strict=True) if part is target
                )
        return None
