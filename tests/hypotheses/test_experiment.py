"""Experiments tell rivals apart, safely and at a good price, and say so when they cannot."""

import json

import pytest

from schema_fast import ExperimentOptions, InputError, parse_actions
from schema_fast.core.trace import Trace
from schema_fast.engine.hypotheses.experiment import design_experiment
from schema_fast.engine.hypotheses.messages import Subject
from schema_fast.harness.hypothesis_words import tell_experiment
from tests.support import command
from tests.support.corpus import GAMES
from tests.support.rivals import Truth, maze_family
from tests.support.small_models import BLANK, played

START = Trace(BLANK, legal=(1, 2))


def line(unknowns, rule="pass"):
    """Action 1 goes left and 2 right, from -5 to 5. The `rule` may set `shown`, `dead` and `up`."""
    return f"""{unknowns}
def predict(state, grid, action, x, y):
    at = state["at"] = max(-5, min(5, state.get("at", 0) + 2 * action - 3))
    shown = dead = up = 0
    {rule}
    grid[0][:2] = at + 5, int(shown)
    return grid, {{"dead": dead, "level_up": up}}, state
"""


@pytest.fixture
def design(examiners):
    def run(*sources, trace=START, engine="python", **options):
        subjects = [Subject(source, f"m{number}.py") for number, source in enumerate(sources)]
        report = design_experiment(examiners[engine], subjects, trace, ExperimentOptions(**options))
        return report, "\n".join(tell_experiment(report, trace.last_grid))

    return run


EIGHT = 'K = unknown("k", range(8))'


def test_it_walks_further_for_a_better_split(design):
    report, words = design(line(EIGHT, "shown = K == 0 if at == -1 else K if at == 3 else 0"))
    assert (report.plan, report.bits, len(report.camps)) == (parse_actions("2 2 2"), 3, 8)
    assert [camp.changes[-1].cells for camp in report.camps[:2]] == [[(0, 0, 8)], [(0, 0, 8), (1, 0, 1)]]
    assert "If k = 1: at action 3, " in words


def test_it_takes_the_near_split_if_that_pays_better(design):
    report, words = design(line(EIGHT, "shown = K < 4 if at == -1 else K if at == 5 else 0"))
    assert (report.plan, report.bits) == (parse_actions("1"), 1)
    assert "If k is one of 0 to 3: " in words


def test_it_adds_up_what_several_actions_tell(design):
    report, _ = design(line(EIGHT, "shown = {2: K % 2, 3: K // 2}.get(at, 0)"))
    assert (report.plan, report.bits) == (parse_actions("2 2 2"), 3)


def test_it_keeps_off_what_any_survivor_calls_fatal(design):
    rule = "shown, dead = K % 2 * (at in (-2, 4)), K == 777 and at == -1"
    report, _ = design(line('K = unknown("k", range(1000))', rule), seek_win=False)
    assert (report.plan, report.rivals) == (parse_actions("2 2 2 2"), 1000)
    assert report.searched < 40


@pytest.mark.parametrize(
    ("rule", "options", "outcome", "phrase"),
    [
        ("state['hidden'] = K", {}, "same", "cannot be told apart from here: they predict the same"),
        ("dead = K == 3 and at == 2", {}, "fatal", "but by an action on which some of them lose"),
        ("shown = K * (at == 4)", {"max_depth": 3}, "depth", "within that many actions"),
        ("shown = K * (at == 1)", {"actions": parse_actions("1")}, "same", "cannot be told apart"),
    ],
)
def test_it_says_when_they_cannot_be_told_apart(design, rule, options, outcome, phrase):
    report, words = design(line(EIGHT, rule), **options)
    assert (report.outcome, report.plan, report.winning_plan) == (outcome, None, None)
    assert phrase in words


def test_a_rare_variant_is_found_before_the_rivals_are_called_the_same(design):
    declared = 'K = unknown("k", range(100))'
    report, words = design(line(declared, "shown = K == 2 and at == 2"), seek_win=False)
    assert report.plan == parse_actions("2 2")
    assert "If k = 2: " in words
    report, _ = design(line(declared), seek_win=False)
    assert (report.outcome, report.searched) == ("same", 100)


def test_refuted_files_take_no_seats_from_the_survivors(design):
    sources = line(EIGHT, "shown = K * (at == 3)"), *[line("", "shown = 1")] * 16
    report, _ = design(*sources, trace=played((2, 6)), actions=parse_actions("1 2"), seek_win=False)
    assert (report.plan, report.searched) == (parse_actions("2 2"), 8)


