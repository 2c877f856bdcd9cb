"""Runs each `case_*()` function of a program natively and in CPython, from one build."""

import ast
import collections
import enum
import warnings
from dataclasses import dataclass, fields, is_dataclass

import numpy as np

from schema_fast import _core
from schema_fast.compiler.cache import Build
from schema_fast.engine.bytecode import compile_model
from schema_fast.engine.cpython import Model
from schema_fast.engine.linker import Linker, LoadedKernel

DRIVER = """

_CASES = [{cases}]

def predict(state, grid, action, x, y):
    try:
        return grid, {{}}, ("returned", _CASES[y * 64 + x]())
    except Exception as error:
        return grid, {{}}, ("raised", type(error).__name__)
"""


@dataclass
class Comparison:
    native: object
    cpython: object
    fallback: str | None
    """Where and why the kernel left the case to CPython, if it did."""


def case_names(source):
    return [node.name for node in ast.parse(source).body if getattr(node, "name", "").startswith("case_")]


def exact(value):
    """Plain data that is equal only for values of the same types, order and dtypes."""
    match value:
        case enum.Enum() | type():
            return repr(value)
        case dict():
            content = [(exact(key), exact(item)) for key, item in value.items()]
        case set() | frozenset():
            content = sorted(map(exact, value), key=repr)
        case list() | tuple() | collections.deque():
            content = list(map(exact, value))
        case np.ndarray():
            content = str(value.dtype), value.shape, repr(value.tolist())
        case _ if callable(value):
            content = getattr(value, "__qualname__", None)
        case _ if is_dataclass(value):
            content = [(field.name, exact(getattr(value, field.name))) for field in fields(value)]
        case _ if hasattr(value, "__dict__"):
            content = exact(vars(value))
        case _:
            content = hex(value) if type(value) is int and abs(value) > 10**100 else repr(value)
    return type(value).__name__, content


def compare_cases(source):
    """The cases run in order, so one may leave something in the globals for the next."""
    names = case_names(source)
    source += DRIVER.format(cases=", ".join(names))
    code, loaded = compile_model(source, "program.py"), LoadedKernel(Build(source).wait())
    actions = [(6, index % 64, index // 64) for index in range(len(names))]
    with warnings.catch_warnings(action="ignore"):
        judge = Model(code)
        judge.enter(0, bytes(4096))
        expected = [exact(judge.names["predict"](None, None, *action)[2]) for action in actions]
        kernel = _core.Kernel(Linker(Model(code), loaded), is_checked=False)
        start = kernel.position_after(_core.Trace(bytes(4096), 0))
        comparisons = {}
        for name, action, cpython in zip(names, actions, expected, strict=True):
            fallbacks, reasons = kernel.fallbacks, kernel.reasons
            (predicted,) = kernel.simulate(start, [action])
            new = [reason for reason, count in kernel.reasons.items() if count != reasons.get(reason)]
            fallback = f"{new or list(reasons) or 'no kernel'}" if kernel.fallbacks > fallbacks else None
            comparisons[name] = Comparison(
                predicted.error or exact(kernel.state_of(predicted)), cpython, fallback
            )
    return comparisons
