"""The process that audits a model: one pass over the history as it is, and one with its lookups watched."""

import ast
import builtins
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from types import ModuleType
from typing import Any

from schema_fast.core.actions import RESET
from schema_fast.core.errors import ModelError
from schema_fast.engine.audit.findings import Audit, Findings, SpecialCase, StoredFrames
from schema_fast.engine.audit.flows import Flows
from schema_fast.engine.audit.frames import Recorded, stored_in_model
from schema_fast.engine.audit.hashes import Trials
from schema_fast.engine.audit.lookups import WATCH, Lookup, Watch
from schema_fast.engine.audit.special_cases import Judge
from schema_fast.engine.forecast import Followed
from schema_fast.engine.model_service import serve_model
from schema_fast.engine.pursuit import Pursuit
from schema_fast.engine.syntax import Excerpts, parse_model, uses_numba

_MOST_STEPS = 8
_LARGEST_FILE = 64 << 20
_DEEPEST_TREE = 20_000
_LIBRARIES = (sys.prefix, sys.base_prefix, str(Path(__file__).parents[2]), "/proc/", "/sys/", "/dev/")


@contextmanager
def _files_read() -> Iterator[list[str]]:
    """Those that are opened meanwhile, or would be if the process were allowed to, but for libraries."""
    paths: list[str] = []
    is_listening = True

    def listen(event: str, arguments: tuple[Any, ...]) -> None:
        if is_listening and event == "open" and not isinstance(arguments[0], int):
            path = os.fsdecode(arguments[0])
            is_read = arguments[2] & os.O_ACCMODE != os.O_WRONLY and "__pycache__" not in path
            if is_read and path not in paths and not path.startswith(_LIBRARIES):
                paths.append(path)

    sys.addaudithook(listen)
    try:
        yield paths
    finally:
        is_listening = False


@contextmanager
def _deep_recursion() -> Iterator[None]:
    """A model that answers step by step is one long chain of `elif`."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(_DEEPEST_TREE)
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)


def _data_of(names: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: value
        for name, value in names.items()
        if not (name.startswith("__") or value is None or isinstance(value, ModuleType))
        and (isinstance(value, type) or not callable(value))
    }


def audit(request: Audit) -> Findings:
    found = Findings(Followed(), set(), {}, [], [], [], [])
    with _files_read() as paths:
        pursuit = Pursuit(request.source, request.name, request.trace, request.choices)
        for end in range(1, len(request.trace.steps) + 1):
            found.followed.extend(latest := pursuit.catch_up(end))
            if latest.last and latest.last.ignore:
                found.ignored[end - 1] = latest.last.ignore
    found.tried = pursuit.coverage.tried
    pursuit.restart()
    loaded, excerpts = _data_of(pursuit.model.names), Excerpts(request.source)
    tree, recorded = parse_model(request.source, request.name), Recorded(request.trace)
    found.stored_frames += stored_in_model(recorded, tree, excerpts, loaded)
    for path in paths:
        name = path.removeprefix(f"{Path.cwd()}/").encode(errors="replace").decode()
        if name == request.name:
            continue  # A traceback's doing.
        found.files.append(name)
        with suppress(OSError):
            if Path(path).is_file() and Path(path).stat().st_size <= _LARGEST_FILE:
                found.stored_frames += filter(None, [recorded.among(Path(path).read_bytes(), name, None)])
    _judge_lookups(request, tree, excerpts, loaded, found)
    return found


def _judge_lookups(
    request: Audit, tree: ast.Module, excerpts: Excerpts, loaded: dict[str, Any], found: Findings
) -> None:
    def is_data(name: str) -> bool:
        """What starts empty is filled in play, unless it comes from a file."""
        is_empty = isinstance(value := loaded.get(name), dict | list | set) and not value
        return bool(found.files) or (name in loaded and not is_empty)

    with _deep_recursion():
        flows = Flows(tree, is_data)
        watch = Watch(flows)
    judge, told = Judge(request.trace, flows, loaded), set[ast.AST]()
    found.special_cases += (
        SpecialCase(by, node.lineno, excerpts.of(node)) for node, by in judge.without_keys()
    )
    trials = None if uses_numba(tree) or found.followed.stopped_early else _watched_pass(request, tree, watch)
    for lookup in sorted(watch.lookups, key=lambda lookup: (lookup.node.lineno, lookup.node.col_offset)):
        if lookup.node in told:
            continue
        line, text = lookup.node.lineno, excerpts.of(lookup.node)
        if trials and (step := trials.hashed_step(lookup)) is not None:
            found.stored_frames.append(StoredFrames("hashes", text, line, _distinct_hits(lookup), step))
        elif verdict := judge.verdict(lookup):
            steps = list(lookup.hits)[:_MOST_STEPS] if verdict == "step" else []
            cases = found.level_constants if verdict == "level constant" else found.special_cases
            cases.append(SpecialCase("step" if verdict == "step" else "level", line, text, steps))
        else:
            continue
        told.add(lookup.node)
    found.special_cases.sort(key=lambda case: case.line)


def _watched_pass(request: Audit, tree: ast.Module, watch: Watch) -> Trials:
    watch.plant()
    sys.set_int_max_str_digits(0)  # A long number in hex comes back in decimal.
    setattr(builtins, WATCH, watch)
    with _deep_recursion():
        source = ast.unparse(tree)
    pursuit, states = Pursuit(source, request.name, request.trace, request.choices), {}
    for lookup in watch.lookups:
        lookup.keys.clear()
        lookup.hits.clear()
    for index, step in enumerate(request.trace.steps):
        watch.step = index
        if step.action.id != RESET:
            with suppress(ModelError):
                states[index] = pursuit.present_state(index)
        pursuit.catch_up(index + 1)
    return Trials(pursuit.model, watch, request.trace, states)


def _distinct_hits(lookup: Lookup) -> int:
    return len({repr(key) for key, _ in lookup.hits.values()})


if __name__ == "__main__":
    serve_model(Audit, audit)
