import pytest

from schema_fast.games.game import GameError
from schema_fast.harness.tools import call_tool
from tests.harness.helpers import MODEL, WRONG_MODEL, certify, commit, refusal, rows, say

SMUDGED = MODEL.replace("return grid, {", "grid[9][9] = 3\n    return grid, {'ignore': IGNORE, ")


def test_the_method_from_refutation_to_a_cleared_level(run):
    assert "Green" in say(run, "write_file", content=WRONG_MODEL)
    refutation = say(run, "commit_actions", actions="4 4 4")
    assert "Dropped: 4 (`resume` takes it up)\nThe model is refuted. At step 1" in refutation
    assert "Predicted: 1x1 red(8) at 1,0 moved 2 right\nReal: 1x1 red(8) at 1,0 moved 1 right" in refutation
    assert "0 5585 | 5855" in refutation
    assert "Red: 1 of 2" in say(run, "backtest")
    repair = say(run, "edit_file", old="2 * at", new="at")
    assert "Green: all 2" in repair
    assert "The last edit fixed 1 step (1) and broke none." in repair
    assert say(run, "read_file") == MODEL
    assert "plan (1): 4\n" in say(run, "search")
    arrival = say(run, "commit_actions", actions="4")
    assert "The new level:" in arrival
    assert "1 of 2 levels cleared" in arrival


def test_an_edits_effect_is_told_until_the_history_grows(run):
    commit(run, "4")
    say(run, "write_file", content=MODEL.replace("at + 1", "at + 2"))
    say(run, "write_file", content=MODEL)
    assert "The last edit fixed 1 step" in say(run, "backtest")
    commit(run, "4")
    assert "The last edit" not in say(run, "backtest")


def test_several_replacements_are_one_save_or_none(run):
    commit(run, "4")
    say(run, "write_file", content=(wrong := WRONG_MODEL.replace("= 5", "= 6")))
    assert "text 2 of 2 to replace occurs 0 times" in refusal(
        run, "edit_file", old=["= 6", "?"], new=["= 5", ""]
    )
    assert "must pair up" in refusal(run, "edit_file", old=["= 6", "2 * at"], new="= 5")
    assert say(run, "read_file") == wrong
    assert "Green" in say(run, "edit_file", old=["= 6", "2 * at"], new=["= 5", "at"])
    assert say(run, "read_file") == MODEL
    assert len(rows(run.folder, "model_installed")) == 2


def test_a_dropped_plan_a_note_and_a_waiver_outlast_the_sitting(sitting):
    with sitting() as run:
        say(run, "write_file", content=MODEL.replace("[at] = 5", "[at] = 5 if at else 6"))
        commit(run, "3")
        say(run, "commit_actions", actions="4 4 4", expect="level_up", note="the trail is odd")
        assert "needs a certified model" in refusal(run, "commit_actions", resume=True)
        assert "needs a reason" in refusal(run, "commit_actions", waive=[1])
        assert "no mismatch at step 0" in refusal(run, "commit_actions", waive=[0, 1], reason="cosmetic")
        assert "model is certified" in say(run, "commit_actions", waive=[1], reason="cosmetic")
    with sitting() as run:
        assert "Your last note: the trail is odd\nDropped from the last plan: 4 4" in say(run, "observe")
        assert "Waived: steps 1." in say(run, "backtest")
        assert "Took 4 4 (steps 2-3), and the level is cleared" in say(run, "commit_actions", resume=True)
        assert "no dropped plan" in refusal(run, "commit_actions", resume=True)
    assert [(row["step_index"], row["reason"]) for row in rows(run.folder, "mismatch_waived")] == [
        (1, "cosmetic")
    ]
    assert [row["expect"] for row in rows(run.folder, "turn_committed")] == [None, "level_up", "level_up"]


