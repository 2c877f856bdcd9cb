"""One call for each job. To run several jobs on one model, keep a WorldModel open."""

from pathlib import Path

from schema_fast.core.events import read_trace
from schema_fast.core.trace import Trace
from schema_fast.engine.model import WorldModel
from schema_fast.engine.results import Backtest, Compilation, EngineChoice, Search, SearchOptions


def _as_trace(trace: Trace | Path | str) -> Trace:
    return trace if isinstance(trace, Trace) else read_trace(trace)


def backtest(model: Path | str, trace: Trace | Path | str, *, engine: EngineChoice = "auto") -> Backtest:
    with WorldModel.from_file(model, engine=engine) as loaded:
        return loaded.backtest(_as_trace(trace))


def search(
    model: Path | str,
    trace: Trace | Path | str,
    options: SearchOptions = SearchOptions(),
    *,
    engine: EngineChoice = "auto",
) -> Search:
    with WorldModel.from_file(model, engine=engine) as loaded:
        return loaded.search(_as_trace(trace), options)


def compile_model(model: Path | str) -> Compilation:
    with WorldModel.from_file(model) as loaded:
        return loaded.compilation()
