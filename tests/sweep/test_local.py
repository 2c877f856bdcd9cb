"""Sweeps on one local cluster, which the tests share."""

import shutil
import time
from threading import Barrier, Lock, Thread

import pytest

import schema_fast
from schema_fast.lab.sweep import task
from schema_fast.lab.sweep.cluster import Cluster
from schema_fast.lab.sweep.config import Place
from tests.agents.provider import CHAT, SILENCE, Error, Reply, ScriptedProvider, turns
from tests.agents.scripts import STEP
from tests.games.helpers import CORRIDOR, write_game
from tests.harness.helpers import MODEL, WRONG_MODEL, rows
from tests.sweep.helpers import BY_MODEL, STALLING, is_gone, lay_out, stalled_runner, sweep, table, wait_for

pytestmark = pytest.mark.slow

GAMES = 'games_folder = "games"\n'
# Each request costs a dollar, and a win takes six.
LLM = f'agents.llm = {{ llm = "{CHAT}", engine = "python", prices = [0, 1e6] }}\n'


def step_on(request):
    return Reply(STEP, output_tokens=1)


@pytest.fixture(scope="module")
def server():
    with ScriptedProvider() as server, pytest.MonkeyPatch.context() as patch:
        for name, value in server.environment.items():
            patch.setenv(name, value)
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def provider(server):
    server.script, server.requests = step_on, []
    return server


@pytest.fixture(scope="module")
def cluster(server):
    with Cluster(Place(workers=2)) as cluster:
        yield cluster


@pytest.fixture
def run(tmp_path, cluster):
    lay_out(tmp_path)
    return lambda text, **options: sweep(tmp_path, text, cluster=cluster, **options)


def test_runs_are_reused_resumed_and_kept_when_left_out(run, tmp_path):
    config = f"{GAMES}agents.a = {BY_MODEL}\n"
    first = run(config + "seeds = 3")
    assert (first.runs, first.reused, first.failed, first.score) == (3, 0, 0, 100)
    kept, cut, deleted = (tmp_path / "out" / row.folder for row in first.rows)
    log = (cut / "events.jsonl").read_bytes()
    (cut / "events.jsonl").write_bytes(log[: log.rindex(b'"action_taken"')])
    shutil.rmtree(deleted)
    second = run(config + "seeds = 3")
    assert (second.reused, second.score, [row.sittings for row in second.rows]) == (1, 100, [1, 2, 1])
    assert [row["step_index"] for row in rows(cut, "action_taken")] == list(range(6))
    assert [each.kind for each in run(config + "seeds = [1]").callouts] == ["retired"]
    assert run(config + "seeds = 3").reused == 3
    assert len(rows(kept, "run_started")) == 1


def test_the_fallback_reruns_weak_games_once_for_all_agents(run, tmp_path):
    weak = BY_MODEL.replace(" }", ", max_actions = 4 }")
    agents = f"agents = {{ weak = {weak}, alike = {weak}, good = {BY_MODEL}, second = {BY_MODEL} }}\n"
    config = f'{GAMES}{agents}fallback = {{ agent = "second", below = 50 }}'
    result = run(config)
    assert [
        (each.agent, round(each.score.mean), each.score_with_fallback.mean) for each in result.standings
    ] == [
        ("weak", 33, 100),
        ("alike", 33, 100),
        ("good", 100, 100),
    ]
    assert [
        (row["score"], row["score_with_fallback"], row["is_fallback"]) for row in table(tmp_path / "out")
    ][1:] == [("33.333333", "100.000000", "0"), ("100.000000", "100.000000", "0"), ("100.000000", "", "1")]
    assert run(config).reused == 4


def test_backtests_and_searches_give_what_single_ones_do(run, tmp_path):
    (row,) = run(f"{GAMES}agents.a = {BY_MODEL}", out="played").rows
    for number in range(30):
        shutil.copytree(tmp_path / "played" / row.folder, tmp_path / "traces" / str(number))
    (tmp_path / "traces" / "damaged.jsonl").write_text("{\n")
    (tmp_path / "wrong.py").write_text(WRONG_MODEL)
    (tmp_path / "broken.py").write_text("def step(")
    config = """
        [[backtest]]
        models = "*.py"
        traces = "traces"
        engine = "python"
        [[search]]
        models = "model.py"
        traces = "traces/0"
        engine = "python"
        actions = "1 4"
        levels = [0, 7, 1]
    """
    result = run(config)
    assert (result.runs, result.failed, result.score) == (96, 34, None)
    single = schema_fast.backtest(tmp_path / "wrong.py", tmp_path / "traces" / "0", engine="python")
    found = {
        (row["model"], row["mismatches"], row["plan"]) for row in table(tmp_path / "out") if not row["error"]
    }
    assert found == {
        ("model.py", "0", ""),
        ("wrong.py", str(len(single.mismatches)), ""),
        ("model.py", "", "'4 4 4"),
    }
    assert "never enters level 7" in result.rows[-2].error
    (tmp_path / "broken.py").write_text(MODEL)
    again = run(config)
    assert (again.reused, again.failed) == (62, 4)


def test_money_is_kept_to_and_no_request_is_made_twice(run, provider, tmp_path):
    config = f"{GAMES}{LLM}seeds = 2\n"
    assert run(config + "budget.cost = 0").unfinished == 2
    assert (run(config + "budget.cost = 0.5").cost, len(provider.requests)) == (1, 1)
    for _ in range(2):
        short = run(config + "budget.cost = 9.5")
        assert (short.cost, len(provider.requests), short.failed) == (9, 9, 0)
        assert short.unfinished
    whole = run(config + "budget.cost = 12")
    assert (whole.cost, len(provider.requests), whole.unfinished, whole.score) == (12, 12, 0, 100)
    for path in (tmp_path / "out").rglob("*"):
        assert path.is_dir() or provider.key.encode() not in path.read_bytes()


