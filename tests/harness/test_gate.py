import pytest

from schema_fast.core.actions import Action
from schema_fast.core.errors import InputError
from schema_fast.engine.results import SearchOptions
from schema_fast.harness.errors import Refusal
from tests.harness.helpers import MODEL, WRONG_MODEL, certify, commit, rows


def test_one_action_needs_no_model_and_several_need_a_certificate(run):
    assert commit(run, "4").counterexample is None
    with pytest.raises(Refusal, match="needs a certified model"):
        commit(run, "4 4")
    certify(run)
    assert commit(run, "4 4").steps[-1].outcome.level_up


def test_the_first_difference_drops_the_rest_and_is_returned(run):
    certify(run, WRONG_MODEL)
    result = commit(run, "4 4 3 3")
    assert (len(run.trace.steps), result.dropped) == (2, [Action(3), Action(3)])
    assert (result.counterexample.index, result.counterexample.action) == (1, Action(4))
    [logged] = rows(run.folder, "model_mispredicted")
    assert (logged["predicted"][0][:4], logged["actual"][0][:4]) == ([5, 5, 5, 8], [5, 5, 8, 5])
    assert run.theory.backtest().mismatches == [1]
    assert not run.theory.certified


def test_only_a_prediction_that_was_made_and_held_is_logged_as_confirmed(run):
    commit(run, "3")
    certify(run)
    commit(run, "4", probe=True)
    commit(run, "0")
    commit(run, "4 4 4")
    confirmed = [(row["step_index"], row["cells"]) for row in rows(run.folder, "model_confirmed")]
    assert confirmed == [(3, []), (4, []), (5, [[0, 0, 5], [3, 0, 8]])]


def test_a_new_models_unknowns_are_not_fitted_to_the_step_that_it_is_to_predict(run):
    run.workspace.write(
        "world_model.py", f"STRIDE = unknown('stride', [2, 1]){MODEL.replace('+ 1', '+ STRIDE')}"
    )
    assert commit(run, "4").counterexample.predicted.grid[:3] == bytes([5, 5, 8])
    assert not rows(run.folder, "model_confirmed")


def test_a_single_action_is_checked_even_by_an_uncertified_or_broken_model(run):
    run.workspace.write("world_model.py", "def step(grid, action, x, y): return grid")
    assert commit(run, "4").counterexample.index == 0
    run.workspace.write("world_model.py", "def (")
    assert commit(run, "4").counterexample.predicted.error


@pytest.mark.parametrize(("plan", "expect", "taken"), [("4 4 4 4 4", "level_up", 3), ("4 1 4", "dead", 2)])
def test_a_plan_ends_with_its_level(run, plan, expect, taken):
    certify(run)
    result = commit(run, plan, expect=expect)
    assert (len(result.steps), result.counterexample, run.gate.dropped) == (taken, None, [])


def test_a_plan_that_the_model_says_will_miss_costs_no_action(run):
    certify(run)
    for plan, expect in [("4 4", "level_up"), ("4", "level_up"), ("4 4 4", "play_on"), ("4 1", "level_up")]:
        with pytest.raises(Refusal, match=f"you expect {expect}, but the model says"):
            commit(run, plan, expect=expect)
    with pytest.raises(Refusal, match="action 2 of the plan loses the level"):
        commit(run, "4 1")
    assert not run.trace.steps


def test_a_probe_needs_no_model_and_stops_at_a_no_op(run):
    result = commit(run, "4 3 4", probe=True)
    assert (len(result.steps), result.dropped, result.ends_in_no_op) == (2, [Action(4)], True)
    with pytest.raises(Refusal, match="at most 10"):
        commit(run, "3 " * 11, probe=True)


def test_a_probe_makes_no_prediction(run):
    certify(run, WRONG_MODEL)
    assert commit(run, "4 4 4", probe=True).steps[-1].outcome.level_up
    assert not rows(run.folder, "model_mispredicted")


def test_a_reset_that_would_change_nothing_needs_a_probe(run):
    commit(run, "3")
    with pytest.raises(Refusal, match="would do nothing"):
        commit(run, "0")
    assert commit(run, "0", probe=True).steps
    with pytest.raises(Refusal, match="restarts the whole game"):
        commit(run, "0", probe=True)


def test_a_plan_on_which_the_model_raises_costs_no_action(run):
    certify(run, MODEL.replace("if action == 4:", "if 1 // (at - 1):"))
    with pytest.raises(Refusal, match=r"action 2 of the plan: .*ZeroDivisionError"):
        commit(run, "4 4 4")
    assert not run.trace.steps


@pytest.mark.parametrize(
    ("before", "plan", "message"),
    [
        ("", [], "no actions"),
        ("", [Action(4), Action(7)], "action 7 is not legal"),
        ("", [Action(6, 64, 0)], "off the grid"),
        ("", [Action(0)], "restarts the whole game"),
        ("4 4 4", [Action(0)], "restarts the whole game"),
        ("4 0", [Action(0)], "restarts the whole game"),
        ("4", [Action(0), Action(4)], "by itself"),
        ("1", [Action(4)], "only a RESET"),
        ("4 4 4 4 4 4", [Action(0)], "the game is won"),
    ],
)
def test_a_refused_plan_does_nothing(run, before, plan, message):
    for action in before.split():
        commit(run, action)
    frame, logged = run.gate.frame, rows(run.folder)
    with pytest.raises(InputError, match=message):
        run.gate.commit_actions(plan, "a test")
    assert (run.gate.frame, rows(run.folder)) == (frame, logged)


def test_a_reset_after_a_loss_keeps_the_levels_and_is_charged(run):
    for action in (4, 4, 4, 1, 0, 4, 4, 4):
        commit(run, str(action))
    result = run.finish("done")
    assert (result.state, result.level_actions) == ("WIN", [3, 5])
    assert result.score == pytest.approx((100 + 2 * 36) / 3)


def test_the_limit_on_actions_cuts_a_plan_short(sitting):
    with sitting(max_actions=2) as run:
        certify(run)
        assert commit(run, "4 4 4").dropped == [Action(4)]
        with pytest.raises(Refusal, match="limit of 2 actions"):
            commit(run, "4")


@pytest.mark.parametrize(
    "change",
    [
        lambda run: commit(run, "4 5", probe=True),
        lambda run: (run.workspace.folder / "world_model.py").write_text(MODEL + "step = 1"),
        lambda run: (run.workspace.folder / "world_model.py").unlink(),
    ],
    ids=["action", "edit", "removal"],
)
def test_a_certificate_follows_the_file_and_the_history(run, change):
    certify(run)
    assert run.theory.search(SearchOptions()).plan == [Action(4)] * 3
    change(run)
    with pytest.raises(Refusal, match="needs a certified model"):
        run.theory.search(SearchOptions())
