"""The branches of a model's functions, and how to plant a mark on each without changing what it does."""

import ast
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from functools import partial
from string import ascii_lowercase
from typing import Any, Literal

from schema_fast.engine import marks
from schema_fast.engine.results import Branch, Way
from schema_fast.engine.syntax import Excerpts, Slot, parse_model, uses_numba

_JUMPS = ast.Return | ast.Continue | ast.Break | ast.Raise
_COMPREHENSIONS = ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp
_HOLDERS_OF_TESTS = ast.Assign | ast.AnnAssign | ast.Return | ast.Dict | ast.keyword | ast.Lambda
_NEVER_RUN = ("annotation", "returns", "type_params")

type Marker = Callable[[str, ast.expr], ast.expr]
"""Takes a branch's name and an expression, and gives one of the same value that notes the branch."""


@dataclass(eq=False)
class _Arm:
    """It cannot be taken unless all that it `needs` are."""

    node: Any
    way: Way
    needs: tuple["_Arm", ...]
    owner: str
    name: str = ""


@dataclass(frozen=True)
class _Context:
    """`owner` is the definition at the top level that holds the code."""

    needs: tuple[_Arm, ...] = ()
    owner: str = ""
    is_in_function: bool = False
    may_assign: bool = True
    """Python allows no `:=` in what a comprehension loops over."""

    def after(self, arm: _Arm | None) -> "_Context":
        return replace(self, needs=(arm,)) if arm else self


