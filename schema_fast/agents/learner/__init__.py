"""The offline learner: a player that needs no LLM, and knows nothing of any game. See docs/learner.md.

It sees: strips, layouts, looks, tracking, scenes.
It theorises: controls, touches, facts, rules, tables, triggers, goals, bars, theory.
It writes the theory down: words, literals, writer, model.
It decides and acts: questions, lookahead, explorer, intent, player, desk.
"""

from typing import Any
from uuid import uuid4

from schema_fast.agents.learner.desk import Desk
from schema_fast.agents.learner.player import Learner
from schema_fast.harness.events import LEARNER_CALL
from schema_fast.harness.run import Run
from schema_fast.harness.tools import Answer, call_tool, tools_of


def play_by_learning(run: Run) -> str:
    """Returns why play stopped. Raises Refusal if it may not look or act."""
    # It writes many models, each with a survivor first, and searches few of them.
    run.theory.works_ahead = False

    def call(name: str, arguments: dict[str, Any]) -> Answer:
        return call_tool(run, name, arguments, f"{LEARNER_CALL}{uuid4().hex[:12]}")

    Learner(Desk(call, tools_of(run.settings)), run.settings.learner).play()
    return run.gate.closed or "the learner stopped"
