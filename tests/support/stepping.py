"""Carries states across steps, natively and in CPython, from one build."""

import copy
import warnings
from collections import deque

import numpy as np

from schema_fast import _core
from schema_fast.compiler.cache import Build
from schema_fast.engine.bytecode import compile_model
from schema_fast.engine.cpython import Model
from schema_fast.engine.linker import Linker, LoadedKernel
from tests.support.differential import Comparison, exact
from tests.support.grammar import PRELUDE
from tests.support.trial import parts_of

DRIVER = """

_STARTS = [{starts}]
_STEPS = [{steps}]

def init_state(grid):
    return _STARTS[CURRENT_LEVEL]()

def predict(state, grid, action, x, y):
    log = []
    _STEPS[y][x](state, log)
    state["log"] = log
    return grid, {{}}, state
"""


def aliasing(value, numbers):
    """Numbers the mutable objects in the order they are met, so one that occurs twice repeats its number."""
    if isinstance(value, list | dict | set | deque | np.ndarray) or hasattr(value, "__dict__"):
        yield numbers.setdefault(id(value), len(numbers))
    for part in parts_of(value):
        yield from aliasing(part, numbers)


def snapshot(state):
    return {name: exact(value) for name, value in state.items()} | {"aliasing": list(aliasing(state, {}))}


def step_in_cpython(model, level, actions):
    state = model.enter(level, bytes(4096))
    for action in actions:
        state = model.names["predict"](copy.deepcopy(state), None, *action)[2]
        yield snapshot(state)


def compare_machines(machines):
    """Yields each machine with a comparison for every step, and the number of steps that fell back."""
    source = "\n\n".join([PRELUDE, *(machine.source() for machine in machines)]) + DRIVER.format(
        starts=", ".join(machine.name for machine in machines),
        steps=", ".join(f"[{', '.join(machine.steps)}]" for machine in machines),
    )
    code, loaded = compile_model(source, "program.py"), LoadedKernel(Build(source).wait())
    for level, machine in enumerate(machines):
        actions = [(6, list(machine.steps).index(name), level) for name in machine.order]
        with warnings.catch_warnings(action="ignore"):
            expected = list(step_in_cpython(Model(code), level, actions))
            kernel = _core.Kernel(Linker(Model(code), loaded), is_checked=False)
            steps = kernel.simulate(kernel.position_after(_core.Trace(bytes(4096), level)), actions)
            found = [step.error or snapshot(kernel.state_of(step)) for step in steps]
        reasons = f"{list(kernel.reasons)}" if kernel.fallbacks else None
        # A simulation ends at its first error, which then differs from what was expected.
        comparisons = [Comparison(*both, reasons) for both in zip(found, expected, strict=False)]
        yield machine, comparisons, kernel.fallbacks
