"""The examiner's process, which runs the models of a fit or of an experiment."""

from functools import cache
from pathlib import Path

from msgspec import structs

from schema_fast import _core
from schema_fast.compiler.cache import Kernel
from schema_fast.core.errors import ModelError
from schema_fast.engine.hypotheses.fitting import fit
from schema_fast.engine.hypotheses.messages import Answer, Fitted, RunFit, RunSeek, Sought
from schema_fast.engine.hypotheses.seeking import seek
from schema_fast.engine.linker import LoadedKernel
from schema_fast.engine.model_service import serve_model


@cache
def _load_kernel(folder: str) -> LoadedKernel:
    return LoadedKernel(Kernel(Path(folder)))


def _run(job: RunFit | RunSeek) -> Fitted | Sought | None:
    if isinstance(job, RunSeek):
        return seek(job, _load_kernel)
    return fit(job, _load_kernel(job.subject.kernel) if job.subject.kernel else None)


def _without_kernels(job: RunFit | RunSeek) -> RunFit | RunSeek:
    if isinstance(job, RunSeek):
        return structs.replace(job, subjects=[structs.replace(each, kernel=None) for each in job.subjects])
    return structs.replace(job, subject=structs.replace(job.subject, kernel=None))


def _answer(job: RunFit | RunSeek) -> Answer[Fitted | Sought]:
    """Does the job over again in CPython if a kernel is caught out."""
    try:
        try:
            return Answer(_run(job))
        except (_core.Disagreement, OSError) as error:
            if found := _run(_without_kernels(job)):
                (found.report if isinstance(found, Fitted) else found).notices.append(
                    f"this ran in CPython, as {error}"
                )
            return Answer(found)
    except _core.ModelFailed as error:
        raise ModelError(str(error)) from None


if __name__ == "__main__":
    serve_model(RunFit | RunSeek, _answer)