def test_ignored_cells_stop_nothing_unless_they_are_most_of_the_grid(run):
    say(run, "write_file", content=SMUDGED + "IGNORE = [(8, 8, 2, 2), (-5, 60, 99, 99)]")
    said = say(run, "commit_actions", actions="4 4")
    assert ("wrong on 2 steps, but only inside" in said, "As predicted" in said) == (True, False)
    assert "Not counted: 2 steps" in say(run, "backtest")
    assert "555 | 555" in say(run, "backtest", step=0)
    for ignore, words in {
        "[(0, 0, 64, 32)]": "Green",
        "[(0, 0, 64, 32), (0, 32, 1, 1)]": "covers most of the grid",
        "[(8, 8, 1, 1)]": "broke none",
        "(9, 9, 1, 1)": "is not a list of (x, y, width, height)",
    }.items():
        assert words in say(run, "write_file", content=f"{SMUDGED}IGNORE = {ignore}")
        assert run.theory.certified == (words == "Green")


def test_a_backtest_sorts_its_mismatches(run):
    for action in "44443":
        commit(run, action)
    source = (
        MODEL.replace("at == 2", "False")
        .replace("[at] = 5", "[at] = colour")
        .replace(" == 1}", " == 1 / (action - 3)}")
    )
    lines = say(run, "write_file", content=source).splitlines()
    assert lines[0].endswith(
        "Red: 5 of 5 transitions do not match: 1 outcome error, 3 grid errors, 1 exception."
    )
    assert lines[2] == "  2 x cells in or under red(8) changed unforeseen (action 4; steps 0 1)"
    assert [line[:18] for line in lines if line.startswith("At")] == [
        "At step 0 (level 0",
        "At step 3 (level 1",
    ]
    assert "line 8: ZeroDivisionError" in say(run, "backtest", step=4)


def test_a_model_that_reads_a_file_is_backtested_afresh(run):
    commit(run, "4")
    say(run, "write_file", path="stride", content="1")
    assert "Green" in say(
        run, "write_file", content=MODEL.replace("at + 1", "at + int(open('stride').read())")
    )
    say(run, "write_file", path="stride", content="2")
    assert not run.theory.certified


def test_a_model_that_kills_its_process_is_reported_and_can_be_replaced(run):
    commit(run, "4")
    assert "ended" in refusal(run, "write_file", content="import os\ndef step(*_): os._exit(3)")
    assert "The model cannot be run" in say(run, "observe")
    assert "Green: all 1" in say(run, "write_file", content=MODEL)


def test_a_dry_run_tells_the_ending_and_the_guesses(run):
    commit(run, "3")
    say(run, "write_file", content=MODEL)
    for _ in range(2):
        told = say(run, "simulate", actions="3 4 4 4 4")
        assert told.startswith("After action 4 of 5, the level is cleared.")
        assert "Nothing changes at action 1." in told
        assert "actions 2-4, branch 5a: `action == 4` is true" in told
        assert "1 [4] 1x1 red(8) at 0,0 moved 1 right" in say(run, "simulate", actions="4", each=True)
    commit(run, "4")
    assert "No guesses" in say(run, "simulate", actions="4")
    assert say(run, "search").endswith("model:\n  action 2, branch 8c: `at == 2` is true")
    assert len(run.trace.steps) == 2


def test_files_are_listed_appended_to_and_kept_in_versions(run):
    (run.workspace.folder / "world_model.py").write_bytes(
        b"\xef\xbb\xbf" + WRONG_MODEL.replace("\n", "\r\n").encode()
    )
    version = (
        say(run, "edit_file", old="2 * at + 1] = colour\n", new="at + 1] = colour\n").split()[4].rstrip(".")
    )
    say(run, "write_file", content=WRONG_MODEL)
    assert say(run, "read_file", version=version).replace("\r", "") == MODEL
    assert len(list((run.folder / "models").iterdir())) == 3
    for line in ("first", "second"):
        say(run, "write_file", path="notes.md", content=line, append=True)
    assert say(run, "read_file", path="notes.md", start=2) == "second"
    assert say(run, "read_file", path=".") == "notes.md world_model.py"


def test_observe_crops_and_looks_back(run):
    assert "1x1 red(8) at 0,0 moved 1 right" in say(run, "commit_actions", actions="4")
    assert say(run, "observe", crop="0,0,2,0").endswith("0 585")
    assert say(run, "observe", step=0, crop="[0, 0, 2, 0]").endswith("0 855")
    assert "1x1 red(8) at 1,0" in say(run, "observe", view="objects")
    assert say(run, "observe", tile=2).endswith("\nG 58")
    assert call_tool(run, "observe", {"png": True}, "call").png.startswith(b"\x89PNG")
    assert "walk" not in say(run, "observe")


