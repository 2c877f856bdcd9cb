"""A profile holds for every player, and over every sitting."""

import json
from argparse import Namespace
from pathlib import Path

import pytest

from schema_fast.agents.loop.errors import is_outage
from schema_fast.agents.play import play
from schema_fast.agents.serving import serve_run
from schema_fast.core.errors import InputError
from schema_fast.harness.profile import GatePolicy, Profile, load_profile
from tests.agents.provider import CHAT, Error
from tests.agents.scripts import LOOK, RUN, STEP, commit, delegate, write
from tests.harness.helpers import MODEL, WRONG_MODEL, rows

LONG_IS_RISKY = GatePolicy(always_risky=("long",), long_plan=3)


def serve(**options):
    return serve_run(RUN, Namespace(**options))


def rule(clear, reason="fine"):
    return "rule", {"clear": clear, "reason": reason}


def decisions():
    return [(row["judge"], row["cleared"]) for row in rows(RUN, "risk_decided")]


def test_an_llm_and_its_sub_agents_get_the_profiles_words_and_tools_alone(provider, walk):
    Path("p.toml").write_text(
        f'llm = "{CHAT}"\ninstructions = "Walk right."\nmax_actions = 1\n'
        'tools = ["delegate", "commit_actions", "backtest"]\nwithout = ["backtest"]'
    )
    provider.script = [delegate("Look."), LOOK, "I cannot.", STEP]
    walk(profile="p.toml", max_tokens=500)
    offered = [{tool["function"]["name"] for tool in request["tools"]} for request in provider.requests]
    assert offered[:2] == [{"delegate", "commit_actions", "compact"}, {"delegate", "compact"}]
    assert all("Walk right." in json.dumps(request) for request in provider.requests)
    assert "does not allow observe" in provider.heard[2]
    [started] = rows(RUN, "run_started")
    assert (started["profile_name"], started["settings"]["max_tokens"]) == ("p", 500)
    assert (
        rows(RUN, "llm_configured")[0]["prompt"].strip()
        == provider.requests[0]["messages"][0]["content"].strip()
    )


def test_a_run_keeps_its_profile_whoever_resumes_it(walk):
    Path("p.toml").write_text('without = ["planner"]\nmax_actions = 9\nengine = "python"')
    written = load_profile("p.toml").hash
    with serve(game="walk", games="games", profile="p.toml") as served:
        assert "There is no search" in served.welcome().output
    Path("p.toml").unlink()
    for _ in range(2):
        assert walk(MODEL).reason == "this run's profile does not allow search"
    with serve() as served:
        assert served.call("search", {}).is_error
    with pytest.raises(InputError, match=r"cannot be widened.*without"):
        walk(MODEL, profile=Profile())
    with pytest.raises(TypeError, match="without"):
        walk(MODEL, without=())
    with serve(profile=Profile(without=("planner", "backtest"))) as served:
        assert "has changed" in served.warning
    started = rows(RUN, "run_started")
    assert started[0]["profile_hash"] == written
    assert [(row["player"], row["max_actions"]) for row in started[::2]] == [
        *[("external", 9), ("model", 9), ("external", 9)]
    ]


def test_a_profile_given_again_leaves_the_llm_and_its_caps(provider, walk):
    provider.script = [LOOK] * 5
    walk(profile=Profile(), llm=CHAT, max_tokens=25.0, max_actions=5000)
    assert "limit of 25 tokens" in walk(profile=Profile()).reason
    assert len({row["profile_hash"] for row in rows(RUN, "run_started")}) == 1


def test_a_run_from_before_profiles_keeps_what_its_setup_file_says(walk):
    with serve(game="walk", games="games", max_actions=7):
        pass
    new = {"settings", "player", "profile_name", "profile_hash"}
    old = [{key: value for key, value in row.items() if key not in new} for row in rows(RUN)]
    (RUN / "events.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in old))
    (RUN / "setup.json").write_text('{"seconds": 3.0, "engine": "python"}')
    with serve() as served:
        settings = served.run.settings
    assert (settings.seconds, settings.engine, settings.max_actions) == (3, "python", 7)


def test_the_search_player_goes_on_with_a_red_model_only_without_the_backtest(walk):
    leaping = WRONG_MODEL.replace("at == 2", "at == 3")
    assert "fails its backtest" in walk(leaping, profile=Profile(without=("step_check",))).reason
    assert walk(profile=Profile(without=("step_check", "backtest"))).won


def test_the_reviewer_sees_the_evidence_alone_and_is_not_asked_twice(provider, walk):
    plan = ("commit_actions", {"actions": "4 4 4", "reason": "a private reason", "note": "a private note"})
    provider.script = [
        ["A private thought.", write("a private file", "notes.md"), write(MODEL), plan],
        rule(False, "Test the exit first."),
        *(plan, ("commit_actions", {"actions": "3", "note": "a private note"}), plan, rule(True)),
    ]
    result = walk(profile=Profile(llm=CHAT, gate=LONG_IS_RISKY, max_actions=4))
    assert (result.levels, result.llm.requests) == (1, 6)
    assert decisions() == [("reviewer", False), ("nobody", False)] * 2 + [("reviewer", True)]
    assert "Test the exit first." in provider.heard[2]
    case = provider.conversations[-1]
    assert all(words in case for words in ("def step", "0 [3]", "Never taken"))
    assert not any(words in case for words in ("private", "Test the exit"))


@pytest.mark.parametrize(
    "answer", ["Looks fine.", ("rule", {"clear": "perhaps"}), [rule(True), rule(False)], Error(401)], ids=str
)
def test_what_the_reviewer_does_not_clear_goes_to_the_person(provider, walk, answer):
    provider.script, asked = ["Here.", answer, answer], []

    def approve(call):
        asked.append(call.objection)
        return len(asked) == 1

    result = walk(MODEL, profile=Profile(llm=CHAT, gate=LONG_IS_RISKY), approve=approve)
    assert (result.levels, all(asked), "the user refuses" in result.reason) == (1, True, True)
    assert decisions() == [("reviewer", False), ("person", True), ("reviewer", False), ("person", False)]


def test_the_learner_does_not_play_a_refused_plan_piece_by_piece():
    result = play("push", run=RUN, profile=Profile(gate=LONG_IS_RISKY, engine="python"))
    assert "nobody is there" in result.reason
    assert decisions() == [("nobody", False)]


def test_a_served_run_has_the_reviewer_within_its_caps(provider, walk):
    provider.script = ["Here.", rule(True)]
    profile = Profile(llm=CHAT, gate=LONG_IS_RISKY, max_tokens=25, engine="python")
    with serve(game="walk", games="games", profile=profile) as served:
        served.call(*write(MODEL))
        assert not served.call(*commit("4 4 4")).is_error
        assert "limit of 25 tokens" in served.call(*commit("4 4 4")).output
    assert decisions() == [("reviewer", True), ("reviewer", False), ("nobody", False)]


@pytest.mark.parametrize(("status", "is_down"), [(401, True), (400, False)])
def test_an_outage_is_told_from_a_request_that_is_rejected(provider, walk, status, is_down):
    provider.script = [Error(status), LOOK, Error(status), Error(status)]
    with pytest.raises(InputError) as unanswered:
        walk(llm=CHAT)
    assert [is_outage(str(unanswered.value)), is_outage(walk(llm=CHAT).reason)] == [is_down] * 2
