"""`schema-fast tool`, as a shell runs it."""

import json
import shutil
import socket
import subprocess
from threading import Thread

import pytest

from schema_fast.agents.shell import client, wire
from schema_fast.agents.shell.server import Server
from schema_fast.agents.shell.syntax import WantsInput, manual, parse
from schema_fast.core.errors import InputError
from schema_fast.harness.tools import TOOLS
from tests.games.helpers import write_game
from tests.harness.helpers import WRONG_MODEL, rows
from tests.support.command import COMMAND


@pytest.fixture
def tool(tmp_path):
    def call(*words, text="", status=0):
        command = [COMMAND, "tool", *words, "--run", "run"]
        finished = subprocess.run(command, input=text, capture_output=True, text=True, cwd=tmp_path)
        assert finished.returncode == status, finished.stderr
        return finished.stdout + finished.stderr

    write_game(tmp_path / "games")
    yield call
    call("stop")


def test_a_game_is_played_from_the_shell(tool, tmp_path):
    assert "0 of 2 levels" in tool("start", "walk", "--games", "games", "--engine", "python")
    assert "Green" in tool("write_file", text=WRONG_MODEL)
    assert "refuted" in tool("commit_actions", "4", "4", "4", "--reason", "to see")
    assert "occurs 0 times" in tool("edit_file", "--old", "-height", "--new", "-TILE", status=2)
    tool("run_python", text="mine = len(history)\n")
    assert "Green" in tool("edit_file", "--old", "2 * at", "--new", "at")
    assert tool("run_python", "mine") == "2\n"
    assert "not legal" in tool("commit_actions", "7", status=2)
    picture = json.loads(tool("observe", "--png", "--json"))["png"]
    assert (tmp_path / picture).read_bytes().startswith(b"\x89PNG")
    tool("stop")
    assert "1 of 2 levels" in tool("commit_actions", "--resume")
    assert len(rows(tmp_path / "run", "run_started")) == 2
    shutil.rmtree(tmp_path / "run")
    assert "there is no run" in tool("observe", status=2)


def test_a_run_cannot_name_games_that_the_user_never_gave(tool, tmp_path, monkeypatch):
    # The shared cache may know of another test's copy of this game.
    monkeypatch.setenv("SCHEMA_FAST_CACHE", str(tmp_path / "cache"))
    tool("start", "walk", "--games", "games", "--engine", "python")
    tool("stop")
    (tmp_path / "games").rename(tmp_path / "run" / "theirs")
    (tmp_path / "run" / "setup.json").write_text(json.dumps({"games": str(tmp_path / "run" / "theirs")}))
    assert "theirs" not in tool("observe", status=2)


def test_push_in_the_path_is_pointed_out_only_at_the_start(tool, tmp_path):
    assert "push" in tmp_path.name
    assert "holds the game's name" in tool("start", "push", "--engine", "python")
    assert "game's name" not in tool("observe")


def test_an_idle_server_closes_its_run(tmp_path):
    folder, listener = tmp_path.resolve(), socket.socket(socket.AF_UNIX)
    listener.bind(wire.address(folder))
    listener.listen()
    asking = Thread(target=client.ask, args=[folder, {"words": ["start"], "folder": "/", "sandbox": True}])
    asking.start()
    Server(folder).serve(listener, idle_seconds=0.5)
    asking.join()
    assert rows(folder)[-1]["kind"] == "run_finished"


@pytest.mark.parametrize(
    ("words", "text", "arguments"),
    [
        ("commit-actions 1 --probe 6:1,2", None, {"actions": "1 6:1,2", "probe": True}),
        ("commit_actions --actions 1 --waive 3,4 5", None, {"actions": "1", "waive": ["3", "4", "5"]}),
        ("commit_actions 1 --risky false", None, {"actions": "1", "risky": False}),
        ("commit_actions --risky=True 1", None, {"actions": "1", "risky": True}),
        ("commit_actions --risky 1 --note false", None, {"actions": "1", "risky": True, "note": "false"}),
        ("write_file notes.md", "a\nb", {"path": "notes.md", "content": "a\nb"}),
        ("write_file --content -", "", {"content": ""}),
        ("edit_file --old a --new -", "b", {"old": "a", "new": "b"}),
        ("edit_file --old a --new b --old c --new d", None, {"old": ["a", "c"], "new": ["b", "d"]}),
        ("edit_file --old -TILE --new --x", None, {"old": "-TILE", "new": "--x"}),
        ("search --max-depth 3", None, {"max_depth": "3"}),
        ("search --subgoals at==(1,2) won", None, {"subgoals": ["at==(1,2)", "won"]}),
    ],
)
def test_words_become_arguments(words, text, arguments):
    assert parse(words.split(), text)[1] == arguments


def test_text_that_is_missing_is_asked_for_and_never_taken_as_empty():
    with pytest.raises(WantsInput):
        parse(["write_file"], None)
    for words in (["write_file"], ["edit_file"]):
        with pytest.raises(InputError, match="needs"):
            parse(words, "")


def test_the_help_has_the_contract_and_every_tool():
    text = manual(None)
    assert "def predict(state, grid, action, x, y)" in text
    assert [name for name in TOOLS if f"\nschema-fast tool {name} " not in text] == []
