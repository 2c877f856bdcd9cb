"""Finds the tiles that change by themselves, whenever some fact holds."""

from schema_fast.agents.learner.facts import Vocabulary
from schema_fast.agents.learner.model.mechanics import Board, Fact, holds
from schema_fast.agents.learner.scenes import Turn
from schema_fast.agents.learner.touches import changed_ground
from schema_fast.agents.learner.tracking import distance


def find_triggers(turns: list[Turn], vocabulary: Vocabulary) -> list[tuple[Fact, str, str]]:
    steps = [(turn.before, turn.after) for turn in turns if turn.after and turn.move.goes_on]
    happenings: dict[tuple[str, str], set[int]] = {}
    for index, (before, after) in enumerate(steps):
        for cell, kind in changed_ground(before, after).items():
            if _is_afar(cell, before, after) and before.ground[cell] not in after.ground.values():
                happenings.setdefault((before.ground[cell], kind), set()).add(index)
    found: dict[tuple[str, str], list[Fact]] = {}
    for (old, new), times in happenings.items():
        effects = {kind for pair in happenings if happenings[pair] & times for kind in pair}
        chances = [(i, after) for i, (before, after) in enumerate(steps) if old in before.ground.values()]
        found[old, new] = [
            fact
            for fact in vocabulary.triggers
            if not effects & set(fact[1:])
            and all(holds(fact, steps[index][1]) for index in times)
            and not any(holds(fact, after) for index, after in chances if index not in times)
        ]

    def is_likely(fact: Fact, old: str, new: str) -> bool:
        """A plate that only the player has pressed, and that never let go, is a switch."""
        if fact[0] == "no weight on":
            return ("weight on", fact[1]) in found.get((new, old), ())
        boards = (steps[index][1] for index in happenings[old, new])
        return (
            fact[0] != "weight on"
            or ("no weight on", fact[1]) in found.get((new, old), ())
            or any(board.ground[cell] == fact[1] for board in boards for cell in board.crates)
        )

    likely = {pair: [fact for fact in facts if is_likely(fact, *pair)] for pair, facts in found.items()}
    return [(facts[0], *pair) for pair, facts in likely.items() if facts]


def _is_afar(cell: tuple[int, int], before: Board, after: Board) -> bool:
    """Not on the player's way, nor what it may have bumped into."""
    if before.player == after.player:
        return distance(cell, after.player) > 1
    is_on_way = distance(before.player, cell) + distance(cell, after.player) == distance(
        before.player, after.player
    )
    return not is_on_way and cell not in after.crates
