"""Follows the player through the frames, and finds what it pushes."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from schema_fast.agents.learner.history import Attempt, Move
from schema_fast.agents.learner.looks import Tiles, laid_over, likeness, sprite_of
from schema_fast.agents.learner.model.mechanics import HEADINGS, NOWHERE, Cell, ahead
from schema_fast.core.actions import CLICK

_ALIKE = 0.5
_MOST_CHANGES_IN_A_FIRST_MOVE = 24


@dataclass
class Film:
    """An attempt as tiles: its entry, and a frame after each move, but perhaps not the last."""

    attempt: Attempt
    frames: list[Tiles]
    path: list[Cell] = field(default_factory=list)
    """Where the player is in each frame."""

    def __post_init__(self) -> None:
        pairs = zip(self.frames, self.frames[1:], strict=False)
        self.changes = [[] if a == b else [cell for cell in a if a[cell] != b[cell]] for a, b in pairs]

    def steps(self) -> Iterator[tuple[Move, Tiles, Tiles, list[Cell]]]:
        return zip(self.attempt.moves, self.frames, self.frames[1:], self.changes, strict=False)

    def drop_last_frame(self) -> None:
        del self.frames[-1], self.changes[-1], self.path[len(self.frames) :]


def heading_to(start: Cell, end: Cell) -> str:
    """Empty unless they are two cells of one row or column."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    way = ((dx > 0) - (dx < 0), (dy > 0) - (dy < 0))
    return "" if NOWHERE in (start, end) else next((name for name in HEADINGS if HEADINGS[name] == way), "")


def distance(a: Cell, b: Cell) -> int:
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def track_player(films: list[Film]) -> str:
    """Fills in the paths. Returns the look that the player most often leaves behind, if there is a player."""
    looks: dict[str, None] = {}
    left_behind: Counter[str] = Counter()
    grounds: set[str] = set()
    for film in films:
        entry, floor = film.frames[0], next(iter(left_behind), "")
        place = next((cell for cell in entry if entry[cell] in looks), None)
        if place is None and (first := _first_mover(film)):
            place, floor = first[0], floor or first[1]
        place = place or _most_like(looks, entry, floor)
        film.path = [place]
        if place != NOWHERE:
            looks[entry[place]] = None
        grounds |= {look for cell, look in entry.items() if cell != place}
        for _, before, after, changed in film.steps():
            if place == NOWHERE:
                place = next((cell for cell in changed if after[cell] in looks), NOWHERE)
            elif place in changed:
                start, place = place, _destination(place, before, after, changed, looks, grounds, floor)
                if place != NOWHERE:
                    looks[after[place]] = None
                if place not in (start, NOWHERE):
                    left_behind[after[start]] += 1
                    grounds.add(after[start])
            film.path.append(place)
    if not left_behind:  # What has never gone anywhere is no player.
        for film in films:
            film.path = [NOWHERE] * len(film.path)
    return max(left_behind, key=left_behind.__getitem__, default="")


def _first_mover(film: Film) -> tuple[Cell, str] | None:
    """Where the first thing that a key moves began, and what was under it."""
    for move, before, after, changed in film.steps():
        if move.action.id == CLICK or not 2 <= len(changed) <= _MOST_CHANGES_IN_A_FIRST_MOVE:
            continue
        counts = Counter(before.values())
        moves = [
            (is_alike, -counts[before[start]], counts[after[start]], -distance(start, end), start)
            for start in changed
            if counts[before[start]] <= 2
            for end in changed
            if heading_to(start, end)
            and (
                (is_alike := likeness(before[start], after[end], after[start]) >= _ALIKE)
                or counts[after[end]] == 0
            )
            and (is_alike or distance(start, end) == 1)
        ]
        if moves:
            start = max(moves)[-1]
            return start, after[start]
    return None


def _most_like(looks: dict[str, None], tiles: Tiles, floor: str) -> Cell:
    counts = Counter(tiles.values())
    scores = {
        cell: max(likeness(known, look, floor) for known in looks)
        for cell, look in tiles.items()
        if looks and floor and counts[look] == 1
    }
    best = max(scores, key=scores.__getitem__, default=NOWHERE)
    return best if scores.get(best, 0) >= _ALIKE else NOWHERE


def _destination(
    start: Cell,
    before: Tiles,
    after: Tiles,
    changed: list[Cell],
    looks: dict[str, None],
    grounds: set[str],
    floor: str,
) -> Cell:
    if known := [cell for cell in changed if after[cell] in looks]:
        return min(known, key=lambda cell: distance(start, cell))

    def fit(cell: Cell) -> tuple[bool, bool, float]:
        alike = likeness(before[start], after[cell], floor or after[start])
        return alike >= _ALIKE, distance(start, cell) == 1, alike

    new = [cell for cell in changed if after[cell] not in grounds]
    if len(new) > 1 and start in new:
        # It uncovers a new ground where it leaves, or else changes where it stands.
        return max(new, key=lambda cell: (fit(cell)[2], fit(cell)[1]))
    return max(new, key=fit, default=NOWHERE)


def find_crates(films: list[Film], floor: str) -> set[str]:
    """The looks of tiles that hold something which gives way to the player."""
    at_entry = {look for film in films for look in film.frames[0].values()}
    players = {
        frame[cell]
        for film in films
        for frame, cell in zip(film.frames, film.path, strict=True)
        if cell in frame
    }
    results: dict[str, set[str]] = {}
    walked_over, maybe_sunk = {floor}, set[str]()
    for film in films:
        for (_, before, after, changed), start, end in zip(
            film.steps(), film.path, film.path[1:], strict=False
        ):
            if distance(start, end) != 1 or before[end] in walked_over:
                continue
            beyond = ahead(end, heading := heading_to(start, end))
            while beyond not in changed and before.get(beyond) == before[end]:
                beyond = ahead(beyond, heading)
            if beyond in changed:
                results.setdefault(before[end], set()).add(after[beyond])
            else:
                (walked_over if before.get(beyond) == floor else maybe_sunk).add(before[end])
    moved = {look for look in results if any(likeness(look, end, floor) >= _ALIKE for end in results[look])}
    walked_over |= maybe_sunk - moved
    crates = (moved | {look for look in results if results[look] - at_entry - walked_over}) - walked_over
    crates |= {after for look in crates for after in results[look]} - walked_over - players
    sprites = {sprite for look in crates if (sprite := sprite_of(((look, floor),)))}
    grounds = at_entry - crates - players
    covered = {laid_over(sprite, ground) for sprite in sprites for ground in grounds if ground not in sprites}
    return crates | (covered & at_entry) - walked_over - players
