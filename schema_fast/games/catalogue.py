"""Finds a game by name, among the bundled ones or in a folder of the toolkit's."""

import os
from contextlib import suppress
from datetime import datetime
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from typing import Literal

import msgspec

from schema_fast.core.confinement import policy
from schema_fast.core.errors import InputError
from schema_fast.core.files import write_whole
from schema_fast.core.folders import cache_folder
from schema_fast.games.game import Game

BUNDLED = ("keys", "push", "lamps")
SHUFFLED = tuple(f"{name}-shuffled" for name in BUNDLED)
"""The same games, with colours, a tile size and key bindings that the seed chooses."""
DEFAULT_GAME = BUNDLED[0]

OnlineMode = Literal["normal", "competition"]


class Listing(msgspec.Struct, frozen=True, kw_only=True):
    """A game that can be opened. `baselines` are the actions per level that its score is measured by."""

    id: str
    seed: int = 0
    folder: Path | None = None
    class_name: str | None = None
    baselines: tuple[int, ...] = ()
    example_model: Path | None = None
    digest: str | None = None
    """Of a downloaded game's code, to tell two versions with one id apart."""
    online: OnlineMode | None = None
    """Such a game is opened as an OnlineGame, which needs its run."""

    def open(self) -> Game:
        from schema_fast.games.toolkit import LocalGame

        return LocalGame(self)


class _Metadata(msgspec.Struct, frozen=True):
    game_id: str
    class_name: str | None = None
    baseline_actions: tuple[int, ...] | None = None
    date_downloaded: datetime | None = None


def find_game(name: str | None, games: Path | None = None, seed: int = 0) -> Listing:
    """`name` is a full id such as `ls20-9607627b`, or the part before the dash."""
    return _bundled(name or DEFAULT_GAME, seed) if games is None else _downloaded(name, games, seed)


def game_ids(games: Path) -> list[str]:
    """Raises InputError if the folder has no games, or one that cannot be read."""
    found, faults = _scan(games)
    if faults or not found:
        raise InputError(next(iter(faults), f"{games} holds no games"))
    return sorted({game.game_id for game, _ in found})


def is_bundled(name: str) -> bool:
    return name in (*BUNDLED, *SHUFFLED)


def names_game(name: str, game_id: str) -> bool:
    return name in (game_id, bare_name(game_id))


def bare_name(game_id: str) -> str:
    return game_id.partition("-")[0]


def _bundled(name: str, seed: int) -> Listing:
    if not is_bundled(name):
        raise InputError(
            f"{name} is not a bundled game ({', '.join(BUNDLED)}): give the folder that holds it with --games"
        )
    folder = Path(__file__).parent / "bundled" / bare_name(name)
    levels = import_module(f"schema_fast.games.bundled.{folder.name}.rules").levels(seed)
    return Listing(
        id=name,
        seed=seed,
        folder=folder,
        class_name="Shuffled" if name in SHUFFLED else "Game",
        baselines=tuple(len(level.solution) for level in levels),
        example_model=None if name in SHUFFLED else folder / "world_model.py",
    )


def _downloaded(name: str | None, games: Path, seed: int) -> Listing:
    found, faults = _scan(games)
    for _, folder in found:
        policy.withhold(folder)
    matches = [(game, folder) for game, folder in found if name and names_game(name, game.game_id)]
    if not matches:
        ids = ", ".join(sorted({game.game_id for game, _ in found})) or "no games"
        problem = f"there is no game {name}" if name else "name the game to play"
        raise InputError("; ".join([f"{problem}: {games} holds {ids}", *faults[:3]]))
    game, folder = min(matches, key=lambda match: _newest_first(match[0]))
    return Listing(
        id=game.game_id,
        seed=seed,
        folder=folder,
        class_name=game.class_name,
        baselines=game.baseline_actions or (),
        digest=_digest(folder),
    )


def _digest(folder: Path) -> str:
    """Also notes the folder, for `folder_of`."""
    try:
        lines = [line for path in sorted(folder.glob("*.py")) for line in path.read_bytes().splitlines()]
    except OSError as error:
        raise InputError(f"cannot read {error.filename}: {error.strerror}") from None
    digest = sha256(b"\n".join(lines)).hexdigest()[:16]
    with suppress(OSError):
        if folder_of(digest) != folder.resolve():
            _signpost(digest).parent.mkdir(parents=True, exist_ok=True)
            write_whole(_signpost(digest), bytes(folder.resolve()))
    return digest


def folder_of(digest: str) -> Path | None:
    """Where the user last gave the game with that digest.

    A run's folder is not asked: one from someone else could name any code, which would then run in the host.
    """
    try:
        return Path(os.fsdecode(_signpost(digest).read_bytes())) if digest.isalnum() else None
    except OSError:
        return None


def _signpost(digest: str) -> Path:
    return cache_folder() / "games" / digest


def _scan(games: Path) -> tuple[list[tuple[_Metadata, Path]], list[str]]:
    """The games at any depth, each with its folder, and what is wrong with those that cannot be read."""
    if not games.is_dir():
        raise InputError(f"there is no folder of games at {games}")
    found, faults = [], []
    for path in sorted(games.rglob("metadata.json")):
        try:
            found.append((msgspec.json.decode(path.read_bytes(), type=_Metadata), path.parent))
        except (OSError, ValueError) as error:
            faults.append(f"cannot read {path}: {error}")
    return found, faults


def _newest_first(game: _Metadata) -> tuple[float, str]:
    return -game.date_downloaded.timestamp() if game.date_downloaded else 0, game.game_id
