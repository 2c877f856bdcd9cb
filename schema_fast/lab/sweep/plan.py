"""Turns a configuration into jobs. A job's id is a hash of what it is, so a later call finds its row."""

import glob
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from msgspec import structs

from schema_fast.core.config import expanded
from schema_fast.core.errors import InputError
from schema_fast.core.events import read_trace
from schema_fast.core.log_files import logs_at
from schema_fast.core.trace_cache import stamp_of
from schema_fast.engine.model import read_model
from schema_fast.games.catalogue import BUNDLED, bare_name, find_game, game_ids, is_bundled, names_game
from schema_fast.harness.profile import Profile
from schema_fast.harness.workspace import WORKSPACE_NAME
from schema_fast.lab.sweep.config import Backtests, Config, Searches, provider_of
from schema_fast.lab.sweep.folder import RUNS_NAME
from schema_fast.lab.sweep.lanes import Lane
from schema_fast.lab.sweep.manifest import Agent, Game, Manifest
from schema_fast.lab.sweep.orders import ModelJobs, Plays
from schema_fast.lab.sweep.provenance import bundled_game, downloaded_game, hash_of, this_harness
from schema_fast.lab.sweep.rows import BacktestRow, Row, RunRow, SearchRow, failed

MOST_JOBS = 1_000_000

type Job = tuple[Lane, Row]


@dataclass
class Plan:
    """The jobs of the `fallback` lane depend on the others' scores, so they are not among `jobs`."""

    manifest: Manifest
    jobs: list[Job]
    fallback: Lane | None


def make_plan(config: Config) -> Plan:
    """Raises InputError for a missing game or trace. A bad model, log or LLM fails its own jobs only."""
    root = Path(config.folder).absolute()
    games_folder = None if config.games_folder is None else root / expanded(config.games_folder)
    has_runs = config.agents or config.games or games_folder
    profiles = (config.agents or {"learner": Profile(name="learner")}) if has_runs else {}
    games = _games(config.games, games_folder) if has_runs else {}
    agents = {name: _agent(profile, games) for name, profile in profiles.items()}
    where = str(games_folder) if games_folder else None
    lanes = {
        name: Lane(
            Plays(agent.profile, agent.models, games, where),
            provider_of(profiles[name]),
            # Another player may never ask its LLM, so there is no first reply to wait for.
            request_cost=None if profiles[name].plays == "llm" else 0.0,
        )
        for name, agent in agents.items()
    }
    fallback = lanes.pop(config.fallback.agent) if config.fallback else None
    seeds = range(config.seeds) if isinstance(config.seeds, int) else list(dict.fromkeys(config.seeds))
    _check_count(len(seeds) * len(games) * len(lanes))
    # Seed by seed, so that a sweep which runs out of money has still covered every game.
    jobs: list[Job] = [
        (lane, run_row(game, name, seed)) for seed in seeds for game in games for name, lane in lanes.items()
    ]
    for table in config.backtest:
        jobs += _model_jobs(table, "", root, len(jobs))
    for number, table in enumerate(config.search, 1):
        jobs += _model_jobs(table, table.name or f"search{number}", root, len(jobs))
    if not jobs:
        raise InputError("the sweep has nothing to do: give games, agents, [[backtest]] or [[search]]")
    manifest = Manifest(
        harness=this_harness(), agents=agents, games=list(games.values()), fallback=config.fallback
    )
    return Plan(manifest, list({row.id: (lane, row) for lane, row in jobs}.values()), fallback)


def run_row(game: str, agent: str, seed: int, *, is_fallback: bool = False) -> RunRow:
    # An agent's code can see its folder's name, which therefore must not be the game's.
    name = hash_of(game, agent, seed, is_fallback)
    return RunRow(
        id=name, game=game, agent=agent, seed=seed, is_fallback=is_fallback, folder=f"{RUNS_NAME}/{name}"
    )


