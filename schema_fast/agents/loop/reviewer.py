"""The reviewer of risky commits, which sees the evidence and nothing of what the player thinks."""

from collections.abc import Callable
from contextlib import suppress

from schema_fast.agents.guide import packaged
from schema_fast.agents.loop.messages import calls_of
from schema_fast.agents.loop.prompts import Role
from schema_fast.core.actions import spaced
from schema_fast.core.errors import InputError
from schema_fast.harness import reports
from schema_fast.harness.certificate import certify_run
from schema_fast.harness.certificate_words import tell_certificate
from schema_fast.harness.events import LlmReplied
from schema_fast.harness.risks import RiskyCall, Ruling
from schema_fast.harness.run import Run
from schema_fast.harness.tools import Tool
from schema_fast.harness.tools.history import ReadHistory

_STEPS_SHOWN = 100


class Rule(Tool):
    """Clear the plan, or object to it. The agent is told the `reason` for an objection."""

    name = "rule"
    clear: bool
    reason: str


ROLE = Role(packaged("reviewer.md"), {Rule.name: Rule})


def case_for(call: RiskyCall, run: Run) -> str:
    sections = {
        "The plan": f"{spaced(call.plan)}\n\nIt is risky: {'; '.join(call.risks)}.",
        "The model": _or_why_not(run.theory.source),
        "The history": str(ReadHistory(count=_STEPS_SHOWN).use(run)),
        "An audit of the model": _or_why_not(lambda: _audit(run)),
        "The game now": f"{reports.position(run)}\n{reports.shortest_view(run.trace.last_grid)}",
    }
    return "\n\n".join(f"## {title}\n\n{text}" for title, text in sections.items())


def ruling_in(reply: LlmReplied | None) -> Ruling | None:
    """Only a well-formed call is one. Of several, an objection counts."""
    rulings = []
    for call in calls_of(reply) if reply else ():
        if call.name == Rule.name:
            with suppress(ValueError):
                rule = Rule.from_arguments(call.arguments or {})
                rulings.append(Ruling(rule.clear, rule.reason or "it gave no reason"))
    return min(rulings, key=lambda ruling: ruling.cleared, default=None)


def _audit(run: Run) -> str:
    # An objection would carry it to an agent that is to do without.
    return tell_certificate(certify_run(run)) if run.theory.backtests else "None: this run has no backtest."


def _or_why_not(tell: Callable[[], str]) -> str:
    try:
        return tell()
    except InputError as error:
        return f"None: {error}"
