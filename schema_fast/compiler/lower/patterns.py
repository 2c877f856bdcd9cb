"""The match statement."""

import ast

from schema_fast.compiler import ir
from schema_fast.compiler import primitives as p
from schema_fast.compiler.ir import Operand
from schema_fast.compiler.lower.builder import Builder, lower_statement
from schema_fast.compiler.lower.targets import store_name, unpack_value


@lower_statement.register
def _match(node: ast.Match, b: Builder) -> None:
    subject = b.value(node.subject)
    with b.block() as finished:
        for case in node.cases:
            with b.block() as mismatch:
                matcher = _Matcher(b, mismatch)
                matcher.match(case.pattern, subject)
                for name, (site, value) in matcher.captures.items():
                    store_name(b, name, site, value)
                if case.guard:
                    b.exit_unless(b.condition(case.guard), mismatch)
                b.run(case.body)
                b.emit(ir.Exit(finished))


class _Matcher:
    """Names are bound only once the whole pattern has matched, as in CPython."""

    def __init__(self, b: Builder, mismatch: ir.Block) -> None:
        self.b, self.mismatch = b, mismatch
        self.captures: dict[str, tuple[ast.pattern, ir.Variable]] = {}

    def require(self, primitive: ir.Primitive, *operands: Operand) -> None:
        self.b.exit_unless(self.b.apply(primitive, *operands), self.mismatch)

    def capture(self, name: str | None, site: ast.pattern, value: Operand) -> None:
        if name:
            self.b.move(self.captures.setdefault(name, (site, ir.Variable()))[1], value)

    def match(self, pattern: ast.pattern, subject: Operand) -> None:
        match pattern:
            case ast.MatchValue():
                self.require(p.HOLDS[ast.Eq], subject, self.b.value(pattern.value))
            case ast.MatchSingleton():
                self.require(p.SAME_BITS, subject, self.b.constant(pattern.value))
            case ast.MatchAs():
                if pattern.pattern:
                    self.match(pattern.pattern, subject)
                self.capture(pattern.name, pattern, subject)
            case ast.MatchStar():
                self.capture(pattern.name, pattern, subject)
            case ast.MatchOr():
                self.match_any(pattern.patterns, subject)
            case ast.MatchSequence():
                self.match_sequence(pattern.patterns, subject)
            case ast.MatchMapping():
                self.match_mapping(pattern, subject)
            case ast.MatchClass():
                self.match_class(pattern, subject)

    def match_any(self, alternatives: list[ast.pattern], subject: Operand) -> None:
        outer = self.mismatch
        with self.b.block() as matched:
            for alternative in alternatives:
                with self.b.block() as self.mismatch:
                    self.match(alternative, subject)
                    self.b.emit(ir.Exit(matched))
            self.b.emit(ir.Exit(outer))
        self.mismatch = outer

    def match_sequence(self, parts: list[ast.pattern], subject: Operand) -> None:
        b = self.b
        star = next((i for i, part in enumerate(parts) if isinstance(part, ast.MatchStar)), None)
        self.require(p.IS_SEQUENCE_SUBJECT, subject)
        comparison = p.HOLDS[ast.Eq if star is None else ast.GtE]
        self.require(comparison, b.apply(p.LENGTH, subject), b.constant(len(parts) - (star is not None)))
        for part, item in zip(parts, unpack_value(b, subject, len(parts), star), strict=True):
            self.match(part, item)

    def match_mapping(self, pattern: ast.MatchMapping, subject: Operand) -> None:
        b = self.b
        self.require(p.IS_MAPPING_SUBJECT, subject)
        keys = [b.value(key) for key in pattern.keys]
        for key in keys:
            self.require(p.CONTAINS, subject, key)
        for key, part in zip(keys, pattern.patterns, strict=True):
            self.match(part, b.apply(p.GET_ITEM, subject, key))
        if pattern.rest:
            self.capture(pattern.rest, pattern, rest := b.apply(p.TO_DICT, subject))
            for key in keys:
                b.do(p.DELETE_ITEM, rest, key)

    def match_class(self, pattern: ast.MatchClass, subject: Operand) -> None:
        b = self.b
        self.require(p.IS_INSTANCE, subject, cls := b.value(pattern.cls))
        items = [
            b.apply(p.POSITIONAL_PART, subject, cls, b.constant(i)) for i in range(len(pattern.patterns))
        ]
        for name in pattern.kwd_attrs:
            b.program.reach_attribute(name)
            items.append(b.apply(p.NAMED_PART, subject, b.constant(name)))
        for item in items:
            b.exit_if(b.apply(p.IS_ABSENT, item), self.mismatch)
        for part, item in zip([*pattern.patterns, *pattern.kwd_patterns], items, strict=True):
            self.match(part, item)
