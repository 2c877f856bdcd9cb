import json
from pathlib import Path

import pytest

from schema_fast import InputError, export, read_trace, score, verify
from schema_fast.cli.main import main
from schema_fast.lab.scoring.table import read_table
from tests.games.helpers import CORRIDOR, write_game
from tests.harness.helpers import rows

WON = (25 + 2 * 100) / 3
TABLE = "game_id,level1,level2\nwalk-aaaa,3,3\nrest-0,9\n"


def write(path, events):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(f"{json.dumps(row)}\n" for row in events))
    return path


def foreign(moves, game="walk-aaaa"):
    """A log with no grids: + clears a level, 0 restarts it, ! restarts the game, and . is anything else."""
    events, level = [{"kind": "run_started", "game_id": game, "win_levels": 2}], 0
    for index, move in enumerate(moves):
        level = 0 if move == "!" else level + (move == "+")
        state = "WIN" if level == 2 else "NOT_FINISHED"
        step = {"step_index": index, "action": int(move in "+."), "level_up": move == "+"}
        events.append({"kind": "action_taken", "level": level, "state": state, **step})
    return events


@pytest.fixture
def table(tmp_path):
    (path := tmp_path / "baselines.csv").write_text(TABLE)
    return path


def test_a_resumed_run_scores_and_verifies_with_no_option(won, capsys):
    assert main(["score", str(won), "--json"]) == 0
    scores = json.loads(capsys.readouterr().out)
    assert (scores["score"], scores["notices"]) == (WON, [])
    assert scores["games"][0]["runs"][0]["level_actions"] == [6, 3]
    # Schema's scorer insists that `actions` be the sitting's.
    assert [(row["actions"], row["transitions"]) for row in rows(won, "run_finished")] == [(4, 4), (5, 9)]
    assert (verify(won).verified, verify(won).score) == (True, WON)


@pytest.mark.parametrize(
    ("moves", "level_actions", "plays"),
    [
        ("", [], 1),
        ("..0..+.", [6], 1),
        ("00+", [3], 1),
        (".....+!..+..+", [3, 3], 2),
        ("..+..+!.", [3, 3], 2),
    ],
)
def test_a_reset_is_charged_and_a_restart_opens_a_new_play(tmp_path, table, moves, level_actions, plays):
    (run,) = score(write(tmp_path / "a.jsonl", foreign(moves)), baselines=table).games[0].runs
    assert (run.level_actions, run.plays, run.actions) == (level_actions, plays, len(moves))


def test_runs_of_one_game_are_averaged_and_unplayed_games_are_told(tmp_path, table):
    best = write(tmp_path / "runs/a.jsonl", foreign("..+..+"))
    write(tmp_path / "runs/b.jsonl", foreign("...", game="walk"))
    scores = score([tmp_path / "runs", best], baselines=table)
    assert (scores.score, scores.best_score, scores.score_with_unplayed) == (50, 100, 25)
    assert (scores.unplayed, len(scores.games)) == (["rest"], 1)
    assert scores.notices == ["where a log names no version, it is taken to be of walk-aaaa"]


def test_baselines_of_another_version_will_not_do(tmp_path, table, games, won, capsys):
    other = write(tmp_path / "a.jsonl", foreign("..+", game="walk-bbbb"))
    for source in (["--baselines", table], ["--games", games], []):
        assert main(["score", str(other), *map(str, source)]) == 2
        assert "no baselines for walk-bbbb" in capsys.readouterr().err
    write_game(games, "bbbb", baseline_actions=[5, 5])
    with pytest.raises(InputError, match="several that it may be: walk-aaaa, walk-bbbb"):
        score(write(other, foreign("..+", game="walk")), games=games)
    write_game(games, source=f"{CORRIDOR}# changed", baseline_actions=[3, 3])
    with pytest.raises(InputError, match="not the version that was played"):
        score(won, games=games)


def test_the_version_is_taken_from_beside_a_log_that_has_only_the_name(tmp_path, table):
    table.write_text(f"{TABLE}walk-bbbb,1,1\n")
    log = write(tmp_path / "run/events.jsonl", foreign("..+..+", game="walk"))
    log.with_name("run.json").write_text('{"game_id": "walk-bbbb", "seed": null}')
    assert score(log, baselines=table).score == pytest.approx(100 / 9)
    log.with_name("run.json").write_text('{"game_id": "walk-cccc"}')
    with pytest.raises(InputError, match="no baselines for walk-cccc"):
        score(log, baselines=table)


