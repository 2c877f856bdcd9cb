"""A figure with its target, and the table of them all."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Target:
    what: str
    measured: float
    at_least: float = -math.inf
    at_most: float = math.inf
    unit: str = "x"

    @property
    def is_met(self):
        return self.at_least <= self.measured <= self.at_most

    def cells(self):
        bounds = {"at least": self.at_least, "at most": self.at_most}
        goal = ", ".join(
            f"{side} {bound:g}{self.unit}" for side, bound in bounds.items() if math.isfinite(bound)
        )
        decimals = 2 if self.measured < 10 else 1
        return self.what, goal, f"{self.measured:.{decimals}f}{self.unit}", "yes" if self.is_met else "NO"


def markdown_table(targets):
    rows = [("What", "Target", "Measured", "Met"), *(target.cells() for target in targets)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    return [f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows]
