"""Turns frames into boards: the ground, and the player and the crates that stand on it."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from schema_fast.agents.learner.history import Attempt, Move
from schema_fast.agents.learner.looks import (
    CRATE,
    OPENED,
    PLAYER,
    UNSEEN,
    Tiles,
    agreement,
    completed,
    laid_over,
    sprite_of,
    tiles_of,
)
from schema_fast.agents.learner.model.drawing import Layout, cell_at
from schema_fast.agents.learner.model.mechanics import NOWHERE, Board, Cell
from schema_fast.agents.learner.strips import Strip
from schema_fast.agents.learner.tracking import Film, find_crates, track_player
from schema_fast.core.actions import Action

MOST_LOOKS = 48
"""A level with more than this is not made of tiles."""


class Turn(NamedTuple):
    """A move between boards. `cell` is the tile that was clicked. The end of a level may show no board."""

    move: Move
    level: int
    cell: Cell
    before: Board
    after: Board | None


class Scene(NamedTuple):
    attempt: Attempt
    entry: Board
    turns: list[Turn]

    @property
    def last(self) -> Board:
        return (self.turns[-1].after or self.turns[-1].before) if self.turns else self.entry


class Scenery(NamedTuple):
    """`floor` is what the player most often leaves behind, or empty if there is no player."""

    scenes: list[Scene]
    floor: str


@dataclass
class _Stay:
    """A time for which one cell is covered. `ground` is empty until it has been seen or guessed."""

    was: str
    sightings: dict[tuple[str, str], None]
    """Each is the mark of the player or of a crate, and the look of the tile."""
    ground: str = ""


def clicked_cell(layout: Layout, action: Action) -> Cell:
    return NOWHERE if action.x is None or action.y is None else cell_at(layout, (action.x, action.y))


def read_scenes(attempts: list[Attempt], layouts: dict[int, Layout], strips: tuple[Strip, ...]) -> Scenery:
    """Levels that are not made of tiles are left out."""
    films = _films(attempts, layouts, strips)
    floor = track_player(films)
    for film in films:
        if _shows_no_last_move(film):
            film.drop_last_frame()
    crates = find_crates(films, floor) if floor else set()
    stays = [_stays(film, crates) for film in films]
    kinds = _name_movers(
        list({id(s): s for film in stays for frame in film for s in frame.values()}.values()), floor
    )
    boards = [_boards(film, covered, kinds) for film, covered in zip(films, stays, strict=True)]
    if floor:
        _mark_gates(films, boards, floor)
    return Scenery([_scene(*pair, layouts) for pair in zip(films, boards, strict=True)], floor)


def _films(attempts: list[Attempt], layouts: dict[int, Layout], strips: tuple[Strip, ...]) -> list[Film]:
    reels: list[tuple[Attempt, list[Tiles]]] = []
    looks: dict[int, set[str]] = {level: set() for level in layouts}
    for attempt in attempts:
        grids = [
            attempt.entry,
            *(move.after for move in attempt.moves if move.after and not move.outcome.dead),
        ]
        reels.append((attempt, frames := []))
        for grid in grids:
            if len(looks[attempt.level]) <= MOST_LOOKS:
                frames.append(tiles_of(grid, layouts[attempt.level], strips))
                looks[attempt.level].update(frames[-1].values())
    seen = sorted({look for level in looks.values() if len(level) <= MOST_LOOKS for look in level})
    whole = tuple(sorted((look for look in seen if UNSEEN not in look), key=len))
    mended = {look: completed(look, whole) for look in seen if UNSEEN in look}
    return [
        Film(
            attempt,
            [{c: mended.get(look, look) for c, look in f.items()} for f in frames] if mended else frames,
        )
        for attempt, frames in reels
        if len(looks[attempt.level]) <= MOST_LOOKS
    ]


def _shows_no_last_move(film: Film) -> bool:
    """A game may end a level without drawing the move, or with a flourish."""
    moves = film.attempt.moves
    if not moves or moves[-1].goes_on or len(film.changes) < len(moves):
        return False
    is_lost = film.path[-1] == NOWHERE != film.path[-2]
    return is_lost or not film.changes[-1] or 4 * len(film.changes[-1]) > max(40, 3 * len(film.frames[0]))


def _stays(film: Film, crates: set[str]) -> list[dict[Cell, _Stay]]:
    """For each frame, the covered cells."""
    frames: list[dict[Cell, _Stay]] = []
    covered: dict[Cell, _Stay] = {}
    for index, (tiles, player) in enumerate(zip(film.frames, film.path, strict=True)):
        earlier, covered = covered, {}
        for cell in [player, *earlier, *(film.changes[index - 1] if index else tiles)]:
            if cell != NOWHERE and (cell == player or tiles[cell] in crates) and cell not in covered:
                covered[cell] = earlier.get(cell) or _Stay(film.frames[index - 1][cell] if index else "", {})
                covered[cell].sightings[PLAYER if cell == player else CRATE, tiles[cell]] = None
        for cell in earlier.keys() - covered.keys():
            earlier[cell].ground = tiles[cell]
        frames.append(covered)
    return frames


def _name_movers(stays: list[_Stay], floor: str) -> dict[tuple[str, str, str], str]:
    """The kind of mover for each mark, look and ground. Guesses each ground that has not been uncovered."""
    groups: list[tuple[str, tuple[tuple[str, str], ...]]] = []

    def group_for(mark: str, sighting: tuple[str, str]) -> int | None:
        fits = (m == mark and (sighting in g or sprite_of((*g, sighting))) for m, g in groups)
        return next((index for index, fit in enumerate(fits) if fit), None)

    uncovered = [stay for stay in stays if stay.ground]
    becomes = {(stay.was, next(iter(stay.sightings))[0]): stay.ground for stay in uncovered if stay.was}
    grounds = list(
        dict.fromkeys([floor, *(stay.ground for stay in uncovered), *(s.was for s in stays if s.was)])
    )
    members: dict[tuple[str, str, str], int] = {}
    for stay in [*uncovered, *(stay for stay in stays if not stay.ground)]:
        mark, look = next(iter(stay.sightings))
        stay.ground = stay.ground or becomes.get((stay.was, mark), "")
        if not stay.ground:
            sprites = [sprite_of(group) or "" for m, group in groups if m == mark]
            choices = [stay.was, floor] if stay.was else grounds
            fitting = (g for g in choices if any(laid_over(sprite, g) == look for sprite in sprites))
            nearest = max(choices[::-1], key=lambda ground: _shows(look, ground, sprites))
            stay.ground = next(fitting, nearest)
        for mark, look in stay.sightings:
            if (mark, look, stay.ground) not in members:
                sighting = look, stay.ground
                if (index := group_for(mark, sighting)) is None:
                    index = len(groups)
                    groups.append((mark, ()))
                groups[index] = mark, (*groups[index][1], sighting)
                members[mark, *sighting] = index
    return {key: f"{groups[index][0]}{sprite_of(groups[index][1])}" for key, index in members.items()}


def _shows(look: str, ground: str, sprites: list[str]) -> float:
    """How well the ground accounts for the look, around one of the sprites."""
    return max(
        (agreement(look, laid_over(sprite, ground)) for sprite in sprites), default=agreement(look, ground)
    )


def _boards(
    film: Film, stays: list[dict[Cell, _Stay]], kinds: dict[tuple[str, str, str], str]
) -> list[Board]:
    boards, stock = [], dict[str, int]()
    for tiles, player, covered in zip(film.frames, film.path, stays, strict=True):
        ground = tiles | {cell: stay.ground for cell, stay in covered.items()}
        crates = {cell: kinds[CRATE, tiles[cell], ground[cell]] for cell in covered if cell != player}
        look = kinds[PLAYER, tiles[player], ground[player]] if player != NOWHERE else ""
        boards.append(Board(ground, crates, player, look, film.path[0], stock))
    return boards


def _mark_gates(films: list[Film], boards: list[list[Board]], floor: str) -> None:
    """Floor that can turn into something from afar is a kind of its own, which only looks like floor."""
    changes: dict[int, dict[Cell, str]] = {film.attempt.level: {} for film in films}
    closing = set()
    for film, frames in zip(films, boards, strict=True):
        for changed, before, after in zip(film.changes, frames, frames[1:], strict=False):
            for cell in changed:
                if before.ground[cell] == floor != after.ground[cell] and cell != after.player:
                    closing.add(after.ground[cell])
                    changes[film.attempt.level][cell] = after.ground[cell]
    for film, frames in zip(films, boards, strict=True):
        gates = changes[film.attempt.level] | {
            c: kind for c, kind in frames[0].ground.items() if kind in closing
        }
        for board in frames:
            board.ground |= {
                c: f"{kind}{OPENED}{floor}" for c, kind in gates.items() if board.ground[c] == floor
            }


def _scene(film: Film, boards: list[Board], layouts: dict[int, Layout]) -> Scene:
    entry, level = boards[0], film.attempt.level
    entry.stock.update(Counter([*entry.ground.values(), *entry.crates.values()]))
    steps = zip(film.attempt.moves, boards, [*boards[1:], None], strict=False)
    turns = [
        Turn(move, level, clicked_cell(layouts[level], move.action), before, after)
        for move, before, after in steps
    ]
    return Scene(film.attempt, entry, turns)
