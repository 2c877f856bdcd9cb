import re
import shutil

import pytest
from msgspec import structs

from schema_fast import InputError, play
from schema_fast.games.catalogue import find_game
from schema_fast.harness.profile import Profile
from schema_fast.harness.run import open_run
from schema_fast.harness.tools import call_tool
from schema_fast.lab.sweep import journal, plan
from schema_fast.lab.sweep.config import load_config
from schema_fast.lab.sweep.folder import read_sweep
from schema_fast.lab.sweep.manifest import Agent
from schema_fast.lab.sweep.provenance import merged
from schema_fast.lab.sweep.rows import BacktestRow, ToolUse, failed
from schema_fast.lab.sweep.table import write_table
from schema_fast.lab.sweep.tally import refreshed, tally
from tests.games.helpers import CORRIDOR, write_game
from tests.sweep.helpers import BY_MODEL, lay_out, sweep, table, write_config

CONFIG = f'games_folder = "games"\nagents.a = {BY_MODEL}'


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A sweep of one run, made without a cluster."""
    lay_out(folder := tmp_path_factory.mktemp("sweep"))
    config = load_config(write_config(folder, CONFIG))
    planned = plan.make_plan(config)
    row, out = planned.jobs[0][1], folder / "out"
    play("walk", games=folder / "games", profile=config.agents["a"], run=out / row.folder)
    journal.begin(out, planned.manifest, [refreshed(row, out, planned.manifest)]).close()
    return folder


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "moved")


def test_a_finished_sweep_is_reused_wherever_it_is_moved(folder):
    with (folder / "out" / "results.ndjson").open("a") as file:
        file.write('{"kind":"run","id":"torn')
    result = sweep(folder, CONFIG)
    assert (result.runs, result.reused, result.score, result.rows[0].level_actions) == (1, 1, 100, (3, 3))
    assert read_sweep(folder / "out") == structs.replace(result, reused=0)


def test_a_run_that_ended_as_the_sweep_was_killed_counts_and_is_reused(folder):
    planned = plan.make_plan(load_config(folder / "sweep.toml"))
    journal.begin(folder / "out", planned.manifest, [planned.jobs[0][1]]).close()
    seen = read_sweep(folder / "out")
    assert (seen.score, seen.unfinished, seen.rows[0].actions, seen.rows[0].baselines) == (100, 0, 6, (3, 3))
    assert sweep(folder, CONFIG).reused == 1


def test_results_can_be_read_without_the_runs(folder):
    shutil.rmtree(folder / "out" / "runs")
    assert read_sweep(folder / "out").score == 100


def refusal(folder, config=CONFIG):
    before = {path: path.read_bytes() for path in (folder / "out").glob("[rs]*.*")}
    with pytest.raises(InputError) as error:
        sweep(folder, config)
    assert {path: path.read_bytes() for path in before} == before
    return str(error.value)


@pytest.mark.parametrize(
    ("game", "said"),
    [
        ({"source": CORRIDOR + "# more", "baseline_actions": [3, 3]}, "the code of the game walk-aaaa"),
        ({"baseline_actions": [3, 4]}, "the baselines of walk-aaaa"),
        ({"version": "bbbb", "date_downloaded": "2026-01-01T00:00:00Z"}, "given way to walk-bbbb"),
    ],
)
def test_other_games_and_baselines_are_refused(folder, game, said):
    write_game(folder / "games", **game)
    assert said in refusal(folder)


@pytest.mark.parametrize(
    ("field", "said"), [("hash", "harness"), ("prompt_hash", "prompt"), ("toolkit", "toolkit")]
)
def test_another_installation_is_refused(folder, monkeypatch, field, said):
    other = structs.replace(plan.this_harness(), **{field: "other"})
    monkeypatch.setattr(plan, "this_harness", lambda: other)
    assert f"the {said} was" in refusal(folder)


def test_another_profile_or_model_under_the_same_name_is_refused(folder):
    assert "agent a has changed (max_actions)" in refusal(folder, CONFIG.replace(" }", ", max_actions = 9 }"))
    (folder / "model.py").write_text("# another")
    assert "the world model of the agent a" in refusal(folder)


def test_a_later_format_is_refused(folder):
    (folder / "out" / "sweep.json").write_text('{"format_version": 2}')
    assert "from a later schema-fast" in refusal(folder)


def test_a_folder_in_use_or_of_someone_elses_is_refused(folder):
    with journal.holding(folder / "out"):
        assert "another sweep is running" in refusal(folder)
    (folder / "out" / "sweep.json").unlink()
    assert "would be lost" in refusal(folder)


def test_a_run_that_another_profile_went_on_with_is_not_scored(folder):
    (row,) = read_sweep(folder / "out").rows
    play(games=folder / "games", run=folder / "out" / row.folder, max_actions=9)
    assert "another profile has played" in tally(row, folder / "out").error


def test_a_log_that_has_lost_an_action_is_not_scored(folder):
    (row,) = read_sweep(folder / "out").rows
    log = folder / "out" / row.folder / "events.jsonl"
    log.write_text(re.sub(r'{"kind":"action_taken".*\n', "", log.read_text(), count=1))
    assert "missing" in tally(row, folder / "out").error


def test_a_tool_that_is_turned_off_is_not_said_to_fail(tmp_path):
    lay_out(tmp_path)
    row, profile = plan.run_row("walk-aaaa", "a", 0), Profile(without=("planner",))
    with open_run(find_game("walk", tmp_path / "games"), tmp_path / row.folder, profile) as run:
        assert all(call_tool(run, tool, {}, "call").is_error for tool in ("search", "write_file"))
    assert tally(row, tmp_path).tools == {"write_file": ToolUse(calls=1, failures=1)}


def test_text_stays_text_in_the_table_and_keys_stay_out(original, tmp_path, monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "very-secret")
    row = BacktestRow(id="", model="=1+1.py", model_hash="", trace="007")
    write_table(tmp_path, read_sweep(original / "out").manifest, [failed(row, "@SUM(1)\x1b very-secret")])
    (cells,) = table(tmp_path)
    assert (cells["model"], cells["trace"]) == ("./=1+1.py", "./007")
    assert cells["error"] == "'@SUM(1)\N{REPLACEMENT CHARACTER} $SOME_API_KEY"


def test_the_model_of_a_game_with_no_results_may_be_mended(original):
    result = read_sweep(original / "out")
    was, now = (
        structs.replace(result.manifest, agents={"a": Agent("", {}, {"walk-aaaa": "same", "keys": model})})
        for model in ("broken", "mended")
    )
    assert merged(was, result.rows, now, original) == now
