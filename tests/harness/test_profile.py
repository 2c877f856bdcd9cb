"""Profiles as files, and their rights and ablations on every path."""

import pickle
from pathlib import Path

import pytest

from schema_fast.core.errors import InputError
from schema_fast.engine.results import SearchOptions
from schema_fast.harness.errors import Refusal
from schema_fast.harness.profile import (
    GatePolicy,
    Profile,
    SearchPolicy,
    differences,
    load_profile,
    profile_from_table,
)
from schema_fast.harness.tools import call_tool
from tests.harness.helpers import MODEL, WRONG_MODEL, certify, commit, refusal, rows, say


def load(tmp_path, text):
    (tmp_path / "mine.toml").write_text(text)
    return load_profile(tmp_path / "mine.toml")


def test_the_hash_is_of_the_values_however_they_are_written(tmp_path):
    (tmp_path / "told.md").write_bytes("Look\r\nfirst.\r\n".encode("utf-8-sig"))
    text = 'instructions_file = "told.md"\nseconds = 5\ntools = ["search", "observe"]\nmax_actions = 2e3'
    profile = load(tmp_path, text)
    same = Profile(instructions="Look\nfirst.", seconds=5, tools=("observe", "search"), player="learner")
    assert (profile.name, profile.hash) == ("mine", same.hash)
    assert profile_from_table(profile.table(), Path("/other.toml")) == pickle.loads(pickle.dumps(profile))
    (tmp_path / "told.md").write_text("Act first.")
    changed = load(tmp_path, f"{text}\ngate.long_plan = 3")
    assert changed.hash != profile.hash
    assert [change.key for change in differences(profile, changed)] == ["instructions", "gate.long_plan"]


def test_a_world_model_is_found_from_the_file_and_the_hash_stays(tmp_path):
    profile = load(tmp_path, 'world_model = "{game}/m.py"')
    moved = profile_from_table(profile.table(), Path("/elsewhere/sweep.toml"), "agents.a")
    assert (moved.plays, moved.model_file("keys")) == ("model", tmp_path / "keys/m.py")
    assert moved.hash == Profile(world_model="{game}/m.py").hash


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('tools = ["serch"]', "no tool `serch`: did you mean `search`"),
        ('without = ["planer"]', "did you mean `planner`"),
        ("gate.long_plan = 0", "gate.long_plan: expected `int` >= 1"),
        ('search = {strategy = "bfs", without = ["bfs"]}', "no search left"),
        ("search.threads = 100_000", "search: a job takes from 1 to 1024 threads"),
        ('name = ""', "name: expected `str` of length >= 1"),
        ("max_actions = 1.5", "max_actions: expected `int`"),
        ('gate.reviewer = "false"', "gate.reviewer: expected `bool`"),
        ("gate.reviewer = 0.0", "gate.reviewer: expected `bool`"),
        ("max_cost = 5", "none is given in the profile"),
        ("max_actions = -1", "cannot be negative"),
        ('player = "llm"', "`llm` names none"),
        ('llm = "a:b"\nworld_model = "m.py"', "not both"),
        ('prompt = "a"\nprompt_file = "b"', "in place of `prompt`"),
    ],
)
def test_a_bad_profile_names_its_fault(tmp_path, text, message):
    with pytest.raises(InputError, match=rf"mine\.toml.*{message}"):
        load(tmp_path, text)


@pytest.mark.parametrize("profile", [{"without": ("planner",)}, {"tools": ("run_python",)}], ids=str)
def test_a_withheld_search_is_refused_on_every_path(sitting, folder, profile):
    with sitting(**profile) as run:
        certify(run)
        assert "does not allow search" in refusal(run, "search")
        assert "does not allow search" in refusal(run, "run_python", code="search()")
        with pytest.raises(Refusal, match="does not allow search"):
            run.background.start(SearchOptions())
    assert rows(folder, "search_finished") == []


def test_the_gate_itself_asks_for_the_right_to_act(sitting):
    with sitting(tools=("observe",)) as run, pytest.raises(Refusal, match="does not allow commit_actions"):
        commit(run, "4")


def test_without_the_backtest_nothing_tells_of_the_past_and_steps_are_still_checked(sitting, folder):
    with sitting(without=("backtest",)) as run:
        commit(run, "4 4 3", probe=True)
        assert say(run, "write_file", content=WRONG_MODEL.replace("== 1}", "== 2}")).endswith("It loads.")
        assert "cannot be used" in refusal(run, "write_file", content="def (")
        say(run, "write_file", content=WRONG_MODEL)
        assert "does not allow backtest" in refusal(run, "backtest")
        assert "does not allow backtest" in refusal(run, "commit_actions", waive=[1], reason="so")
        assert "certified" not in say(run, "observe") + say(run, "simulate", actions="4")
        assert "plan (1): 4" in say(run, "search")
        commit(run, "0")
        assert "refuted" in say(run, "commit_actions", actions="4 4 3")
        assert run.gate.dropped and not run.gate.may_go_on
    assert rows(folder, "backtest_finished") == []


