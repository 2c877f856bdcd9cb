"""What clears a level: the fewest facts that held at each win, and never together otherwise."""

from itertools import combinations, islice

from schema_fast.agents.learner.model.mechanics import Board, Fact, holds
from schema_fast.agents.learner.rules import MOST_RIVALS

type Win = tuple[Fact, ...]

_LONGEST = 3
_MOST_FACTS = 24


def find_wins(won: list[Board], going_on: list[Board], facts: list[Fact]) -> list[list[Win]]:
    """Ways to win, each as its rivals. There is only one way unless no single one fits every level."""
    denied: dict[Fact, int] = {}

    def misses(fact: Fact) -> int:
        """The boards on which it fails, as bits."""
        if fact not in denied:
            denied[fact] = sum(1 << i for i, board in enumerate(going_on) if not holds(fact, board))
        return denied[fact]

    def rivals(boards: list[Board]) -> list[Win]:
        shared = [fact for fact in facts if all(holds(fact, board) for board in boards) and misses(fact)]
        for size in range(1, _LONGEST + 1):
            wins = (win for win in combinations(shared[:_MOST_FACTS], size) if is_new(win))
            if found := list(islice(wins, MOST_RIVALS)):
                return found
        return []

    def is_new(win: Win) -> bool:
        failing = 0
        for fact in win:
            failing |= misses(fact)
        return failing.bit_count() == len(going_on)

    ways, rest = [], won[::-1]
    while rest:
        group, found = list[Board](), list[Win]()
        for board in rest:
            if wider := rivals([*group, board]):
                group, found = [*group, board], wider
        if not found:
            break
        ways.append(found)
        rest = [board for board in rest if not any(board is member for member in group)]
    return ways
