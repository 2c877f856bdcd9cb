"""Who ran what, with which rights, at what cost and score: read from the logs alone."""

from contextlib import suppress
from os import PathLike
from pathlib import Path

from msgspec import Struct

from schema_fast.core.errors import InputError
from schema_fast.core.log_files import log_of, logs_at, run_of
from schema_fast.core.log_rows import Head, skim_rows
from schema_fast.harness.profile import Difference, Profile, differences, load_profile
from schema_fast.harness.settings import GivenProfile
from schema_fast.harness.spend import Spend
from schema_fast.lab.scoring.baselines import Baselines
from schema_fast.lab.scoring.scores import score_run
from schema_fast.lab.scoring.tally import read_tally

_READ = ("run_started", "run_finished", "action_taken", "llm_replied", "risk_decided")


class Stint(Struct, frozen=True):
    """Sittings in a row with one player and one profile. An old or a foreign log does not tell all."""

    player: str | None
    llm: str | None
    sandbox: bool | None
    profile_hash: str | None
    profile: Profile | None


class RunEntry(Struct, kw_only=True):
    """`score` is None if no baselines are at hand. `cost` is in dollars, and None if the log lacks it."""

    run: str
    game: str | None = None
    seed: int | None = None
    stints: list[Stint] = []
    state: str | None = None
    levels: int = 0
    actions: int = 0
    score: float | None = None
    tokens: int = 0
    cost: float | None = 0.0
    risky_cleared: int = 0
    risky_refused: int = 0
    error: str | None = None


class _Row(Head):
    format_version: int | None = None
    game_id: str | None = None
    seed: int | None = None
    player: str | None = None
    provider: str | None = None
    model: str | None = None
    sandbox: bool | None = None
    profile_hash: str | None = None
    settings: Profile | None = None
    state: str | None = None
    level: int = 0
    score: float | None = None
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None
    judge: str | None = None
    cleared: bool = False


def list_runs(*paths: str | PathLike[str]) -> list[RunEntry]:
    """Each path is a run, or any folder above some. A log that cannot be read has an `error`."""
    for path in map(Path, paths):
        if not path.exists():
            raise InputError(f"there is no folder {path}")
    baselines = Baselines()
    entries = [_entry(log) for path in paths for log in logs_at(Path(path)) if log.is_file()]
    for entry in entries:
        if entry.score is None and entry.error is None:
            with suppress(InputError):
                tally = read_tally(entry.run)
                entry.score = score_run(tally, baselines.of(tally), entry.run).score
    return entries


def read_profile(source: GivenProfile) -> Profile:
    """From a profile's file, or from the folder of a run, which gives the one that it was last played by."""
    if isinstance(source, Profile):
        return source
    if not (path := Path(source)).is_dir():
        return load_profile(path)
    if log_of(path) == path:
        raise InputError(
            f"{path} is not the folder of one run: `schema-fast runs` lists any that are under it"
        )
    entry = _entry(log_of(path))
    if profile := entry.stints[-1].profile if entry.stints else None:
        return profile
    raise InputError(entry.error or f"{path} does not record a profile")


def diff_profiles(first: GivenProfile, second: GivenProfile) -> list[Difference]:
    """Each is a profile, its file, or the folder of a run."""
    return differences(read_profile(first), read_profile(second))


def _entry(log: Path) -> RunEntry:
    entry = RunEntry(run=str(run_of(log)))
    spend = Spend()
    try:
        for row in skim_rows(log, _READ, _Row):
            _add(row, entry, spend)
    except InputError as error:
        entry.error = str(error)
    entry.tokens, entry.cost = spend.tokens, spend.cost
    return entry


def _add(row: _Row, entry: RunEntry, spend: Spend) -> None:
    match row.kind:
        case "run_started":
            entry.game, entry.seed = row.game_id, row.seed
            spend.unpriced += not row.format_version  # Others do not log their requests.
            llm = (row.settings and row.settings.llm) or ":".join(filter(None, [row.provider, row.model]))
            stint = Stint(row.player, llm or None, row.sandbox, row.profile_hash, row.settings)
            entry.stints += [stint] * (entry.stints[-1:] != [stint])
        case "action_taken":
            entry.state, entry.levels, entry.score = row.state, row.level, None
            entry.actions += 1
        case "run_finished":
            entry.state, entry.score = row.state, row.score
        case "llm_replied":
            spend.pay(row.input_tokens + row.output_tokens, row.cost)
        case "risk_decided":
            entry.risky_cleared += row.cleared
            entry.risky_refused += not row.cleared and row.judge != "reviewer"
