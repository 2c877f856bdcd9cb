"""The Schema method for ARC-AGI-3, with world models compiled to native code."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from schema_fast.agents.play import play as play
    from schema_fast.api import backtest as backtest
    from schema_fast.api import backtest_many as backtest_many
    from schema_fast.api import compile_model as compile_model
    from schema_fast.api import experiment as experiment
    from schema_fast.api import fit as fit
    from schema_fast.api import search as search
    from schema_fast.api import simulate as simulate
    from schema_fast.core.actions import Action as Action
    from schema_fast.core.actions import parse_actions as parse_actions
    from schema_fast.core.confinement.policy import no_sandbox as no_sandbox
    from schema_fast.core.errors import InputError as InputError
    from schema_fast.core.errors import ModelError as ModelError
    from schema_fast.core.events import read_trace as read_trace
    from schema_fast.engine.hypotheses.experiment import ExperimentOptions as ExperimentOptions
    from schema_fast.engine.hypotheses.messages import FitOptions as FitOptions
    from schema_fast.engine.model import WorldModel as WorldModel
    from schema_fast.engine.results import SearchOptions as SearchOptions
    from schema_fast.harness.certificate import certify as certify
    from schema_fast.harness.profile import Profile as Profile
    from schema_fast.harness.profile import load_profile as load_profile
    from schema_fast.harness.submit import submit as submit
    from schema_fast.lab.improve.loop import improve as improve
    from schema_fast.lab.report.making import report as report
    from schema_fast.lab.runs import diff_profiles as diff_profiles
    from schema_fast.lab.runs import list_runs as list_runs
    from schema_fast.lab.scoring.exporting import export as export
    from schema_fast.lab.scoring.scores import score as score
    from schema_fast.lab.scoring.verification import verify as verify
    from schema_fast.lab.sweep.driver import sweep as sweep

# Imported on first use, so that a worker or a builder starts without the host's modules.
_HOMES = {
    "Action": "core.actions",
    "ExperimentOptions": "engine.hypotheses.experiment",
    "FitOptions": "engine.hypotheses.messages",
    "InputError": "core.errors",
    "ModelError": "core.errors",
    "Profile": "harness.profile",
    "SearchOptions": "engine.results",
    "WorldModel": "engine.model",
    "backtest": "api",
    "backtest_many": "api",
    "certify": "harness.certificate",
    "compile_model": "api",
    "diff_profiles": "lab.runs",
    "improve": "lab.improve.loop",
    "list_runs": "lab.runs",
    "load_profile": "harness.profile",
    "experiment": "api",
    "fit": "api",
    "no_sandbox": "core.confinement.policy",
    "parse_actions": "core.actions",
    "play": "agents.play",
    "read_trace": "core.events",
    "report": "lab.report.making",
    "score": "lab.scoring.scores",
    "verify": "lab.scoring.verification",
    "export": "lab.scoring.exporting",
    "search": "api",
    "simulate": "api",
    "submit": "harness.submit",
    "sweep": "lab.sweep.driver",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
