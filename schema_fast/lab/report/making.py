"""Finds out what a path holds, and writes its report."""

import re
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote

from msgspec import Struct

from schema_fast.core.errors import InputError
from schema_fast.core.files import write_whole
from schema_fast.core.log_files import LOG_NAME, log_of, logs_at
from schema_fast.lab.report.gif import gif_of
from schema_fast.lab.report.grading import grade
from schema_fast.lab.report.reading import read_story
from schema_fast.lab.report.run_page import run_page
from schema_fast.lab.report.sweep_page import sweep_page
from schema_fast.lab.scoring.baselines import Baselines
from schema_fast.lab.sweep.folder import is_sweep, read_sweep
from schema_fast.lab.sweep.rows import RunRow

PAGE_NAME = "report.html"


class Written(Struct, frozen=True, kw_only=True):
    """`runs` are the pages that a sweep's links to. `notices` say what could not be shown, and why."""

    page: Path
    gif: Path | None = None
    runs: list[Path] = []
    notices: list[str] = []


def report(
    source: Path | str,
    out: Path | str | None = None,
    *,
    gif: Path | str | None = None,
    games: Path | str | None = None,
    baselines: Path | str | None = None,
) -> Written:
    """`source` is a run's folder, a sweep's, a log or a recording. No code in it is run."""
    source = Path(source)
    if is_sweep(source):
        if gif:
            raise InputError(
                f"a GIF is of one run, and {source} is a sweep: give the folder of one of its runs"
            )
        if games or baselines:
            raise InputError(f"the sweep in {source} has recorded its own baselines, and takes no others")
        return _report_sweep(source, _page_path(out, source / PAGE_NAME))
    log = _only_log(source)
    stem = re.sub(r"(\.jsonl)?(\.gz)?$", "", log.name, count=1)
    page = _page_path(out, log.with_name(PAGE_NAME if f"{stem}.jsonl" == LOG_NAME else f"{stem}.html"))
    film = _ending_in(Path(gif), ".gif") if gif else None
    if games and not Path(games).is_dir():
        raise InputError(f"there is no folder of games at {games}")
    table, story = Baselines(baselines, games), read_story(log)
    graded = grade(story, log, table.of)
    _write(page, run_page(story, graded, log))
    if film:
        _write(film, gif_of(story))
    notices = [f"the page has no score: {graded.fault}"] if graded.fault else table.notices
    return Written(page=page, gif=film, notices=notices)


def _report_sweep(folder: Path, page: Path) -> Written:
    sweep, pages = read_sweep(folder), page.with_name(f"{page.stem}-runs")
    links, written, notices = {}, [], []
    for row in sweep.rows:
        if not isinstance(row, RunRow):
            continue
        try:
            content = _page_in_sweep(row, log_of(folder / row.folder), f"../{_link(Path(page.name))}")
        except InputError as error:
            # A run that has yet to act, or could not start, is not expected to have a log.
            if row.status == "finished" or row.actions:
                notices.append(f"the run {row.id} gets no page: {error}")
            continue
        _write(path := pages / _page_name(row), content)
        links[row.id] = _link(path.relative_to(page.parent))
        written.append(path)
    _write(page, sweep_page(sweep, folder.resolve().name, links))
    return Written(page=page, runs=written, notices=notices)


def _page_in_sweep(row: RunRow, log: Path, sweep_link: str) -> bytes:
    story = read_story(log)
    return run_page(story, grade(story, log, lambda _: row.baselines), log, sweep_link)


def _link(relative: Path) -> str:
    return quote(bytes(relative))


def _page_name(row: RunRow) -> str:
    """Names that differ only in what a file's name cannot hold must still get a page each."""
    words = re.sub(r"[^\w-]+", "-", f"{row.agent}-{row.game}-{row.seed}", flags=re.ASCII)[:100]
    return f"{words}-{sha256(row.id.encode()).hexdigest()[:8]}.html"


def _only_log(source: Path) -> Path:
    log, *others = logs_at(source)
    if others:
        raise InputError(
            f"{source} is no sweep, and holds {len(others) + 1:,} traces: give one, such as {log}"
        )
    return log


def _page_path(out: Path | str | None, default: Path) -> Path:
    if out is None:
        return default
    return Path(out) / default.name if Path(out).is_dir() else _ending_in(Path(out), ".html")


def _ending_in(path: Path, suffix: str) -> Path:
    """So that a slip of the hand cannot write over a log or a model."""
    if path.suffix.lower() != suffix:
        raise InputError(f"the name of the file to write must end in {suffix}, and {path} does not")
    return path


def _write(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, content)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