def _check_count(jobs: int) -> None:
    if jobs > MOST_JOBS:
        raise InputError(f"a sweep has at most {MOST_JOBS:,} jobs, and this has {jobs:,} or more")


def _games(names: list[str] | None, folder: Path | None) -> dict[str, Game]:
    if names is None:
        names = list(dict.fromkeys(map(bare_name, game_ids(folder)))) if folder else list(BUNDLED)
    downloads = game_ids(folder) if folder and any(map(is_bundled, names)) else []
    games = []
    for name in names:
        if is_bundled(name) and not any(names_game(name, each) for each in downloads):
            games.append(bundled_game(name))
        elif folder:
            games.append(downloaded_game(find_game(name, folder)))
        else:
            raise InputError(f"{name} is not a bundled game ({', '.join(BUNDLED)}): give `games_folder`")
    return {game.id: game for game in games}


def _agent(profile: Profile, games: dict[str, Game]) -> Agent:
    if profile.world_model:
        profile = structs.replace(profile, folder=str(Path(profile.folder or "").absolute()))
    models = {}
    for game in games:
        if file := profile.model_file(bare_name(game)):
            with suppress(InputError):
                models[game] = hash_of(read_model(file))
    return Agent(profile.hash, profile.table(), models)


def _model_jobs(table: Backtests, name: str, root: Path, planned: int) -> Iterator[Job]:
    options = table.options() if isinstance(table, Searches) else None
    models = _paths(table.models, root)
    traces = None if table.traces is None else _logs(_paths(table.traces, root))
    _check_count(planned + len(models) * len(traces or ()))

    @cache
    def starts_in(trace: Path) -> list[tuple[str, bytes, int | None]]:
        stamp, levels = b"", table.levels if isinstance(table, Searches) else None
        with suppress(InputError):
            stamp = stamp_of(trace)
            levels = _levels_of(trace) if levels == "all" else levels
        return [
            (_label(trace, root), stamp, level) for level in (levels if isinstance(levels, list) else [None])
        ]

    for model in models:
        label, source, error = _label(model, root), "", None
        try:
            source = read_model(model)
        except InputError as fault:
            error = fault
        lane = Lane(ModelJobs(source, label, table.engine, str(root), options))
        model_hash = hash_of(source)
        asked = hash_of(label, model_hash, table.engine, name, options)
        starts = [start for trace in traces or _own_logs(model) for start in starts_in(trace)]
        _check_count(planned := planned + len(starts))
        for trace, stamp, level in starts:
            job = hash_of(asked, trace, stamp, level)
            row: Row = (
                SearchRow(id=job, model=label, model_hash=model_hash, trace=trace, search=name, level=level)
                if options
                else BacktestRow(id=job, model=label, model_hash=model_hash, trace=trace)
            )
            yield lane, failed(row, error) if error else row


def _paths(patterns: str | list[str], root: Path) -> list[Path]:
    paths: list[Path] = []
    for pattern in [patterns] if isinstance(patterns, str) else patterns:
        whole = expanded(pattern)
        # Unlike Path.glob, this takes an absolute pattern.
        matches = glob.iglob(str(whole), root_dir=root, recursive=True)  # noqa: PTH207
        names = [str(whole)] if (root / whole).exists() else sorted(matches)
        if not names:
            raise InputError(f"nothing matches {root / whole}")
        paths += (root / name for name in names)
    return list(dict.fromkeys(paths))


def _logs(paths: list[Path]) -> list[Path]:
    return list(dict.fromkeys(log for path in paths for log in logs_at(path)))


def _own_logs(model: Path) -> list[Path]:
    return logs_at(model.parent.parent if model.parent.name == WORKSPACE_NAME else model.parent)


def _levels_of(log: Path) -> list[int]:
    trace = read_trace(log)
    return sorted({trace.level, *(step.level for step in trace.steps if not step.outcome.win)})


def _label(path: Path, root: Path) -> str:
    return (
        str(path.relative_to(root) if path.is_relative_to(root) else path).encode(errors="replace").decode()
    )
