"""Tells which of a model's lookups single out a level or a step.

A key is the step's number if it is seen to keep time with the actions, whatever it is called. A step bar
reads such a number too, so it takes a lookup that picks a few steps out, or that has its own data for each.
"""

import ast
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import count, cycle, pairwise
from typing import Any, Literal

from schema_fast.compiler.gauges.source import entry_name
from schema_fast.compiler.writes import root_name
from schema_fast.core.actions import RESET
from schema_fast.core.trace import Trace
from schema_fast.engine.audit.flows import Flows
from schema_fast.engine.audit.lookups import Lookup

type Verdict = Literal["step", "level", "level constant"]
type Series = dict[int, int]
"""A number, by step."""

_UNDO = 7
_FEWEST_TICKS, _LEAST_IN_TIME, _MOST_BACKWARD = 4, 0.7, 0.02
_FEWEST_LEVELS = 3
_SCRIPTS = list, deque, Iterator


def _numbers(key: Any) -> list[int | None]:
    """Those that a key may go by: itself, its length, and the same of its items."""

    def number(part: Any) -> int | None:
        return part if type(part) is int else len(part) if type(part) in (tuple, list, str) else None

    return [number(key), *map(number, key[:8] if type(key) is tuple else ())]


def _is_number(value: Any) -> bool:
    return type(value) in (int, float)


