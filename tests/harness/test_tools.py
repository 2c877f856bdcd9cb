import pytest

from schema_fast.games.game import GameError
from schema_fast.harness.tools import call_tool
from tests.harness.helpers import MODEL, WRONG_MODEL, rows


def say(run, name, **arguments):
    answer = call_tool(run, name, arguments, "call")
    assert not answer.is_error, answer.output
    return answer.output


def test_the_method_from_refutation_to_a_cleared_level(run):
    assert "Green" in say(run, "write_file", content=WRONG_MODEL)
    refutation = say(run, "commit_actions", actions="4 4 4")
    assert "Dropped: 4\nThe model is refuted. At step 1" in refutation
    assert "0 5585 | 5855" in refutation
    assert "Red: 1 of 2" in say(run, "backtest")
    assert "Green: all 2" in say(run, "edit_file", old="2 * at", new="at")
    assert say(run, "read_file") == MODEL
    assert "plan: 4\n" in say(run, "search")
    assert "1 of 2 levels cleared" in say(run, "commit_actions", actions="4")


def test_observe_crops_and_looks_back(run):
    say(run, "commit_actions", actions="4")
    assert say(run, "observe", right=2, bottom=0).endswith("0 585")
    assert say(run, "observe", step=0, right=2, bottom=0).endswith("0 855")


def test_a_search_without_a_plan_says_why(run):
    say(run, "write_file", content=MODEL)
    assert "depth limit" in say(run, "search", max_depth=2)
    assert "No plan" in say(run, "search", actions="3")


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("dance", {}, "no tool dance"),
        ("observe", {"left": 64}, "<= 63"),
        ("observe", {"left": 9, "right": 8}, "is empty"),
        ("observe", {"step": 1}, "no step 1"),
        ("observe", {"zoom": 2}, "unknown field `zoom`"),
        ("backtest", {}, "no model yet"),
        ("search", {}, "needs a certified model"),
        ("commit_actions", {}, "missing required field `actions`"),
        ("commit_actions", {"actions": "left"}, "'left' is not an action"),
        ("read_file", {"path": "absent.md"}, "No such file"),
        ("read_file", {"path": "a\0b"}, "null"),
        ("read_file", {"path": "../events.jsonl"}, "outside the workspace"),
        ("write_file", {"path": "link/events.jsonl", "content": ""}, "outside the workspace"),
        ("write_file", {"content": "def ("}, "Saved world_model.py, but it cannot be used"),
        ("edit_file", {"path": "notes.md", "old": "a", "new": "b"}, "occurs 2 times"),
    ],
)
def test_a_mistake_is_answered_and_logged(run, name, arguments, message):
    (run.workspace.folder / "link").symlink_to(run.folder)
    run.workspace.write("notes.md", "a a")
    answer = call_tool(run, name, arguments, "call")
    assert answer.is_error
    assert message in answer.output
    assert rows(run.folder)[-1]["output"] == answer.output


def test_a_broken_game_ends_the_sitting(run):
    with pytest.raises(GameError):
        say(run, "commit_actions", actions="2")