def test_a_game_may_share_its_name_with_a_bundled_one(tmp_path, table):
    table.write_text("game_id,level1,level2\npush,3,3")
    assert score(write(tmp_path / "a.jsonl", foreign("..+..+", "push-aaaa")), baselines=table).score == 100


def test_a_resumed_run_that_counts_all_actions_at_each_finish_is_no_contradiction(won):
    events = [
        row | {"actions": row["transitions"]} if row["kind"] == "run_finished" else row for row in rows(won)
    ]
    write(won / "events.jsonl", events)
    assert (score(won).score, verify(won).verified) == (WON, True)
    copy = Path(export(won).out)
    assert [row["actions"] for row in rows(copy, "run_finished")] == [4, 5]


def test_any_row_that_is_dropped_repeated_or_made_false_is_refused(won, tmp_path):
    events, log = rows(won), tmp_path / "changed.jsonl"
    for at, row in enumerate(events[:-1]):
        changes = [[], [row, row]]
        if row["kind"] == "action_taken":
            wrong = {"level_up": not row["level_up"], "level": row["level"] + 1, "win": not row["win"]}
            changes += [[row | {key: value}] for key, value in wrong.items()]
        for change in changes:
            write(log, [*events[:at], *change, *events[at + 1 :]])
            with pytest.raises(InputError, match=r"line \d+: "):
                score(log)
            if row["kind"] == "action_taken" and len(change) != 1 and not row["win"]:
                with pytest.raises(InputError, match="step_index is"):
                    read_trace(log)


@pytest.mark.parametrize(
    ("events", "fault"),
    [
        (foreign("..+")[:1] + foreign("..+")[2:], "an action is missing"),
        (foreign("..+") * 2, "an action is repeated"),
        (foreign("+++"), "follows the win"),
        ([*foreign("+"), {"kind": "run_finished", "state": "WIN"}], "the state is WIN"),
        ([*foreign("+"), {"kind": "run_finished", "actions": 2}], "actions is 2"),
        ([*foreign("+"), {"kind": "run_started", "resumed_transitions": 3}], "resumed_transitions is 3"),
        ([*foreign("+"), {"kind": "run_started", "game_id": "rest-0"}], "a log is of one game"),
        (foreign("+")[1:], "does not name its game"),
    ],
)
def test_someone_elses_log_is_held_to_its_word(tmp_path, table, events, fault):
    with pytest.raises(InputError, match=fault):
        score(write(tmp_path / "a.jsonl", events), baselines=table)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffgame_id,level1,level2,level3\r\nwalk-aaaa,3,1.2E+03,\r\n,,,\r\n",
        'Human play\n\nGame ID; Level 2 ;Level 1\n walk-aaaa ;"1.200";3,0\nTotal;1200;3',
        'sep=,\ngame,game_id,n_levels,level1,level2,level3\nwalk,WALK-AAAA,2.0,3.0,"1,200",NaN',
    ],
)
def test_a_table_as_spreadsheets_save_it(table, text):
    table.write_bytes(text.encode())
    row = read_table(table)[0]
    assert (row.game_id, row.baselines()) == ("walk-aaaa", (3, 1200))


@pytest.mark.parametrize("cells", ["2,,3", "2,3,0,", "2,3,2.5", "2,3,3.000", "3,3,3"])
def test_a_doubtful_row_is_refused(table, cells):
    table.write_text(f"game_id,n_levels,level1,level2\nwalk-aaaa,{cells}")
    with pytest.raises(InputError, match="line 2, for walk-aaaa"):
        read_table(table)[0].baselines()


@pytest.mark.parametrize(
    ("step", "change", "reason"),
    [
        (3, lambda row: row["grid"][9].__setitem__(7, 1), "1 cell differs, at x=7, y=9: 1 in the log"),
        (0, lambda row: row["ticks"].pop(), "the animation is not the game's"),
        (5, lambda row: row.update(action=3), "the log says that the level is cleared, but in the game play"),
        (4, lambda row: row.update(action=2), "the game broke"),
    ],
)
def test_verify_finds_the_first_frame_that_is_not_the_games(won, step, change, reason):
    events = rows(won)
    change([row for row in events if row["kind"] == "action_taken"][step])
    result = verify(write(won / "events.jsonl", events))
    assert (result.verified, result.difference.step, result.score) == (False, step, None)
    assert reason in result.difference.reason
