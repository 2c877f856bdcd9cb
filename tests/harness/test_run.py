import codecs
import gzip

import pytest

from schema_fast.core.errors import InputError
from schema_fast.core.events import read_trace
from schema_fast.games.catalogue import find_game
from schema_fast.harness.events import Notice
from schema_fast.harness.profile import Profile
from schema_fast.harness.run import open_run
from tests.games.helpers import write_game
from tests.harness.helpers import MODEL, WRONG_MODEL, certify, commit, rows


@pytest.fixture
def log(sitting, folder):
    """The log of a sitting that took two actions."""
    with sitting() as run:
        commit(run, "4")
        commit(run, "4")
    return folder / "events.jsonl"


def test_the_log_reads_back_as_the_trace(run):
    run.log.append(Notice("half a pair: \ud800"))
    for action in "310444":
        commit(run, action)
    run.finish("done")
    logged = rows(run.folder)
    assert read_trace(run.folder) == run.trace
    assert [row["seq"] for row in logged] == list(range(1, len(logged) + 1))
    assert (logged[0]["format_version"], logged[-1]["kind"], logged[-1]["levels"]) == (1, "run_finished", 1)


def test_animation_is_logged_as_a_frame_and_then_as_changes(run):
    commit(run, "3")
    first, *later = rows(run.folder, "action_taken")[0]["ticks"]
    assert (first["g"][0][0], later) == (5, [{"d": [[0, 0, 8]]}, {"d": [[0, 0, 5]]}])


def test_resuming_goes_on_from_the_same_place_and_only_appends(sitting, log):
    before = log.read_bytes()
    with sitting() as run:
        assert commit(run, "4").steps[0].outcome.level_up
    assert log.read_bytes().startswith(before)
    sittings = rows(log.parent, "run_started")
    assert [(row["resumed"], row["resumed_transitions"]) for row in sittings] == [(False, 0), (True, 2)]
    assert [row["step_index"] for row in rows(log.parent, "action_taken")] == [0, 1, 2]


@pytest.mark.parametrize("lost", [1, 2, 500])
def test_resuming_after_a_write_that_was_cut_short(sitting, log, lost):
    damaged = log.read_bytes()[:-lost]
    log.write_bytes(damaged)
    with sitting() as run:
        commit(run, "4")
    assert len(read_trace(log).steps) == 3
    kept = log if lost == 1 else log.with_name("events.torn")
    assert damaged.splitlines()[-1] + b"\n" in kept.read_bytes()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"grid":[[5,5,8', '"grid":[[5,8,8', "differ at step 1"),
        ('"grid":[[8,5', '"grid":[[8,8', "opens with another grid"),
        ('"walk-aaaa"', '"walk-bbbb"', "holds a run of walk-bbbb"),
        ('"seed":0', '"seed":7', "with seed 7"),
        ('"format_version":1', '"format_version":2', "not a run in format 1"),
        ('{"kind":"turn_committed"', '"kind":"turn_committed"', "line 3"),
    ],
)
def test_a_log_that_does_not_fit_is_refused_and_left_alone(sitting, log, old, new, message):
    log.write_text(log.read_text().replace(old, new))
    before = log.read_bytes()
    with pytest.raises(InputError, match=message), sitting():
        pass
    assert log.read_bytes() == before


def test_a_run_cannot_be_open_twice(sitting, run):
    with pytest.raises(InputError, match="another process"), sitting():
        pass


def test_a_file_cannot_hold_a_run(sitting, folder):
    folder.write_text("mine")
    with pytest.raises(InputError, match="cannot keep a run in"), sitting():
        pass


def test_each_new_run_gets_its_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    listing = find_game("keys")
    with open_run(listing, None, Profile()) as first, open_run(listing, None, Profile()) as second:
        assert {path.name for path in (tmp_path / "runs").iterdir()} == {
            first.folder.name,
            second.folder.name,
        }
        assert first.folder != second.folder


def test_every_version_of_the_model_is_kept(run):
    certify(run, WRONG_MODEL)
    certify(run, MODEL)
    versions = [row["version"] for row in rows(run.folder, "model_installed")]
    assert [(run.folder / f"models/{version}.py").read_text() for version in versions] == [WRONG_MODEL, MODEL]


def test_baselines_that_do_not_fit_the_levels_are_called_out(tmp_path, folder):
    listing = find_game("walk", write_game(tmp_path, baseline_actions=[3]))
    with open_run(listing, folder, Profile()):
        assert "2 levels and 1 baselines" in rows(folder, "notice")[0]["text"]


def test_a_log_resumes_with_a_mark_and_rows_that_others_have_added(log, sitting):
    log.write_bytes(codecs.BOM_UTF8 + log.read_bytes() + b'{"kind":"remark","note":{"by":"me"}}\n')
    with sitting() as run:
        assert len(run.trace.steps) == 2


def test_a_gzipped_run_is_not_started_over(log, sitting):
    log.with_name("events.jsonl.gz").write_bytes(gzip.compress(log.read_bytes()))
    log.unlink()
    with pytest.raises(InputError, match="gunzip"), sitting():
        pass
    assert len(read_trace(log.parent).steps) == 2
