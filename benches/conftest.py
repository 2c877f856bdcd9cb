"""Prints the figures that the benchmarks work out, after pytest-benchmark's own tables."""

import pytest

_LINES = pytest.StashKey[list[str]]()


@pytest.fixture
def report(request):
    return request.config.stash.setdefault(_LINES, []).append


def pytest_terminal_summary(terminalreporter, config):
    terminalreporter.section("figures")
    for line in config.stash.get(_LINES, []):
        terminalreporter.line(line)
