"""The files that a report writes."""

import json
import random
import re
from urllib.parse import unquote

import pytest
from PIL import Image, ImageSequence

import schema_fast
from schema_fast import InputError
from schema_fast.cli.main import main
from schema_fast.core.grid import grid_rows
from schema_fast.harness.picture import PALETTE
from schema_fast.lab.report import payload
from schema_fast.lab.report.reading import read_story
from tests.report.samples import action, data_of, facts_of, grid, write_log, write_sweep
from tests.support.corpus import GAMES


def test_the_command_writes_beside_the_log(run, played, capsys):
    assert main(["report", str(run), "--games", str(played.parent / "games"), "--json"]) == 0
    page = run / "report.html"
    assert json.loads(capsys.readouterr().out) == {"page": str(page), "gif": None, "runs": [], "notices": []}
    expected = {"Result": "Won", "Levels": "2", "Actions": "10", "Score": "70.8", "Cost": "$0.75"}
    assert facts_of(page).items() >= expected.items()
    levels = [(level["actions"], level["baseline"]) for level in data_of(page, "game")["levels"]]
    assert levels == [(6, 6), (4, 3)]


def test_a_trace_with_no_baselines_has_no_score(tmp_path):
    written = schema_fast.report(GAMES["ls20"].model.parent, tmp_path)
    assert facts_of(written.page) == {
        "Result": "Not won",
        "Levels": "6",
        "Actions": "345",
        "Score": "\N{EN DASH}",
    }
    assert "ls20-9607627b" in written.notices[0]


def test_baselines_and_the_score_are_those_of_the_score_command(tmp_path):
    (table := tmp_path / "human.csv").write_text("game_id,level1,level2,level3\nwalk-aaaa,2,1,5\n")
    first = [action(), action(), action(level=1, level_up=True), action(level=1)]
    second = [
        action(level=1, level_up=True),
        action(level=1),
        action(level=2, level_up=True),
        action(level=2),
    ]
    start, restart = {"kind": "run_started", "game_id": "walk-aaaa"}, action() | {"action": 0}
    log = write_log(tmp_path / "log.jsonl", start, *first, restart, *second, restart, action())
    page = schema_fast.report(log, baselines=table).page
    assert facts_of(page)["Score"] == f"{schema_fast.score(log, baselines=table).score:.1f}" == "27.5"
    levels = [(level["at"], level["actions"], level["baseline"]) for level in data_of(page, "game")["levels"]]
    assert levels == [(5, 1, 2), (6, 2, 1), (8, 1, 5)]

    write_log(log, start, action(level=1, level_up=True), action(level=2))
    assert "no score" in schema_fast.report(log, baselines=table).notices[0]
    assert facts_of(page)["Score"] == "\N{EN DASH}"


def test_a_trace_may_open_at_a_later_level(tmp_path):
    rows = [{"kind": "turn_started", "grid": grid_rows(grid()), "level": 2, "win_levels": 5}]
    rows += [action(level=3, level_up=True), action(level=3)]
    (log := tmp_path / "log").write_text("\n".join(map(json.dumps, rows)))
    levels = data_of(schema_fast.report(log).page, "game")["levels"]
    assert [(level["number"], level["at"], level["cleared"]) for level in levels] == [
        *[(2, 0, True), (3, 1, False), (4, None, False)]
    ]


def test_a_run_with_no_end_is_unfinished(run):
    text = (run / "events.jsonl").read_text()
    (run / "events.jsonl").write_text(text[: text.index('{"kind":"action_taken"') + 100])
    written = schema_fast.report(run, gif=run / "run.gif")
    assert facts_of(written.page).items() >= {"Result": "Unfinished", "Actions": "0"}.items()
    assert data_of(written.page, "journal")[-1]["title"] == "Committed 3, but took no action"


def test_bad_input_is_refused_and_nothing_is_lost(run, tmp_path):
    log, before = run / "events.jsonl", (run / "events.jsonl").read_bytes()
    write_log(tmp_path / "other.jsonl")
    for source, options, message in [
        (run, {"out": log}, "must end in .html"),
        (run, {"gif": log}, "must end in .gif"),
        (run, {"out": log / "page.html"}, "cannot write"),
        (run, {"games": tmp_path / "nothing"}, "no folder of games"),
        (run, {"baselines": tmp_path / "nothing"}, "No such file"),
        (tmp_path, {}, "holds 2 traces"),
        (tmp_path / "nothing", {}, "No such file"),
        (run / "workspace", {}, "holds no trace"),
    ]:
        with pytest.raises(InputError, match=message):
            schema_fast.report(source, **options)
    assert (log.read_bytes(), list(tmp_path.rglob("*.html"))) == (before, [])