def test_an_unknown_that_no_step_has_declared_makes_rivals_too(design):
    report, _ = design(line("", "shown = at == 2 and unknown('k', range(2))"))
    assert (report.plan, report.rivals) == (parse_actions("2 2"), 2)


@pytest.mark.parametrize("rule", ["N[0] > 5", "N[0] == 2"])
def test_game_state_in_a_global_is_refused(design, rule):
    source = f"""K, N = unknown("k", range(2)), [0]
def step(grid, action, x, y):
    N[0] += 1
    grid[0][0] = int(K and {rule})
    return grid
"""
    with pytest.raises(InputError, match="line 3: game state is kept in"):
        design(source)


def test_a_memo_table_is_no_game_state(design):
    report, _ = design(line(f"{EIGHT}\nMEMO = {{}}", "shown = MEMO.setdefault(at, K * (at == 2))"))
    assert (report.plan, report.bits) == (parse_actions("2 2"), 3)


def test_a_rival_that_fails_is_refuted_rather_than_feared(design):
    report, words = design(line(EIGHT, "shown, up = 0 // K, at == 2"))
    assert (len(report.plan), len(report.camps), report.winning_plan) == (1, 2, None)
    assert "If k = 0: at action 1 the model fails" in words


@pytest.mark.parametrize("engine", ["python", "native"])
def test_ignored_cells_tell_nothing(design, engine):
    source = line(EIGHT, "shown = K if at != 2 else K // 4").replace(
        '"level_up": up', '"ignore": [(1, 0, int(at != 2), 1)]'
    )
    report, _ = design(source, engine=engine, seek_win=False)
    assert (report.plan, report.bits, len(report.camps)) == (parse_actions("2 2"), 1, 2)


def test_it_finds_the_plan_that_wins_under_all(design):
    rule = "up = at == 4 or (at == -1 and K != 613)"
    report, words = design(line('K = unknown("k", range(1000))', rule))
    assert report.winning_plan == parse_actions("2 2 2 2")
    assert "One plan clears the level under all of them: 2 2 2 2" in words


def test_rival_files_meet_once_the_history_has_thinned_them(design):
    sources = [line("", rule) for rule in ("shown = at == 3", "shown = at == 1", "pass")]
    report, words = design(*sources, trace=played((2, 6)), actions=parse_actions("1 2"))
    assert (report.plan, report.refuted) == (parse_actions("2 2"), ["m1.py"])
    assert [camp.rivals[0].model for camp in report.camps] == ["m0.py", "m2.py"]
    assert "If m2.py: " in words
    assert design(*sources[:2], trace=played((2, 6)))[0].outcome == "settled"


def test_it_finds_a_click_that_nothing_marks(design):
    source = """
X = unknown("x", [11, 40])
def step(grid, action, x, y):
    grid[0][0] = int((x, y) == (X, 7))
    return grid
"""
    report, _ = design(source, trace=Trace(BLANK, legal=(6,)), seek_win=False)
    assert report.plan in (parse_actions("6:11,7"), parse_actions("6:40,7"))


def test_it_aims_at_a_branch_without_risking_any_rival(design):
    source = line('K = unknown("k", range(2))', "dead = K and at == -1\n    if abs(at - 1) == 3: shown = 1")
    report, words = design(source, branch="6a")
    assert report.plan == parse_actions("2 2 2 2")
    assert "takes the branch 6a: `abs(at - 1) == 3` is true" in words
    assert design(source, branch="6a", actions=parse_actions("1"))[0].outcome == "unreachable"
    with pytest.raises(InputError, match="no branch"):
        design(source, branch="99z")


def test_experiments_settle_a_family_natively(design):
    source, truth, grid = maze_family(1)
    game = Truth(truth, [grid])
    while (report := design(source, trace=game.trace, engine="native", seek_win=False)[0]).plan:
        assert (report.engine, report.notices) == ("native", [])
        assert not any(game.act(action).dead for action in report.plan)
    assert report.outcome == "settled"
    assert game.trace.steps


def test_the_command_starts_at_a_level_of_a_won_game(tmp_path):
    game, rival = GAMES["tu93"], tmp_path / "rival.py"
    rival.write_text(game.model.read_text())
    assert "give a level" in command.run("experiment", game.model, rival, game.log).stderr
    words = ("--level", 0, "--json", "--engine", "python", "--max-depth", 3)
    answer = command.run("experiment", game.model, rival, game.log, *words)
    assert (answer.returncode, json.loads(answer.stdout)["outcome"]) == (1, "depth")
