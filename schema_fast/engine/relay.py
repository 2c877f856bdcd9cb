"""Shares a model's first pass over a long history among forked processes, each of which runs a leg of it.

An attempt at a level starts from the globals alone. A runner guesses them, by entering the earlier levels
without playing them, and its leg counts only if the globals that it started from prove to be the true ones.
"""

import os
import signal
from bisect import bisect_left
from contextlib import ExitStack, closing, suppress
from itertools import pairwise

import msgspec
from msgspec import Struct

from schema_fast.core.actions import RESET
from schema_fast.core.trace import Trace
from schema_fast.engine.forecast import Followed
from schema_fast.engine.numba_model import NumbaModel
from schema_fast.engine.pursuit import Pursuit

SHORTEST_LEG = 200
_MOST_PROCESSES = 8


class _Leg(Struct):
    first: bytes | None
    found: Followed
    last: bytes | None
    branches: set[str]


class _Runner:
    def __init__(self, pursuit: Pursuit, start: int, end: int) -> None:
        self.end = end
        ours, theirs = os.pipe()
        self._results = os.fdopen(ours, "rb")
        with os.fdopen(theirs, "wb") as results:
            self._process = os.fork()
            if not self._process:
                try:
                    pursuit.skip_to(start)
                    first, found = pursuit.fingerprint(), pursuit.catch_up(end)
                    leg = _Leg(first, found, pursuit.fingerprint(), pursuit.coverage.tried)
                    results.write(msgspec.msgpack.encode(leg))
                    results.flush()
                finally:
                    os._exit(0)

    def wait(self) -> _Leg | None:
        try:
            return msgspec.msgpack.decode(self._results.read(), type=_Leg)
        except msgspec.DecodeError:
            return None

    def close(self) -> None:
        # Some kernels let a confined process signal none but itself. Then the runner ends with its leg.
        with suppress(PermissionError):
            os.kill(self._process, signal.SIGKILL)
        self._results.close()
        os.waitpid(self._process, 0)


def catch_up_in_relay(pursuit: Pursuit, history: Trace, processes: int) -> Followed:
    """`pursuit` is new, and its model self-contained. It runs the first leg and the last attempt itself."""
    handovers = _handovers(history, min(processes, _MOST_PROCESSES, len(history.steps) // SHORTEST_LEG))
    if len(handovers) < 2 or isinstance(pursuit.model, NumbaModel):
        return pursuit.catch_up()
    with ExitStack() as stack:
        runners: list[_Runner] = []
        with suppress(OSError):
            runners += (stack.enter_context(closing(_Runner(pursuit, *leg))) for leg in pairwise(handovers))
        found = pursuit.catch_up(handovers[0])
        for runner in runners:
            known = pursuit.fingerprint()
            if not (known and (leg := runner.wait()) and leg.first == known and leg.last):
                break
            pursuit.skip_to(runner.end)
            if pursuit.fingerprint() != leg.last:
                pursuit.restart()
                found = Followed()
                break
            found.extend(leg.found)
            pursuit.coverage.vouch_for(leg.branches)
    found.extend(pursuit.catch_up())
    return found


def _handovers(history: Trace, legs: int) -> list[int]:
    """Steps that begin attempts, which share the work about evenly. The last begins the last attempt."""
    starts = [
        index + 1
        for index, step in enumerate(history.steps[:-1])
        if step.action.id == RESET or step.level != history.level_before(index)
    ]
    if legs < 2 or not starts:
        return []
    share = len(history.steps) / legs
    return sorted({starts[bisect_left(starts, starts[-1] - share * count)] for count in range(legs)})
