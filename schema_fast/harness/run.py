"""A run: one game played in one folder, over any number of sittings."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from schema_fast.core.confinement import policy
from schema_fast.core.errors import InputError
from schema_fast.core.events import read_trace
from schema_fast.core.files import minding_the_disk
from schema_fast.core.score import actions_per_level, game_score
from schema_fast.core.trace import Trace
from schema_fast.engine.model import WorldModel
from schema_fast.engine.results import EngineName
from schema_fast.games.catalogue import Listing, OnlineMode, bare_name, find_game, folder_of, names_game
from schema_fast.games.game import GameState
from schema_fast.harness.background import Background
from schema_fast.harness.events import FORMAT_VERSION, Notice, RunFinished, RunStarted
from schema_fast.harness.gate import Gate
from schema_fast.harness.history import read_history
from schema_fast.harness.log import Listener, Log, Past
from schema_fast.harness.profile import Player, Profile, differences
from schema_fast.harness.resuming import check_same_game, online_game
from schema_fast.harness.session import Session
from schema_fast.harness.theory import Theory
from schema_fast.harness.workspace import WORKSPACE_NAME, Workspace

if TYPE_CHECKING:
    from schema_fast.games.online.game import OnlineGame

RUNS = Path("runs")
ONLINE_NAME = "online.json"


class Result(Struct, frozen=True, kw_only=True):
    """`score` is None for a game without baselines, and `engine` if the run never searched."""

    game: str
    state: GameState
    levels: int
    win_levels: int
    actions: int
    level_actions: list[int]
    score: float | None
    scorecard: str | None
    engine: EngineName | None
    run: str
    reason: str

    @property
    def won(self) -> bool:
        return self.state == "WIN"


@dataclass(frozen=True)
class Run:
    folder: Path
    listing: Listing
    settings: Profile
    log: Log
    trace: Trace
    workspace: Workspace
    theory: Theory
    gate: Gate
    session: Session
    background: Background
    online: "OnlineGame | None"
    resumed_transitions: int
    delegate: Callable[[str, str], str] | None = None
    """Takes a sub-agent's name and a message, and returns its report. None if there is no LLM."""

    @property
    def alias(self) -> str:
        """What an agent is told instead of the game's id, which it might know or look up."""
        return f"game-{sha256(os.fsencode(self.folder.resolve())).hexdigest()[:4]}"

    def warn_of_path(self) -> None:
        """Logs a notice for the user if the path gives the game away."""
        if bare_name(self.listing.id).casefold() in str(self.workspace.folder).casefold():
            text = "the run's path holds the game's name, which an agent's code can see"
            self.log.append(Notice(f"{text}: move it for a blind result"))

    def finish(self, reason: str) -> Result:
        frame, actions = self.gate.frame, len(self.trace.steps)
        level_actions, baselines = actions_per_level(self.trace), self.listing.baselines
        # A competition's scorecard is the only one, so it stays open while play could go on.
        is_over = self.gate.closed or self.listing.online != "competition"
        score = self.online.finish() if self.online and is_over else None
        if len(baselines) >= max(1, len(level_actions)):
            score = game_score(level_actions, baselines)
        in_sitting = actions - self.resumed_transitions
        self.log.append(
            RunFinished(frame.state, frame.level, frame.win_levels, in_sitting, actions, reason, score)
        )
        return Result(
            game=self.listing.id,
            state=frame.state,
            levels=frame.level,
            win_levels=frame.win_levels,
            actions=actions,
            level_actions=level_actions,
            score=score,
            scorecard=self.online.card if self.online else None,
            engine=self.theory.search_engine,
            run=str(self.folder),
            reason=reason,
        )


def choose_game(
    name: str | None, games: Path | None, seed: int | None, past: Past, online: OnlineMode | None = None
) -> Listing:
    """What is not given comes from the run, if it has begun."""
    if past.game_id and (name is None or names_game(name, past.game_id)):
        name = past.game_id
    if online or past.online:
        return online_game(name, games, seed, past, online)
    if games is None and name == past.game_id and past.game_digest:
        games = folder_of(past.game_digest)
    return find_game(name, games, past.seed if seed is None else seed)


