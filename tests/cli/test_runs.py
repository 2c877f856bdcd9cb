"""`runs` and `profile`."""

import json
from pathlib import Path

import pytest

from schema_fast.agents.play import play
from schema_fast.cli.main import main
from schema_fast.core.errors import InputError
from schema_fast.harness.profile import Profile, load_profile
from schema_fast.lab.runs import diff_profiles
from tests.games.helpers import write_game
from tests.harness.helpers import MODEL
from tests.support.command import run as run_command


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(words, status=0):
        capsys.readouterr()
        assert main(words.split()) == status
        return capsys.readouterr().out

    return run


def test_runs_lists_each_profile_that_a_run_had_and_outlasts_a_damaged_log(command):
    Path("m.py").write_text(MODEL)
    Path("p.toml").write_text('world_model = "m.py"\nengine = "python"\nmax_actions = 3')
    play("walk", games=write_game(Path("games"), baseline_actions=[3, 3]), profile="p.toml", run="runs/a")
    play(run="runs/a", profile=Profile(name="next", without=("step_check",), engine="python"))
    first, second = command("runs runs").splitlines()[1:]
    facts = f"runs/a walk-aaaa 0 NOT_FINISHED 1 3 33.3 $0.00 model {load_profile('p.toml').hash} p all tools"
    assert first.split() == facts.split()
    assert second.split()[2:] == ["next", "all", "tools;", "without", "step_check"]
    assert 'without: [] -> ["step_check"]' in command("profile diff p.toml runs/a")
    log = Path("runs/a/events.jsonl")
    log.write_text(log.read_text().replace('"score"', '"none"'))
    Path("runs/0.jsonl").write_text("{\n")
    damaged, sound = json.loads(command("runs runs --json", status=2))["runs"]
    assert ("line 1" in damaged["error"], sound["actions"], round(sound["score"])) == (True, 3, 33)
    command("runs absent", status=2)
    with pytest.raises(InputError, match="not the folder of one run"):
        diff_profiles("p.toml", "runs")


def test_a_profile_is_shown_as_a_file_and_texts_differ_by_lines(command):
    Path("a.toml").write_text('instructions = """\nLook.\nSay "so".\n"""\nlearner.spell = 3')
    Path("b.toml").write_text(command("profile show a.toml"))
    assert "They are the same" in command("profile diff a.toml b.toml")
    Path("b.toml").write_text('instructions = "Look.\\r\\nAct."')
    assert load_profile("b.toml").instructions == "Look.\nAct."
    lines = command("profile diff a.toml b.toml").splitlines()
    assert lines[-3:] == ['  -Say "so".', "  +Act.", "learner.spell: 3 -> 1"]
    command("profile diff a.toml", status=2)


def test_a_text_is_shown_whatever_the_locale(tmp_path):
    (tmp_path / "a.toml").write_text('instructions = "Zoë"', encoding="utf-8")
    assert r"Zo\xeb" in run_command("profile", "show", tmp_path / "a.toml", PYTHONIOENCODING="ascii").stdout
