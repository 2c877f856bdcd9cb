"""What a report takes a log to say."""

import gzip
import random

import pytest

from schema_fast import Action, InputError
from schema_fast.games.catalogue import find_game
from schema_fast.harness.history import read_history
from schema_fast.lab.report.frames import Reel
from schema_fast.lab.report.reading import read_story
from schema_fast.lab.report.story import Version
from schema_fast.lab.report.versions import model_changes
from tests.core.test_recordings import record
from tests.games.helpers import write_game
from tests.report.samples import MARKUP, VERDICTS, action, write_log


def frames(move):
    return list(move.animation.frames(move.step.grid, 1000))


def test_a_prediction_is_shown_only_where_one_was_made(played):
    moves = read_story(played).moves
    assert [move.verdict for move in moves] == VERDICTS
    assert [move.predicted and list(move.predicted[:4]) for move in moves] == [
        *[None] * 3,
        [5, 8, 5, 5],
        [5, 5, 5, 8],
        [5, 5, 5, 8],  # The model's own last grid of the level, and not the next level's first.
        [5, 9, 5, 5],
        None,
        [5, 5, 9, 5],
        [5, 5, 5, 9],
    ]
    assert [move.version for move in moves] == [None, None, None, 1, 1, 2, 2, None, 2, 2]


def test_plans_costs_and_the_journal_fall_at_their_steps(played):
    story = read_story(played)
    assert [(plan.at, plan.taken, len(plan.actions)) for plan in story.plans][3:5] == [(3, 2, 3), (5, 1, 1)]
    assert [move.spend.dollars for move in story.moves] == [0.25] * 5 + [0.75] * 5
    assert (story.spend.tokens, story.spend.unpriced, story.heading.ending) == (350, 0, "the game is won")
    assert [(entry.at, entry.kind) for entry in story.entries if entry.at in (0, 5)] == [
        *[(0, "thought"), (0, "said"), (0, "tool")],
        *[(5, "said"), (5, "tool"), (5, "model"), (5, "review")],
    ]
    assert story.entries[2].given == f"actions: 3\nreason: {MARKUP}"


def test_animations_are_the_games(played):
    logged = [list(frame.animation) for _, frame in read_history(played).steps]
    assert [frames(move) for move in read_story(played).moves] == logged
    assert len(logged[0]) == 3


def test_a_step_that_a_kill_left_unchecked_has_no_prediction(run):
    text = (run / "events.jsonl").read_text()
    (run / "events.jsonl").write_text(text[: text.index('{"kind":"model_mispredicted"') + 100])
    story = read_story(run)
    assert [move.verdict for move in story.moves] == [*VERDICTS[:4], "unrecorded"]
    assert (story.moves[-1].predicted, story.heading.ending) == (None, None)


def test_someone_elses_rows_may_have_any_form(tmp_path):
    log = write_log(
        tmp_path / "theirs.jsonl",
        {"kind": "run_started", "ts": "noon", "settings": 3, "win_levels": 2.0, "model": ["m"]},
        *({"kind": "text_delta", "text": piece} for piece in ("Go ", "up \ud800")),
        {"kind": "tool_finished", "output": {"a": 1}},
        {
            "kind": "turn_committed",
            "plan": [{"action": 6, "x": 1, "y": 2}, [1.0, None, None], "up"],
            "reason": None,
        },
        action(1, step_index=1, ticks=None, ts=float("nan")),
        action(2, step_index=2),
        {"kind": "model_mispredicted", "step_index": "1", "predicted": [["7.0"] * 64] * 64},
        action(3, step_index=3),
        {"kind": "model_mispredicted", "predicted": [[1]], "surprise": "too small"},
        action(4, step_index=4),
        {"kind": "llm_replied", "message": "?", "input_tokens": "many"},
        {"kind": "model_fitted", "assignment": {"speed": 2}, "survivors": 3},
    )
    log.write_bytes(gzip.compress(log.read_bytes()))
    story = read_story(log)
    assert [(move.verdict, move.predicted) for move in story.moves] == [
        *[("refuted", b"\7" * 4096), ("unrecorded", None), ("refuted", None), ("unrecorded", None)]
    ]
    assert [(plan.actions, plan.taken) for plan in story.plans] == [(["6:1,2", "1", "up"], 3)]
    assert [entry.text for entry in story.entries] == [
        "Go up ?",
        '{"a": 1}',
        "Assignments that fit: 3. In use:\nspeed: 2",
    ]
    assert (story.heading.win_levels, story.spend.unpriced, story.spend.seconds) == (2, 1, 0)


def test_the_time_between_sittings_does_not_count(tmp_path):
    sittings = [[{"kind": "run_started", "ts": start}, action(ts=start + 5)] for start in (100, 9000)]
    assert read_story(write_log(tmp_path / "log", *sittings[0], *sittings[1])).spend.seconds == 10


@pytest.mark.parametrize("tick", [{"d": [[64, 0, 1]]}, {"d": [[0, 0, 16]]}, {"d": [[0]]}, {"g": [[1]]}, 5])
def test_a_damaged_animation_is_refused_with_its_line(tmp_path, tick):
    with pytest.raises(InputError, match="line 3: "):
        read_story(write_log(tmp_path / "log", action(), action(ticks=[tick])))


def test_a_recording_has_its_frames_and_reasons(tmp_path, played):
    path = record(find_game("walk", write_game(tmp_path)), map(Action, [3, 4]), tmp_path)
    *earlier, last = path.read_text().splitlines(keepends=True)
    path.write_text("".join([*earlier, last.replace('"reasoning": null', '"reasoning": "to walk"')]))
    story = read_story(path)
    assert frames(story.moves[0]) == frames(read_story(played).moves[0])
    assert [(plan.at, plan.reason) for plan in story.plans] == [(1, "to walk")]
    assert (story.heading.game, story.heading.win_levels, story.has_predictions) == ("walk-aaaa", 2, False)


def test_a_reel_gives_back_its_frames_and_thins_evenly():
    draw = random.Random(0)
    base, *shown = (bytes(byte % 16 for byte in draw.randbytes(4096)) for _ in range(131))
    reel = Reel.of(shown, base)
    assert list(reel.frames(base, 500)) == shown
    assert (list(reel.thinned(10).frames(base, 500)), reel.thinned(10).length) == (shown[12::13], 130)
    assert not list(reel.thinned(0).frames(base, 500))


def test_no_file_outside_the_run_is_taken_for_a_model(run, tmp_path):
    (tmp_path / "private.py").write_text("mine")
    (run / "models" / "link.py").symlink_to(tmp_path / "private.py")
    versions = [Version(name, 0) for name in ("link", "../../private", "gone", "\0")]
    assert [change.edits for change in model_changes(versions, run / "events.jsonl")] == [None] * 4
