"""The facts about a board that rules and goals can turn on, the likeliest first."""

from collections import Counter

from schema_fast.agents.learner.looks import colours_of
from schema_fast.agents.learner.model.mechanics import HEADINGS, NOWHERE, Board, Fact, holds
from schema_fast.agents.learner.scenes import Scenery

_MOST_OF_A_RARE_KIND = 12

type Key = tuple[object, ...]


def key_of(board: Board) -> Key:
    return tuple(board.ground.values()), frozenset(board.crates.items()), board.player, board.look


class Vocabulary:
    def __init__(self, scenery: Scenery) -> None:
        most: Counter[str] = Counter()
        looks, crates, changing = dict[str, None](), dict[str, None](), dict[str, None]()
        for scene in scenery.scenes:
            most |= scene.entry.stock
            boards = [scene.entry, *(turn.after for turn in scene.turns if turn.after)]
            for before, board in zip([scene.entry, *boards], boards, strict=False):
                looks[board.look] = None
                crates |= dict.fromkeys(board.crates.values())
                if board.ground != before.ground:
                    for cell in (cell for cell, kind in board.ground.items() if kind != before.ground[cell]):
                        changing |= dict.fromkeys((before.ground[cell], board.ground[cell]))
                if sorted(board.crates.values()) != sorted(before.crates.values()):
                    changing |= dict.fromkeys([*before.crates.values(), *board.crates.values()])
        self.floor = scenery.floor
        self.looks, self.crates = [look for look in looks if look], list(crates)
        self.grounds = sorted(
            dict.fromkeys(k for k in [*most, *changing, self.floor] if k and k not in crates),
            key=most.__getitem__,
        )
        self.rare = [k for k in self.grounds if most[k] <= _MOST_OF_A_RARE_KIND and k != scenery.floor]
        self.changing = list(changing)
        self._known: dict[Key, frozenset[Fact]] = {}
        self.milestones: list[Fact] = [
            *(("crates cover", kind) for kind in self.rare if crates),
            *(("all on", crate, kind) for crate in crates for kind in self.rare),
            *(("none left", kind) for kind in changing),
        ]
        """What play can bring about, wherever the player stands."""

    @property
    def goals(self) -> list[Fact]:
        return [
            *(("player on", kind) for kind in self.grounds if self.looks),
            *self.milestones,
            *(("none left", kind) for kind in self.rare if kind not in self.changing),
            *(("wearing", look) for look in self.looks if len(self.looks) > 1),
            *(("took", kind) for kind in self.changing),
        ]

    @property
    def triggers(self) -> list[Fact]:
        return [*self.milestones, *((test, k) for k in self.rare for test in ("weight on", "no weight on"))]

    def conditions(self, kind: str) -> list[Fact]:
        """For a rule of this kind of tile. Things of its own colours are the likeliest to matter to it."""
        colours = colours_of(kind) - colours_of(self.floor)
        others = sorted((k for k in self.changing if k != kind), key=lambda k: not colours & colours_of(k))
        return [
            *(("wearing", look) for look in self.looks if len(self.looks) > 1),
            ("player on", kind),
            *(("took more", other, kind) for other in others if kind in self.changing),
            *((test, other) for other in others for test in ("none left", "took")),
            *(fact for fact in self.milestones if fact[0] != "none left"),
            *(("none left", other) for other in self.rare if other not in self.changing),
            *(("weight on", other) for other in self.rare if self.crates),
            *(("heading", heading) for heading in HEADINGS),
        ]

    def reached(self, board: Board) -> frozenset[Fact]:
        """The milestones that hold."""
        if (key := key_of(board)[:2]) not in self._known:
            self._known[key] = frozenset(fact for fact in self.milestones if holds(fact, board))
        return self._known[key]

    def situation(self, board: Board) -> list[Fact]:
        """What might make a tile behave otherwise than it did."""
        took = [("took", kind) for kind in self.changing if holds(("took", kind), board)]
        wearing = [("wearing", board.look)] * (len(self.looks) > 1 and board.player != NOWHERE)
        reached = (fact for fact in self.reached(board) if board.stock.keys() >= set(fact[1:]))
        return [*wearing, *sorted(reached), *took]