def test_what_does_not_fit_is_cut_from_the_longest_animations_and_texts(tmp_path, monkeypatch):
    monkeypatch.setattr(payload, "_ROOM", 20_000)
    draw = random.Random(0)

    def noise(frames):
        return [
            {"d": [[draw.randrange(64), y, draw.randrange(16)] for y in range(64)]} for _ in range(frames)
        ]

    call = {"kind": "tool_finished", "output": draw.randbytes(10_000).hex()}
    log = write_log(tmp_path / "log.jsonl", call, action(ticks=noise(400)), action(ticks=noise(5)))
    page = schema_fast.report(log).page
    assert page.name == "log.html"
    assert 10_000 < len("".join(re.findall(r'id="data-\w+">([^<]*)', page.read_text()))) * 3 / 4 <= 20_006
    (length, kept, _), short = data_of(page, "animations")
    assert (length, 5 < kept < 400, short[:2]) == (400, True, [5, 5])
    assert data_of(page, "journal")[0]["text"] == call["output"][:5000] + "\n[The log has the rest.]"


def test_long_reasons_are_cut_to_fit(tmp_path, monkeypatch):
    monkeypatch.setattr(payload, "_ROOM", 8_000)
    plan = {"kind": "turn_committed", "plan": [[1]], "reason": random.Random(0).randbytes(9_000).hex()}
    (kept,) = data_of(schema_fast.report(write_log(tmp_path / "log", plan, action())).page, "game")["plans"]
    assert kept["reason"] == plan["reason"][:5000] + "\n[The log has the rest.]"


def shown(frame, left):
    colours = (
        frame.convert("RGB").crop((left, 28, left + 256, 284)).resize((64, 64), Image.Resampling.NEAREST)
    )
    pixels = re.findall(".{6}", colours.tobytes().hex())
    return bytes(PALETTE.index(f"#{pixel}") for pixel in pixels) if f"#{pixels[-1]}" in PALETTE else None


def test_the_gif_shows_every_frame_beside_its_prediction(run):
    story = read_story(run)
    expected = [(None, story.trace.grid)]
    for move in story.moves:
        expected += [
            (move.predicted, real) for real in (*move.animation.frames(move.step.grid, 9), move.step.grid)
        ]
    with Image.open(schema_fast.report(run, gif=run / "run.gif").gif) as film:
        assert [(shown(frame, 12), shown(frame, 280)) for frame in ImageSequence.Iterator(film)] == expected
        assert film.info["loop"] == 0


def test_a_gif_with_no_predictions_has_one_board(tmp_path):
    reason = {"kind": "turn_committed", "reason": "\N{PILE OF POO}\0 " + "long" * 500}
    log = write_log(tmp_path / "log", reason, action(*range(16), ticks=[{"g": grid_rows(grid(3))}] * 2))
    with Image.open(schema_fast.report(log, gif=tmp_path / "a.gif").gif) as film:
        frames = [shown(frame, 12) for frame in ImageSequence.Iterator(film)]
        assert (film.width, frames) == (280, [grid(), grid(3), grid(3), grid(*range(16))])


def test_a_sweep_links_to_a_page_of_each_run_that_has_a_log(played, tmp_path):
    sweep = write_sweep(tmp_path / "sweep", played)
    (sweep / "runs/2 #?/events.jsonl").write_text("damaged\n")
    written = schema_fast.report(sweep, tmp_path / "a #1.html")
    links = {
        tmp_path / unquote(link) for link in re.findall(r'<a [^>]*href="([^"]+)"', written.page.read_text())
    }
    assert (links, len(links)) == (set(written.runs), 3)
    assert len(written.notices) == 1 and "line 1" in written.notices[0]
    assert facts_of(written.runs[0])["Score"] == "31.5"  # By the sweep's own baselines.
    with pytest.raises(InputError, match="a GIF is of one run"):
        schema_fast.report(sweep, gif=tmp_path / "a.gif")
