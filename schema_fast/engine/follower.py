"""Keeps a model in step with a growing history, in CPython, so that each recorded step is run only once.

A model that has just been edited has no kernel yet, and by the time it has one, only new steps are left.
"""

from schema_fast.core.processes import thread_count
from schema_fast.core.trace import Trace
from schema_fast.engine.containment import is_self_contained
from schema_fast.engine.forecast import Follow, Followed, Simulate
from schema_fast.engine.model_service import serve_model
from schema_fast.engine.pursuit import Pursuit
from schema_fast.engine.relay import catch_up_in_relay


class Follower:
    """Answers a Feed. A new model's first pass may be shared among this many `processes`."""

    def __init__(self, processes: int = 1) -> None:
        self._processes = processes
        self.history = Trace(b"")
        self.pursuit: Pursuit | None = None

    def follow(self, request: Follow) -> Followed:
        news, history = request.news, self.history
        history.grid, history.level, history.legal = news.grid, news.level, news.legal
        history.steps += news.steps
        if request.source is not None:
            self.pursuit = None
            self.pursuit = Pursuit(request.source, request.name, history, request.choices)
            if self._processes > 1 and is_self_contained(request.source):
                return catch_up_in_relay(self.pursuit, history, self._processes)
        return self.pursuit.catch_up() if self.pursuit else Followed()

    def answer(self, request: Follow | Simulate) -> object:
        if isinstance(request, Follow):
            return self.follow(request)
        assert self.pursuit
        if request.level is not None:
            self.pursuit.go_back_to(request.level)
        return self.pursuit.simulate(request.actions)


if __name__ == "__main__":
    serve_model(Follow | Simulate, Follower(thread_count(None)).answer)
