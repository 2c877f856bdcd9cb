"""The ways in which an LLM's work is cut short."""

LLM_FAILED = "the LLM failed"
"""Opens the reason of a run that stopped through no choice or limit of its agent's."""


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
