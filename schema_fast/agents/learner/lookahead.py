"""Thinks through the nearby positions, for the shortest way to a win or to an open question."""

from collections import deque
from dataclasses import dataclass, field

from schema_fast.agents.learner.facts import key_of
from schema_fast.agents.learner.model.drawing import is_counted, middle
from schema_fast.agents.learner.model.mechanics import CLICK, Board, Cell, after, is_won
from schema_fast.agents.learner.questions import FIRST_TRY, Question, Questions
from schema_fast.agents.learner.theory import Theory
from schema_fast.core.actions import Action

_SHARE_FOR_A_BETTER_PROBE = 0.1
_TILES_OF_A_SMALL_BOARD = 128

type _Path = tuple["_Path", int, Cell] | None


@dataclass
class Findings:
    """`probes` holds the nearest of each rank. `is_cut` says that there was more to look at."""

    win: list[Action] | None = None
    probes: dict[int, tuple[list[Action], Question]] = field(default_factory=dict)
    is_cut: bool = False


def look_ahead(
    theory: Theory, questions: Questions, start: Board, steps: int, most: int, *, seeks_win: bool
) -> Findings:
    """Stops at a win if it seeks one, at a first try if not, or after the `most` moves on a small board.

    `steps` have been counted so far.
    """
    game, bar, level, found = theory.game, theory.screen.bar, theory.level, Findings()
    fatal = level.budget + bar.grace if bar and level.marks else None

    def plan(path: _Path) -> list[Action]:
        actions = []
        while path:
            path, action, cell = path
            actions.append(Action(action, *middle(level.layout, cell)) if action == CLICK else Action(action))
        return actions[::-1]

    tried, cost = 0, max(1, len(start.ground) / _TILES_OF_A_SMALL_BOARD)
    seen = {key := key_of(start)}
    queue = deque[tuple[Board, tuple[object, ...], int, _Path]]([(start, key, steps, None)])
    while queue:
        is_content = found.probes and not seeks_win
        if tried * cost > (most * _SHARE_FOR_A_BETTER_PROBE if is_content else most):
            found.is_cut = True
            break
        board, key, steps, path = queue.popleft()
        for action, cell in questions.moves(board):
            tried += 1
            is_surprise = bool(theory.surprises) and (key, action, cell) in theory.surprises
            result = theory.surprises[key, action, cell] if is_surprise else after(game, board, action, cell)
            if result is None:
                continue
            result_key = key_of(result)
            is_new = result_key not in seen and not result.dead
            if is_new and seeks_win and not is_surprise and is_won(game, result):
                found.win = plan((path, action, cell))
                return found
            if result.dead or (fatal is not None and steps + 1 >= fatal):
                continue
            if FIRST_TRY not in found.probes and not is_surprise:
                for rank, question in questions.open_at(board, action, cell, result):
                    if rank not in found.probes:
                        found.probes[rank] = plan((path, action, cell)), question
                if FIRST_TRY in found.probes and not seeks_win:
                    return found
            if is_new:
                seen.add(result_key)
                counted = bool(bar and is_counted(bar.counts, board, result))
                queue.append((result, result_key, steps + counted, (path, action, cell)))
    return found
