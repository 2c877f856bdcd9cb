"""The example of improvement, timed whole, with nothing in the cache."""

import json
import time
from pathlib import Path

from tests.support.command import run

EXAMPLE = Path(__file__).parents[1] / "examples" / "improve.toml"


def test_the_example(report, target, tmp_path):
    started = time.perf_counter()
    command = run(
        "improve", EXAMPLE, "--out", tmp_path / "out", "--json", SCHEMA_FAST_CACHE=str(tmp_path / "cache")
    )
    seconds = time.perf_counter() - started
    assert command.returncode == 0, command.stderr
    result = json.loads(command.stdout)
    before, after = result["test_before"], result["test_after"]
    report(f"improve: {result['promoted']} edits promoted, and a test score of {before:.1f} then {after:.1f}")
    target("The example of `improve`", seconds, at_most=240, unit=" s")
    assert result["promoted"] and after > before
