"""Replays a log on the real game, and compares every frame."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from os import PathLike
from pathlib import Path

import msgspec
from msgspec import Struct

from schema_fast.core.actions import RESET, check_action
from schema_fast.core.errors import InputError
from schema_fast.core.events import read_packed
from schema_fast.core.grid import SIDE, Grid, differing_cells
from schema_fast.core.packed import unpack
from schema_fast.core.trace import Outcome, Step, Trace
from schema_fast.games.catalogue import Listing
from schema_fast.games.game import Frame
from schema_fast.harness.events import Tick, frames_of
from schema_fast.lab.scoring.baselines import Shelf
from schema_fast.lab.scoring.scores import score_run
from schema_fast.lab.scoring.tally import Tally, read_tally


class Difference(Struct, frozen=True):
    """`step` is None for the opening frame."""

    step: int | None
    reason: str


class Verification(Struct, frozen=True, kw_only=True):
    """`steps` counts the actions before the first `difference`. Only a verified run has a `score`."""

    verified: bool
    game: str
    steps: int
    difference: Difference | None
    score: float | None
    notices: list[str]


class _Animated(Struct):
    ticks: list[Tick] | None = None


def verify(run: str | PathLike[str], *, games: Path | str | None = None) -> Verification:
    """`run` is a run's folder, a log or a recording. No code in it is run. Raises InputError."""
    tally, animations = read_tally(Path(run)), list[bytes]()

    def note(kind: str | None, line: bytes, step: Step | None) -> None:
        if step and tally.is_ours:
            ticks = msgspec.json.decode(line, type=_Animated, strict=False).ticks or ()
            animations.append(_digest(frames_of(ticks, step.grid)))

    trace = unpack(read_packed(Path(run), note))
    try:
        listings = Shelf(Path(games) if games else None).listings(tally)
    except InputError as error:
        raise InputError(f"{run} cannot be verified without the game {tally.game_id}: {error}") from None
    results = (_verify(listing, tally, trace, animations) for listing in listings)
    return max(results, key=lambda result: (result.verified, result.steps))


def _verify(listing: Listing, tally: Tally, trace: Trace, animations: list[bytes]) -> Verification:
    notices, shown = list(tally.notices), list[bytes]()
    if tally.digest not in (None, listing.digest):
        notices.append(f"the code of {listing.id} is not the same as when the run was played")
    difference = _first_difference(listing, tally, trace, shown)
    if not difference and (others := [at for at, logged in enumerate(animations) if logged != shown[at]]):
        again = [_digest(frame.animation) for frame in _replay(listing, trace)][1:]
        if again == shown:
            difference = Difference(others[0], "the animation is not the game's")
        else:
            notices.append(f"the game draws its animations at random, and {len(others)} are not the log's")
    if difference and listing.id != tally.game_id:
        notices.append(f"the log does not name its game's version, which may not be {listing.id}")
    score = None
    if listing.baselines and not difference:
        with suppress(InputError):
            score = score_run(tally, listing.baselines, "").score
    return Verification(
        verified=not difference,
        game=listing.id,
        steps=difference.step or 0 if difference else len(trace.steps),
        difference=difference,
        score=score,
        notices=notices,
    )


def _first_difference(listing: Listing, tally: Tally, trace: Trace, shown: list[bytes]) -> Difference | None:
    """Adds the game's animations to `shown`."""
    frames = _replay(listing, trace)
    last = next(frames)
    if tally.win_levels not in (None, last.win_levels):
        return Difference(None, f"the game has {last.win_levels} levels, and the log says {tally.win_levels}")
    if reason := _other_grid(last.grid, trace.grid):
        return Difference(None, reason)
    for index, step in enumerate(trace.steps):
        try:
            frame = next(frames)
        except InputError as error:
            return Difference(index, str(error))
        real, last = Outcome.of(frame.state, frame.level > last.level), frame
        if (real.clears, real.dead, real.win) != (step.outcome.clears, step.outcome.dead, step.outcome.win):
            return Difference(index, f"the log says that {step.outcome}, but in the game {real}")
        if reason := _other_grid(frame.grid, step.grid):
            return Difference(index, reason)
        shown.append(_digest(frame.animation))
    return None


def _replay(listing: Listing, trace: Trace) -> Iterator[Frame]:
    """The opening frame, and then each answer."""
    game = listing.open()
    yield game.frame
    for step in trace.steps:
        if step.action.id == RESET and step.level < game.frame.level:
            # Our games restart only the level, so the whole game takes a new one.
            yield (game := listing.open()).frame
        else:
            yield game.act(check_action(step.action))


def _other_grid(real: Grid, logged: Grid) -> str | None:
    if real == logged:
        return None
    cells = differing_cells(real, logged)
    (x, y), count = (
        cells[0],
        "1 cell differs," if len(cells) == 1 else f"{len(cells)} cells differ, the first",
    )
    return f"{count} at x={x}, y={y}: {logged[y * SIDE + x]} in the log, and {real[y * SIDE + x]} in the game"


def _digest(frames: Iterable[Grid]) -> bytes:
    digest = sha256()
    for frame in frames:
        digest.update(frame)
    return digest.digest()