class Judge:
    """`loaded` are the globals that the top level left."""

    def __init__(self, trace: Trace, flows: Flows, loaded: Mapping[str, Any]) -> None:
        self._trace, self._flows, self._loaded = trace, flows, loaded
        self._starts = [0]
        """For each step, the first of its attempt."""
        for index, step in enumerate(trace.steps):
            is_over = step.action.id == RESET or step.level != trace.level_before(index)
            self._starts.append(index + 1 if is_over else self._starts[-1])

    def verdict(self, lookup: Lookup) -> Verdict | None:
        parts: dict[int, Series] = defaultdict(dict)
        for step, keys in lookup.keys.items():
            for place, number in enumerate(_numbers(keys[0])):
                if number is not None:
                    parts[place][step] = number
        if any(
            self._is_step(lookup, series) and self._picks_steps(lookup, series) for series in parts.values()
        ):
            return "step"
        if not (self._flows.is_level(lookup.key) or any(map(self._is_level, parts.values()))):
            return None
        if self._only_says_the_game_is_won(lookup.node):
            return None
        return "level constant" if self._only_picks_a_number(lookup) else "level"

    def without_keys(self) -> Iterator[tuple[ast.expr, Literal["step", "level"]]]:
        """What is no lookup: a test of the level's truth, and a stored script that is used up in order."""
        flows = self._flows
        for node in flows.nodes:
            match node:
                case ast.If(test) | ast.IfExp(test) if self._tests_level(node):
                    yield test, "level"
                case ast.Call(ast.Name("next"), [ast.Name() as script, *_]) | ast.Call(
                    ast.Attribute(ast.Name() as script, "pop" | "popleft"), [] | [ast.Constant(0)]
                ) if flows.scopes.owner_of(script) is flows.scopes.module is not flows.scopes.around[node]:
                    value = self._loaded.get(script.id)
                    if isinstance(value, _SCRIPTS) and value and not isinstance(value, count | cycle):
                        yield node, "step"

    def _tests_level(self, node: ast.If | ast.IfExp) -> bool:
        """Not if it only guards the level's own use, as `int(level) if level else 0` does."""
        if isinstance(node, ast.IfExp) and any(map(self._flows.is_level, (node.body, node.orelse))):
            return False
        tests = [node.test]
        for test in tests:
            match test:
                case ast.UnaryOp(ast.Not(), operand):
                    tests.append(operand)
                case ast.BoolOp(_, operands):
                    tests += operands
                case _ if self._flows.is_level(test):
                    return True
        return False

    def _is_step(self, lookup: Lookup, series: Series) -> bool:
        if isinstance(lookup.key, ast.BinOp) and isinstance(lookup.key.op, ast.Mod):
            return False
        if self._flows.is_count(lookup.key) and (
            all(0 <= number - (step - self._starts[step]) <= 1 for step, number in series.items())
        ):
            return True
        pairs = [(a, b) for a, b in pairwise(series) if self._starts[a] == self._starts[b]]
        return any(self._keeps_time(series, pairs, sign) for sign in (1, -1))

    def _keeps_time(self, series: Series, pairs: list[tuple[int, int]], sign: int) -> bool:
        """Under several actions, and hardly ever backward: not so a place in a corridor, or a rhythm."""
        steps = self._trace.steps
        in_time = [(a, b) for a, b in pairs if sign * (series[b] - series[a]) == b - a]
        if len(in_time) < max(_FEWEST_TICKS, _LEAST_IN_TIME * len(pairs)):
            return False
        undone = [(a, b) for a, b in pairs if any(step.action.id == _UNDO for step in steps[a : b + 1])]
        backward = sum(sign * (series[b] - series[a]) < 0 for a, b in set(pairs) - set(undone))
        # The model may count before the lookup or after it.
        actions = ({steps[end].action for end in ends} for ends in zip(*in_time, strict=True))
        has_gaps = any(b - a > 1 for a, b in in_time)
        return backward <= _MOST_BACKWARD * len(pairs) and (
            has_gaps or all(len(each) > 1 for each in actions)
        )

    def _picks_steps(self, lookup: Lookup, series: Series) -> bool:
        steps = self._trace.steps
        if lookup.kind == "order" and len(lookup.node.ops) == 1:
            # A threshold is a budget, unless crossing it is what clears the level.
            sides = (series.keys() & lookup.hits.keys(), series.keys() - lookup.hits.keys())
            return any(side and all(steps[step].outcome.clears for step in side) for side in sides)
        # A count of 0 is a first step or an empty bar, and a death is the end of a budget.
        hits = [step for step in lookup.hits if series.get(step) and not steps[step].outcome.dead]
        if not hits or 2 * len(hits) <= len(series) + 1:
            return bool(hits)
        return lookup.kind != "order" and not self._draws_a_bar(lookup, series)

    def _draws_a_bar(self, lookup: Lookup, series: Series) -> bool:
        """Whether a table with an entry for most steps only grows or shrinks, or comes from a formula."""
        if lookup.kind == "entry" and all(_is_number(found) for _, found in lookup.hits.values()):
            levels: dict[int, dict[int, float]] = defaultdict(dict)
            for step, (_, found) in lookup.hits.items():
                levels[self._trace.level_before(step)][series.get(step, 0)] = found
            runs = ([entries[key] for key in sorted(entries)] for entries in levels.values())
            return all(run in (sorted(run), sorted(run, reverse=True)) for run in runs)
        scopes = self._flows.scopes
        for binding in scopes.module.bindings.get((lookup.table and root_name(lookup.table)) or "", []):
            match getattr(scopes.parents.get(binding), "value", None):
                case ast.ListComp(_, [loop]) | ast.DictComp(_, _, [loop]):
                    return ast.unparse(loop.iter).startswith("range(")
        return lookup.kind == "equality" and isinstance(lookup.table, ast.Call)

    def _is_level(self, series: Series) -> bool:
        levels = {self._trace.level_before(step) for step in series}
        offsets = {number - self._trace.level_before(step) for step, number in series.items()}
        return len(levels) >= _FEWEST_LEVELS and offsets in ({0}, {1})

    def _only_says_the_game_is_won(self, node: ast.AST) -> bool:
        while not isinstance(node, ast.stmt):
            match parent := self._flows.scopes.parents[node]:
                case ast.keyword("win"):
                    return True
                case ast.Dict(keys, values):
                    wins = (
                        b for a, b in zip(keys, values, strict=True) if getattr(a, "value", None) == "win"
                    )
                    return any(node in ast.walk(value) for value in wins)
            node = parent
        return _sets_win(node) or (isinstance(node, ast.If) and all(map(_sets_win, node.body)))

    def _only_picks_a_number(self, lookup: Lookup) -> bool:
        """Such as a level's budget."""
        if lookup.kind == "entry":
            assert lookup.table
            table = self._loaded.get(lookup.table.id) if isinstance(lookup.table, ast.Name) else None
            with suppress(ValueError):
                table = ast.literal_eval(lookup.table)
            found = [found for _, found in lookup.hits.values()]
            entries = (
                table.values()
                if isinstance(table, dict)
                else table
                if isinstance(table, list | tuple)
                else found
            )
            return bool(entries) and all(map(_is_number, entries)) and not isinstance(lookup.key, ast.Tuple)
        match self._flows.scopes.parents[lookup.node]:
            case ast.IfExp(_, ast.Constant(number)) | ast.If(
                _, [ast.Return(ast.Constant(number)) | ast.Assign([ast.Name()], ast.Constant(number))]
            ):
                return _is_number(number) and not isinstance(lookup.key, ast.Tuple)
        return False


def _sets_win(statement: ast.stmt) -> bool:
    targets = getattr(statement, "targets", [])
    return any("win" in (entry_name(target), getattr(target, "id", None)) for target in targets)
