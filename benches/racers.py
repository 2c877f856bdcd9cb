"""The ways to run a race. Each is a context that gives a function, which runs one lap."""

import importlib
import json
import shutil
import sys
from contextlib import contextmanager
from functools import partial
from subprocess import PIPE, Popen

import pytest

from benches.baselines import Course, Lap, enter, interpreted
from benches.folders import ROOT
from benches.ports.bfs import PortSearch
from schema_fast import WorldModel
from schema_fast.core.grid import grid_rows

PORTED = ("ls20", "tu93")
PYPY_WARM_UP_LAPS, PYPY_WARM_UP_SECONDS = 4, 3


def course_of(game):
    race = game.race
    return Course(race.level, grid_rows(game.trace.at_entry(race.level).grid), race.actions, race.max_depth)


def port_search(game):
    model, course = interpreted(game.model), course_of(game)
    port = importlib.import_module(f"benches.ports.{game}").port(model, enter(model, course))
    return PortSearch(*port, course, capacity=2 * game.cases["race"]["states"])


@contextmanager
def ours(game):
    def lap():
        search = model.search(game.trace, game.race)
        return Lap(search.states, search.seconds)

    with WorldModel.from_file(game.model, engine="native") as model:
        lap()
        yield lap


@contextmanager
def _peer(python, search, how, game):
    def lap():
        print(json.dumps(course), file=process.stdin, flush=True)
        return Lap(*json.loads(process.stdout.readline()))

    command, course = [python, "-m", "benches.peer", search, how, game.model], course_of(game)
    with Popen(command, cwd=ROOT, stdin=PIPE, stdout=PIPE, text=True) as process:
        if obstacle := json.loads(process.stdout.readline()):
            pytest.skip(f"{python} cannot load {game}: {obstacle}")
        yield lap


lean = partial(_peer, sys.executable, "lean_bfs", "interpreted")
schema = partial(_peer, sys.executable, "schema_bfs", "interpreted")
cython = partial(_peer, sys.executable, "lean_bfs", "cythonized")


@contextmanager
def pypy(game):
    if not shutil.which("pypy3"):
        pytest.skip("pypy3 is not installed")
    with _peer("pypy3", "lean_bfs", "interpreted", game) as lap:
        warm_up = []
        while len(warm_up) < PYPY_WARM_UP_LAPS or sum(warm_up) < PYPY_WARM_UP_SECONDS:
            warm_up.append(lap().seconds)
        yield lap


@contextmanager
def numba(game):
    search = port_search(game)
    search.lap()
    yield search.lap
