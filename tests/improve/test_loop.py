"""The whole loop, with a scripted LLM as both the player and the proposer.

Each split is a corridor of its own colour. The player wastes four actions in it, and one more or fewer for
each word in its instructions such as "train+" or "validation-".
"""

import json
from pathlib import Path

import pytest

from schema_fast.core.errors import InputError
from schema_fast.harness.profile import load_profile
from schema_fast.lab.improve.loop import improve
from tests.agents.provider import CHAT, Error, text_of, turns
from tests.agents.scripts import commit
from tests.games.helpers import CORRIDOR, write_game

pytestmark = pytest.mark.slow

COLOURS = {"train": 8, "validation": 11, "test": 14}
CONFIG = f"""
editable = ["instructions"]
games_folder = "games"
train = {{ games = ["train"], seeds = 2 }}
validation = {{ games = ["validation"], seeds = 2 }}
test = {{ games = ["test"], seeds = 2 }}
rounds = 2
proposals = 4
profile = {{ llm = "{CHAT}", prices = [1000, 1000], engine = "python" }}
proposer = {{ llm = "openai-chat:stronger", prices = [2000, 2000] }}
cluster.workers = 1
"""


class Killed(BaseException):
    pass


def propose(value, key="instructions"):
    return "propose", {"key": key, "value": value, "cause": "wasted_probes", "reason": "a hunch"}


class Script:
    """`briefs` are the proposer's requests, and `renamed` stands in for words of the instructions."""

    def __init__(self, *rounds, renamed=("", "")):
        self.rounds, self.renamed, self.briefs, self.splits = list(rounds), renamed, [], []

    def __call__(self, request):
        if request["model"] == "stronger":
            self.briefs.append(json.dumps(request))
            return self.rounds.pop(0)
        if len(turns(request)) == 1:
            return "observe", {"view": "objects"}
        [split] = [name for name, colour in COLOURS.items() if f"({colour})" in text_of(turns(request)[-1])]
        self.splits.append(split)
        told = text_of(request["messages"][0]).replace(*self.renamed)
        waste = 4 - told.count(f"{split}+") + told.count(f"{split}- ")
        slip = ("read_file", {"path": f"secret-of-{split}"})
        return [slip, *[commit("3")] * waste, *[commit("4")] * 6]


@pytest.fixture(autouse=True)
def corridors():
    for name, colour in COLOURS.items():
        source = CORRIDOR.replace("(8, 9)", f"({colour}, 9)")
        write_game(Path("games"), name, source, game_id=name, class_name="Walk", baseline_actions=[3, 3])
    Path("c.toml").write_text(CONFIG)


def test_only_a_harmless_gain_is_promoted_and_the_proposer_hears_of_training_alone(provider):
    first = [
        propose("train- ."),
        propose(["observe"], "tools"),
        propose("train+ MAYBE ."),
        propose(9, "seconds"),
    ]
    second = [propose("validation+ test+ ."), propose("Be good."), ("propose", {"key": "instructions"})]
    provider.script = harmed = Script(first, second, renamed=("MAYBE", "validation-"))
    result = improve("c.toml", "out")
    assert [
        (each.verdict, each.why.partition(" from")[0].partition(":")[0]) for each in result.proposals
    ] == [
        ("rejected", "it harms train,"),
        ("refused", "`tools` is not editable"),
        ("rejected", "it harms validation,"),
        ("refused", "`seconds` is not editable"),
        ("promoted", "train"),
        ("rejected", "it shows no clear gain"),
        ("refused", "it is malformed"),
    ]
    assert load_profile(result.profile).instructions == "validation+ test+ ."
    assert (result.promoted, result.test_after > result.test_before) == (1, True)
    assert harmed.splits[harmed.splits.index("test") :] == ["test"] * 4
    assert "secret-of-train" in harmed.briefs[0]
    assert result.proposals[0].evidence.count == 8
    assert result.proposals[0].cost == pytest.approx(2 * 0.02 + 0.02 / 4)
    assert result.cost == pytest.approx(0.02 * len(harmed.splits) + 2 * 0.02)

    # Had validation gone the other way, the proposer would have been asked the very same.
    provider.script = helped = Script(first, "Nothing more.", renamed=("MAYBE", "validation+"))
    assert improve("c.toml", "other").proposals[2].verdict == "promoted"
    assert helped.briefs == harmed.briefs
    assert not any(f"secret-of-{split}" in "".join(harmed.briefs) for split in ("validation", "test"))


def test_it_stops_at_its_budget_and_goes_on_after_that_an_outage_or_a_crash_paying_once(provider):
    def crash(line):
        if "on validation" in line:
            raise Killed

    provider.script = script = Script([propose("train+ test+ .")], "Nothing more.")
    Path("c.toml").write_text(f"{CONFIG}budget.cost = 0.18")
    result = improve("c.toml", "out")
    assert (result.reason, result.promoted, result.proposals[0].verdict) == ("the budget is spent", 0, None)
    assert result.cost <= 0.18
    assert result.test_after == result.test_before > 0
    Path("c.toml").write_text(CONFIG)
    provider.script = lambda _: Error(401)
    with pytest.raises(InputError, match=r"401.*goes on from here"):
        improve("c.toml", "out")
    provider.script = script
    with pytest.raises(Killed):
        improve("c.toml", "out", on_progress=crash)
    result = improve("c.toml", "out")
    assert (result.promoted, len(script.briefs), len(script.splits)) == (1, 2, 12)
    assert improve("c.toml", "out") == result
    Path("c.toml").write_text(CONFIG.replace("seeds = 2", "seeds = 3", 1))
    with pytest.raises(InputError, match="another train"):
        improve("c.toml", "out")
