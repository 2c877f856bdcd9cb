"""What an agent is told before it plays: the prompt, and what its profile adds."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from schema_fast.harness.profile import Ablation, Profile
from schema_fast.harness.rights import may_use
from schema_fast.harness.tools import TOOLS

_ABLATIONS: dict[Ablation, str] = {
    "backtest": "The model is never backtested, and nothing needs a certificate.",
    "planner": "There is no search, in `run_python` either: work out your plans yourself.",
    "step_check": "A plan is not checked as it is played, so it goes on past a wrong prediction.",
}


@cache
def packaged(name: str) -> str:
    return files("schema_fast.agents").joinpath(name).read_text(encoding="utf-8")


def prompt_of(profile: Profile) -> str:
    return packaged("prompt.md") if profile.prompt is None else f"{profile.prompt}\n"


def guide(profile: Profile) -> str:
    return "\n".join(filter(None, [prompt_of(profile), particulars(profile)]))


def particulars(profile: Profile) -> str:
    rules = "\n".join(f"- {rule}" for rule in _rules(profile))
    sections = {
        "This run": rules and f"These hold, whatever else you are told:\n\n{rules}",
        "Further instructions": profile.instructions,
    }
    return "\n".join(f"# {title}\n\n{text}\n" for title, text in sections.items() if text)


def _rules(profile: Profile) -> Iterator[str]:
    if withheld := [f"`{name}`" for name in TOOLS if not may_use(profile, name)]:
        yield f"You do not have {', '.join(withheld)}."
    yield from (rule for ablation, rule in _ABLATIONS.items() if ablation in profile.without)
    gate = profile.gate
    if gate.declare_risk:
        yield "Each commit must set `risky`: true if it may lose the level or waste many actions, else false."
    hazards = {
        "death": "that the model says will lose the level",
        "untested": "that leans on a rule which no recorded step has exercised",
        "long": f"of {gate.long_plan} actions or more",
    }
    yield from (f"A plan {hazards[hazard]} is always risky." for hazard in sorted(set(gate.always_risky)))
    if gate.declare_risk or gate.always_risky:
        yield "A risky commit is refused unless a reviewer or the user clears it."
