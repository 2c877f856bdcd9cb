"""Plays a game from start to finish."""

from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from os import PathLike, fspath
from pathlib import Path
from typing import Unpack

from msgspec.structs import asdict, replace

from schema_fast.agents.delegation import Delegation
from schema_fast.agents.earlier import earlier_profile
from schema_fast.agents.loop.record import Record, Usage
from schema_fast.agents.planner import play_by_search
from schema_fast.core.confinement import policy
from schema_fast.core.errors import InputError
from schema_fast.engine.connection import WorkerKilled
from schema_fast.engine.model import WorldModel
from schema_fast.games.catalogue import Listing, OnlineMode, bare_name
from schema_fast.harness.errors import Refusal
from schema_fast.harness.log import Listener, Past, read_past
from schema_fast.harness.profile import Player, Profile
from schema_fast.harness.risks import Approver
from schema_fast.harness.run import Result, Run, choose_game, open_run
from schema_fast.harness.settings import DEFAULTS, Choices, GivenProfile, choose_settings
from schema_fast.harness.workspace import MODEL_NAME, WORKSPACE_NAME

type StrPath = str | PathLike[str]


class Played(Result, frozen=True, kw_only=True):
    """`llm` is None if no LLM has answered in the run."""

    llm: Usage | None


def play(
    game: str | None = None,
    *,
    games: StrPath | None = None,
    seed: int | None = None,
    profile: GivenProfile | None = None,
    llm: str | None = None,
    world_model: StrPath | None = None,
    run: StrPath | None = None,
    online: bool = False,
    competition: bool = False,
    on_event: Listener | None = None,
    approve: Approver | None = None,
    **choices: Unpack[Choices],
) -> Played:
    """Plays `game`, a bundled one or one in the folder `games`, and keeps the record in the folder `run`.

    The player is the LLM named `llm`, or a search of `world_model`, or else the offline learner.
    These and the other `choices` override the `profile`.
    A `run` that exists is resumed, and supplies the defaults for `game`, `seed` and `profile`.
    `approve` is asked about each risky commit that no reviewer has cleared. Without it, they are refused.
    With `online`, the game is on the ARC-AGI-3 service, in `competition` mode or not.
    `on_event` gets each row of the log as it is written. Bad input raises InputError.
    """
    if unknown := choices.keys() - Choices.__annotations__:
        # Any other key of a profile could widen the run's rights.
        raise TypeError(f"play() got an unexpected keyword argument {min(unknown)!r}")
    if llm is not None and world_model is not None:
        raise InputError("give an LLM or a world model, not both")
    if competition and not online:
        raise InputError("--competition goes with --online")
    policy.require()
    folder = None if run is None else Path(run)
    past = read_past(folder) if folder else Past()
    mode: OnlineMode | None = "competition" if competition else "normal" if online else None
    listing = choose_game(game, None if games is None else Path(games), seed, past, mode)
    player: Player | None = "llm" if llm is not None else None if world_model is None else "model"
    earlier = earlier_profile(folder, past, must_have_its_llm=not (player or profile)) or DEFAULTS
    # A run that only a search or the learner has played, with no profile, leaves its limits with the sitting.
    if past.is_finished and not (past.had_agent or earlier.name or profile or llm):
        earlier = Profile(player=earlier.player)
    model_path = None if world_model is None else fspath(world_model)
    settings = choose_settings(earlier, profile, player=player, llm=llm, world_model=model_path, **choices)
    if settings.plays == "external":
        if profile:
            raise InputError("the profile is for an agent of your own: give it to `mcp` or to `tool start`")
        settings = replace(settings, player="model")

    # The player comes first, so that a bad one leaves no run behind.
    with ExitStack() as stack:
        model = None
        play_on: Callable[[Run], str] = _search_on
        delegation = stack.enter_context(closing(Delegation(settings)))
        if settings.plays == "llm":
            from schema_fast.agents.loop.player import LlmPlayer

            play_on = llm_player = stack.enter_context(closing(LlmPlayer(settings)))
            if past.game_id is None:
                llm_player.open_conversation(on_event)
        else:
            delegation.check(earlier, folder if past.game_id else None)
        if settings.plays == "learner":
            from schema_fast.agents.learner import play_by_learning

            play_on = play_by_learning
        elif settings.plays == "model":
            given = settings.model_file(bare_name(listing.id)) if player or profile else None
            path = given or _default_model(listing, folder)
            model = stack.enter_context(WorldModel.from_file(path, engine=settings.engine))
        opened = delegation.equip(stack.enter_context(open_run(listing, folder, settings, on_event, model)))
        opened.gate.clearance.person = approve
        try:
            reason = play_on(opened)
        except Refusal as refusal:
            reason = str(refusal)  # An LLM would try something else, but a program has no other way.
        return Played(**asdict(opened.finish(reason)), llm=Record(opened.folder).usage)


def _search_on(run: Run) -> str:
    """Plays by search, from wherever a kill of the host or of a worker has left the run."""
    gate = run.gate
    # A search from half way might find another plan than the one that was under way.
    if not gate.closed and gate.may_go_on and run.theory.simulate(gate.dropped)[-1].outcome.clears:
        gate.commit_actions(list(gate.dropped), "the rest of the last plan", risky=False)
    with suppress(WorkerKilled):
        return play_by_search(run)
    return play_by_search(run)


def _default_model(listing: Listing, folder: Path | None) -> Path:
    if folder and (own := folder / WORKSPACE_NAME / MODEL_NAME).exists():
        return own
    if listing.example_model is None:
        raise InputError(f"{listing.id} has no example model: give --world-model FILE or --llm NAME")
    return listing.example_model
