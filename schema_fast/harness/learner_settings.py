"""The numbers that steer the offline learner."""

from typing import Annotated

from msgspec import Meta, Struct


class LearnerSettings(Struct, frozen=True, kw_only=True):
    warm_up: Annotated[int, Meta(ge=0, le=100)] = 0
    """The actions that it spends on exploring each level before it trusts its rules there."""
    spell: Annotated[int, Meta(ge=1, le=100)] = 1
    """The fewest actions that it explores for when no rule fits, before it theorises again."""
    lookahead: Annotated[int, Meta(ge=1, le=1_000_000)] = 100_000
    """The most moves that it thinks through before it acts."""
    tolerance: Annotated[float, Meta(ge=0, le=1)] = 0.3
    """The share of a level's steps that its rules may fail to explain, and still be followed."""
    click_tries: Annotated[int, Meta(ge=1, le=100)] = 2
    """How often a sort of object is clicked in vain before exploration puts it last."""
