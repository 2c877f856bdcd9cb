from collections import Counter

import pytest

from schema_fast.core.processes import MEMORY_VARIABLE, THREADS_VARIABLE
from schema_fast.engine.results import SearchOptions
from schema_fast.engine.search.request import checked_options
from schema_fast.lab.sweep.budget import Capacity, Ledger, divide
from schema_fast.lab.sweep.config import Budget
from schema_fast.lab.sweep.lanes import Lane
from schema_fast.lab.sweep.plan import run_row

G = 1 << 30


@pytest.mark.parametrize(
    ("budget", "capacity", "expected"),
    [
        (Budget(), Capacity(8, 32 * G), (8, 2 * G, None)),
        (Budget(), Capacity(8, 32 * G, is_reserved=True), (8, 3 * G, None)),
        (Budget(), Capacity(8, 4 * G), (4, G // 2, None)),
        (Budget(), Capacity(), (None, None, None)),
        (Budget(cores=4, job_cores=2, memory="10G"), Capacity(8, 32 * G), (2, 4 * G, 5 * G)),
        (Budget(job_memory="10G"), Capacity(8, 32 * G), (3, 9 * G, 10 * G)),
        (Budget(memory="12G"), Capacity(), (4, 2 * G, 3 * G)),
        (Budget(memory="512M"), Capacity(8, 32 * G), (1, G // 4, G // 2)),
    ],
)
def test_cores_and_memory_are_divided_into_slots(budget, capacity, expected):
    slots, share = divide(budget, capacity)
    assert (slots, share.search_memory, share.most_memory) == expected


def test_a_search_keeps_to_its_jobs_share(monkeypatch):
    monkeypatch.setenv(THREADS_VARIABLE, "3")
    monkeypatch.setenv(MEMORY_VARIABLE, "1000")
    options = checked_options(SearchOptions(threads=8))
    assert (options.threads, options.memory) == (3, 1000)


def test_grants_never_add_up_to_more_than_is_left():
    lane, ledger = Lane(None, "openai", request_cost=0.1), Ledger(Budget(cost=10), spent=1)
    lane.rows.extend(run_row("keys", "a", seed) for seed in range(4))
    assert [ledger.open(lane, lane.rows[n], sharers=3 - n) for n in range(3)] == [3, 3, 3]
    assert not ledger.admits(lane)
    assert ledger.admits(Lane(None))
    ledger.close(lane, lane.rows[0])
    ledger.spent += 2.5
    assert ledger.admits(lane)
    lane.request_cost = 0.6
    assert not ledger.admits(lane)


def test_an_agent_has_one_run_under_way_until_its_price_is_known():
    lane, ledger = Lane(None, "openai"), Ledger(Budget(cost=10), spent=0)
    lane.rows.extend(run_row("keys", "a", seed) for seed in range(2))
    ledger.open(lane, lane.rows.popleft(), sharers=2)
    assert not ledger.admits(lane)
    lane.note_price(0.0)
    assert ledger.admits(lane)


def test_money_is_shared_only_among_runs_that_their_providers_have_room_for():
    ledger = Ledger(Budget(providers={"openai": 3}), spent=0)
    ledger.open(Lane(None, "openai"), run_row("keys", "a", 0), sharers=1)
    assert ledger.could_start(Counter(openai=50, google=4)) == 6
