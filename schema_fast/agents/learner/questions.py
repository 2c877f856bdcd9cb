"""What a move would test that no move has tested yet."""

from collections.abc import Iterator

from schema_fast.agents.learner.facts import key_of
from schema_fast.agents.learner.model.mechanics import (
    CLICK,
    HEADINGS,
    NOWHERE,
    Board,
    Cell,
    Fact,
    ahead,
    at_hand,
)
from schema_fast.agents.learner.theory import Theory

type Question = tuple[str | int | Fact, ...]
"""A verb, and what it is done to. A second try ends in the fact that is new."""

FIRST_TRY, SECOND_TRY = RANKS = range(2)


class Questions:
    def __init__(self, theory: Theory, legal: tuple[int, ...]) -> None:
        self._theory, self._vocabulary, self._legal = theory, theory.vocabulary, legal
        self._situations: dict[object, list[Fact]] = {}
        self._asked: set[Question] = {("walk", kind) for kind in theory.touches.walking}
        self._reached: set[Fact] = set()
        self._reached_here: set[frozenset[Fact]] = set()
        for scene in theory.scenes:
            for turn in scene.turns:
                for question in self._about(turn.before, turn.move.action.id, turn.cell):
                    self._asked.update([question, *self._second_tries(question, turn.before)])
            boards = [scene.entry, *(turn.after for turn in scene.turns if turn.after)]
            for facts in set(map(self._vocabulary.reached, boards)):
                self._reached |= facts
                if scene.attempt.level == theory.scene.attempt.level:
                    self._reached_here.add(facts)

    def moves(self, board: Board) -> list[tuple[int, Cell]]:
        """In the order of the model's own, with a click on one tile of each kind that seems to do nothing."""
        found = [(key, NOWHERE) for key in self._theory.game.keys if key in self._legal]
        if CLICK in self._legal:
            clicking, idle = self._theory.game.clicking, set()
            for cell, kind in board.ground.items():
                if clicking.get(kind) or kind not in idle:
                    found.append((CLICK, cell))
                    idle.add(kind)
        return found

    def open_at(self, board: Board, action: int, cell: Cell, result: Board) -> Iterator[tuple[int, Question]]:
        """Each with its rank."""
        for question in self._about(board, action, cell):
            if question not in self._asked:
                yield FIRST_TRY, question
            for again in self._second_tries(question, board):
                if again not in self._asked:
                    yield SECOND_TRY, again
        if result.ground != board.ground or result.crates != board.crates:
            facts = self._vocabulary.reached(result)
            if new := facts - self._reached:
                yield FIRST_TRY, ("reach", *sorted(new))
            elif not any(facts <= earlier for earlier in self._reached_here):
                yield SECOND_TRY, ("reach", *sorted(f for f in facts if board.stock.keys() >= set(f[1:])))

    def _about(self, board: Board, action: int, cell: Cell) -> Iterator[Question]:
        ground, meaning = board.ground, self._theory.game.keys.get(action, "")
        if action == CLICK and cell in ground:
            yield "click", ground[cell]
        if board.player == NOWHERE:
            return
        for way in self._theory.controls.open_ways.get(action, ()):
            if (
                ground.get(target := ahead(board.player, way)) == self._vocabulary.floor
                and target not in board.crates
            ):
                yield "press", action, way
        if meaning == "use":
            yield from (("use", action, ground[place]) for place in at_hand(board))
            yield "use on", action, ground[board.player]
        elif meaning in HEADINGS and (target := ahead(board.player, meaning)) in ground:
            beyond = ahead(target, meaning)
            if target not in board.crates:
                yield "walk", ground[target]
            elif beyond in ground:
                yield "push", board.crates[target], board.crates.get(beyond) or ground[beyond]

    def _may_differ(self, question: Question) -> bool:
        """Whether a rare tile may yet do something else: one that already does something is left alone."""
        game, kind = self._theory.game, str(question[-1])
        if kind not in self._vocabulary.rare:
            return False
        match question:
            case ("walk", _):
                return not any(rule.becomes and not rule.when for rule in game.walking.get(kind, ()))
            case ("click", _):
                return not game.clicking.get(kind)
        return question[0] == "use"

    def _second_tries(self, question: Question, board: Board) -> list[Question]:
        if not self._may_differ(question):
            return []
        key = key_of(board)[:2], board.look, id(board.stock)
        if key not in self._situations:
            self._situations[key] = self._vocabulary.situation(board)
        return [(*question, fact) for fact in self._situations[key]]
