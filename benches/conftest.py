"""Prints the figures that the benchmarks work out, then the targets, after pytest-benchmark's own tables."""

import pytest

from benches.targets import Target, markdown_table

_LINES = pytest.StashKey[list[str]]()
_TARGETS = pytest.StashKey[list[Target]]()


@pytest.fixture
def report(request):
    return request.config.stash.setdefault(_LINES, []).append


@pytest.fixture
def target(request):
    """`target("What", measured, at_least=100)` adds a row to the table, and fails the test on a miss."""

    def check(what, measured, **goal):
        row = Target(what, measured, **goal)
        request.config.stash.setdefault(_TARGETS, []).append(row)
        if not row.is_met:
            pytest.fail("{}: the target is {}, and it measured {}".format(*row.cells()), pytrace=False)

    return check


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_terminal_summary(terminalreporter, config):
    yield
    if lines := config.stash.get(_LINES, []):
        terminalreporter.section("figures")
        terminalreporter.line("\n".join(lines))
    if targets := config.stash.get(_TARGETS, []):
        terminalreporter.section("targets")
        terminalreporter.line("\n".join(markdown_table(targets)))
