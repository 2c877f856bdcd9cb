"""A second opinion on a model: what a green backtest hides."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from msgspec import Struct, structs

from schema_fast.compiler.manifest import GOAL_HOOKS, HOOKS
from schema_fast.core.actions import RESET
from schema_fast.core.errors import InputError
from schema_fast.core.events import read_packed
from schema_fast.core.grid import SIDE
from schema_fast.core.packed import unpack
from schema_fast.core.text import printable
from schema_fast.core.trace import Outcome, Trace
from schema_fast.engine.audit.findings import AUDITOR, Audit, Findings, SpecialCase, StoredFrames
from schema_fast.engine.connection import Connection
from schema_fast.engine.forecast import RemoteFollower
from schema_fast.engine.guesses import branches_of
from schema_fast.engine.hypotheses.fitter import fitted_choices
from schema_fast.engine.launch import Launch
from schema_fast.engine.model import read_model
from schema_fast.engine.results import Branch
from schema_fast.engine.syntax import Mentions
from schema_fast.engine.unknowns import declares_unknowns
from schema_fast.harness.authorship import Authorship
from schema_fast.harness.cells import array_of
from schema_fast.harness.review import Review
from schema_fast.harness.workspace import MODEL_NAME, WORKSPACE_NAME

if TYPE_CHECKING:
    from schema_fast.harness.run import Run

_RULES = ("", "predict", "step", "init_state", "is_win_condition")


class Ignored(Struct, frozen=True):
    """What info["ignore"] covers: a `share` of the grid on average and at `most`, and of all `changes`.

    `steps` are those that differ from the prediction only there.
    """

    share: float
    most: float
    changes: float
    steps: list[int]


class HeldOut(Struct, frozen=True):
    """The transitions from the step `written_at` on. With none, there is no `accuracy`."""

    written_at: int
    transitions: int
    mismatches: list[int]
    accuracy: float | None


class Certificate(Struct, frozen=True, kw_only=True):
    """`untested` leaves out the branches that lie behind those that it has.

    `held_out` is None if it is not known when the model was written.
    """

    green: bool
    transitions: int
    mismatches: list[int]
    stopped_early: bool
    branches: int
    exercised: int
    untested: list[Branch]
    special_cases: list[SpecialCase]
    level_constants: list[SpecialCase]
    stored_frames: list[StoredFrames]
    files: list[str]
    ignored: Ignored
    held_out: HeldOut | None


def certify(model: Path | str, trace: Trace | Path | str, *, written_at: int | None = None) -> Certificate:
    """`written_at` is how many actions had been taken when the model was written. A run's log may say."""
    path, name = Path(model), printable(str(model))
    source, authorship = read_model(path), None
    if not isinstance(trace, Trace):
        trace = unpack(read_packed(Path(trace), (authorship := Authorship(source)).see))
    if written_at is None:
        written_at = authorship.written_at if authorship else None
    elif not 0 <= written_at <= len(trace.steps):
        raise InputError(
            f"the model cannot have been written at step {written_at}: the trace has {len(trace.steps)}"
        )
    folder = path.resolve().parent
    with _copy_of(folder if folder.name == WORKSPACE_NAME else None) as workspace:
        choices = fitted_choices(source, name, trace, workspace)
        return _examine(Audit(source, name, trace, choices), written_at, workspace)


def certify_run(run: "Run") -> Certificate:
    """Of the run's model, as it is now. Raises InputError if there is none that loads."""
    run.theory.review()
    authorship = Authorship(source := run.theory.source())
    read_packed(run.folder, authorship.see)
    with _copy_of(run.workspace.folder) as workspace:
        return _examine(
            Audit(source, MODEL_NAME, run.trace, run.theory.choices()), authorship.written_at, workspace
        )


@contextmanager
def _copy_of(workspace: Path | None) -> Iterator[Path | None]:
    """A model finds its run's files there, and cannot change the run."""
    if not workspace:
        yield None
        return
    with tempfile.TemporaryDirectory(prefix="schema-fast-", ignore_cleanup_errors=True) as copy:
        try:
            shutil.copytree(workspace, copy, symlinks=True, dirs_exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot copy the workspace for the model to run in: {error}") from None
        yield Path(copy)


def _examine(audit: Audit, written_at: int | None, workspace: Path | None) -> Certificate:
    source, trace = audit.source, audit.trace
    with closing(Connection(Launch(AUDITOR, workspace), audit.name)) as auditor:
        found: Findings = auditor.ask(audit, Findings)
        if not all(0 <= index < len(trace.steps) for index in (*found.followed.mismatches, *found.ignored)):
            raise auditor.disown("it tells of steps that the trace does not have")
    review = Review("", {}, None)
    review.add(found.followed, trace)
    branches = branches_of(source)
    mentions = Mentions(branches.tree)
    aids = mentions.reached_from([*HOOKS, *GOAL_HOOKS]) - mentions.reached_from(_RULES)
    rules = {branch for branch in branches.names if branches.owner(branch) not in aids}
    return Certificate(
        green=review.green,
        transitions=review.transitions,
        mismatches=review.mismatches,
        stopped_early=review.stopped_early,
        branches=len(rules),
        exercised=len(rules & found.tried),
        untested=branches.outermost(rules - found.tried),
        special_cases=found.special_cases,
        level_constants=found.level_constants,
        stored_frames=found.stored_frames,
        files=found.files,
        ignored=_ignored(found, review, trace),
        held_out=None
        if written_at is None
        else _held_out(written_at, _as_written(audit, written_at, workspace) or review, trace),
    )


def _ignored(found: Findings, review: Review, trace: Trace) -> Ignored:
    shares, changes, hidden = [], 0, 0
    for index, step in enumerate(trace.steps):
        covered = np.zeros((SIDE, SIDE), np.bool_)
        for x, y, width, height in found.ignored.get(index, ()):
            covered[y : y + height, x : x + width] = True
        shares.append(float(covered.mean()))
        if step.action.id != RESET and step.outcome == Outcome():
            changed = array_of(trace.grid_before(index)) != array_of(step.grid)
            changes, hidden = changes + int(changed.sum()), hidden + int(changed[covered].sum())
    share = sum(shares) / max(1, review.transitions)
    return Ignored(share, max(shares, default=0.0), hidden / max(1, changes), review.ignored)


def _as_written(audit: Audit, written_at: int, workspace: Path | None) -> Review | None:
    """With the unknowns fitted to only what was known then. None if that makes no difference."""
    trace = audit.trace
    if not declares_unknowns(audit.source) or written_at >= len(trace.steps):
        return None
    known = structs.replace(trace, steps=trace.steps[:written_at])
    choices, review = fitted_choices(audit.source, audit.name, known, workspace), Review("", {}, None)
    with closing(RemoteFollower(workspace, audit.name)) as follower:
        review.add(follower.follow(trace, audit.source, choices, afresh=True), trace)
    return review


def _held_out(written_at: int, review: Review, trace: Trace) -> HeldOut:
    """A step that the model was too slow to come to counts against it."""
    scored = [index for index, step in enumerate(trace.steps) if step.action.id != RESET]
    wrong = [index for index in (*review.mismatches, *scored[review.transitions :]) if index >= written_at]
    count = sum(index >= written_at for index in scored)
    return HeldOut(written_at, count, wrong, 1 - len(wrong) / count if count else None)
