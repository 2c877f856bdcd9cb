"""Syntax to IR. Each module registers the constructs that it lowers."""

from schema_fast.compiler.lower import (
    calls,
    conditions,
    displays,
    exceptions,
    expressions,
    patterns,
    statements,
)
from schema_fast.compiler.lower.functions import lower_function

__all__ = [
    "calls",
    "conditions",
    "displays",
    "exceptions",
    "expressions",
    "lower_function",
    "patterns",
    "statements",
]
