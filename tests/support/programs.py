"""Strategies for programs. Each grows a statement at a time, keeping those that end well in CPython.

Hypothesis supplies only the seed: a build's worth of choices is more than it will record.
"""

import ast
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random
from textwrap import indent

from hypothesis import strategies as st

from tests.support.grammar import TYPES
from tests.support.trial import Runaway, Trial
from tests.support.writer import Writer

# Variables of few types meet each other more often.
THEMES = ("iiifo", "iiill", "illm", "illmm", "ipptw", "ipwcc", "ilzz", "ildd", "illgg", "ilrrjv", "ifss")
THEMES += ("ilqb", "ilmgrb", "iaae", "ilmaae")


@dataclass
class Machine:
    """A first state and some globals, and functions that change both."""

    name: str
    setup: str
    steps: dict[str, str]
    order: list[str]

    def source(self):
        return "\n\n".join([self.setup, *self.steps.values()])


def function(head, lines):
    return f"def {head}:\n" + indent("\n".join(lines), "    ")


def tidy(source):
    return ast.unparse(ast.parse(source))


def pool(random):
    letters = random.choice(THEMES) + random.choice("ifsolmptwdgrjzcqb")
    return [f"{letter}{number}" for number, letter in enumerate(letters, 1)]


def grow(writer, lines, count, attempt):
    """Adds `count` statements. A few that raise are kept, under a handler."""
    goal = len(lines) + count
    while len(lines) < goal:
        statement = writer.statement()
        with suppress(Runaway, SyntaxError):
            error = attempt([*lines, statement])
            if error and not isinstance(error, NameError) and writer.random.random() < 0.12:
                handler = "except Exception as error:\n    log.append(type(error).__name__)"
                statement = f"try:\n{indent(statement, '    ')}\n{handler}"
                error = attempt([*lines, statement])
            if not error:
                lines.append(statement)


def assign(writer, lines, names, attempt, spelling="{}"):
    """Gives each name a first value, often made of the earlier ones. Returns a writer that knows them."""
    goal = len(lines) + len(names)
    while len(lines) < goal:
        name = names[len(lines) - goal]
        line = (
            f"{spelling.format(name)} = {writer.expression(TYPES[name[0]], writer.random.choice((0, 0, 1)))}"
        )
        with suppress(Runaway, SyntaxError):
            if not attempt([*lines, line]):
                lines.append(line)
                writer = writer.knowing([name], spelling)
    return writer


def write_case(random, trial, name):
    def attempt(lines):
        trial.forget()
        return trial.run(function("case()", [*lines, "return locals()"]) + "\nresult = case()")

    names, lines = pool(random), ["log = []"]
    writer = assign(Writer(random, declarations=f"nonlocal {', '.join(names)}"), lines, names, attempt)
    first = len(lines)
    grow(writer, lines, random.randint(3, 7), attempt)
    # Further rounds take the same code through other values, and add nothing to the build.
    for rounds in random.choice(((), (6, 3, 2), (6, 3, 2))):
        looped = [
            *lines[:first],
            f"for _ in range({rounds}):",
            *(indent(line, "    ") for line in lines[first:]),
        ]
        with suppress(Runaway):
            if not attempt(looped):
                lines = looped
                break
    return tidy(function(f"{name}()", [*lines, f"return log, {', '.join(names)}"]))


def write_machine(random, trial, number):
    names = pool(random)
    shared = [f"{name}_{number}" for name in random.sample(names, random.choice((0, 0, 1, 2)))]
    declarations = f"global {', '.join(shared)}" if shared else "pass"
    setup, start, steps, order = [], ["state = {}"], {}, []

    def define_start(lines):
        return "\n".join([*setup, function(f"start_{number}()", [*lines, "return state"])])

    def define_step(name, lines):
        return function(f"{name}(state, log)", [declarations, *lines])

    def run(*sources, calls=()):
        trial.forget()
        stepping = [f"state, log = copy.deepcopy(state), []\n{name}(state, log)" for name in calls]
        return trial.run("\n".join([*sources, f"state = start_{number}()", *stepping]))

    writer = Writer(random, declarations=declarations)
    writer = assign(writer, setup, shared, lambda lines: run(*lines, define_start(start)))
    writer = assign(writer, start, names, lambda lines: run(define_start(lines)), "state[{!r}]")
    for name in (f"step_{number}_{index}" for index in range(4)):

        def attempt(lines, name=name):
            return run(define_start(start), *steps.values(), define_step(name, lines), calls=[*order, name])

        lines = []
        grow(replace(writer, nesting=random.randint(0, 1)), lines, random.randint(1, 3), attempt)
        steps[name] = tidy(define_step(name, lines))
        order.append(name)
    for name in random.choices(list(steps), k=8):
        with suppress(Runaway):
            if not run(define_start(start), *steps.values(), calls=[*order, name]):
                order.append(name)
    return Machine(f"start_{number}", tidy(define_start(start)), steps, order)


def write_cases(seed, count):
    """The sources of `count` functions, by name."""
    random, trial = Random(seed), Trial()
    return {f"case_{number}": write_case(random, trial, f"case_{number}") for number in range(count)}


def write_machines(seed, count):
    random, trial = Random(seed), Trial()
    return [write_machine(random, trial, number) for number in range(count)]


def seeds(*, fresh):
    # Hypothesis favours a few numbers, such as 0, which every long run would otherwise repeat.
    offset = Random().getrandbits(64) if fresh else 0
    return st.integers(offset, offset + 2**32)
