"""The proposer that needs no LLM: it halves or doubles a number."""

from collections.abc import Iterator
from contextlib import suppress

from schema_fast.core.errors import InputError
from schema_fast.lab.improve.edits import Brief, Edit, apply
from schema_fast.lab.improve.weaknesses import Cause

_DOWN, _UP = 0.5, 2
_REMEDIES: dict[Cause, dict[str, float]] = {
    "wasted_probes": {
        **dict.fromkeys(("learner.warm_up", "learner.spell", "learner.click_tries"), _DOWN),
        "learner.lookahead": _UP,
    },
    "repeated_mispredictions": {"learner.tolerance": _DOWN, "learner.warm_up": _UP},
    "failed_searches": dict.fromkeys(("seconds", "search.max_depth"), _UP),
    "early_stops": dict.fromkeys(("learner.tolerance", "learner.lookahead", "min_requests"), _UP),
}
"""The steps to try first against each cause."""


def propose_neighbours(brief: Brief) -> list[Edit]:
    """One edit for a key at most, and none that has been tried."""
    tried = {
        (each.edit.key, each.edit.value) for each in brief.tried if isinstance(each.edit.value, int | float)
    }
    edits: dict[str, Edit] = {}
    for edit in _neighbours(brief):
        if edit.key not in edits and (edit.key, edit.value) not in tried:
            with suppress(InputError):
                apply(edit, brief.profile, brief.editable)
                edits[edit.key] = edit
    return list(edits.values())[: brief.wanted]


def _neighbours(brief: Brief) -> Iterator[Edit]:
    aimed: list[tuple[Cause | None, str, float]] = [
        (weakness.cause, key, factor)
        for weakness in brief.weaknesses
        for key, factor in _REMEDIES.get(weakness.cause, {}).items()
    ]
    aimless = [(None, key, factor) for factor in (_DOWN, _UP) for key in brief.editable]
    values = brief.profile.values()
    for cause, key, factor in [*aimed, *aimless]:
        if isinstance(value := values.get(key), int | float):
            neighbour = value * factor or float(factor == _UP)
            yield Edit(
                key, int(neighbour) if isinstance(value, int) else neighbour, cause, f"a neighbour of {value}"
            )
