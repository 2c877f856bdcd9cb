"""Makes a theory of a game from its history, and from nothing else."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from schema_fast.agents.learner import tables
from schema_fast.agents.learner.bars import Clock, fit_bar, steps_counted
from schema_fast.agents.learner.controls import Controls, find_controls, find_faces
from schema_fast.agents.learner.facts import Key, Vocabulary, key_of
from schema_fast.agents.learner.goals import Win, find_wins
from schema_fast.agents.learner.history import Attempt
from schema_fast.agents.learner.layouts import find_layouts
from schema_fast.agents.learner.looks import CRATE, OPENED, PLAYER, art_of
from schema_fast.agents.learner.model.drawing import Layout, Level, Rectangle, Screen, read_board, read_level
from schema_fast.agents.learner.model.mechanics import Board, Cell, Game, Rules, after, is_won
from schema_fast.agents.learner.rules import MOST_RIVALS
from schema_fast.agents.learner.scenes import Scene, Turn, read_scenes
from schema_fast.agents.learner.strips import Strip, find_strips
from schema_fast.agents.learner.tables import Table
from schema_fast.agents.learner.touches import Reader, Touches, find_stride
from schema_fast.agents.learner.triggers import find_triggers
from schema_fast.core.grid import Grid, grid_rows
from schema_fast.harness.cells import Box, Cells, box_around, clusters, differing, union


class Rivals(NamedTuple):
    """All that the history allows for each part of a Game. The first of each is what the Game has."""

    wins: list[list[Win]]
    keys: dict[int, list[str]]
    walking: Table[str]
    pushing: Table[tuple[str, str]]
    using: Table[tuple[int, str]]
    clicking: Table[str]

    @property
    def are_many(self) -> bool:
        tables = self.keys, self.walking, self.pushing, self.using, self.clicking
        return any(len(each) > 1 for each in (*self.wins, *(v for table in tables for v in table.values())))


@dataclass
class Theory:
    game: Game
    screen: Screen
    rivals: Rivals
    scenes: list[Scene]
    vocabulary: Vocabulary
    controls: Controls
    touches: Touches
    is_goal_known: bool
    surprises: dict[tuple[Key, int, Cell], Board | None]
    """What the rules do not explain in this level: the board that came of a move, or None for a death."""

    @property
    def scene(self) -> Scene:
        return self.scenes[-1]

    @property
    def level(self) -> Level:
        return read_level(self.screen, grid_rows(self.scene.attempt.entry), self.scene.attempt.level)

    @property
    def steps(self) -> int:
        """Those that the bar has counted in this attempt."""
        return [0, *steps_counted(self.screen.bar.counts, self.scene)][-1] if self.screen.bar else 0

    @property
    def turns_here(self) -> list[Turn]:
        return _turns([scene for scene in self.scenes if scene.attempt.level == self.scene.attempt.level])


def _turns(scenes: list[Scene]) -> list[Turn]:
    return [turn for scene in scenes for turn in scene.turns]


def learn(attempts: list[Attempt], legal: tuple[int, ...]) -> Theory | None:
    """None if nothing has changed yet, or the present level is not made of tiles."""
    if all(move.after == move.before for attempt in attempts for move in attempt.moves):
        return None
    strips = find_strips(attempts)
    layouts = find_layouts(attempts, strips)
    scenes, floor = scenery = read_scenes(attempts, layouts, strips)
    if not scenes or scenes[-1].attempt is not attempts[-1]:
        return None
    clock = fit_bar(strips[0], scenes) if strips else Clock(None, set())
    turns = [turn for turn in _turns(scenes) if turn.move.step not in clock.timeouts]
    vocabulary, controls = Vocabulary(scenery), find_controls(turns, legal, floor)
    faces, faces_walls = find_faces(turns, controls.keys, floor)
    if faces:
        vocabulary.looks = vocabulary.looks[:1]
    stride = find_stride(turns, controls.keys)
    triggers = find_triggers(turns, vocabulary) if floor else []
    touches = Reader(controls.keys, stride, floor, {(old, new) for _, old, new in triggers}).read(turns)
    walking = tables.walking_table(touches, vocabulary, has_faces=bool(faces)) if floor else {}
    rivals = Rivals(
        wins=[],
        keys={key: [meaning, *controls.open_ways.get(key, ())] for key, meaning in controls.keys.items()},
        walking=walking,
        pushing=tables.pushing_table(touches, vocabulary, walking),
        using=tables.using_table(touches, vocabulary),
        clicking=tables.clicking_table(touches, vocabulary),
    )
    game = Game(
        wins=[],
        keys=controls.keys,
        walking=_firsts(rivals.walking),
        stride=stride,
        faces=faces,
        faces_walls=faces_walls,
        pushing=_firsts(rivals.pushing),
        using=_firsts(rivals.using),
        clicking=_firsts(rivals.clicking),
        triggers=triggers,
    )
    is_goal_known = _add_wins(game, rivals, scenes, vocabulary)
    here = [turn for turn in turns if turn.level == attempts[-1].level]
    screen = _screen(scenes, layouts, strips, clock, vocabulary, game)
    return Theory(
        game, screen, rivals, scenes, vocabulary, controls, touches, is_goal_known, _surprises(game, here)
    )


def _firsts[K](table: Table[K]) -> dict[K, Rules]:
    return {kind: accounts[0] for kind, accounts in table.items()}


def _add_wins(game: Game, rivals: Rivals, scenes: list[Scene], vocabulary: Vocabulary) -> bool:
    """Returns whether they rest on a win. Before one, anything that has never been so may be the goal."""
    turns = _turns(scenes)
    won = [t.after or after(game, t.before, t.move.action.id, t.cell) for t in turns if t.move.outcome.clears]
    boards = [*(scene.entry for scene in scenes), *(t.after for t in turns if t.after and t.move.goes_on)]
    going_on = list({key_of(board): board for board in boards}.values())
    ways = find_wins(won, going_on, vocabulary.goals)
    if ways:
        rivals.wins.extend(ways)
    else:
        reached = {fact for board in going_on for fact in vocabulary.reached(board)}
        present = scenes[-1].entry.stock
        guesses = [
            fact for fact in vocabulary.milestones if fact not in reached and present.keys() >= set(fact[1:])
        ]
        guesses += [
            ("player on", kind) for kind in vocabulary.rare if kind in present and kind in game.walking
        ]
        wins: list[Win] = [(fact,) for fact in guesses]
        wins = [
            win for win in wins if not any(is_won(game._replace(wins=[win]), board) for board in going_on)
        ]
        rivals.wins.extend([wins[:MOST_RIVALS]] if wins else [])
    game.wins.extend(way[0] for way in rivals.wins)
    return bool(ways)


def _surprises(game: Game, turns: list[Turn]) -> dict[tuple[Key, int, Cell], Board | None]:
    found = {}
    for move, _, cell, before, seen in turns:
        board = after(game, before, move.action.id, cell)
        is_right = board.dead if move.outcome.dead else board == seen and not is_won(game, board)
        if not (is_right or move.outcome.clears):
            found[key_of(before), move.action.id, cell] = seen
    return found


def _screen(
    scenes: list[Scene],
    layouts: dict[int, Layout],
    strips: tuple[Strip, ...],
    clock: Clock,
    vocabulary: Vocabulary,
    game: Game,
) -> Screen:
    grounds = sorted(vocabulary.grounds, key=lambda kind: (kind != vocabulary.floor, OPENED in kind))
    worn = [rule.wears for rules in game.walking.values() for rule in rules]
    seen = [board.look for scene in scenes for turn in scene.turns if (board := turn.after)]
    movers = dict.fromkeys([*(scene.entry.look for scene in scenes), *seen, *worn, *vocabulary.crates])
    firsts: dict[int, Layout] = {}
    for level in dict.fromkeys(scene.attempt.level for scene in scenes):
        if layouts[level] != next(reversed(firsts.values()), None):
            firsts[level if firsts else 0] = layouts[level]
    screen = Screen(
        layouts=firsts,
        grounds={kind: art_of(kind) for kind in grounds},
        crates={kind: art_of(kind) for kind in movers if kind.startswith(CRATE)},
        players={kind: art_of(kind) for kind in movers if kind.startswith(PLAYER)},
        hidden={},
        ignore=_displays(scenes, layouts, strips, clock),
        bar=clock.bar,
    )
    hidden = {}
    for level, scene in {scene.attempt.level: scene for scene in scenes}.items():
        grid = grid_rows(scene.attempt.entry)
        read = read_board(screen, read_level(screen, grid, level), grid, level).ground
        if wrong := {cell: kind for cell, kind in scene.entry.ground.items() if kind != read[cell]}:
            hidden[level] = wrong
    return screen._replace(hidden=hidden)


@lru_cache(maxsize=4096)
def _changed(before: Grid, after: Grid) -> Cells:
    return differing(before, after)


def _displays(
    scenes: list[Scene], layouts: dict[int, Layout], strips: tuple[Strip, ...], clock: Clock
) -> list[Rectangle]:
    """What changes beside the board, and is not understood."""
    changed = 0
    for scene in scenes:
        left, top, size, columns, rows = layouts[scene.attempt.level]
        board = Box(left, top, left + columns * size - 1, top + rows * size - 1)
        moves = (move for move in scene.attempt.moves if move.goes_on)
        changed |= union(_changed(move.before, move.after) for move in moves) & ~board.cells
    changed &= ~union(strip.box.cells for strip in strips)
    boxes = [*(strip.box for strip in strips[bool(clock.bar) :]), *map(box_around, clusters(changed, 1))]
    return [(box.left, box.top, box.width, box.height) for box in boxes]