def test_without_the_step_check_a_plan_goes_on_past_a_wrong_prediction(sitting, folder):
    with sitting(without=("step_check",)) as run:
        certify(run, WRONG_MODEL)
        said = say(run, "commit_actions", actions="4 4 3 3")
    assert "Took 4 4 3 3" in said
    assert "As predicted" not in said
    assert rows(folder, "model_mispredicted") == []


def test_the_search_keeps_to_the_profile(sitting):
    with sitting(search=SearchPolicy(max_depth=2, threads=1)) as run:
        certify(run)
        report = run.theory.search(SearchOptions(max_depth=9, threads=2))
    assert (report.outcome, report.threads) == ("depth", 1)


def test_an_experiment_keeps_to_the_profiles_depth(sitting):
    with sitting(search=SearchPolicy(max_depth=1)) as run:
        certify(run, GUESSING)
        assert call_tool(run, "experiment", {"max_depth": 9}, "call").data.outcome == "depth"


def test_a_search_from_python_has_the_profiles_seconds(sitting, monkeypatch):
    with sitting(seconds=7) as run:
        certify(run)
        asked, search = [], run.theory.search
        monkeypatch.setattr(run.theory, "search", lambda given: asked.append(given.seconds) or search(given))
        say(run, "run_python", code="search(); search(seconds=9)")
    assert asked == [7, 9]


@pytest.mark.parametrize(
    ("hazard", "risky", "safe", "words"),
    [
        ("long", "4 3 3", "4 3", "it has 3 actions"),
        ("death", "1", "3", "action 1 loses the level"),
        ("untested", "3 4", "3 3", "a rule behind action 2"),
    ],
)
def test_a_risky_plan_is_refused_with_nobody_there(sitting, folder, hazard, risky, safe, words):
    with sitting(gate=GatePolicy(always_risky=(hazard,), long_plan=3)) as run:
        commit(run, "3")
        certify(run, MODEL)
        for probe in (False, True):
            assert words in refusal(run, "commit_actions", actions=risky, probe=probe, risky=False)
        assert len(run.trace.steps) == 1
        say(run, "commit_actions", actions=safe)
    assert [(row["judge"], row["cleared"]) for row in rows(folder, "risk_decided")] == [("nobody", False)] * 2


def test_a_model_whose_rules_cannot_be_traced_is_untested(sitting):
    source = f"def never():\n    import numba\n{MODEL}"
    with sitting(gate=GatePolicy(always_risky=("untested",))) as run:
        certify(run, source)
        assert "uses numba" in refusal(run, "commit_actions", actions="4 4")


@pytest.mark.parametrize("answer", [None, "n"])
def test_only_true_is_an_approval(sitting, folder, answer):
    with sitting(gate=GatePolicy(declare_risk=True)) as run:
        run.gate.clearance.person = lambda _: answer
        assert "the user refuses" in refusal(run, "commit_actions", actions="4", risky=True)
    assert [row["cleared"] for row in rows(folder, "risk_decided")] == [False]


def test_each_commit_declares_its_risk_and_the_person_decides(sitting, folder):
    with sitting(gate=GatePolicy(declare_risk=True)) as run:
        run.gate.clearance.person = lambda call: call.plan[0].id == 4
        assert "must say whether" in refusal(run, "commit_actions", actions="3")
        say(run, "commit_actions", actions="3", risky=False)
        assert "the user refuses" in refusal(run, "commit_actions", actions="1", risky=True)
        say(run, "commit_actions", actions="4", risky=True)
        assert [step.action.id for step in run.trace.steps] == [3, 4]
    assert [row["cleared"] for row in rows(folder, "risk_decided")] == [False, True]


GUESSING = f"LEAP = unknown('leap', [2, 1]){MODEL}".replace("at + 1", "LEAP * at + 1")


def test_a_refuted_plan_does_not_go_on_after_a_kill_though_a_refit_explains_it(sitting):
    with sitting() as run:
        certify(run, GUESSING)
        assert commit(run, "4 4 3 3").counterexample
    with sitting() as run:
        assert (run.theory.certified, len(run.gate.dropped), run.gate.may_go_on) == (True, 2, False)


def test_without_the_backtest_the_history_fits_no_unknown(sitting):
    with sitting(without=("backtest",)) as run:
        commit(run, "4 4", probe=True)
        say(run, "write_file", content=GUESSING)
        assert say(run, "run_python", code="model.LEAP") == "2"
        for tool in ("fit", "experiment", "certify"):
            assert f"does not allow {tool}" in refusal(run, tool)
