"""The choices and limits of a run, with their defaults."""

import math

from msgspec import Struct

from schema_fast.core.errors import InputError
from schema_fast.engine.results import EngineChoice, SearchOptions


class Settings(Struct, frozen=True, kw_only=True):
    """`llm` is `provider:model`. Actions count over the whole run, requests since it was last opened."""

    llm: str | None = None
    engine: EngineChoice = "auto"
    max_actions: int = 2000
    max_requests: int = 500
    seconds: float = SearchOptions().seconds

    def __post_init__(self) -> None:
        if self.max_actions < 0:
            raise InputError(f"the limit on actions cannot be negative, as {self.max_actions} is")
        if self.max_requests < 1:
            raise InputError(f"the limit on requests must be at least 1, not {self.max_requests}")
        if not 0 < self.seconds < math.inf:
            raise InputError(f"the seconds for a search must be a number above 0, not {self.seconds}")


DEFAULTS = Settings()
