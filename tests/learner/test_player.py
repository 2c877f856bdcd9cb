"""How the learner behaves in a run."""

from pathlib import Path

import pytest

from schema_fast import play
from schema_fast.agents.learner.intent import Intent
from schema_fast.core.actions import parse_actions
from schema_fast.harness.events import ActionTaken, TurnCommitted
from schema_fast.harness.learner_settings import LearnerSettings
from tests.harness.helpers import rows


class Cut(BaseException):
    pass


def actions(result):
    return [(row["action"], row["x"], row["y"]) for row in rows(Path(result.run), "action_taken")]


@pytest.mark.parametrize("kind", [ActionTaken, TurnCommitted])
def test_a_run_that_is_cut_short_again_and_again_ends_as_an_unbroken_one(toy, kind):
    seen = []

    def cut_now_and_then(event):
        seen.extend([event] * isinstance(event, kind))
        if isinstance(event, kind) and len(seen) % 4 == 0:
            raise Cut

    settings, broken = LearnerSettings(warm_up=3), None
    while not broken:
        try:
            broken = toy("portals", run="broken", on_event=cut_now_and_then, learner=settings)
        except Cut:
            continue
    assert broken.won
    assert actions(broken) == actions(toy("portals", learner=settings))


def test_its_lookahead_finds_the_plan_that_the_exact_search_does(toy):
    """So a search that runs out of time on a busy machine changes nothing."""
    searched = toy("lights", tools=None, run="searched")
    assert any(row["plan"] for row in rows(Path(searched.run), "search_finished"))
    assert actions(searched) == actions(toy("lights"))


@pytest.mark.slow
def test_a_finished_sitting_leaves_its_limit_behind(tmp_path):
    assert play("lamps", run=tmp_path, max_actions=0, engine="python").actions == 0
    assert play(run=tmp_path, engine="python").won
    assert {row["player"] for row in rows(tmp_path, "run_started")} == {"learner"}


def test_it_needs_only_to_look_and_to_act(toy):
    assert toy("portals", tools=("observe", "commit_actions", "search")).won
    blind = toy("portals", run="blind", tools=("commit_actions",))
    assert (blind.actions, "needs observe" in blind.reason) == (0, True)


def test_it_plans_no_win_without_the_planner(toy):
    result = toy("strides", without=("planner",), max_actions=40)
    reasons = [row["reason"] for row in rows(Path(result.run), "turn_committed")]
    assert result.levels >= 1
    assert not any(reason.startswith("Plan") for reason in reasons)
    assert not any(row["name"] == "search" for row in rows(Path(result.run), "tool_started"))


@pytest.mark.slow
@pytest.mark.parametrize("part", ["backtest", "step_check"])
def test_it_wins_without_a_check(toy, part):
    assert toy("portals", tools=None, without=(part,)).won


def test_a_warm_up_costs_actions(toy):
    brisk, slow = (toy("crosses", run=str(n), learner=LearnerSettings(warm_up=n)) for n in (0, 4))
    assert brisk.actions < slow.actions


@pytest.mark.parametrize("intent", [Intent(3, 9), Intent.to_play(0, parse_actions("1 6:0,63 0"), "")])
def test_a_note_gives_its_intent_back(intent):
    assert Intent.from_note(intent.note)[:3] == intent[:3]


@pytest.mark.parametrize("note", ["", "the door is red", "From step 2, play 6:64,0", "From step 2, play 9"])
def test_another_note_is_no_intent(note):
    assert Intent.from_note(note) is None
