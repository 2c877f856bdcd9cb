"""Finds the game that a log is of, and its baselines. Those of another version will not do."""

from functools import cache
from pathlib import Path

from schema_fast.core.errors import InputError
from schema_fast.games.catalogue import Listing, bare_name, find_game, folder_of, game_ids, is_bundled
from schema_fast.lab.scoring.table import read_table
from schema_fast.lab.scoring.tally import Played


def _versions(game_id: str, offered: list[str], source: Path) -> list[str]:
    """Those that the id may stand for. Raises InputError."""
    if game_id in offered:
        return [game_id]
    others = [other for other in offered if bare_name(other) == bare_name(game_id)]
    if versions := [other for other in others if bare_name(game_id) in (game_id, other)]:
        return versions
    raise InputError(
        f"{source} has only another version, {', '.join(others)}" if others else f"{source} lacks it"
    )


def _is_bundled(played: Played) -> bool:
    return is_bundled(played.game_id) and not played.digest


class Shelf:
    """The bundled games, and those in the folder `games`, or else where they were last played from."""

    def __init__(self, games: Path | None) -> None:
        self._games = games
        self._ids, self._find = cache(game_ids), cache(find_game)

    def listings(self, played: Played) -> list[Listing]:
        """Each version that the log may be of. Raises InputError."""
        if _is_bundled(played):
            return [self._find(played.game_id, None, played.seed)]
        folder = self._games or (folder_of(played.digest) if played.digest else None)
        if not folder or not (self._games or folder.is_dir()):
            raise InputError("give the folder that holds the game with --games")
        return [
            self._find(each, folder, played.seed)
            for each in _versions(played.game_id, self._ids(folder), folder)
        ]


class Baselines:
    """From the table `csv` if there is one, and else from the games' metadata. `notices` tell of doubts."""

    def __init__(self, csv: Path | str | None = None, games: Path | str | None = None) -> None:
        self._csv, self._shelf = Path(csv) if csv else None, Shelf(Path(games) if games else None)
        self._rows = read_table(self._csv) if self._csv else []
        self.listed = sorted(
            {row.game_id for row in self._rows if "-" in row.game_id or "gameid" not in row.cells}
        )
        """The games of the table."""
        self._assumed: set[str] = set()
        self._doubts: set[str] = set()

    @property
    def notices(self) -> list[str]:
        assumed = f"where a log names no version, it is taken to be of {', '.join(sorted(self._assumed))}"
        return [assumed] * bool(self._assumed) + sorted(self._doubts)

    def of(self, played: Played) -> tuple[int, ...]:
        """Raises InputError."""
        return self.version_of(played)[1]

    def version_of(self, played: Played) -> tuple[str, tuple[int, ...]]:
        """The id that the baselines are for, and they."""
        is_listed = any(row.game_id == played.game_id for row in self._rows)
        try:
            uses_table = self._csv and (is_listed or not _is_bundled(played))
            version, baselines = self._from_table(played) if uses_table else self._from_metadata(played)
        except InputError as error:
            hint = "" if self._csv else "; or give a table with --baselines"
            raise InputError(f"there are no baselines for {played.game_id}: {error}{hint}") from None
        if len(version) > len(played.game_id):
            self._assumed.add(version)
        return max(version, played.game_id, key=len), baselines

    def _from_table(self, played: Played) -> tuple[str, tuple[int, ...]]:
        assert self._csv
        versions = _versions(played.game_id.lower(), [row.game_id for row in self._rows], self._csv)
        found = {(row.game_id, row.baselines()) for row in self._rows if row.game_id in versions}
        version, baselines = _only(sorted(found), played, self._csv)
        if played.win_levels and len(baselines) != played.win_levels:
            raise InputError(
                f"it has {played.win_levels} levels, and {version} in {self._csv} has {len(baselines)}"
            )
        return version, baselines

    def _from_metadata(self, played: Played) -> tuple[str, tuple[int, ...]]:
        listings = self._shelf.listings(played)
        if played.digest and all(listing.digest != played.digest for listing in listings):
            raise InputError(f"the code in {listings[0].folder} is not the version that was played")
        version, baselines = _only([(each.id, each.baselines) for each in listings], played, "the folder")
        if not baselines or min(baselines) < 1:
            raise InputError("its metadata has no count for each level")
        if played.win_levels and len(baselines) != played.win_levels:
            self._doubts.add(
                f"{version} has {played.win_levels} levels and {len(baselines)} baselines: distrust its score"
            )
        return version, baselines


def _only(
    found: list[tuple[str, tuple[int, ...]]], played: Played, source: object
) -> tuple[str, tuple[int, ...]]:
    fitting = [each for each in found if len(each[1]) == played.win_levels] or found
    if len(fitting) > 1:
        raise InputError(
            f"{source} has several that it may be: {', '.join(version for version, _ in fitting)}"
        )
    return fitting[0]
