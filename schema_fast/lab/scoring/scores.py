"""Scores logs: each run, each game, and all together."""

from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from statistics import fmean

from msgspec import Struct

from schema_fast.core.errors import InputError
from schema_fast.core.log_files import logs_at, run_of
from schema_fast.core.score import game_score
from schema_fast.games.catalogue import bare_name
from schema_fast.lab.scoring.baselines import Baselines
from schema_fast.lab.scoring.tally import Tally, read_tally


class RunScore(Struct, frozen=True, kw_only=True):
    """`level_actions` are of its best play, of which a restart of the whole game begins another."""

    run: str
    seed: int
    score: float
    state: str
    finished: bool
    levels: int
    actions: int
    plays: int
    level_actions: list[int]
    baselines: list[int]


class GameScore(Struct, frozen=True):
    """`score` is the mean of its runs."""

    game: str
    score: float
    best_score: float
    runs: list[RunScore]


class Scores(Struct, frozen=True, kw_only=True):
    """Means over the games played. `score_with_unplayed` counts the table's `unplayed` games as 0."""

    score: float
    best_score: float
    score_with_unplayed: float
    unplayed: list[str]
    games: list[GameScore]
    notices: list[str]


def score(
    traces: str | PathLike[str] | Iterable[str | PathLike[str]],
    *,
    baselines: Path | str | None = None,
    games: Path | str | None = None,
) -> Scores:
    """Each trace is a log, a recording, a run's folder, or a folder of those. Raises InputError."""
    paths = [traces] if isinstance(traces, str | PathLike) else traces
    logs = {log.resolve(): log for path in paths for log in logs_at(Path(path))}
    if not logs:
        raise InputError("there is no trace to score")
    source, notices = Baselines(baselines, games), list[str]()
    runs: dict[str, list[RunScore]] = {}
    players: dict[str, set[object]] = {}
    for name, tally in _distinct(logs.values(), notices):
        try:
            version, counts = source.version_of(tally)
            runs.setdefault(version, []).append(run := score_run(tally, counts, name))
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
        players.setdefault(version, set()).add((tally.model, tally.profile_hash))
        notices += [f"{name}: {notice}" for notice in (*tally.notices, *_doubts(tally, run))]
    scored = [
        GameScore(game, fmean(run.score for run in each), max(run.score for run in each), each)
        for game, each in sorted(runs.items())
    ]
    if mixed := sorted(game for game, each in players.items() if len(each) > 1):
        notices.append(f"runs by different players or profiles are taken together for {', '.join(mixed)}")
    names = [bare_name(game) for game in runs]
    notices += [
        f"{name} counts once for each of its versions" for name in sorted(set(names)) if names.count(name) > 1
    ]
    unplayed = sorted(set(map(bare_name, source.listed)) - set(names))
    return Scores(
        score=fmean(game.score for game in scored),
        best_score=fmean(game.best_score for game in scored),
        score_with_unplayed=fmean([game.score for game in scored] + [0] * len(unplayed)),
        unplayed=unplayed,
        games=scored,
        notices=source.notices + notices,
    )


def _distinct(logs: Iterable[Path], notices: list[str]) -> Iterator[tuple[str, Tally]]:
    """Each with its name. A copy of a run, such as an export, would weigh it twice."""
    firsts: dict[object, str] = {}
    for log in logs:
        tally, name = read_tally(log), str(run_of(log))
        identity = tally.started or name, tally.game_id, tally.seed, tally.actions, str(tally.plays)
        if (first := firsts.setdefault(identity, name)) == name:
            yield name, tally
        else:
            notices.append(f"{name} is a copy of {first}, and is left out")


def score_run(tally: Tally, baselines: Sequence[int], name: str) -> RunScore:
    if (most := max(map(len, tally.plays))) > len(baselines):
        raise InputError(f"it clears {most} levels, and {tally.game_id} has baselines for {len(baselines)}")
    if tally.state == "WIN" and not tally.win_levels and tally.levels < len(baselines):
        raise InputError(f"it wins after {tally.levels} levels, and {tally.game_id} has {len(baselines)}")
    best = max(tally.plays, key=lambda play: game_score(play, baselines))
    return RunScore(
        run=name,
        seed=tally.seed,
        score=game_score(best, baselines),
        state=tally.state,
        finished=tally.is_finished,
        levels=len(best),
        actions=tally.actions,
        plays=len(tally.plays),
        level_actions=best,
        baselines=list(baselines),
    )


def _doubts(tally: Tally, run: RunScore) -> Iterable[str]:
    if run.plays > 1:
        yield f"the whole game was restarted, and the best of its {run.plays} plays counts"
    if tally.logged_score is not None and abs(tally.logged_score - run.score) > 0.005:
        yield f"its log gives the score {tally.logged_score:.2f}, which these baselines do not"