@dataclass
class _Survey:
    """Keeps its own stack, as a chain of `elif` may be deeper than Python's."""

    arms: list[_Arm] = field(default_factory=list)
    plantings: list[tuple[Collection[_Arm], Callable[[Marker], None]]] = field(default_factory=list)
    _pending: list[Callable[[], object]] = field(default_factory=list)

    def cover(self, tree: ast.Module) -> None:
        self._block(tree.body, _Context())
        while self._pending:
            self._pending.pop()()

    def _later(self, visit: Callable[..., object], *arguments: object) -> None:
        self._pending.append(partial(visit, *arguments))

    def _block(self, statements: list[ast.stmt], context: _Context) -> None:
        for statement in statements:
            if not isinstance(statement, ast.If | ast.While):
                self._visit(statement, context)
                continue
            arms = self._test(Slot.of(statement, "test"), context)
            self._later(self._block, statement.body, context.after(arms.get(True)))
            self._later(self._block, statement.orelse, context.after(arms.get(False)))
            if isinstance(statement, ast.If) and isinstance(statement.body[-1], _JUMPS):
                context = context.after(arms.get(False))

    def _visit(self, node: ast.AST, context: _Context) -> None:
        match node:
            case ast.Name() | ast.Constant() | ast.TypeAlias() | ast.pattern():
                pass
            case ast.FunctionDef() | ast.Lambda():
                self._function(node, context)
            case ast.ClassDef():
                self._block(node.body, _Context(context.needs, context.owner or node.name))
            case ast.IfExp():
                arms = self._test(Slot.of(node, "test"), context)
                self._later(self._visit, node.body, context.after(arms.get(True)))
                self._later(self._visit, node.orelse, context.after(arms.get(False)))
            case ast.BoolOp():
                self._operands(node, context, {}, is_tested=False)
            case ast.For():
                self._visit(node.iter, context)
                self._later(self._block, node.body, self._entry(node.body, node.iter, "entered", context))
                if node.orelse or any(isinstance(part, ast.Break | ast.Return) for part in ast.walk(node)):
                    self._block(node.orelse, self._entry(node.orelse, node.iter, "finished", context))
            case ast.ExceptHandler():
                self._block(node.body, self._entry(node.body, node.type or node, "caught", context))
            case ast.Match():
                self._match(node, context)
            case _ if isinstance(node, _COMPREHENSIONS):
                self._comprehension(node, context)
            case _:
                self._parts(node, context)

    def _parts(self, node: ast.AST, context: _Context) -> None:
        for name, value in ast.iter_fields(node):
            if isinstance(value, ast.AST) and name not in _NEVER_RUN:
                self._part(node, Slot.of(node, name), context)
            elif isinstance(value, list) and value and isinstance(value[0], ast.stmt):
                self._later(self._block, value, context)
            elif isinstance(value, list):
                for index, item in enumerate(value):
                    if isinstance(item, ast.AST) and not isinstance(item, ast.Constant):
                        self._part(node, Slot(value, index), context)

    def _part(self, parent: ast.AST, slot: Slot, context: _Context) -> None:
        if isinstance(parent, _HOLDERS_OF_TESTS) and _is_test(slot.node):
            self._later(self._test, slot, context, "passed")
        elif slot.node._fields and not isinstance(slot.node, ast.Name):
            self._later(self._visit, slot.node, context)

    def _function(self, node: ast.FunctionDef | ast.Lambda, context: _Context) -> None:
        for part in (node.args, *getattr(node, "decorator_list", ())):
            self._visit(part, context)
        inside = replace(context, is_in_function=True, owner=context.owner or getattr(node, "name", ""))
        if isinstance(node, ast.Lambda):
            body = Slot.of(node, "body")
            self._part(node, body, self._entry(body, node, "called", inside))
        else:
            self._later(self._block, node.body, self._entry(node.body, node, "called", inside))

    def _comprehension(self, node: Any, context: _Context) -> None:
        for loop in node.generators:
            self._later(self._visit, loop.iter, replace(context, may_assign=False))
            for index in range(len(loop.ifs)):
                context = context.after(self._test(Slot(loop.ifs, index), context).get(True))
        items = [Slot.of(node, name) for name in ("elt", "key", "value") if name in node._fields]
        if not loop.ifs:
            context = self._entry(items[0], loop.iter, "entered", context)
        for item in items:
            self._later(self._visit, item.node, context)

    def _match(self, node: ast.Match, context: _Context) -> None:
        self._visit(node.subject, context)
        for case in node.cases:
            if case.guard:
                self._test(Slot.of(case, "guard"), context)
            self._block(case.body, self._entry(case.body, case.pattern, "matched", context))
        if context.is_in_function and (case.guard or not _matches_anything(case.pattern)):
            anything = ast.copy_location(ast.MatchAs(None, None), node)
            node.cases.append(ast.match_case(anything, None, [ast.copy_location(ast.Pass(), node)]))
            self._entry(node.cases[-1].body, node.subject, "unmatched", context)

    def _entry(self, place: list[ast.stmt] | Slot, node: Any, way: Way, context: _Context) -> _Context:
        """A branch that is taken by coming to `place`. Returns the context there."""
        if not context.is_in_function:
            return context
        self.arms.append(arm := _Arm(node, way, context.needs, context.owner))

        def plant(mark: Marker) -> None:
            if isinstance(place, Slot):
                place.wrap(partial(mark, arm.name))
            else:
                marks.open_block(place, node, partial(mark, arm.name))

        self.plantings.append(([arm], plant))
        return context.after(arm)

    def _test(
        self,
        slot: Slot,
        context: _Context,
        use: Literal["tested", "tested and passed", "passed"] = "tested",
        implies: dict[bool, _Arm] | None = None,
        same_as_whole: bool | None = None,
    ) -> dict[bool, _Arm]:
        """The arm for each truth. An operand's truth `implies` an arm of the whole, or is the very same."""
        node, implies = slot.node, implies or {}
        if isinstance(node, ast.Constant) or not (
            context.is_in_function and (use == "tested" or context.may_assign)
        ):
            self._later(self._visit, node, context)
            return {}
        ways: dict[bool, Way] = {True: "true", False: "false"}
        own = {
            truth: _Arm(node, way, (*context.needs, *filter(None, [implies.get(truth)])), context.owner)
            for truth, way in ways.items()
            if not (truth is same_as_whole and truth in implies)
        }
        self.arms += own.values()

        def plant(mark: Marker) -> None:
            def note(truth: bool, value: ast.expr) -> ast.expr:
                return mark(own[truth].name, value) if truth in own else value

            slot.wrap(partial(marks.FORKS[use], note))

        self.plantings.append((own.values(), plant))
        arms = inner = implies | own
        while isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            node, use, inner = node.operand, "tested", {not truth: arm for truth, arm in inner.items()}
        if isinstance(node, ast.BoolOp):
            self._operands(node, context, inner, is_tested=use == "tested")
        else:
            self._later(self._visit, node, context)
        return arms

    def _operands(
        self, node: ast.BoolOp, context: _Context, whole: dict[bool, _Arm], *, is_tested: bool
    ) -> None:
        decisive = isinstance(node.op, ast.Or)
        implies = {truth: arm for truth, arm in whole.items() if truth == decisive}
        *firsts, last = (Slot(node.values, index) for index in range(len(node.values)))
        for slot in firsts:
            arms = self._test(slot, context, "tested" if is_tested else "tested and passed", implies)
            context = context.after(arms.get(not decisive))
        if is_tested or _is_test(last.node) or isinstance(last.node, ast.Name | ast.Call | ast.Subscript):
            self._test(last, context, "tested" if is_tested else "passed", whole, not decisive)
        else:
            self._later(self._visit, last.node, context)


