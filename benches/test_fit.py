"""Fits of corpus models, some of whose constants are made unknown, against their whole traces."""

import time

import pytest

import schema_fast
from tests.support.corpus import GAMES
from tests.support.rivals import brute_force

# For each model: the text that holds its constants, that text with gaps, and what each gap may be.
CASES = {
    "cd82": ("5, 2, 100", "{}, {}, {}", [range(16), range(16), range(1, 401)]),
    "ka59": ("STEP, KICK = 3, 5", "STEP, KICK = {}, {}", [range(1, 101), range(1, 1001)]),
    "ls20": ("{0: 1, 3: 1, 5: 1}", "{{0: {}, 3: {}, 5: {}}}", [range(50), range(50), range(40)]),
    "m0r0": ("10, 1, 8, 9, 11, 150", "{}, 1, {}, 9, 11, {}", [range(16), range(16), range(1, 401)]),
    "sp80": ("{0: 30, 1: 45,", "{{0: {}, 1: {},", [range(1, 501), range(1, 201)]),
    "tu93": ("{2: 35, 3: 20,", "{{2: {}, 3: {},", [range(1, 501), range(1, 201)]),
}


def with_unknowns(name, folder, candidates):
    old, new, _ = CASES[name]
    source = GAMES[name].model.read_text()
    assert source.count(old) == 1
    declared = (f'unknown("u{number}", {values!r})' for number, values in enumerate(candidates))
    (path := folder / "model.py").write_text(source.replace(old, new.format(*declared)))
    return path


@pytest.mark.parametrize("name", CASES)
def test_a_hundred_thousand_assignments(name, tmp_path, monkeypatch, target, report):
    monkeypatch.setenv("SCHEMA_FAST_CACHE", str(tmp_path))
    model, started = with_unknowns(name, tmp_path, CASES[name][2]), time.perf_counter()
    fit = schema_fast.fit(model, GAMES[name].log)
    seconds = time.perf_counter() - started
    assert fit.complete
    assert fit.survivors
    assert fit.assignments >= 100_000
    report(
        f"fit {name}: {fit.count} survive, {fit.tried:,} tried, {fit.seconds:.2f} s of work ({fit.engine})"
    )
    target(f"Fit of 100,000 assignments, with its build, {name}", seconds, at_most=5, unit=" s")

    # Around the truth, where a wrong candidate lasts longest.
    near = [range(max(0, value - 1), value + 2) for value in fit.survivors[0].values()]
    model = with_unknowns(name, tmp_path, near)
    candidates = {f"u{number}": values for number, values in enumerate(near)}
    small = schema_fast.fit(model, GAMES[name].log, engine="native")
    assert (0, small.survivors) == brute_force(model.read_text(), GAMES[name].trace, candidates)
