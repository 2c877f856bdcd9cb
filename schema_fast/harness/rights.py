"""What a profile lets an agent do. The tools, the search and the gate all ask here."""

from schema_fast.harness.errors import Refusal
from schema_fast.harness.profile import Ablation, Profile

_NEEDS: dict[str, set[Ablation]] = {
    "backtest": {"backtest"},
    "certify": {"backtest"},
    "fit": {"backtest"},
    "experiment": {"backtest", "planner"},
    "search": {"planner"},
}
"""The parts of the method that a tool would bring back."""


def may_use(profile: Profile, tool: str) -> bool:
    is_listed = profile.tools is None or tool in profile.tools
    return is_listed and _NEEDS.get(tool, set()).isdisjoint(profile.without)


def require_right(profile: Profile, tool: str) -> None:
    if not may_use(profile, tool):
        raise Refusal(f"this run's profile does not allow {tool}")


def widenings(earlier: Profile, later: Profile) -> list[str]:
    """The keys by which `later` allows something that `earlier` does not."""
    then, now = earlier.gate, later.gate
    is_wider = {
        "tools": earlier.tools is not None and (later.tools is None or set(later.tools) - set(earlier.tools)),
        "without": set(earlier.without) - set(later.without),
        "gate.declare_risk": then.declare_risk and not now.declare_risk,
        "gate.always_risky": set(then.always_risky) - set(now.always_risky),
        "gate.long_plan": "long" in then.always_risky and now.long_plan > then.long_plan,
        "gate.reviewer": now.reviewer and not then.reviewer,
    }
    return [key for key, wider in is_wider.items() if wider]