def _is_test(node: ast.AST) -> bool:
    match node:
        case ast.Compare() | ast.UnaryOp(ast.Not()) | ast.Call(ast.Name("all" | "any" | "bool")):
            return True
        case ast.Call(ast.Attribute(_, "all" | "any" | "array_equal" | "issubset" | "issuperset")):
            return True
    return False


def _matches_anything(pattern: ast.pattern | None) -> bool:
    match pattern:
        case ast.MatchAs(inner):
            return _matches_anything(inner)
        case ast.MatchOr(choices):
            return _matches_anything(choices[-1])
    return pattern is None


def _letters(number: int) -> str:
    """a to z, then aa."""
    rounds, place = divmod(number, len(ascii_lowercase))
    return (_letters(rounds - 1) if rounds else "") + ascii_lowercase[place]


class Branches:
    """Each is named by its line and a letter, from left to right. Raises ModelError.

    A model that uses numba has none, as its functions do not run in CPython.
    """

    def __init__(self, source: str, name: str = "world_model.py") -> None:
        self.tree, self._excerpts, survey = parse_model(source, name), Excerpts(source), _Survey()
        if not ("numba" in source and uses_numba(self.tree)):
            survey.cover(self.tree)
        counts = Counter[int]()
        for arm in (arms := sorted(survey.arms, key=lambda arm: (arm.node.lineno, arm.node.col_offset))):
            arm.name = f"{arm.node.lineno}{_letters(counts[arm.node.lineno])}"
            counts[arm.node.lineno] += 1
        self._arms, self._plantings = {arm.name: arm for arm in arms}, survey.plantings
        self.names = list(self._arms)

    def __getitem__(self, name: str) -> Branch:
        arm = self._arms[name]
        return Branch(name, arm.node.lineno, self._excerpts.of(arm.node), arm.way)

    def __contains__(self, name: str) -> bool:
        return name in self._arms

    def owner(self, name: str) -> str:
        """The function or class at the top level that holds the branch, or else ""."""
        return self._arms[name].owner

    def outermost(self, names: Collection[str]) -> list[Branch]:
        """Those of the names that do not lie behind another of them, in the order of the source."""
        given = set(names)
        return [
            self[name]
            for name, arm in self._arms.items()
            if name in given and not any(need.name in given for need in arm.needs)
        ]

    def plant(self, mark: Marker, only: str | None = None) -> None:
        """Changes `tree`, so it is done once."""
        for arms, plant in self._plantings:
            if only is None or any(arm.name == only for arm in arms):
                plant(lambda name, value: mark(name, value) if only in (None, name) else value)
