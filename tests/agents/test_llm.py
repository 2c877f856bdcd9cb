import re
from pathlib import Path

import pytest

from schema_fast.core.errors import InputError
from schema_fast.harness.tools import TOOLS
from tests.harness.helpers import MODEL, WRONG_MODEL, rows

LLM = "openai-chat:scripted"
RUN = Path("run")


def commit_the_plan(heard):
    return "commit_actions", {"actions": re.search(r"plan: (.*)", heard)[1], "reason": "the search found it"}


@pytest.mark.parametrize("llm", [LLM, "anthropic:scripted"])
def test_a_wrong_model_is_refuted_repaired_and_wins(provider, walk, llm):
    provider.script = [
        ("observe", {}),
        ("commit_actions", {"actions": "4"}),
        ("write_file", {"content": WRONG_MODEL}),
        ("commit_actions", {"actions": "4 4"}),
        ("search", {}),
        ("backtest", {}),
        ("edit_file", {"old": "2 * at", "new": "at"}),
        ("search", {}),
        commit_the_plan,
        ("backtest", {}),
        ("search", {}),
        commit_the_plan,
    ]
    result = walk(llm=llm)
    assert (result.state, result.actions, result.engine, provider.script) == ("WIN", 6, "python", [])
    expected = ["Legal actions", "Took 4", "Green", "refuted", "needs a certified model", "Red", "Green"]
    for words, heard in zip(expected, provider.heard[1:], strict=False):
        assert words in heard
    assert [tool.get("function", tool)["name"] for tool in provider.requests[0]["tools"]] == list(TOOLS)
    assert (RUN / "workspace/world_model.py").read_text() == MODEL
    assert len(rows(RUN, "model_mispredicted")) == 1
    assert rows(RUN)[0]["model"] == "scripted"


def test_a_malformed_call_is_answered_and_an_idle_llm_is_given_up_on(provider, walk):
    provider.script = [("observe", "{not json"), "Hm.", "Hm.", "Hm."]
    assert "called no tool in 3 replies" in walk(llm=LLM).reason
    assert "bad arguments for observe" in provider.heard[1]
    assert "not won yet" in provider.heard[2]


@pytest.mark.parametrize("limit", ["max_requests", "max_actions"])
def test_a_limit_stops_the_loop(provider, walk, limit):
    provider.script = [("commit_actions", {"actions": "3"})] * 5
    assert "limit of 2" in walk(llm=LLM, **{limit: 2}).reason
    assert len(provider.requests) == 2


def test_a_failing_provider_leaves_a_run_that_can_be_resumed_and_no_key(provider, walk):
    provider.script = [("commit_actions", {"actions": "4"}), 401]
    assert re.match("the LLM failed: .*401", walk(llm=LLM).reason)
    assert provider.key not in (RUN / "events.jsonl").read_text()
    result = walk(MODEL)
    assert (result.state, result.actions) == ("WIN", 6)


@pytest.mark.parametrize(
    ("llm", "message"),
    [("nobody:nothing", "Unknown model"), ("anthropic:scripted", "ANTHROPIC_API_KEY"), (LLM, "404")],
)
def test_an_unusable_llm_is_reported_before_a_run_exists(provider, walk, monkeypatch, llm, message):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    provider.script = [404]
    with pytest.raises(InputError, match=f"cannot use the LLM {llm}: .*{message}"):
        walk(llm=llm)
    assert not RUN.exists()
