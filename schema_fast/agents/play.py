"""Plays a game from start to finish."""

from collections.abc import Callable
from contextlib import ExitStack
from os import PathLike
from pathlib import Path

from schema_fast.agents.planner import play_by_search
from schema_fast.core.errors import InputError
from schema_fast.engine.model import WorldModel
from schema_fast.engine.results import EngineChoice
from schema_fast.games.catalogue import Listing, find_game, names_game
from schema_fast.harness.log import Listener, Past, read_past
from schema_fast.harness.run import Result, Run, open_run
from schema_fast.harness.settings import DEFAULTS, Settings
from schema_fast.harness.workspace import MODEL_NAME, WORKSPACE_NAME

type StrPath = str | PathLike[str]


def play(
    game: str | None = None,
    *,
    games: StrPath | None = None,
    seed: int | None = None,
    llm: str | None = None,
    world_model: StrPath | None = None,
    run: StrPath | None = None,
    max_actions: int = DEFAULTS.max_actions,
    max_requests: int = DEFAULTS.max_requests,
    seconds: float = DEFAULTS.seconds,
    engine: EngineChoice = DEFAULTS.engine,
    on_event: Listener | None = None,
) -> Result:
    """Plays `game`, a bundled one or one in the folder `games`, and keeps the record in the folder `run`.

    The player is the LLM named `llm`, or else a search of `world_model`, which defaults to the run's own
    model and then to a bundled game's example. A `run` that exists is resumed, and supplies the defaults
    for `game` and `seed`. `on_event` gets each row of the log as it is written. Bad input raises InputError.
    """
    if llm is not None and world_model is not None:
        raise InputError("give an LLM or a world model, not both")
    settings = Settings(
        llm=llm, engine=engine, max_actions=max_actions, max_requests=max_requests, seconds=seconds
    )
    folder = None if run is None else Path(run)
    past = read_past(folder) if folder else Past()
    listing = _choose_game(game, None if games is None else Path(games), seed, past)

    # The player comes first, so that a bad one leaves no run behind.
    with ExitStack() as stack:
        model = None
        player: Callable[[Run], str] = play_by_search
        if llm is not None:
            from schema_fast.agents.llm import LlmPlayer

            player = LlmPlayer(llm, max_requests)
        else:
            path = _default_model(listing, folder) if world_model is None else Path(world_model)
            model = stack.enter_context(WorldModel.from_file(path, engine=engine))
        opened = stack.enter_context(open_run(listing, folder, settings, on_event))
        if model:
            opened.theory.adopt(model)
        return opened.finish(player(opened))


def _choose_game(name: str | None, games: Path | None, seed: int | None, past: Past) -> Listing:
    if past.game_id and (name is None or names_game(name, past.game_id)):
        name = past.game_id
    return find_game(name, games, past.seed if seed is None else seed)


def _default_model(listing: Listing, folder: Path | None) -> Path:
    if folder and (own := folder / WORKSPACE_NAME / MODEL_NAME).exists():
        return own
    if listing.example_model is None:
        raise InputError(f"{listing.id} has no example model: give --world-model FILE or --llm NAME")
    return listing.example_model
