"""Generated programs give CPython's results. SCHEMA_FAST_FUZZ_EXAMPLES=N runs N fresh builds of each kind."""

import os

import pytest
from hypothesis import HealthCheck, Phase, given, settings

from tests.support import programs
from tests.support.differential import compare_cases
from tests.support.grammar import PRELUDE
from tests.support.searching import compare_searches
from tests.support.stepping import compare_machines

EXAMPLES = int(os.environ.get("SCHEMA_FAST_FUZZ_EXAMPLES") or 0)
LEAST_NATIVE_SHARE = 0.8

pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning")


def builds(count):
    # Every attempt to shrink would cost a build.
    return settings(
        max_examples=EXAMPLES or count,
        derandomize=not EXAMPLES,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=[HealthCheck.too_slow],
    )


def difference(found):
    return f"   native: {found.native}\n  CPython: {found.cpython}"


@pytest.mark.slow
def test_functions():
    ran_natively = []

    @builds(2)
    @given(programs.seeds(fresh=bool(EXAMPLES)))
    def check(seed):
        cases = programs.write_cases(seed, 50)
        for name, found in compare_cases("\n\n".join([PRELUDE, *cases.values()])).items():
            if found.native != found.cpython:
                raise AssertionError(f"{cases[name]}\n{difference(found)}")
            _, (ending, _) = found.cpython
            ran_natively.append(not found.fallback and ending == ("str", "'returned'"))

    check()
    assert sum(ran_natively) >= LEAST_NATIVE_SHARE * len(ran_natively) > 0


@pytest.mark.slow
def test_states_across_steps():
    ran_natively = []

    @builds(2)
    @given(programs.seeds(fresh=bool(EXAMPLES)))
    def check(seed):
        for machine, comparisons, fallbacks in compare_machines(programs.write_machines(seed, 15)):
            for count, found in enumerate(comparisons, 1):
                if found.native != found.cpython:
                    raise AssertionError(
                        f"{machine.source()}\nafter {machine.order[:count]}\n{difference(found)}"
                    )
            assert len(comparisons) == len(machine.order)
            ran_natively.extend(index >= fallbacks for index in range(len(comparisons)))

    check()
    assert sum(ran_natively) >= LEAST_NATIVE_SHARE * len(ran_natively) > 0


def test_searches():
    ran_natively = []

    @builds(1)
    @given(programs.seeds(fresh=bool(EXAMPLES)))
    def check(seed):
        for machine, native, cpython in compare_searches(programs.write_machines(seed, 15)):
            assert not any("different answers" in notice for notice in native.notices), machine.source()
            if {native.outcome, cpython.outcome} <= {"depth", "exhausted"}:
                counts = [(found.states, found.transitions, found.errors) for found in (native, cpython)]
                assert counts[0] == counts[1], machine.source()
                ran_natively.append(native.engine == "native")

    check()
    assert sum(ran_natively) >= len(ran_natively) / 2 > 0
