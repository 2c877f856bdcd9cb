import json
from pathlib import Path

import pytest

from schema_fast import Action, InputError, submit
from schema_fast.games.catalogue import find_game
from schema_fast.harness.profile import Profile
from schema_fast.harness.run import open_run
from tests.games.helpers import CORRIDOR, write_game
from tests.support.command import run

ACTIONS = [4, 1, 0, 4, 4, 4, 3, 4, 4, 4]


def record(games, folder="run", actions=ACTIONS, *, finish=True):
    with open_run(find_game("walk", games), Path(folder), Profile(engine="python")) as opened:
        for action in actions:
            opened.gate.commit_actions([Action(action)], "a test")
        return opened.finish("done") if finish else None


def test_the_command_puts_a_run_on_a_scorecard(gateway, games):
    local = record(games)
    assert not gateway.seen
    done = run("submit", "run", "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["scorecard"]) == (0, gateway.closed[0].card_id)
    assert result["runs"][0]["score"] == pytest.approx(local.score)
    assert gateway.last_play == ("WIN", len(ACTIONS))


def test_no_fault_loses_or_repeats_an_action(gateway, games):
    record(games)
    faults = [gateway.lose_answer, 429, gateway.lose_request, 500, gateway.garble_answer]
    gateway.faults = {("ACTION", 2 * place + 1): fault for place, fault in enumerate(faults)}
    gateway.faults |= {("RESET", 2): gateway.lose_answer, ("scorecard", 1): 503}
    assert submit("run").runs[0].error is None
    taken = [name for name in gateway.delivered if name.startswith(("ACTION", "RESET"))]
    assert taken == [f"ACTION{action}" if action else "RESET" for action in [0, *ACTIONS]]
    assert gateway.last_play == ("WIN", len(ACTIONS))


def test_in_competition_a_lost_answer_ends_the_replay(gateway, games):
    record(games)
    gateway.faults["ACTION", 3] = gateway.lose_answer
    assert "may have been taken, so it is not sent again" in submit("run", competition=True).runs[0].error
    assert (gateway.seen["ACTION"], gateway.closed[0].competition_mode) == (3, True)


def test_a_run_that_the_service_answers_otherwise_holds_up_no_other(gateway, games, tmp_path):
    record(write_game(tmp_path / "other", source=CORRIDOR.replace("(8, 9)", "(8, 7)")), "odd")
    record(games)
    odd, good = submit(["odd", "run"]).runs
    assert (odd.actions, odd.error) == (6, "the service's walk-aaaa and the log differ at step 5")
    assert (good.actions, good.error) == (len(ACTIONS), None)


def test_what_cannot_be_submitted_opens_no_scorecard(gateway, games, tmp_path):
    record(games)
    record(games, "again")
    record(games, "cut", [4], finish=False)
    record(write_game(tmp_path / "newer", "bbbb"), "newer-run")
    for runs, complaint in [
        (["run", "cut"], "cut is not finished"),
        (["newer-run"], "no game walk-bbbb, but another version, walk-aaaa"),
        (["games"], "not a run"),
        (["run", "again"], "one play of a game"),
        (["run", "./run"], "given twice"),
    ]:
        with pytest.raises(InputError, match=complaint):
            submit(runs, competition=True)
    assert not gateway.seen["open"]
