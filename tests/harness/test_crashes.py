"""Kills, full disks and dead workers. benches/test_kills.py has the long series of kills."""

import os
import random
import resource
import signal
from contextlib import contextmanager
from pathlib import Path

import pytest

from schema_fast import InputError, no_sandbox, play, read_trace
from schema_fast.core.files import StorageError
from schema_fast.harness.events import ActionSent, ActionTaken, Notice
from tests.games.helpers import CORRIDOR, write_game
from tests.harness.helpers import MODEL, rows
from tests.support.kills import Trial


class Cut(BaseException):
    pass


@pytest.fixture
def walk(tmp_path):
    (tmp_path / "model.py").write_text(MODEL)
    options = {"games": write_game(tmp_path), "world_model": tmp_path / "model.py", "engine": "python"}
    return lambda **more: play("walk", run=tmp_path / "run", **options | more)


def cut_at(kind, step):
    def listen(event):
        if isinstance(event, kind) and event.step_index == step:
            raise Cut

    return listen


@contextmanager
def room_for(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.slow
def test_a_run_that_is_killed_ends_as_an_unbroken_one(tmp_path):
    trial = Trial(tmp_path, "push", max_actions=20)
    assert trial.broken("broken", 3, random.Random(1)) == trial.unbroken


def test_an_action_is_logged_before_it_is_sent_and_taken_once(walk, tmp_path):
    with pytest.raises(Cut):
        walk(on_event=cut_at(ActionSent, 1), max_actions=5)
    assert [rows(tmp_path / "run")[-1][key] for key in ("kind", "step_index", "action")] == [
        "action_sent",
        1,
        4,
    ]
    assert play(run=tmp_path / "run").reason == "the limit of 5 actions is reached"
    assert [row["step_index"] for row in rows(tmp_path / "run", "action_taken")] == list(range(5))
    assert [row["reason"] for row in rows(tmp_path / "run", "turn_committed")][
        1
    ] == "the rest of the last plan"


def test_a_full_disk_stops_play_and_loses_nothing(walk, tmp_path):
    # The model does not fit, then the first row, then the opening grid, and then some later ones.
    for size in (100, 300, 4_000, 25_000, 60_000):
        with room_for(size), pytest.raises(InputError, match="File too large"):
            walk()
    assert walk().won
    assert [step.action.id for step in read_trace(tmp_path / "run").steps] == [4] * 6


def test_no_row_follows_one_that_is_missing(run):
    with room_for(1), pytest.raises(StorageError):
        run.log.append(Notice("lost"))
    with pytest.raises(StorageError):
        run.log.append(Notice("later"))


def test_play_goes_on_when_its_workers_are_killed(walk, tmp_path):
    killed = []

    def kill_workers(event):
        if isinstance(event, ActionTaken) and event.step_index == 1:
            for child in Path("/proc/thread-self/children").read_text().split():
                if child not in others:
                    os.kill(int(child), signal.SIGKILL)
                    killed.append(child)

    others = Path("/proc/thread-self/children").read_text().split()
    assert walk(on_event=kill_workers).actions == 6
    assert (len(killed), rows(tmp_path / "run", "model_mispredicted")) == (2, [])


def test_a_game_whose_code_has_changed_is_refused(walk, tmp_path):
    walk(max_actions=1)
    write_game(tmp_path, source=CORRIDOR.replace("\n", "\r\n"))
    assert walk(max_actions=2).actions == 2
    write_game(tmp_path, source=CORRIDOR.replace("(8, 9)", "(8, 7)"))
    before = (tmp_path / "run/events.jsonl").read_bytes()
    with pytest.raises(InputError, match="another version of walk-aaaa"):
        walk()
    assert (tmp_path / "run/events.jsonl").read_bytes() == before


def test_each_sitting_records_whether_it_had_a_sandbox(walk, tmp_path):
    walk(max_actions=0)
    with no_sandbox():
        walk(max_actions=0)
    assert [row["sandbox"] for row in rows(tmp_path / "run", "run_started")] == [True, False]
