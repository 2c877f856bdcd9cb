"""`unknown(name, candidates)`: a constant of a model whose value the history is to decide."""

import ast
import math
from collections.abc import Iterable, Mapping, Sequence, Set
from functools import lru_cache
from itertools import islice
from typing import Any

from schema_fast.compiler.scopes import Scopes

NAME = "unknown"
MOST_CANDIDATES = 1_000_000
MOST_UNKNOWNS = 400

type Choices = dict[str, int]
"""For each unknown, which of its candidates is in force. One that is left out takes its first."""


def is_declaration(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == NAME


@lru_cache(maxsize=8)
def declares_unknowns(source: str) -> bool:
    """By a call, or by passing the function on, as in `guess = unknown`."""
    try:
        scopes = Scopes(ast.parse(source if NAME in source else ""))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False  # It never runs.
    uses = (node for node in scopes.around if isinstance(node, ast.Name) and node.id == NAME)
    is_given = NAME not in scopes.module.bindings
    return any(map(is_declaration, scopes.around)) or (
        is_given and scopes.module in map(scopes.owner_of, uses)
    )


def label(candidate: Any, number: int) -> Any:
    """The candidate as JSON can hold it. A function goes by its name, with its `number` if need be."""
    if hasattr(candidate, "tolist") and not isinstance(candidate, type):
        candidate = candidate.tolist()
    match candidate:
        case None | bool():
            return candidate
        case str():
            return str(candidate).encode(errors="replace").decode()
        case int() if abs(candidate) < 1 << 63:
            return int(candidate)
        case float() if math.isfinite(candidate):
            return float(candidate)
        case tuple() | list():
            return [label(part, number) for part in candidate]
        case Set():
            return sorted((label(part, number) for part in candidate), key=_order)
        case Mapping():
            return {str(label(key, number)): label(part, number) for key, part in candidate.items()}
    name = getattr(candidate, "__name__", None)
    if name is None and " at 0x" not in repr(candidate):
        return label(repr(candidate), number)
    is_unique = isinstance(name, str) and "<" not in getattr(candidate, "__qualname__", name)
    return name if is_unique else f"{name or type(candidate).__name__} #{number}"


def _order(labelled: Any) -> tuple[float, str]:
    return (labelled, "") if isinstance(labelled, int | float) else (math.inf, repr(labelled))


def listed_candidates(name: object, candidates: object, *more: object) -> Sequence[Any]:
    """Raises TypeError or ValueError, for the model's line."""
    if not isinstance(name, str) or not name.isprintable():
        raise TypeError(f"an unknown's name must be a line of text, and {name!r} is not")
    if more or not isinstance(candidates, Iterable):
        raise TypeError(f"the candidates for {name!r} must be a list, a range or the like")
    listed: Sequence[Any]
    if isinstance(candidates, range):
        listed = candidates[: MOST_CANDIDATES + 1]
    elif isinstance(candidates, Set):
        # The order of a set of functions would differ from one run to the next.
        listed = tuple(sorted(candidates, key=lambda candidate: _order(label(candidate, 0))))
    else:
        listed = tuple(islice(candidates, MOST_CANDIDATES + 1))
    if not 0 < len(listed) <= MOST_CANDIDATES:
        raise ValueError(f"the unknown {name!r} must have from 1 to {MOST_CANDIDATES:,} candidates")
    return listed


class Unknowns:
    """What a model knows as `unknown`."""

    def __init__(self, choices: Choices) -> None:
        self._choices = choices

    def __call__(self, name: str, candidates: object = None, *more: object) -> Any:
        return listed_candidates(name, candidates, *more)[self._choices.get(name, 0)]

    def __reduce__(self) -> tuple[Any, ...]:
        """It is no part of a portrait of the model's globals."""
        return tuple, ()