def test_runs_go_side_by_side_once_the_price_is_known(run, provider):
    both = Barrier(2, timeout=60)

    def meet(request):
        if len(provider.requests) in (2, 3):
            both.wait()
        return step_on(request)

    provider.script = meet
    config = f"{GAMES}{LLM.replace(' }', ', max_actions = 2 }')}seeds = 2\nbudget.cost = 100"
    assert (run(config).cost, both.broken) == (4, False)


def test_what_a_run_spent_before_it_lost_its_worker_is_not_granted_again(run, provider, monkeypatch):
    losses = []

    def lose_the_third(request):
        if len(provider.requests) != 3:
            return step_on(request)
        losses.append(True)
        return SILENCE

    provider.script = lose_the_third
    monkeypatch.setattr(task, "_is_abandoned", lambda _: losses and losses.pop())
    agents = LLM + LLM.replace("agents.llm", "agents.other")
    result = run(f"{GAMES}{agents}budget = {{ cost = 3, providers.openai-chat = 1 }}")
    assert ([row.cost for row in result.rows], len(provider.requests)) == ([2, 1], 4)


def test_money_cannot_be_budgeted_without_a_price(run, provider):
    (row,) = run(f'{GAMES}agents.llm.llm = "{CHAT}"\nbudget.cost = 5').rows
    assert (row.status, provider.requests) == ("failed", [])
    assert "give `prices`" in row.error


def test_a_provider_gets_no_more_requests_at_once_than_it_is_allowed(run, provider):
    busy, clashes = Lock(), []

    def alone(request):
        if not busy.acquire(blocking=False):
            clashes.append(request)
            busy.acquire()
        time.sleep(0.1)
        busy.release()
        return step_on(request)

    provider.script = alone
    assert run(f"{GAMES}{LLM}seeds = 2\nbudget.providers.openai-chat = 1").score == 100
    assert not clashes


def test_a_run_whose_llm_failed_is_resumed_and_a_failing_tool_is_called_out(run, provider):
    bad_read = Reply(("read_file", {"path": "missing"}), output_tokens=1)
    provider.script = [bad_read, Error(401, f"{provider.key} is wrong")]
    (row,) = run(GAMES + LLM).rows
    assert (row.status, row.cost, row.score) == ("failed", 1, None)
    assert "$" in row.error and provider.key not in row.error
    provider.script = step_on
    result = run(GAMES + LLM)
    assert (result.score, result.cost, [each.tool for each in result.callouts]) == (100, 7, ["read_file"])


def test_an_ablation_reaches_the_agent(run, provider):
    run(GAMES + LLM.replace(" }", ', without = ["planner"], max_actions = 1 }'))
    offered = {tool["function"]["name"] for tool in provider.requests[0]["tools"]}
    assert "backtest" in offered and "search" not in offered


def test_a_killed_runner_costs_no_action_and_no_request(run, provider, tmp_path):
    lay_out(tmp_path, STALLING)
    Thread(target=lambda: stalled_runner(tmp_path).kill(), daemon=True).start()
    reports = []
    (row,) = run(GAMES + LLM, on_progress=reports.append).rows
    assert (row.sittings, row.actions, row.score) == (2, 6, 100)
    assert [len(turns(request)) for request in provider.requests] == [1, 3, 5, 7, 9, 11]
    assert (reports[-1].finished, reports[-1].cost, reports[-1].ended) == (1, 6, [row])


def test_leaving_a_sweep_stops_its_jobs(run, tmp_path):
    def leave_once_stalled(progress):
        if (tmp_path / "stalled").is_symlink():
            runner = stalled_runner(tmp_path)
            family.extend([runner, *runner.children(recursive=True)])
            raise KeyboardInterrupt

    lay_out(tmp_path, STALLING)
    family = []
    with pytest.raises(KeyboardInterrupt):
        run(f"{GAMES}agents.a = {BY_MODEL}", on_progress=leave_once_stalled)
    assert len(family) > 1
    wait_for(lambda: all(map(is_gone, family)), 20)
    assert [(row["status"], row["actions"]) for row in table(tmp_path / "out")] == [("pending", "4")]


def test_bad_games_fail_alone(run, tmp_path, monkeypatch):
    monkeypatch.setattr(task, "TRIES", 2)
    faults = {"crashes": "import os; os._exit(3)", "hoards": "import time; x = b'x' * 2**29; time.sleep(600)"}
    for version, fault in (faults | {"raises": "1 / 0"}).items():
        write_game(tmp_path / "games", version, f"{fault}\n{CORRIDOR}", baseline_actions=[3, 3])
    games = 'games = ["walk-raises", "walk-aaaa", "walk-hoards", "walk-crashes"]\n'
    result = run(f'{GAMES}{games}agents.a = {BY_MODEL}\nbudget.job_memory = "500M"')
    raises, good, hoards, crashes = result.rows
    assert (result.failed, good.score, result.score) == (3, 100, 25)
    assert "cannot be loaded" in raises.error
    assert "more than its 500M" in hoards.error
    assert "ended 2 times (exit status 3" in crashes.error


def test_a_job_is_stopped_at_its_time_limit(run, tmp_path):
    (tmp_path / "slow.py").write_text("while True: pass")
    (row,) = run('backtest = { models = "slow.py", engine = "python" }\nbudget.job_minutes = 0.005').rows
    assert "`job_minutes`" in row.error
