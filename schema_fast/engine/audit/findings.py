"""What the auditor is asked, and what it finds."""

from typing import Literal

from msgspec import Struct

from schema_fast.core.trace import Trace
from schema_fast.engine.forecast import Followed, Rectangle
from schema_fast.engine.unknowns import Choices

AUDITOR = "schema_fast.engine.audit.auditor"


class SpecialCase(Struct, frozen=True):
    """Code that singles out a level or a step by its number. `steps` are the first that it applied to."""

    by: Literal["level", "step"]
    line: int
    text: str
    steps: list[int] = []


class StoredFrames(Struct, frozen=True):
    """About `count` grids, kept in `place`: a global, a file, or the text at `line`.

    `frames` are recorded ones, and `step` led to one of them, unless that opens the trace. A `picture` is
    as large, but was not recorded. `hashes` stand for whole grids, such as the one before `step`.
    """

    form: Literal["frames", "picture", "hashes"]
    place: str
    line: int | None
    count: int
    step: int | None = None


class Audit(Struct):
    """`source` is run as `name`."""

    source: str
    name: str
    trace: Trace
    choices: Choices


class Findings(Struct):
    """`tried` names the branches that were taken, and `ignored` is info["ignore"] by step."""

    followed: Followed
    tried: set[str]
    ignored: dict[int, tuple[Rectangle, ...]]
    special_cases: list[SpecialCase]
    level_constants: list[SpecialCase]
    stored_frames: list[StoredFrames]
    files: list[str]
