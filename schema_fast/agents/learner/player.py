"""The learner's loop: theorise, then plan, probe or explore, and act until something surprises it."""

from schema_fast.agents.learner.desk import NOTES_NAME, Desk
from schema_fast.agents.learner.explorer import Explorer
from schema_fast.agents.learner.facts import key_of
from schema_fast.agents.learner.intent import Intent
from schema_fast.agents.learner.lookahead import Findings, look_ahead
from schema_fast.agents.learner.model.drawing import take_step
from schema_fast.agents.learner.model.mechanics import NOWHERE, after
from schema_fast.agents.learner.questions import FIRST_TRY, RANKS, Questions
from schema_fast.agents.learner.scenes import clicked_cell
from schema_fast.agents.learner.strips import find_strips
from schema_fast.agents.learner.theory import Theory, learn
from schema_fast.agents.learner.words import Words
from schema_fast.agents.learner.writer import write_model
from schema_fast.core.actions import RESET, Action
from schema_fast.core.grid import grid_rows
from schema_fast.harness.learner_settings import LearnerSettings
from schema_fast.harness.workspace import MODEL_NAME

_BRIEF_SECONDS, _LONG_SECONDS = 3, 10
_DISTRUST = 10
"""It looks this much less far ahead in a level that has steps which no rule explains."""
_OPENING = 8
"""The steps of a level in which it is thorough, even after exploring."""
_MOST_REPEATS = 5
"""Of one move from one board, in one attempt."""
_LONGEST_RUT = 150
"""Steps in a row that only repeat earlier ones."""


