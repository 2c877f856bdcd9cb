"""A run as it is served to somebody else's agent, over MCP or to a shell."""

import argparse
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from uuid import uuid4

from schema_fast.agents.delegation import Delegation
from schema_fast.agents.earlier import earlier_profile
from schema_fast.agents.guide import guide, particulars
from schema_fast.agents.options import choices_in
from schema_fast.core.confinement import policy
from schema_fast.games.game import GameError
from schema_fast.harness.events import Event, Notice
from schema_fast.harness.log import read_past
from schema_fast.harness.profile import Profile
from schema_fast.harness.reports import position
from schema_fast.harness.rights import may_use
from schema_fast.harness.run import Run, choose_game, open_run
from schema_fast.harness.settings import choose_settings
from schema_fast.harness.tools import Answer, call_tool


class Served:
    def __init__(self, run: Run, notices: list[str]) -> None:
        self.run = run
        self.warning = "\nnote: ".join(notices)
        """For the user, and not for the agent."""
        self.failure: str | None = None
        """Why the run cannot go on in this sitting."""
        self._is_finished = False

    def call(self, name: str, arguments: dict[str, Any]) -> Answer:
        if self.failure is None:
            try:
                answer = call_tool(self.run, name, arguments, uuid4().hex[:12])
            except GameError as error:
                self.failure = self._without_names(str(error))
            else:
                if self.run.gate.closed:
                    self.finish()
                return answer
        return Answer(f"{self.failure}. The run can be resumed from before that action.", is_error=True)

    def welcome(self) -> Answer:
        """The grid, after whatever the profile tells the agent that the default one does not."""
        profile = self.run.settings
        told = particulars(profile) if profile.prompt is None else guide(profile)
        view = self.call("observe", {}).output if may_use(profile, "observe") else position(self.run)
        return Answer("\n".join(filter(None, [told, view])))

    def finish(self) -> None:
        if not (self._is_finished or self.failure):
            self.run.finish(self.run.gate.closed or "the agent left")
        self._is_finished = True

    def _without_names(self, text: str) -> str:
        listing = self.run.listing
        for name in (str(listing.folder), listing.id, listing.id.partition("-")[0]):
            text = re.sub(re.escape(name), self.run.alias, text, flags=re.IGNORECASE)
        return text


@contextmanager
def serve_run(folder: Path, options: argparse.Namespace) -> Iterator[Served]:
    """Starts a run, or resumes the one in `folder`. `options` holds any of `add_run_options`."""
    policy.require()
    given = {name: value for name, value in vars(options).items() if value is not None}
    past = read_past(folder)
    earlier = earlier_profile(folder, past) or Profile(player="external")
    settings = choose_settings(earlier, given.get("profile"), llm=given.get("llm"), **choices_in(options))
    listing = choose_game(
        given.get("game"), Path(given["games"]) if "games" in given else None, given.get("seed"), past
    )
    notices: list[str] = []

    def listen(event: Event) -> None:
        if isinstance(event, Notice):
            notices.append(event.text)

    with closing(Delegation(settings)) as delegation:
        # Before the run, so that a bad LLM leaves nothing.
        delegation.check(earlier, folder if past.game_id else None)
        with open_run(listing, folder, settings, listen, is_served=True) as run:
            run.warn_of_path()
            served = Served(delegation.equip(run), list(notices))
            yield served
            served.finish()
