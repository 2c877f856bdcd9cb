"""Backtests many models on many traces, on every core.

First each model is built and each log packed. Then workers take batches of traces, model by model.
"""

import os
import tempfile
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import batched, chain, product
from pathlib import Path

from schema_fast.compiler.cache import Build
from schema_fast.core.errors import InputError, ModelError
from schema_fast.core.folders import cache_folder
from schema_fast.engine import protocol
from schema_fast.engine.connection import Connection
from schema_fast.engine.crew import Crew
from schema_fast.engine.launch import PACKER, Launch
from schema_fast.engine.model import WorldModel, read_model
from schema_fast.engine.results import Backtest, EngineChoice, Pairing

# A batch is a few hundredths of a second of native work: enough to hide the cost of asking for it.
_BATCH_BYTES = 8 << 20
_BATCH_TRACES = 256

type _Batch = list[tuple[Path, protocol.Packed]]


@dataclass
class _Candidate:
    path: Path
    source: str = ""
    build: Build | None = None
    error: str | None = None


def backtest_all(
    models: Sequence[Path], logs: Sequence[Path], engine: EngineChoice, threads: int
) -> Generator[Pairing]:
    with tempfile.TemporaryDirectory(prefix="schema-fast-") as spare, Crew(threads) as crew:
        candidates = list(crew.map(partial(_prepare, engine), models))
        shares = batched(logs, max(1, min(_BATCH_TRACES, len(logs) // (4 * threads))))
        packed = crew.map(partial(_pack, crew, [cache_folder() / "traces", Path(spare)]), shares)
        batches = list(_batches(zip(logs, chain.from_iterable(packed), strict=True)))
        for pairings in crew.map(lambda task: _backtest(crew, engine, *task), product(candidates, batches)):
            yield from pairings


def _prepare(engine: EngineChoice, path: Path) -> _Candidate:
    try:
        source = read_model(path)
    except InputError as error:
        return _Candidate(path, error=str(error))
    build = None if engine == "python" else Build(source)
    if build:
        build.finish()
    return _Candidate(path, source, build)


def _pack(crew: Crew, folders: list[Path], logs: Sequence[Path]) -> list[protocol.Packed]:
    packer = crew.hold(folders, lambda: Connection(Launch(PACKER, Path(), is_trusted=True), PACKER))
    request = protocol.Pack(list(map(os.fsencode, logs)), list(map(os.fsencode, folders)))
    try:
        packed: list[protocol.Packed] = packer.ask(request, list[protocol.Packed])
    except ModelError:
        crew.let_go()
        if len(logs) == 1:
            return [
                protocol.Packed(
                    error=f"cannot read the trace {logs[0]}: its reader crashed or ran out of memory"
                )
            ]
        return [each for log in logs for each in _pack(crew, folders, [log])]
    return packed


def _batches(traces: Iterable[tuple[Path, protocol.Packed]]) -> Iterator[_Batch]:
    batch: _Batch = []
    size = 0
    for log, packed in traces:
        batch.append((log, packed))
        size += packed.size
        if size >= _BATCH_BYTES or len(batch) == _BATCH_TRACES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _backtest(crew: Crew, engine: EngineChoice, candidate: _Candidate, batch: _Batch) -> list[Pairing]:
    return pair_up(candidate.path, batch, partial(_answers, crew, engine, candidate))


def pair_up(
    model: Path, batch: _Batch, backtest: Callable[[list[str]], list[Backtest | str]]
) -> list[Pairing]:
    """`backtest` gets the files of the traces that could be packed."""
    files = [packed.file for _, packed in batch if packed.error is None]
    found = iter(backtest(files) if files else [])
    pairings = []
    for log, packed in batch:
        answer = packed.error or next(found)
        report, error = (None, answer) if isinstance(answer, str) else (answer, None)
        pairings.append(Pairing(model, log, report, error))
    return pairings


def _answers(
    crew: Crew, engine: EngineChoice, candidate: _Candidate, files: list[str]
) -> list[Backtest | str]:
    load = partial(WorldModel, candidate.source, str(candidate.path), engine=engine, build=candidate.build)
    if not candidate.error:
        try:
            return crew.hold(candidate, load).backtest_files(files)
        except InputError as error:
            candidate.error = str(error)
    return [candidate.error] * len(files)
