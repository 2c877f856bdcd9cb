"""The page of one run, or of someone else's trace."""

from collections.abc import Sequence
from pathlib import Path

from schema_fast.core.score import actions_per_level, game_score
from schema_fast.games.catalogue import BUNDLED
from schema_fast.lab.report.levels import levels_of
from schema_fast.lab.report.pages import page
from schema_fast.lab.report.payload import payload
from schema_fast.lab.report.story import Story
from schema_fast.lab.report.versions import model_changes

_STYLES = ["page.css", "viewer.css", "journal.css", "charts.css"]
_SCRIPTS = [
    *("dom.js", "theme.js", "frames.js", "data.js", "words.js", "boards.js", "timeline.js"),
    *("diff.js", "journal.js", "model.js", "charts.js", "controls.js", "run.js"),
]


def run_page(story: Story, log: Path, baselines: Sequence[int], sweep_link: str | None = None) -> bytes:
    levels, changes = levels_of(story, baselines), model_changes(story.versions, log)
    cleared = actions_per_level(story.trace)
    return page(
        "run.html",
        _STYLES,
        _SCRIPTS,
        story=story,
        title=story.heading.game or log.name,
        status=_status(story),
        levels=levels,
        cleared=len(cleared),
        score=game_score(cleared, baselines) if len(baselines) >= max(1, len(cleared)) else None,
        baseline_name="Shortest" if story.heading.game in BUNDLED else "Human",
        has_baselines=bool(baselines),
        model_versions=len(changes),
        sweep_link=sweep_link,
        payload=payload(story, levels, changes),
    )


def _status(story: Story) -> str:
    if story.is_won:
        return "Won"
    # Only our own logs are sure to have an end.
    return "Unfinished" if story.heading.is_ours and story.heading.ending is None else "Not won"
