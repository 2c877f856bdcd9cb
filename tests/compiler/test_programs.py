"""Each case in programs/ gives CPython's result, and natively, unless its name ends in `_falls_back`."""

from pathlib import Path

import pytest

from tests.support.differential import compare_cases

PROGRAMS = sorted((Path(__file__).parent / "programs").glob("*.py"))


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)
def test_program(program):
    comparisons = compare_cases(program.read_text())
    faults = []
    for name, found in comparisons.items():
        if found.native != found.cpython:
            faults.append(f"{name}:\n   native: {found.native}\n  CPython: {found.cpython}")
        elif bool(found.fallback) != name.endswith("_falls_back"):
            faults.append(f"{name}: {f'fell back: {found.fallback}' if found.fallback else 'ran natively'}")
    assert comparisons
    assert not faults, "\n".join(faults)
