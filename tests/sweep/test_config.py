import signal

import pytest

from schema_fast import InputError
from schema_fast.cli.main import main
from schema_fast.lab.sweep import driver
from schema_fast.lab.sweep.config import load_config
from schema_fast.lab.sweep.plan import make_plan
from tests.games.helpers import write_game
from tests.support.corpus import GAMES
from tests.sweep.helpers import write_config

SLURM = '[cluster.slurm]\ncores = 2\nmemory = "2G"\n'


def plan_of(folder, text):
    return make_plan(load_config(write_config(folder, text)))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "nothing to do"),
        ("seed = 3", "did you mean `seeds`"),
        ("seeds = []", "seeds"),
        ('games = ["ls20"]', "give `games_folder`"),
        ('games_folder = "nowhere"', "no folder of games"),
        ('games = ["keys", "push"]\nseeds = 1000000', "at most 1,000,000 jobs"),
        ('agents = ["a.toml"]', "agents must be a table"),
        ('agents.a = "a.toml"', "cannot read"),
        ("agents.a.max_action = 3", "did you mean `max_actions`"),
        ('agents.a.player = "external"', "played from outside"),
        ('agents.a = {}\nfallback = { agent = "b", below = 80 }', "no agent `b`"),
        ('agents.a = {}\nfallback = { agent = "a", below = 80 }', "there is no other"),
        ('agents.a.llm = "openai-chat:x"\nbudget.providers.openai = 1', "did you mean `openai-chat`"),
        ('budget.memory = "lots"', "not a size"),
        ("budget.cost = nan", "number of dollars"),
        ("budget = { cores = 2, job_cores = 4 }", "more than `cores`"),
        ('cluster = { workers = 2, scheduler = "tcp://127.0.0.1:1" }', "only one of"),
        ('cluster.scheduler = "http://127.0.0.1:1"', "must be like"),
        (SLURM, "`host` or `interface`"),
        (f'{SLURM}host = "127.0.0.1"\nprologue = ["export OPENAI_API_KEY=sk-1"]', "would hold a key"),
        ('backtest.models = "*.py"', "nothing matches"),
        ('backtest.models = "~draft.py"', "nothing matches"),
        ('backtest.models = ""', "length >= 1"),
        ('search = { models = "x.py", actions = "9" }', "there is no action 9"),
    ],
)
def test_a_bad_configuration_is_refused_before_anything_is_made(tmp_path, capsys, text, said):
    assert main(["sweep", str(write_config(tmp_path, text)), "--out", str(tmp_path / "out")]) == 2
    assert said in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_a_request_to_terminate_lets_the_sweep_tidy_up(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(driver, "sweep", lambda *_, **__: signal.raise_signal(signal.SIGTERM))
    assert main(["sweep", str(write_config(tmp_path, "")), "--out", str(tmp_path / "out")]) == 130
    assert "interrupted" in capsys.readouterr().err
    assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL


def test_runs_are_games_by_agents_by_seeds(tmp_path):
    write_game(tmp_path / "games")
    (tmp_path / "a.toml").write_text("max_actions = 5")
    text = 'games = ["walk", "keys", "keys"]\ngames_folder = "games"\nseeds = [7, 9, 7]\n'
    plan = plan_of(tmp_path, text + 'agents = { a = "a.toml", b = {} }')
    expected = [(seed, game, agent) for seed in (7, 9) for game in ("walk-aaaa", "keys") for agent in "ab"]
    assert [(row.seed, row.game, row.agent) for _, row in plan.jobs] == expected
    assert plan.manifest.agents["a"].profile["max_actions"] == 5
    assert not any("walk" in row.folder or "keys" in row.folder for _, row in plan.jobs)


def test_a_model_with_no_traces_is_searched_on_its_own(tmp_path):
    game = GAMES["tu93"]
    plan = plan_of(tmp_path, f'[[search]]\nmodels = "{game.folder.parent}/tu9*/*.py"\nlevels = "all"')
    assert {row.trace for _, row in plan.jobs} == {str(game.log)}
    assert [row.level for _, row in plan.jobs][:3] == [0, 1, 2]
    for _, row in plan.jobs:
        assert game.trace.at_entry(row.level)


def test_a_job_is_another_once_its_model_or_trace_changes(tmp_path):
    ids = []
    for name in ("model.py", "a.jsonl", None, "model.py", "a.jsonl"):
        if name:
            (tmp_path / name).write_text("#" * len(ids))
        if (tmp_path / "a.jsonl").exists():
            ids.append(plan_of(tmp_path, 'backtest.models = "model.py"').jobs[0][1].id)
    assert ids[0] == ids[1]
    assert len(set(ids)) == 3


def test_a_key_of_the_environment_cannot_go_into_a_job_script(tmp_path, monkeypatch):
    monkeypatch.setenv("SOME_TOKEN", "very-secret")
    with pytest.raises(InputError, match="would hold a key") as refusal:
        plan_of(tmp_path, f'{SLURM}host = "127.0.0.1"\ndirectives = ["--export=A=very-secret"]')
    assert "very-secret" not in str(refusal.value)