@contextmanager
def open_run(
    listing: Listing,
    folder: Path | None,
    settings: Profile,
    listener: Listener | None = None,
    model: WorldModel | None = None,
    *,
    is_served: bool = False,
) -> Iterator[Run]:
    """Starts a run, or resumes the one in `folder`. A `model` becomes the run's own."""
    policy.require()
    local = None if listing.online else listing.open()
    with ExitStack() as stack:
        try:
            folder = folder or _new_folder()
            folder.mkdir(parents=True, exist_ok=True)
            log = stack.enter_context(closing(Log(folder, listener)))
            check_same_game(log.past, listing, folder)
            workspace = Workspace(folder / WORKSPACE_NAME)
        except OSError as error:
            raise InputError(f"cannot keep a run in {folder or RUNS}: {error.strerror}") from None
        stack.enter_context(minding_the_disk(folder))
        online = None if local else stack.enter_context(closing(_join(listing, folder, log)))
        game = local or online
        assert game
        trace = read_trace(folder) if log.past.opened else Trace(game.frame.grid, game.frame.level)
        theory = Theory(workspace, folder, trace, log, settings)
        stack.callback(theory.close)
        gate = Gate(game, trace, log, theory, settings)
        if model:
            theory.adopt(model)
        player: Player = "external" if is_served else settings.plays
        provider, _, llm = ((settings.llm or "") if player == "llm" else "").partition(":")
        log.append(
            RunStarted(
                format_version=FORMAT_VERSION,
                run_id=folder.resolve().name,
                game_id=listing.id,
                seed=listing.seed,
                provider=provider or None,
                model=llm or None,
                max_actions=settings.max_actions,
                win_levels=gate.frame.win_levels,
                resumed=log.past.opened,
                resumed_transitions=len(trace.steps),
                game_digest=listing.digest,
                online=listing.online,
                sandbox=policy.is_on(),
                player=player,
                profile_name=settings.name,
                profile_hash=settings.hash,
                settings=settings,
            )
        )
        gate.start_turn()
        if (earlier := log.past.settings) and earlier.name and (changes := differences(earlier, settings)):
            keys = ", ".join(change.key for change in changes)
            log.append(
                Notice(f"the run's profile has changed from {earlier.hash} to {settings.hash}, in {keys}")
            )
        if not policy.is_on():
            log.append(Notice("there is no sandbox: a model's code has all of your permissions"))
        if online and online.card:
            log.append(Notice(f"the game is on the scorecard {online.card}"))
        baselines, levels = len(listing.baselines), gate.frame.win_levels
        if baselines not in (0, levels):
            log.append(
                Notice(f"{listing.id} has {levels} levels and {baselines} baselines: distrust its score")
            )
        session = stack.enter_context(closing(Session(workspace, trace, theory, gate, settings.seconds)))
        background = stack.enter_context(closing(Background(theory, trace)))
        yield Run(
            folder,
            listing,
            settings,
            log,
            trace,
            workspace,
            theory,
            gate,
            session,
            background,
            online,
            len(trace.steps),
        )


def _new_folder() -> Path:
    RUNS.mkdir(exist_ok=True)
    # Not the game's name: an agent may take over any run, and its code can see the path.
    prefix = time.strftime("%Y%m%d-%H%M%S-")
    return RUNS / Path(tempfile.mkdtemp(prefix=prefix, dir=RUNS)).name


def _join(listing: Listing, folder: Path, log: Log) -> "OnlineGame":
    from schema_fast.games.online.game import OnlineGame

    history = read_history(folder) if log.past.opened else None
    return OnlineGame(listing, folder / ONLINE_NAME, history, lambda text: log.append(Notice(text)))
