"""A search that outlasts its worker: it goes on from a checkpoint, with the time that it has left."""

from pathlib import Path

from msgspec import structs

from schema_fast.core.files import write_whole
from schema_fast.core.trace import Trace
from schema_fast.engine.model import WorldModel
from schema_fast.engine.results import Progress, Search, SearchOptions

LONGEST_UNSAVED = SearchOptions().seconds
"""The seconds of a search that is simply done again."""
_LEAST_SECONDS = 1.0


def search_with_checkpoint(model: WorldModel, trace: Trace, options: SearchOptions, stem: Path) -> Search:
    checkpoint, clock = stem.with_suffix(".search"), stem.with_suffix(".seconds")
    stem.parent.mkdir(exist_ok=True)
    saved_at = _saved_at(checkpoint)
    spent = float(clock.read_bytes()) if saved_at and clock.exists() else 0.0

    def note_time(progress: Progress) -> None:
        # Only the time that a checkpoint holds the fruit of is spent.
        nonlocal saved_at
        if saved_at != (saved_at := _saved_at(checkpoint)):
            write_whole(clock, str(spent + progress.seconds).encode())

    rest = structs.replace(options, seconds=max(_LEAST_SECONDS, options.seconds - spent))
    report = model.search(trace, rest, checkpoint=checkpoint, on_progress=note_time)
    clock.unlink(missing_ok=True)
    checkpoint.unlink(missing_ok=True)
    report.seconds += spent
    return report


def _saved_at(checkpoint: Path) -> int | None:
    return checkpoint.stat().st_mtime_ns if checkpoint.exists() else None
