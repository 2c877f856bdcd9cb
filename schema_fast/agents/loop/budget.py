"""The caps on requests, tokens and money, which hold for a run's agents together."""

from collections.abc import Callable
from contextvars import ContextVar

from schema_fast.agents.loop.conversation import Conversation
from schema_fast.agents.loop.errors import Stop
from schema_fast.agents.loop.record import Record
from schema_fast.harness.profile import Profile

before_request: ContextVar[Callable[[bool], None]] = ContextVar("before_request", default=lambda _: None)
"""For a budget that spans runs. It is told whether the LLM has a price, and may raise to end the sitting."""


def require_budget(settings: Profile, spent: Record, conversation: Conversation) -> None:
    """Raises Stop unless there is room for one more request like the conversation's last.

    A conversation that is new, or has just been compacted, goes by the run's last.
    """
    last = conversation.last_reply or spent.last_reply
    tokens, cost = (last.input_tokens + last.output_tokens, last.cost or 0) if last else (0, 0)
    if spent.requests - spent.requests_when_finished >= settings.max_requests:
        raise Stop(f"the limit of {settings.max_requests} requests to the LLM is reached")
    if settings.max_tokens is not None:
        if any(reply and not reply.input_tokens + reply.output_tokens for reply in (last, spent.last_reply)):
            raise Stop("the limit on tokens cannot be kept: the LLM's server does not count them")
        if _no_room(spent.tokens, tokens, settings.max_tokens):
            raise Stop(f"the limit of {settings.max_tokens:,} tokens is reached: {spent.tokens:,} are spent")
    if settings.max_cost is not None:
        if spent.unpriced:
            raise Stop(f"the limit on cost cannot be kept: {spent.unpriced} of the requests have no price")
        if _no_room(spent.dollars, cost, settings.max_cost):
            raise Stop(f"the limit of ${settings.max_cost:g} is reached: ${spent.dollars:.4g} is spent")


def _no_room(spent: float, needed: float, cap: float) -> bool:
    return spent >= cap or spent + needed > cap
