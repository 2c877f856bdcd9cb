"""One search from one position, in the worker, with the checks that make its answer safe to give."""

import ast
import sys
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from schema_fast import _core
from schema_fast.compiler.manifest import GOAL_HOOKS, Part
from schema_fast.core.errors import InputError, ModelError
from schema_fast.engine import protocol
from schema_fast.engine.linker import Linker
from schema_fast.engine.search.leaks import describe_leak
from schema_fast.engine.search.replay import Start, replays_alike
from schema_fast.engine.search.request import offered_moves, techniques_of

_SAMPLING_SECONDS = 0.02


class Subject(NamedTuple):
    source: str
    name: str
    hooks: set[str]
    parts: list[Part]


class Links(NamedTuple):
    """Each makes a fresh run of the model: on the engine that searches, and in CPython."""

    searching: Callable[[], Linker]
    judging: Callable[[], Linker]


def _start(link: Callable[[], Linker], trace: bytes, *, is_checked: bool = True) -> Start:
    kernel = _core.Kernel(link(), is_checked)
    position = kernel.position_after(trace)
    kernel.start_branching()
    return Start(kernel, position)


def _has_goal(subject: Subject) -> bool:
    *goals, win_condition = GOAL_HOOKS
    if win_condition not in subject.hooks or subject.hooks.intersection(goals):
        return bool(subject.hooks.intersection(goals))
    from schema_fast.compiler.gauges.source import Source

    return not Source(ast.parse(subject.source)).may_clear()


class Attempt:
    def __init__(
        self, subject: Subject, links: Links, trace: bytes, job: protocol.RunSearch, moves_made: int
    ) -> None:
        self._subject, self._links, self._trace = subject, links, trace
        options = job.options
        offered, offers_clicks = offered_moves(job.legal, options.actions)
        uses_hooks = "hooks" not in options.without
        asks_model = options.actions is None and "search_actions" in subject.hooks and uses_hooks
        if not (offered or offers_clicks or asks_model):
            raise InputError(
                "the trace names no legal actions: give --actions, or define search_actions in the model"
            )
        self._searched = _start(links.searching, trace)
        self.kernel = self._searched.kernel
        self.search = _core.Search(
            kernel=self.kernel,
            start=self._searched.position,
            offered=offered,
            offers_clicks=offers_clicks,
            asks_model=asks_model,
            subgoals=len(options.subgoals),
            has_goal=options.goal is not None
            or (uses_hooks and "goal" not in options.without and _has_goal(subject)),
            needs_goal=options.goal is not None,
            most_moves=sys.maxsize if options.max_depth is None else options.max_depth - moves_made,
            techniques=techniques_of(options),
        )

    def run(self, limits: _core.Limits) -> str | None:
        try:
            return self.search.run(limits)
        except _core.Disagreement:
            # During a search, neither engine sees what the other writes to a global.
            if self.kernel.written_global():
                raise self._leak() from None
            raise

    def check(self, searched_seconds: float) -> None:
        """Raises ModelError if the model is no function of its arguments, and Disagreement."""
        kernel = self.kernel
        is_native, written = kernel.native_steps > kernel.fallbacks, kernel.written_global()
        seconds = min(0.2 + searched_seconds / 8, 1) if written else min(0.05 + searched_seconds / 8, 0.2)
        # Code that is all native, and writes to no global, has nowhere to hide anything.
        if written or not kernel.native_steps or kernel.fallbacks or kernel.reasons:
            sampler = self.search.sampler(_SAMPLING_SECONDS)
            afresh = partial(_start, self._links.searching, self._trace, is_checked=False)
            if not sampler.is_repeatable(seconds / 2) or (
                written and not replays_alike(sampler, self._searched, afresh, seconds)
            ):
                raise self._leak()
        if self.search.plan is not None and not self.search.plan_holds_in(
            *_start(self._links.judging, self._trace)
        ):
            raise _core.Disagreement("a plan from its kernel failed there") if is_native else self._leak()

    def _leak(self) -> ModelError:
        return ModelError(
            describe_leak(self._subject.source, self._subject.name, self.kernel.written_global())
        )
