"""The page of one run, or of someone else's trace."""

from pathlib import Path

from schema_fast.games.catalogue import is_bundled
from schema_fast.lab.report.grading import Grade
from schema_fast.lab.report.pages import page
from schema_fast.lab.report.payload import payload
from schema_fast.lab.report.story import Story
from schema_fast.lab.report.versions import model_changes

_STYLES = ["page.css", "viewer.css", "journal.css", "charts.css"]
_SCRIPTS = [
    *("dom.js", "theme.js", "frames.js", "data.js", "words.js", "boards.js", "timeline.js"),
    *("diff.js", "journal.js", "model.js", "charts.js", "controls.js", "run.js"),
]


def run_page(story: Story, grade: Grade, log: Path, sweep_link: str | None = None) -> bytes:
    changes = model_changes(story.versions, log)
    return page(
        "run.html",
        _STYLES,
        _SCRIPTS,
        story=story,
        grade=grade,
        title=story.heading.game or log.name,
        status=_status(story),
        baseline_name="Shortest" if is_bundled(story.heading.game) else "Human",
        model_versions=len(changes),
        sweep_link=sweep_link,
        payload=payload(story, grade.levels, changes),
    )


def _status(story: Story) -> str:
    if story.is_won:
        return "Won"
    # Only our own logs are sure to have an end.
    return "Unfinished" if story.heading.is_ours and story.heading.ending is None else "Not won"
