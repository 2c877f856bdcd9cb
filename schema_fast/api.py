"""One call for each job. To run several jobs on one model, keep a WorldModel open."""

from collections.abc import Generator, Iterable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from schema_fast.core.actions import RESET, Action
from schema_fast.core.confinement import policy
from schema_fast.core.errors import InputError
from schema_fast.core.events import read_packed, read_trace
from schema_fast.core.log_files import logs_at
from schema_fast.core.packed import pack
from schema_fast.core.processes import thread_count
from schema_fast.core.trace import Trace
from schema_fast.engine.bulk import backtest_all
from schema_fast.engine.forecast import RemoteFollower
from schema_fast.engine.guesses import dry_run
from schema_fast.engine.hypotheses.examiner import Examiner
from schema_fast.engine.hypotheses.experiment import Experiment, ExperimentOptions, design_experiment
from schema_fast.engine.hypotheses.fitter import fitted_choices
from schema_fast.engine.hypotheses.messages import Fit, FitOptions, RunFit, Subject
from schema_fast.engine.model import WorldModel, read_model
from schema_fast.engine.results import (
    Backtest,
    Compilation,
    EngineChoice,
    Pairing,
    Search,
    SearchOptions,
    Simulation,
    check_engine,
)
from schema_fast.engine.search.driver import Watcher


def backtest(model: Path | str, trace: Trace | Path | str, *, engine: EngineChoice = "auto") -> Backtest:
    with WorldModel.from_file(model, engine=engine) as loaded:
        return loaded.backtest(trace if isinstance(trace, Trace) else read_packed(Path(trace)))


def backtest_many(
    models: Iterable[Path | str],
    traces: Iterable[Path | str],
    *,
    engine: EngineChoice = "auto",
    threads: int | None = None,
) -> Generator[Pairing]:
    """Every model on every trace, model by model, as ordered. A folder stands for the traces under it.

    The work goes on as the results are taken, and stops when the generator is closed.
    """
    check_engine(engine)
    policy.require()
    if isinstance(models, str | Path) or isinstance(traces, str | Path):
        raise InputError(
            "backtest_many takes a list of models and a list of traces, even if it is a list of one"
        )
    logs = [log for trace in traces for log in logs_at(Path(trace))]
    return backtest_all(list(map(Path, models)), logs, engine, thread_count(threads))


def search(
    model: Path | str,
    trace: Trace | Path | str,
    options: SearchOptions = SearchOptions(),
    *,
    engine: EngineChoice = "auto",
    checkpoint: Path | str | None = None,
    on_progress: Watcher | None = None,
    guesses: bool = True,
) -> Search:
    """To list the plan's `guesses` takes a pass over the trace in CPython."""
    with ExitStack() as stack:
        loaded = stack.enter_context(WorldModel.from_file(model, engine=engine))
        # Its process starts up while the search runs.
        follower = stack.enter_context(closing(RemoteFollower(None, loaded.name))) if guesses else None
        start = _as_trace(trace)
        report = loaded.search(start, options, checkpoint=checkpoint, on_progress=on_progress)
        loaded.close()
        if follower:
            report.guesses = []
        if follower and report.plan and report.plan != [Action(RESET)]:
            try:
                run = dry_run(follower, loaded.source, start, report.plan, loaded.choices, options.level)
                report.guesses = run.guesses
            except InputError as error:
                report.guesses = None
                report.notices.append(f"the plan was not checked for untested rules: {error}")
    return report


def simulate(
    model: Path | str, trace: Trace | Path | str, actions: Sequence[Action], *, level: int | None = None
) -> Simulation:
    """From where the trace ends, or from the entry of `level`. The plan may open with a RESET."""
    start = _as_trace(trace)
    subject = _subject(Path(model))
    source, name = subject.source, subject.name
    with closing(RemoteFollower(None, name)) as follower:
        return dry_run(follower, source, start, actions, fitted_choices(source, name, start), level)


def fit(
    model: Path | str,
    trace: Trace | Path | str,
    options: FitOptions = FitOptions(),
    *,
    engine: EngineChoice = "auto",
) -> Fit:
    subject = _subject(Path(model))
    records = pack(trace) if isinstance(trace, Trace) else bytes(read_packed(Path(trace)).records)
    with closing(Examiner(engine)) as examiner:
        return examiner.fit(
            RunFit(subject=subject, trace=records, options=options, wants_nearest=True)
        ).report


def experiment(
    models: Iterable[Path | str] | Path | str,
    trace: Trace | Path | str,
    options: ExperimentOptions = ExperimentOptions(),
    *,
    engine: EngineChoice = "auto",
) -> Experiment:
    """The rivals are the models, each under every assignment of its unknowns that the trace allows."""
    paths = dict.fromkeys(map(Path, [models] if isinstance(models, str | Path) else models))
    history = _as_trace(trace)
    with closing(Examiner(engine)) as examiner:
        return design_experiment(examiner, list(map(_subject, paths)), history, options)


def _as_trace(trace: Trace | Path | str) -> Trace:
    return trace if isinstance(trace, Trace) else read_trace(trace)


def _subject(path: Path) -> Subject:
    return Subject(read_model(path), str(path).encode(errors="replace").decode())


def compile_model(model: Path | str) -> Compilation:
    with WorldModel.from_file(model) as loaded:
        return loaded.compilation()
