"""Tries generated code in CPython, to keep out what would not end or would grow without bound."""

import re
import warnings
from collections import deque

import numpy as np

from tests.support.grammar import PRELUDE

LOOP_HEAD = re.compile(r"^( *)(for|while) .*:$", re.MULTILINE)
MOST_TURNS = 120
MOST_WEIGHT = 1500


class Runaway(BaseException):
    """Not an Exception, so that generated handlers let it through."""


def parts_of(value):
    if isinstance(value, dict):
        return [*value, *value.values()]
    if isinstance(value, list | tuple | set | frozenset | deque):
        return value
    return vars(value).values() if type(value).__name__ == "Box" else ()


def is_heavy(values):
    """So is a value that contains itself."""
    pending, weight = list(values), 0
    while pending and weight <= MOST_WEIGHT:
        value = pending.pop()
        if isinstance(value, int):
            weight += 1 + value.bit_length() // 8
        else:
            weight += 1 + (len(value) if isinstance(value, str) else 0)
            pending.extend(parts_of(value))
    return weight > MOST_WEIGHT


class Trial:
    """The globals of a program whose loops are watched."""

    def __init__(self):
        self.names = {"__name__": __name__, "np": np, "watch": self._watch}
        exec(PRELUDE, self.names)
        self._given = set(self.names)
        self._turns = 0

    def run(self, source):
        """Returns the exception that it raised, if any. Raises Runaway and SyntaxError."""
        self._turns = 0
        with warnings.catch_warnings(action="ignore"):
            code = compile(LOOP_HEAD.sub(r"\g<0>\n\1    watch(locals())", source), "trial", "exec")
            try:
                exec(code, self.names)
            except Exception as error:
                return error
            finally:
                # Again, as a jump out of `finally` swallows even Runaway.
                self._watch({})
        return None

    def data(self):
        return {name: value for name, value in self.names.items() if name not in self._given}

    def forget(self):
        for name in self.data():
            del self.names[name]

    def _watch(self, variables):
        self._turns += 1
        if self._turns > MOST_TURNS or is_heavy([*variables.values(), *self.data().values()]):
            self._turns = MOST_TURNS
            raise Runaway
