"""The ways in which an LLM's work is cut short."""

LLM_FAILED = "the LLM failed"
"""Opens the reason of a run that stopped through no choice or limit of its agent's."""
LLM_UNUSABLE = "cannot use the LLM"
"""Opens the error of a sitting in which it never answered."""
REJECTED = "it rejects the request"
"""Is in either, if the fault may lie in what was asked."""


def is_outage(error: str) -> bool:
    """Whether a run broke because its LLM was not to be had."""
    return error.startswith((LLM_FAILED, LLM_UNUSABLE)) and REJECTED not in error


class Stop(Exception):
    """No agent can go on, and the message says why. Calls under way stay open, for the next sitting."""


class Failure(Stop):
    """The provider gives no reply, and waiting will not help."""


class Rejection(Failure):
    """The provider will not take this request, though it may take another."""


class ContextFull(Rejection):
    """The conversation is too long."""


class PicturesRefused(Rejection):
    """The conversation holds pictures, and the LLM takes none."""
