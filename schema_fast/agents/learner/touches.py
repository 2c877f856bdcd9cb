"""Breaks each turn into what it shows of single tiles."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from schema_fast.agents.learner.model.mechanics import CLICK, Board, Cell, Rule, ahead, at_hand, count
from schema_fast.agents.learner.scenes import Turn
from schema_fast.agents.learner.tracking import distance, heading_to


class Touch(NamedTuple):
    """`effect` is what was seen on the spot, and `remote` the other tiles that changed, as they now are.

    `look` is that of the player or the crate, before. `slid` is None if the touch does not tell.
    """

    board: Board
    cell: Cell
    heading: str
    look: str
    effect: Rule
    remote: dict[Cell, str]
    slid: bool | None = None
    is_whole: bool = True
    """If not, it ended the level unseen, and only `enters` and `kills` are known."""


@dataclass
class Touches:
    walking: dict[str, list[Touch]] = field(default_factory=lambda: defaultdict(list))
    pushing: dict[tuple[str, str], list[Touch]] = field(default_factory=lambda: defaultdict(list))
    using: dict[tuple[int, str], list[Touch]] = field(default_factory=lambda: defaultdict(list))
    clicking: dict[str, list[Touch]] = field(default_factory=lambda: defaultdict(list))


def changed_ground(before: Board, after: Board) -> dict[Cell, str]:
    if before.ground == after.ground:
        return {}
    return {cell: kind for cell, kind in after.ground.items() if kind != before.ground[cell]}


def is_through_portal(before: Board, after: Board, heading: str) -> bool:
    target = ahead(before.player, heading)
    kind = before.ground.get(target, "")
    is_twin = after.player != target and before.ground.get(after.player) == kind and count(before, kind) == 2
    return is_twin or heading_to(before.player, after.player) != heading


def find_stride(turns: list[Turn], keys: dict[int, str]) -> int:
    """The longest move, if it ever ended in the open. Otherwise long moves are slides."""
    ends: dict[int, bool] = {1: True}
    for move, _, _, before, after in turns:
        heading = keys.get(move.action.id, "")
        if after and heading and heading_to(before.player, after.player) == heading:
            length, beyond = distance(before.player, after.player), ahead(after.player, heading)
            passed = {before.ground[cell] for cell in _path(before.player, after.player, heading)[:-1]}
            is_open = before.ground.get(beyond) in passed and before.ground[after.player] in passed
            ends[length] = ends.get(length, False) or (is_open and beyond not in before.crates)
    return max(ends) if ends[max(ends)] else 1


def _path(start: Cell, end: Cell, heading: str) -> list[Cell]:
    cells = [ahead(start, heading)]
    while cells[-1] != end:
        cells.append(ahead(cells[-1], heading))
    return cells


class Reader:
    """Gathers touches. `triggered` holds the changes from afar that no touch has to explain."""

    def __init__(
        self, keys: dict[int, str], stride: int, floor: str, triggered: set[tuple[str, str]]
    ) -> None:
        self._keys, self._stride, self._floor, self._triggered = keys, stride, floor, triggered
        self.touches = Touches()
        self._slippery: set[str] = set()
        self._entered: set[str] = {floor}

    def read(self, turns: list[Turn]) -> Touches:
        seen = [(turn, turn.after) for turn in turns if turn.after]
        for turn, after in seen:
            if turn.move.action.id == CLICK and turn.cell in after.ground:
                self.touches.clicking[turn.before.ground[turn.cell]].append(
                    self._touch(turn.before, after, turn.cell)
                )
            elif (heading := self._heading(turn)) and after.player in after.ground:
                self._walk(turn.before, after, heading)
        self._uses([(turn, after) for turn, after in seen if self._keys.get(turn.move.action.id) == "use"])
        for turn in turns:
            if heading := self._heading(turn):
                self._stop(turn, heading)
            elif not turn.after and turn.move.outcome.dead and turn.cell in turn.before.ground:
                kills = Touch(turn.before, turn.cell, "", "", Rule(kills=True), {}, is_whole=False)
                self.touches.clicking[turn.before.ground[turn.cell]].append(kills)
        return self.touches

    def _heading(self, turn: Turn) -> str:
        meaning = self._keys.get(turn.move.action.id, "")
        return meaning if meaning != "use" and turn.before.player in turn.before.ground else ""

    def _touch(self, before: Board, after: Board, cell: Cell, spared: tuple[Cell, ...] = ()) -> Touch:
        changed = changed_ground(before, after)
        becomes = changed.pop(cell, "")
        remote = {
            other: kind
            for other, kind in changed.items()
            if other not in spared and (before.ground[other], kind) not in self._triggered
        }
        effect = Rule(becomes=becomes, wears=after.look if after.look != before.look else "")
        return Touch(before, cell, "", before.look, effect, remote)

    def _walk(self, before: Board, after: Board, heading: str) -> None:
        target = ahead(before.player, heading)
        if target not in before.ground:
            return
        has_moved = after.player != before.player
        path, sends_to = [target], ""
        if has_moved and is_through_portal(before, after, heading):
            sends_to = "start" if after.player == before.start else before.ground[after.player]
        elif has_moved:
            path = _path(before.player, after.player, heading)
        pushed = tuple(self._push(before, after, target, heading)) if target in before.crates else ()
        if target in before.crates and not has_moved:
            return
        chief = min(path, key=lambda cell: before.stock.get(before.ground[cell], 0)) if path[1:] else target
        for taken, cell in enumerate(path, 1):
            kind, touch = before.ground[cell], self._touch(before, after, cell, (*path, *pushed))
            if cell != chief:
                touch = touch._replace(effect=touch.effect._replace(wears=""), remote={})
            beyond = ahead(cell, heading)
            is_open = before.ground.get(beyond) in (kind, self._floor) and beyond not in after.crates
            tells = has_moved and taken >= self._stride and not sends_to
            slid = (True if cell != path[-1] else False if is_open else None) if tells else None
            effect = touch.effect._replace(enters=has_moved, sends_to=sends_to)
            self.touches.walking[kind].append(touch._replace(heading=heading, effect=effect, slid=slid))
            self._slippery |= {kind} if slid else set()
            self._entered |= {kind} if has_moved else set()

    def _push(self, before: Board, after: Board, cell: Cell, heading: str) -> Iterator[Cell]:
        """Yields the cell that the farthest crate went to."""
        row = [cell, ahead(cell, heading)]
        while row[-1] in before.crates:
            row.append(ahead(row[-1], heading))
        end, gave_way = row[-1], after.player != before.player
        if end not in before.ground or (not gave_way and row[2:] and before.ground[end] != self._floor):
            return
        for start, place in list(pairwise(row))[: None if gave_way else 1]:
            crate, effect = before.crates[start], Rule(enters=gave_way)
            if gave_way and place == end:
                effect = effect._replace(
                    becomes=changed_ground(before, after).get(end, ""),
                    wears=after.crates.get(end, crate)
                    if after.crates.get(end) != crate and end in after.crates
                    else "",
                    sinks=end not in after.crates,
                )
                yield end
            obstacle = before.crates.get(place) or before.ground[place]
            self.touches.pushing[crate, obstacle].append(Touch(before, place, heading, crate, effect, {}))

    def _stop(self, turn: Turn, heading: str) -> None:
        """What ended a slide, or the level."""
        before, after = turn.before, turn.after
        if after:
            if heading_to(before.player, after.player) != heading or not turn.move.goes_on:
                return
            is_short = distance(before.player, after.player) < self._stride
            cell = ahead(after.player, heading)
            if (is_short or before.ground[after.player] in self._slippery) and cell not in after.crates:
                kind = after.ground.get(cell, self._floor)
                if kind not in (self._floor, before.ground[after.player]):
                    self.touches.walking[kind].append(Touch(after, cell, heading, after.look, Rule(), {}))
            return
        cell, taken = ahead(before.player, heading), 1
        while before.ground.get(cell) in (self._entered if taken < self._stride else self._slippery):
            cell, taken = ahead(cell, heading), taken + 1
        effect = Rule(enters=True, kills=turn.move.outcome.dead)
        touch = Touch(before, cell, heading, before.look, effect, {}, is_whole=False)
        if cell in before.crates and (kind := before.ground.get(ahead(cell, heading), "")):
            if not effect.kills:
                self.touches.pushing[before.crates[cell], kind].append(touch)
        elif cell in before.ground:
            self.touches.walking[before.ground[cell]].append(touch)

    def _uses(self, presses: list[tuple[Turn, Board]]) -> None:
        """A press that did something is put down to the tile that changed, or that is at hand most often."""
        effective = [(turn, after) for turn, after in presses if after != turn.before]
        present = Counter(
            k for turn, _ in effective for k in {turn.before.ground[c] for c in at_hand(turn.before)}
        )
        for turn, after in presses:
            before, cells = turn.before, at_hand(turn.before)
            if after != before and cells:
                ranks = {
                    cell: (present[kind], kind != after.ground[cell], -before.stock.get(kind, 0))
                    for cell in cells
                    if (kind := before.ground[cell])
                }
                changed = [cell for cell in cells if ranks[cell][1]]
                cells = [max(changed or cells, key=ranks.__getitem__)]
            for cell in cells:
                self.touches.using[turn.move.action.id, before.ground[cell]].append(
                    self._touch(before, after, cell)
                )
