"""The harness's way of saying no."""

from schema_fast.core.errors import InputError


class Refusal(InputError):
    """An agent asked for something that the rules of a run do not allow. Nothing was done."""
