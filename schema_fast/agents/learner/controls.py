"""What the keys do, and how the player looks as it turns."""

from collections import Counter
from typing import NamedTuple

from schema_fast.agents.learner.model.mechanics import CLICK, HEADINGS, ahead
from schema_fast.agents.learner.scenes import Turn
from schema_fast.agents.learner.tracking import heading_to

UNDO = 7


class Controls(NamedTuple):
    """`open_ways` holds, for each key that has not moved the player yet, the headings that it may have."""

    keys: dict[int, str]
    open_ways: dict[int, list[str]]


def find_controls(turns: list[Turn], legal: tuple[int, ...], floor: str) -> Controls:
    pressed = {turn.move.action.id for turn in turns}
    votes: dict[int, Counter[str]] = {key: Counter() for key in sorted({*legal, *pressed} - {0, CLICK, UNDO})}
    refuted, effective = set(), set()
    for move, _, _, before, after in turns:
        if after and move.action.id in votes and floor:
            if heading := heading_to(before.player, after.player):
                votes[move.action.id][heading] += 1
            elif after.player == before.player:
                effective |= {move.action.id} if after != before else set()
                refuted |= {
                    (move.action.id, heading)
                    for heading in HEADINGS
                    if before.ground.get(cell := ahead(before.player, heading)) == floor
                    and cell not in before.crates
                }
    bound = {key: ways.most_common(1)[0][0] for key, ways in votes.items() if ways}
    open_ways = {
        key: [way for way in HEADINGS if way not in bound.values() and (key, way) not in refuted]
        for key in votes
        if key not in bound
    }
    keys = {key: bound.get(key) or "use" * (key in effective or not open_ways[key]) for key in votes}
    return (
        Controls(keys, {key: ways for key, ways in open_ways.items() if ways}) if floor else Controls({}, {})
    )


def find_faces(turns: list[Turn], keys: dict[int, str], floor: str) -> tuple[dict[str, str], bool]:
    """The player's look for each heading that sets one, and whether it turns even when it is blocked."""
    steps = [
        (keys[move.action.id], before, after)
        for move, _, _, before, after in turns
        if after and move.goes_on and keys.get(move.action.id) in HEADINGS and after.look
    ]
    # A change that no tile accounts for, or the same colours in another order.
    if not any(
        a.ground.get(a.player) == a.ground[b.player] == floor or sorted(a.look) == sorted(b.look)
        for _, a, b in steps
        if a.look != b.look and a.player != b.player
    ):
        return {}, False
    faces = {}
    for heading in HEADINGS:
        moved = [(a.look, b.look) for way, a, b in steps if way == heading and a.player != b.player]
        if len({look for _, look in moved}) == 1:
            faces[heading] = moved[0][1]
        elif any(old != new for old, new in moved):
            return {}, False
    return faces, any(a.player == b.player and a.look != b.look for _, a, b in steps)
