"""A search gives the same result on any number of threads, whatever the model does on them."""

import pytest
from msgspec import structs

from schema_fast import ModelError, WorldModel
from tests.support.corpus import GAMES
from tests.support.small_models import search

WALK = """
    import re
    from collections import namedtuple
    TABLE = {}
    def predict(state, grid, action, x, y):
        n = (state.get("n", 1) * 3 + action) % 300_007
        extra = None
        EXTRA
        return [[n % 16] * 64] * 64, {"level_up": n == GOAL}, {"n": n, "extra": extra}
"""
EXTRAS = {
    "nested containers": "extra = [(n % 97, n % 5, 1), {n % 7, 9}, {n % 3: n / 2}]",
    "strings": "extra = ('a' * 300 + str(n))[-2:]",
    "errors": "extra = 1 // (n % 1000)",
    "fallbacks": "extra = len(re.escape('a' * (n % 3))) if n % 5000 < 2 else 0",
    "a memo table": "extra = TABLE.setdefault(n % 5000, [n % 5])[0]",
    "a memo table and fallbacks": "extra = TABLE.setdefault(n % 5000, 1); n % 5000 or re.purge()",
    "classes made in a step": "extra = len(namedtuple('Made', 'a')(1)) if n % 20_000 == 7 else None",
}


def outcome(found):
    return structs.replace(found, seconds=0, compile_seconds=0, threads=0, fallbacks=0, notices=[])


@pytest.mark.parametrize("goal", [-1, 31_337], ids=["no plan", "a plan"])
@pytest.mark.parametrize("name", EXTRAS)
def test_threads_do_not_change_the_result(name, goal):
    source = WALK.replace("EXTRA", EXTRAS[name]).replace("GOAL", str(goal))
    alone, together = search(source, threads=1), search(source, threads=4)
    assert (alone.engine, alone.threads, alone.outcome) == ("native", 1, "found" if goal > 0 else "exhausted")
    assert outcome(together) == outcome(alone)
    assert together.threads > 1 or goal > 0


@pytest.mark.parametrize("name", ["ar25", "g50t", "lp85", "m0r0"])
def test_deep_races_are_the_same_on_threads(name):
    game = GAMES[name]
    race = structs.replace(game.race, max_depth=game.race.max_depth + 2)
    with WorldModel.from_file(game.model, engine="native") as model:
        alone, together = (model.search(game.trace, structs.replace(race, threads=n)) for n in (1, 3))
    assert outcome(together) == outcome(alone)


def test_a_leak_that_starts_late_is_refused():
    source = WALK.replace("EXTRA", "extra = len(TABLE); n == 31_337 and TABLE.setdefault(0)")
    with pytest.raises(ModelError, match="line 7: game state is kept in a module global"):
        search(source.replace("GOAL", "-1"), threads=4)


def test_many_threads_need_no_more_memory_than_is_allowed():
    found = search(WALK.replace("EXTRA", "").replace("GOAL", "-1"), threads=64, memory=1 << 30)
    assert (found.outcome, found.states) == ("exhausted", 1 + 300_007)
