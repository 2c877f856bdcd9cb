"""What it costs to track branches, to certify a model, and to score a log."""

import gzip
import json
import time
import tracemalloc
from statistics import median

from schema_fast import certify
from schema_fast.engine.bytecode import compile_model
from schema_fast.engine.coverage import Coverage
from schema_fast.engine.pursuit import Pursuit
from schema_fast.lab.scoring.tally import read_tally
from tests.support.corpus import GAMES

ACTIONS = 20_000


class Unmarked(Coverage):
    def __init__(self, source, name):
        self.tried, self._seen, self.code = set(), set(), compile_model(source, name)


def seconds(job, *arguments):
    started = time.perf_counter()
    job(*arguments)
    return time.perf_counter() - started


def follow_all():
    for game in GAMES.values():
        assert not Pursuit(game.model.read_text(), "world_model.py", game.trace, {}).catch_up().mismatches


def test_marks(target, monkeypatch):
    marked = min(seconds(follow_all) for _ in range(3))
    monkeypatch.setattr("schema_fast.engine.pursuit.Coverage", Unmarked)
    plain = min(seconds(follow_all) for _ in range(3))
    target("A pass that tracks branches, over a plain one", marked / plain, at_most=1.5)


def test_certify(target):
    times = [seconds(certify, game.model, game.trace) for game in GAMES.values()]
    target("certify, median", median(times), at_most=1, unit=" s")
    target("certify, slowest game", max(times), at_most=3, unit=" s")


def test_score(target, tmp_path):
    start, turn, action = gzip.decompress(GAMES["ls20"].log.read_bytes()).decode().splitlines()[:3]
    with (log := tmp_path / "events.jsonl").open("w") as file:
        print(start, turn, sep="\n", file=file)
        rest = json.dumps(
            {key: value for key, value in json.loads(action).items() if key not in ("seq", "step_index")}
        )
        file.writelines(f'{{"step_index": {index}, {rest[1:]}\n' for index in range(ACTIONS))
    target("score", log.stat().st_size / 1e6 / seconds(read_tally, log), at_least=200, unit=" MB/s")
    tracemalloc.start()
    assert read_tally(log).actions == ACTIONS
    target("score, peak of allocated memory", tracemalloc.get_traced_memory()[1] / 1e6, at_most=2, unit=" MB")
    tracemalloc.stop()
