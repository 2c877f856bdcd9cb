import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from schema_fast.cli.screen import Screen
from schema_fast.harness import events
from tests.games.helpers import write_game
from tests.harness.helpers import MODEL


def command(arguments=""):
    program = Path(sys.executable).with_name("schema-fast")
    return subprocess.run([program, "play", *arguments.split()], capture_output=True, text=True)


def test_a_bare_play_wins_and_shows_the_method_colour_and_score(monkeypatch):
    for name, value in {"FORCE_COLOR": "1", "NO_COLOR": "", "TERM": "xterm", "TTY_INTERACTIVE": "0"}.items():
        monkeypatch.setenv(name, value)
    done = command()
    assert done.returncode == 0, done.stderr
    assert re.search(
        r"(?s)theorise.*probe.*refuted.*repair.*native.*plan.*\x1b\[[\d;]+m▀.*WIN.*Score 9", done.stdout
    )


def test_json_is_one_object_even_when_the_game_and_the_model_print():
    write_game(Path("games"), baseline_actions=[3, 3])
    Path("model.py").write_text(f"print('a model that prints'){MODEL}")
    done = command("walk --games games --world-model model.py --engine python --max-actions 4 --json")
    result = json.loads(done.stdout)
    assert done.returncode == 1
    assert [result[key] for key in ("state", "levels", "actions", "engine")] == [
        "NOT_FINISHED",
        1,
        4,
        "python",
    ]
    assert result["score"] == pytest.approx(100 / 3)
    assert Path(result["run"], "events.jsonl").exists()


def test_bad_input_is_one_line():
    done = command("chess")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "chess is not a bundled game" in done.stderr


def test_model_written_text_is_shown_as_text(capsys):
    text = "[/bold] :smile: \x1b[2J\x9b2J\x07"
    with Screen(quiet=False) as screen:
        for event in (
            events.LlmReplied(text, 0, 0),
            events.ToolFinished(0, "", "", text, True),
            events.Notice(text),
        ):
            screen.follow(event)
    shown = "".join(capsys.readouterr())
    assert shown.count("[/bold] :smile:") == 3
    assert shown.replace("\n", "").isprintable()
