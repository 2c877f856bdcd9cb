import gzip
import json

import pytest

from schema_fast import Action, InputError, parse_actions, read_trace

GRID = [[0] * 64] * 64
OPENING = json.dumps({"kind": "turn_started", "level": 0, "legal": [1, 6], "grid": GRID})


def action_row(**changes):
    return json.dumps(
        {"kind": "action_taken", "action": 6, "x": 3, "y": 4, "level": 0, "grid": GRID} | changes
    )


CLEAN = f"{OPENING}\n{action_row()}\n{action_row(action=1, x=None, y=None, level=1, level_up=True)}\n"


def read(tmp_path, data, name="events.jsonl"):
    (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return read_trace(tmp_path / name)


def test_a_log_becomes_a_trace(tmp_path):
    trace = read(tmp_path, CLEAN)
    assert [(step.action, step.level, step.outcome.clears) for step in trace.steps] == [
        (Action(6, 3, 4), 0, False),
        (Action(1), 1, True),
    ]
    assert trace.legal == (1, 6)
    assert read_trace(tmp_path) == trace


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n"),
        "\N{BYTE ORDER MARK}" + CLEAN,
        CLEAN.replace("\n", "\n\n  \n"),
        CLEAN.rstrip(),
        '{"kind": "other", "grid": "x"}\n' + CLEAN,
        CLEAN + action_row()[:100],
    ],
    ids=["crlf", "bom", "blank lines", "no final newline", "unknown row", "torn last row"],
)
def test_a_log_as_people_save_it_reads_the_same(tmp_path, saved):
    assert read(tmp_path, saved) == read(tmp_path, gzip.compress(CLEAN.encode()), "events.jsonl.gz")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "no turn_started row"),
        (action_row(), "line 1: an action comes before"),
        (f"{OPENING}\n{{broken\n{action_row()}\n", "line 2: JSON is malformed"),
        (f"{OPENING}\n{action_row(grid=GRID[1:])}", "line 2: the grid has 63 rows"),
        (f"{OPENING}\n{action_row(grid=[[16] * 64] * 64)}", "line 2: the cell at x=0, y=0 is 16"),
        (f"{OPENING}\n{action_row(level='one')}", r"line 2: Expected `int`.*level"),
    ],
    ids=["empty", "no opening", "broken row", "short grid", "bad colour", "wrong type"],
)
def test_damage_is_named_with_its_line(tmp_path, text, complaint):
    with pytest.raises(InputError, match=complaint):
        read(tmp_path, text)


def test_actions_round_trip_as_text():
    assert " ".join(map(str, parse_actions(" 1  2 6:10,20 "))) == "1 2 6:10,20"


@pytest.mark.parametrize("text", ["up", "8", "6", "6:64,0", "1:2,3", "1,2"])
def test_a_bad_action_is_refused(text):
    with pytest.raises(InputError):
        parse_actions(text)
