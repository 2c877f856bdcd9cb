"""In a runner: plays one run, or goes on with it."""

import time
from collections.abc import Callable
from pathlib import Path

from msgspec import structs

from schema_fast.agents.loop.budget import before_request
from schema_fast.agents.loop.errors import LLM_FAILED
from schema_fast.agents.play import play
from schema_fast.core.config import from_table
from schema_fast.core.errors import InputError
from schema_fast.engine.model import read_model
from schema_fast.games.catalogue import bare_name, find_game
from schema_fast.harness.events import ActionTaken, Event, LlmReplied
from schema_fast.harness.profile import Profile
from schema_fast.lab.sweep.orders import Order, Plays, Pulse
from schema_fast.lab.sweep.provenance import downloaded_game, hash_of
from schema_fast.lab.sweep.rows import RunRow
from schema_fast.lab.sweep.tally import tally

_PULSE_SECONDS = 1.0
_NO_PRICE = "the sweep's `cost` cannot be kept, as its LLM has no price or reports no usage: give `prices`"


class _Halt(BaseException):
    """Leaves a run between two requests, as a kill would. No tool takes it for an error of its own."""

    def __init__(self, error: str | None = None) -> None:
        self.error = error


class _Watch:
    """Follows a run's log, to report on it and to keep it within its allowance."""

    def __init__(self, run: RunRow, allowance: float | None, send: Callable[[Pulse], None]) -> None:
        self._pulse = Pulse(run.id, run.levels, run.actions, run.cost or 0.0, run.next_request_cost)
        self._is_priced = run.cost is not None
        self._allowance, self._send, self._sent_at = allowance, send, time.monotonic()

    def follow(self, event: Event) -> None:
        pulse, is_news = self._pulse, time.monotonic() > self._sent_at + _PULSE_SECONDS
        if isinstance(event, ActionTaken):
            self._pulse = structs.replace(pulse, levels=event.level, actions=pulse.actions + 1)
            is_news |= event.level != pulse.levels
        elif isinstance(event, LlmReplied):
            self._is_priced &= event.cost is not None
            cost, is_news = event.cost or 0.0, True
            self._pulse = structs.replace(pulse, cost=pulse.cost + cost, request_cost=cost)
        if is_news:
            self._send(self._pulse)
            self._sent_at = time.monotonic()

    def before_request(self, has_price: bool) -> None:
        if self._allowance is not None:
            if not (has_price and self._is_priced):
                raise _Halt(_NO_PRICE)
            if round(self._pulse.cost + (self._pulse.request_cost or 0.0) - self._allowance, 8) > 0:
                raise _Halt


def play_run(order: Order, work: Plays, run: RunRow, send: Callable[[Pulse], None]) -> RunRow:
    sweep, game = Path(order.terms.folder), work.games[run.game]
    profile = from_table(work.profile, Profile, "the profile")
    games = None if game.baselines is None else Path(work.games_folder or "")
    listing = find_game(game.id, games, run.seed)
    if games and downloaded_game(listing) != game:
        raise InputError(f"the game {game.id} or its baselines have changed since the sweep began")
    model = profile.model_file(bare_name(game.id))
    if model and hash_of(read_model(model)) != work.models.get(game.id):
        raise InputError(f"{model} has changed since the sweep began")

    run = tally(structs.replace(run, baselines=listing.baselines), sweep)
    if run.status == "pending" or (run.error or "").startswith(LLM_FAILED):
        if profile.llm:
            # A new run's first reply is logged only once the game is open, so nothing slow may come between.
            listing.open()
        watch = _Watch(run, order.allowance, send)
        before_request.set(watch.before_request)
        try:
            play(
                game.id,
                games=games,
                seed=run.seed,
                profile=profile,
                run=sweep / run.folder,
                on_event=watch.follow,
            )
        except _Halt as halt:
            return structs.replace(
                tally(run, sweep), status="failed" if halt.error else "paused", error=halt.error
            )
        run = tally(run, sweep)
    return run