class Learner:
    """All that it does follows from the history and from its last note, so it can resume at any step."""

    def __init__(self, desk: Desk, settings: LearnerSettings) -> None:
        self._desk, self._history, self._settings = desk, desk.history, settings
        self._theory: tuple[int, Theory | None] = (-1, None)
        self._published: Theory | None = None
        self._explorer, self._exploring_since = Explorer((), settings.click_tries), -1

    def play(self) -> None:
        desk, history = self._desk, self._history
        intent = Intent.from_note(desk.note)
        while desk.position.actions_left:
            if desk.position.is_lost:
                desk.probe(Action(RESET), "Restart: the level is lost", intent.note if intent else "")
                continue
            if not (intent and self._is_on_course(intent)):
                intent = self._decide(after_exploring=intent is not None and not intent.plan)
            if intent.plan:
                self._publish(self._theory_at(intent.start))
                desk.play(intent.plan[history.steps - intent.start :], intent.reason, intent.note)
            else:
                desk.probe(self._explore(intent), intent.reason, intent.note)
                intent = intent._replace(reason="")
        self._publish(self._theory_at(history.steps))

    def _theory_at(self, steps: int) -> Theory | None:
        if self._theory[0] != steps:
            self._theory = steps, learn(self._history.until(steps), self._desk.legal)
        return self._theory[1]

    def _publish(self, theory: Theory | None) -> None:
        if theory and theory is not self._published:
            self._published, words = theory, Words(theory)
            self._desk.save(NOTES_NAME, "".join(f"- {sentence}\n" for sentence in words.sentences()))
            self._desk.save(MODEL_NAME, write_model(theory, words))

    def _is_on_course(self, intent: Intent) -> bool:
        """Whether there is more of it, and the steps so far went as its theory said."""
        history = self._history
        if not history.level_began <= intent.start <= history.steps < intent.end:
            return False
        if not intent.plan or intent.start == history.steps:
            return True
        moves = [move for move in history.attempts[-1].moves if move.step >= intent.start]
        theory = self._theory_at(intent.start)
        if not theory or [move.action for move in moves] != list(intent.plan[: history.steps - intent.start]):
            return False
        level, state, grid = theory.level, (theory.scene.last, theory.steps), grid_rows(moves[0].before)
        for action in (move.action for move in moves):
            point = action.x or 0, action.y or 0
            grid, info, state = take_step(theory.game, theory.screen, level, state, grid, action.id, point)
        real = grid_rows(history.grid)
        for x, y, width, height in theory.screen.ignore:
            for row in range(y, y + height):
                grid[row][x : x + width] = real[row][x : x + width]
        return grid == real and not (info["level_up"] or info["dead"])

    def _decide(self, *, after_exploring: bool) -> Intent:
        now, spent = self._history.steps, self._history.steps - self._history.level_began
        if spent < self._settings.warm_up:
            return Intent(
                now, now + self._settings.warm_up - spent, reason="Explore: to get to know the level"
            )
        theory = self._theory_at(now)
        is_sound = theory is not None and self._is_sound(theory)
        is_thorough = not after_exploring or spent <= self._settings.warm_up + _OPENING
        if theory and is_sound and (intent := self._think(theory, is_thorough=is_thorough)):
            return intent
        why = "the rules leave nothing to try" if is_sound else "no rule fits yet"
        # The longer a level has resisted, the less often it is worth theorising again.
        return Intent(now, now + max(self._settings.spell, spent // 4), reason=f"Explore: {why}")

    def _is_sound(self, theory: Theory) -> bool:
        """Whether it explains enough of the level, and does not lead in circles."""
        game, turns = theory.game, theory.turns_here
        if not (any(game.clicking.values()) or (game.keys and theory.scene.last.player != NOWHERE)):
            return False
        moves = [(key_of(turn.before), turn.move.action) for turn in turns]
        attempt = moves[len(moves) - len(theory.scene.turns) :]
        is_in_loop = bool(attempt) and attempt.count(attempt[-1]) > _MOST_REPEATS
        is_in_rut = len(moves) > _LONGEST_RUT and set(moves[-_LONGEST_RUT:]) <= set(moves[:-_LONGEST_RUT])
        changes = {move for move, turn in zip(moves, turns, strict=True) if turn.after != turn.before}
        is_close = len(theory.surprises) <= 1 + self._settings.tolerance * len(changes)
        return is_close and not (is_in_loop or is_in_rut)

    def _think(self, theory: Theory, *, is_thorough: bool) -> Intent | None:
        """A win comes before a probe, and either from here before the same after a RESET.

        Unless it `is_thorough`, it leaves out the calls that may take seconds and find nothing.
        """
        now, scene = self._history.steps, theory.scene
        questions, words = Questions(theory, self._desk.legal), Words(theory)
        most = self._settings.lookahead // (_DISTRUST if theory.surprises else 1)
        # Where the planner is withheld, it does not plan a win in its head either.
        seeks_win = theory.is_goal_known and self._desk.has("search")
        to_win = f"Plan: {words.win(theory.game.wins[0])}" if theory.game.wins else ""
        if seeks_win and (plan := self._search(theory, strategy="bfs", seconds=_BRIEF_SECONDS)):
            return Intent.to_play(now, plan, to_win)
        here = look_ahead(theory, questions, scene.last, theory.steps, most, seeks_win=seeks_win)
        if is_thorough and here.is_cut and not here.probes and theory.game.wins:
            here.win = self._search(theory, seconds=_LONG_SECONDS)
        if here.win:
            return Intent.to_play(now, here.win, to_win)
        afresh = Findings()
        if scene.turns and not here.is_cut and (seeks_win or FIRST_TRY not in here.probes):
            afresh = look_ahead(theory, questions, scene.entry, 0, most, seeks_win=seeks_win)
        if afresh.win:
            return Intent.to_play(now, [Action(RESET)], "Restart: the level cannot be cleared from here")
        for rank in RANKS:
            if rank in here.probes:
                plan, question = here.probes[rank]
                return Intent.to_play(now, plan, f"Probe: {words.question(question)}")
            if rank in afresh.probes:
                return Intent.to_play(now, [Action(RESET)], "Restart: there is more to try from the start")
        plan = self._experiment(theory) if is_thorough else None
        return Intent.to_play(now, plan, "Probe: which of the rival rules is right?") if plan else None

    def _search(self, theory: Theory, **options: object) -> list[Action] | None:
        self._publish(theory)
        plan = self._desk.search(**options)
        return plan[:1] if plan and plan[0].id == RESET else self._vetted(theory, plan)

    def _experiment(self, theory: Theory) -> list[Action] | None:
        """The last resort, as it may take a build: rivals may differ where no question is left."""
        if theory.surprises or not theory.rivals.are_many:
            return None
        self._publish(theory)
        return self._vetted(theory, self._desk.experiment(seconds=_BRIEF_SECONDS, seek_win=False))

    def _vetted(self, theory: Theory, plan: list[Action] | None) -> list[Action] | None:
        """The model knows neither the legal actions nor the surprises."""
        board, layout = theory.scene.last, theory.level.layout
        for action in plan or ():
            cell = clicked_cell(layout, action)
            if action.id not in self._desk.legal or (key_of(board), action.id, cell) in theory.surprises:
                return None
            board = after(theory.game, board, action.id, cell)
        return plan

    def _explore(self, intent: Intent) -> Action:
        history = self._history
        if self._exploring_since != intent.start:
            self._exploring_since, strips = intent.start, find_strips(history.until(intent.start))
            if strips != self._explorer.strips:
                self._explorer = Explorer(strips, self._settings.click_tries)
        return self._explorer.choose(history.attempts, self._desk.legal, history.steps)