def test_history_and_animation_outlast_the_sitting(sitting):
    with sitting() as run:
        assert (
            "The final grid is unchanged. On the way, in 3 animation frames:\n"
            "frame 0: 1x1 red(8) at 0,0 vanished\nframe 1: 1x1 red(8) at 0,0 appeared\n"
        ) in say(run, "commit_actions", actions="3 4", probe=True)
        commit(run, "4 4 4", probe=True)
    with sitting() as run:
        assert say(run, "read_history", count=2).splitlines() == [
            "2 of 4 steps. Level 0: steps 0-3.",
            "2 [4] 1x1 red(8) at 1,0 moved 1 right",
            "3 [4] the level is cleared; 1x1 red(8) at 2,0 moved 1 right; 1 frame",
        ]
        assert say(run, "read_history", only="unchanged").endswith("\n0 [3] nothing changed; 3 frames")
        assert "frame 1: 1x1 red(8) at 0,0 appeared" in say(run, "read_history", step=0)
        assert say(run, "observe", step=0, frame=0, crop="0,0,1,0").endswith("0 55")


def test_a_search_without_a_plan_says_why(run):
    say(run, "write_file", content=MODEL)
    assert "within the depth" in say(run, "search", max_depth=2)
    assert "No plan" in say(run, "search", actions="3")


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("dance", {}, "no tool dance"),
        ("observe", {"crop": "1,2"}, "left,top,right,bottom"),
        ("observe", {"crop": "9,0,8,5"}, "is empty"),
        ("observe", {"step": 1}, "no step 1"),
        ("observe", {"zoom": 2}, "unknown field `zoom`"),
        ("backtest", {}, "no model yet"),
        ("search", {}, "needs a certified model"),
        ("commit_actions", {}, "no actions"),
        ("simulate", {}, "missing required field `actions`"),
        ("simulate", {"actions": "0"}, "no RESET"),
        ("observe", {"frame": 0}, "no step 0"),
        ("read_history", {"step": 0}, "no step 0"),
        ("read_file", {"version": "../events"}, "does not name one version"),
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


def test_nothing_is_planned_from_a_lost_level(run):
    say(run, "write_file", content=MODEL)
    assert "only 0 (RESET)" in say(run, "commit_actions", actions="1", note="half a pair: \ud800")
    assert "half a pair: ?" in say(run, "observe")
    for tool in ("search", "simulate"):
        assert "the level is lost" in refusal(run, tool, actions="4")


def test_a_broken_game_ends_the_sitting(run):
    with pytest.raises(GameError):
        say(run, "commit_actions", actions="2")


def test_a_plan_may_be_a_number_or_a_list_and_a_null_is_left_out(run):
    assert "Took 3 " in say(run, "commit_actions", actions=3, reason=None, waive=None)
    assert "Took 4 4 " in say(run, "commit_actions", actions=[4, "4"], probe=True)
    assert "not an action" in refusal(run, "commit_actions", actions=[4, None])


def test_a_search_takes_goals_and_runs_in_the_background(run):
    certify(run, MODEL + "def search_key(grid): return grid[0]")
    assert "): 4 4\n" in say(run, "search", subgoals=["grid[0][1] == 8"], goal="grid[0][2] == 8")
    assert "no search is running" in refusal(run, "search", stop=True)
    assert "Searching" in say(run, "search", background=True)
    assert "): 4 4 4\n" in say(run, "search", seconds=60)
    say(run, "search", background=True)
    commit(run, "4")
    assert "has changed since" in say(run, "search", stop=True)
    assert not run.background.has_search


def test_an_exact_history_gives_every_grid(run):
    for action in "44414":
        commit(run, "0" if run.gate.frame.state == "GAME_OVER" else action)
    answer = call_tool(run, "read_history", {"exact": True}, "call")
    assert answer.output.splitlines()[1] == "0 [4] 0,0:58"
    grid = run.trace.grid
    for told, step in zip(answer.data.steps, run.trace.steps, strict=True):
        grid = told.grid_after(grid)
        assert (told.action, told.outcome, grid) == (step.action, step.outcome, step.grid)
