"""Fills the grammar's templates at random."""

import re
from dataclasses import dataclass, replace
from random import Random
from textwrap import indent

from tests.support import arrays, grammar
from tests.support.grammar import TYPES

TOKENS = grammar.TOKENS | arrays.TOKENS
LEAVES = grammar.LEAVES | arrays.LEAVES
EXPRESSIONS = grammar.EXPRESSIONS | arrays.EXPRESSIONS
HOLE = re.compile(
    r"(?P<margin>^ +)?<(?P<kind>[a-z]+)(?P<names>(?: \w+)*)>|@(?P<variable>[a-z]+)", re.MULTILINE
)
RAISES = ("raise ValueError('no')", "raise KeyError(1)")


@dataclass(frozen=True)
class Writer:
    random: Random
    variables: tuple[tuple[str, str], ...] = ()
    """Each one's type, and the text that reads or assigns it."""
    declarations: str = "pass"
    """What lets an inner function assign the variables."""
    jumps: tuple[str, ...] = ()
    nesting: int = 0

    def knowing(self, names, spelling="{}"):
        added = tuple((TYPES[name[0]], spelling.format(name)) for name in names)
        return replace(self, variables=self.variables + added)

    def expression(self, kind, depth):
        if (known := self._of_type(kind)) and self.random.random() < (0.3 if depth > 0 else 0.7):
            return self.random.choice(known)
        is_leaf = depth <= 0 or kind not in EXPRESSIONS or self.random.random() < 0.15
        text = self._fill(self._pick((LEAVES if is_leaf else EXPRESSIONS)[kind]), depth - 1)
        return f"({text})"

    def statement(self):
        roll = self.random.random()
        if roll < (0.3, 0.15, 0)[min(self.nesting, 2)]:
            # A second `h` could call itself.
            usable = [
                text for text in grammar.COMPOUNDS if not ("def h" in text and self._of_type("function"))
            ]
            return self._fill(self._pick(usable), 1)
        if roll > 0.98:
            return self._fill(self._pick(grammar.ILL_TYPED), 1)
        depth = self.random.choice((0, 1, 1, 2, 2, 3))
        if roll > 0.8:
            kind, variable = self.random.choice([each for each in self.variables if each[0] != "function"])
            return f"{variable} = {self.expression(kind, max(depth, 1))}"
        has_arrays = self._of_type("array") and self.random.random() < 0.7
        return self._fill(self._pick(arrays.STATEMENTS if has_arrays else grammar.STATEMENTS), depth)

    def _of_type(self, kind):
        return [text for each, text in self.variables if each == kind]

    def _pick(self, templates):
        while True:
            template = self.random.choice(templates)
            if all(map(self._of_type, re.findall(r"@([a-z]+)", template))):
                return template

    def _fill(self, template, depth):
        def filling(hole):
            if hole["variable"]:
                return self.random.choice(self._of_type(hole["variable"]))
            # Twice, so that the names which a template binds are often used.
            inner = self.knowing(hole["names"].split() * 2)
            return indent(inner._part(hole["kind"], depth, template), hole["margin"] or "")

        return HOLE.sub(filling, template)

    def _part(self, kind, depth, template):
        match kind:
            case "block":
                return self._block(self.jumps)
            case "loop":
                return self._block((*self.jumps, "break", "continue"))
            case "body":
                block = self._block(("return <int>",))
                return block if "<declarations>" in template else f"{self.declarations}\n{block}"
            case "declarations":
                return self.declarations
            case "jump":
                return self._jump(self.jumps + RAISES)
        if kind in TOKENS:
            return self._fill(self.random.choice(TOKENS[kind]), depth)
        return self.expression(kind, depth)

    def _block(self, jumps):
        inner = replace(self, jumps=jumps, nesting=self.nesting + 1)
        lines = [inner.statement() for _ in range(self.random.choice((1, 1, 2)))]
        if jumps and self.random.random() < 0.3:
            lines.insert(self.random.randint(0, len(lines)), self._jump(jumps))
        return "\n".join(lines)

    def _jump(self, jumps):
        return self._fill(f"if <bool>:\n    {self.random.choice(jumps)}", 1)
