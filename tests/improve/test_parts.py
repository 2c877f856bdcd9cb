"""Edits, neighbours, weaknesses and the configuration, with no cluster."""

from pathlib import Path

import pytest

from schema_fast.core.errors import InputError
from schema_fast.games.catalogue import find_game
from schema_fast.harness.learner_settings import LearnerSettings
from schema_fast.harness.profile import Profile, differences
from schema_fast.harness.run import open_run
from schema_fast.lab.improve.edits import EDITABLE, Brief, Edit, Tried, apply
from schema_fast.lab.improve.journal import Gain
from schema_fast.lab.improve.loop import improve
from schema_fast.lab.improve.neighbours import propose_neighbours
from schema_fast.lab.improve.weaknesses import Weakness, mine
from tests.games.helpers import write_game
from tests.harness.helpers import WRONG_MODEL, certify, commit, refusal, say

PROFILE = Profile(instructions="Look. Then act.", learner=LearnerSettings(warm_up=12))


@pytest.mark.parametrize(
    ("edit", "value"),
    [
        (Edit("instructions", "Rest.\r\n"), "Look. Then act.\n\nRest."),
        (Edit("instructions", "Think", replaces="Look"), "Think. Then act."),
        (Edit("learner.warm_up", "6"), 6),
        (Edit("search.without", ["width"]), ["width"]),
    ],
)
def test_an_edit_changes_its_key_alone(edit, value):
    changes = differences(PROFILE, apply(edit, PROFILE, EDITABLE))
    assert [(change.key, change.second) for change in changes] == [(edit.key, value)]


@pytest.mark.parametrize(
    ("edit", "why"),
    [
        (Edit("learner", {"spell": 2}), "not editable"),
        (Edit("learner.spell", 0), "does not fit"),
        (Edit("seconds", -1), "above 0"),
        (Edit("seconds", 1e6), "not small"),
        (Edit("search.max_depth", "null"), "would lift"),
        (Edit("search.max_depth", 10**30), "a search needs"),
        (Edit("prompt", "x" * 2001), "at most 2,000"),
        (Edit("instructions", "x", replaces="absent"), "occurs 0 times"),
        (Edit("learner.warm_up", 12), "changes nothing"),
    ],
)
def test_a_bad_edit_is_refused(edit, why):
    with pytest.raises(InputError, match=why):
        apply(edit, PROFILE, EDITABLE)


def test_neighbours_aim_at_the_cause_first_and_are_not_tried_twice():
    def proposed(*tried):
        editable, wasteful = (
            ["seconds", "learner.warm_up", "learner.spell"],
            Weakness("wasted_probes", 9, 2, []),
        )
        brief = Brief(PROFILE, editable, 50, [wasteful], [Tried(edit, "") for edit in tried], 3)
        return propose_neighbours(brief)

    first = proposed()
    assert list(map(str, first)) == ["learner.warm_up = 6", "seconds = 30.0", "learner.spell = 2"]
    assert [edit.cause for edit in first] == ["wasted_probes", None, None]
    assert list(map(str, second := proposed(*first))) == ["seconds = 120.0", "learner.warm_up = 24"]
    assert proposed(*first, *second) == []


def test_a_gain_must_be_large_enough_and_repeat_over_seeds():
    gains = [Gain(50, 60, 2, 1), Gain(50, 50.4, 3, 0), Gain(50, 90, 1, 0), Gain(50, 60, 2, 2)]
    assert [gain.improves(0.5) for gain in gains] == [True, False, False, False]


def test_each_cause_is_found_in_a_log():
    with open_run(find_game("walk", write_game(Path("games"))), Path("run"), Profile(engine="python")) as run:
        certify(run, WRONG_MODEL)
        say(run, "search", actions="3")
        for actions in ("4 4", "0", "4", "4", "4"):
            commit(run, actions)
        for _ in range(5):
            commit(run, "3", probe=True)
        refusal(run, "commit_actions", actions="7")
        run.finish("it gave up")
    found = {weakness.cause: weakness for weakness in mine([(run.folder, (3, 3))] * 2)}
    assert {cause: (weakness.count, weakness.runs) for cause, weakness in found.items()} == {
        "repeated_mispredictions": (4, 2),
        "wasted_probes": (10, 2),
        "failed_searches": (2, 2),
        "early_stops": (2, 2),
        "tool_errors": (2, 2),
    }
    assert found["early_stops"].examples[0] == "run 1, level 1: it gave up"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        *(({"editable": f'["{key}"]'}, "cannot be editable") for key in ("tools", "gate", "max_cost", "llm")),
        ({"editable": '["instructions"]'}, "takes an LLM"),
        ({"test": '{games = ["keys"], seeds = [1, 9]}'}, "train and test both have keys with seed 1"),
        ({"test": '{games = ["lamps"], seeds = 1}'}, "at least two"),
        ({"test": '{games = ["walk"]}', "games_folder": '"games"'}, "no baselines"),
    ],
    ids=str,
)
def test_a_bad_configuration_is_refused_before_anything_is_written(change, message):
    write_game(Path("games"))
    splits = {
        "train": '{games = ["keys"]}',
        "validation": '{games = ["push"]}',
        "test": '{games = ["lamps"]}',
    }
    keys = {"profile": "{}", "editable": '["learner"]', **splits, **change}
    Path("c.toml").write_text("\n".join(f"{key} = {value}" for key, value in keys.items()))
    with pytest.raises(InputError, match=message):
        improve("c.toml", "out")
    assert not Path("out").exists()
