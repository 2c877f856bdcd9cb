"""A set of assignments as a list, which may be far too long to write out."""

from bisect import bisect_right
from functools import cache
from itertools import accumulate
from math import prod
from random import Random

from schema_fast import _core


class Survivors:
    """In the order of the candidates, with the unknown that was declared first changing slowest."""

    def __init__(self, diagram: _core.Diagram, assignments: int, sizes: list[int]) -> None:
        self._diagram, self._root, self._sizes = diagram, assignments, sizes
        self._node = cache(self._read_node)
        self.count = self._count_from(0, assignments)

    def __getitem__(self, rank: int) -> list[int]:
        """The candidate of each unknown."""
        chosen, assignments = [], self._root
        for unknown, size in enumerate(self._sizes):
            first, edges, ends = self._node(assignments)
            if first == unknown:
                edge = bisect_right(ends, rank)
                (candidate, assignments), rank = edges[edge], rank - (ends[edge - 1] if edge else 0)
            else:
                candidate, rank = divmod(rank, self._count_from(unknown, assignments) // size)
            chosen.append(candidate)
        return chosen

    def first(self, most: int) -> list[list[int]]:
        return [self[rank] for rank in range(min(most, self.count))]

    def sample(self, most: int) -> list[list[int]]:
        """All of them if that is few enough, or else the first, the last and others at random."""
        if self.count <= most or most < 2:
            return self.first(most)
        random, ranks = Random(0), {0, self.count - 1}
        while len(ranks) < most:
            ranks.add(random.randrange(self.count))
        return [self[rank] for rank in sorted(ranks)]

    def _count_from(self, unknown: int, assignments: int) -> int:
        first, _, ends = self._node(assignments)
        return prod(self._sizes[unknown:first]) * ends[-1]

    def _read_node(self, assignments: int) -> tuple[int, list[tuple[int, int]], list[int]]:
        """Its unknown, its edges, and the assignments up to the end of each edge."""
        unknown, edges = self._diagram.node(assignments)
        counts = [self._count_from(unknown + 1, rest) for _, rest in edges]
        return unknown, edges, list(accumulate(counts)) or [assignments]
