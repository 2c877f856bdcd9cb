"""Checks what a search is asked, and turns that into a job for the worker."""

from collections.abc import Sequence
from typing import Any, get_args

from msgspec import structs

from schema_fast.core.actions import CLICK, LAST_ACTION, RESET, Action, check_action
from schema_fast.core.errors import InputError, check_choices
from schema_fast.core.packed import pack
from schema_fast.core.processes import MEMORY_VARIABLE, thread_count, within_share
from schema_fast.core.trace import Trace
from schema_fast.engine import protocol
from schema_fast.engine.results import SearchOptions, Strategy, Technique

_MOST_SUBGOALS = 255
_BY_HEURISTIC_ALONE = {"astar", "wastar", "beam"}
_ORDERS = {"bfs", "novelty", "width", "variety", *_BY_HEURISTIC_ALONE}


def checked_moves(actions: Sequence[Sequence[Any]]) -> list[Action]:
    moves = [check_action(Action(*action)) for action in actions]
    if any(move.id == RESET for move in moves):
        raise InputError(f"action {RESET}, RESET, is not one that a model predicts")
    return moves


def offered_moves(legal: Sequence[int], actions: list[Action] | None) -> tuple[list[Action], bool]:
    """Those to try everywhere, and whether a click may be tried at any point too."""
    ids = [number for number in dict.fromkeys(legal) if RESET < number <= LAST_ACTION]
    return actions or [Action(number) for number in ids if number != CLICK], not actions and CLICK in ids


def techniques_of(options: SearchOptions) -> set[str]:
    if options.strategy == "bfs":
        return {"bfs"} - set(options.without)
    unwanted = {"auto": _BY_HEURISTIC_ALONE, "all": set()}.get(options.strategy, _ORDERS - {options.strategy})
    # The exact search's nodes have no place for the subgoals that have been met.
    return (
        set(get_args(Technique)) - unwanted - set(options.without) - ({"bfs"} if options.subgoals else set())
    )


def identity_of(job: protocol.RunSearch) -> tuple[bytes, tuple[int, ...], SearchOptions]:
    """What must be the same for one search to go on with another."""
    return job.trace, job.legal, structs.replace(job.options, level=None, seconds=0, memory=0, threads=None)


def search_job(trace: Trace, options: SearchOptions) -> protocol.RunSearch:
    options = checked_options(options)
    start = trace if options.level is None else trace.at_entry(options.level)
    last = start.steps[-1] if start.steps else None
    is_lost, after_reset = bool(last and last.outcome.dead), None
    wants_reset = is_lost or (start.is_under_way and _is_about_the_level(options, start.legal))
    if "reset" in techniques_of(options) and options.max_depth != 0 and wants_reset:
        after_reset = pack(start.after_reset())
    if is_lost and not after_reset:
        raise InputError(
            "the trace ends with the level lost: give a level, or let the plan start with a RESET"
        )
    return protocol.RunSearch(
        trace=pack(start), legal=start.legal, options=options, after_reset=after_reset, is_lost=is_lost
    )


def _is_about_the_level(options: SearchOptions, legal: tuple[int, ...]) -> bool:
    """Only then does finding no plan suggest that the position is a dead end."""
    has_all_kinds = options.actions is None or {move.id for move in options.actions} >= set(legal) - {RESET}
    return has_all_kinds and options.goal is None


def checked_options(options: SearchOptions) -> SearchOptions:
    if isinstance(options.subgoals, str) or isinstance(options.without, str):
        raise InputError("subgoals and without each take a list, even if it is a list of one")
    check_choices("strategy", [options.strategy], get_args(Strategy))
    check_choices("technique", options.without, get_args(Technique))
    if (
        not options.seconds > 0
        or not 0 < options.memory < 1 << 60
        or not 0 <= (options.max_depth or 0) < 1 << 60
    ):
        raise InputError("a search needs seconds and memory above 0, and a depth of 0 or more")
    if options.subgoals and options.strategy == "bfs":
        raise InputError("the strategy bfs takes no subgoals: use auto")
    if len(options.subgoals) > _MOST_SUBGOALS:
        raise InputError(f"a search takes at most {_MOST_SUBGOALS} subgoals")
    if not techniques_of(options) & _ORDERS:
        raise InputError(
            f"without {', '.join(options.without)}, the strategy {options.strategy} has no search left"
        )
    actions = None if options.actions is None else checked_moves(options.actions)
    if actions == []:
        raise InputError("a search needs at least one action to try")
    return structs.replace(
        options,
        actions=actions,
        threads=thread_count(options.threads),
        memory=within_share(MEMORY_VARIABLE, options.memory),
        subgoals=list(options.subgoals),
        without=sorted(set(options.without)),
    )
