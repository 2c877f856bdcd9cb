"""The profile that a run was last played by."""

import json
from pathlib import Path

import msgspec
from msgspec import Struct, structs

from schema_fast.agents.loop.record import read_llm_past
from schema_fast.core.errors import InputError
from schema_fast.engine.results import EngineChoice
from schema_fast.harness.log import SETUP_NAME, Past
from schema_fast.harness.profile import Profile
from schema_fast.harness.settings import DEFAULTS, LLM_CHOICES


class _Setup(Struct, forbid_unknown_fields=True):
    seconds: float = DEFAULTS.seconds
    engine: EngineChoice = DEFAULTS.engine


def earlier_profile(folder: Path | None, past: Past, *, must_have_its_llm: bool = False) -> Profile | None:
    """None for a new run. One from before there were profiles has its settings in three places."""
    if folder is None or past.game_id is None:
        return None
    if past.profile_hash and past.settings:
        return past.settings
    llm, profile = read_llm_past(folder), past.settings or DEFAULTS
    if llm.played and llm.settings:
        profile = profile if profile.llm else llm.settings
    elif llm.played and not profile.llm and must_have_its_llm:
        # To go on without its caps could cost any amount.
        raise InputError(f"{folder} does not hold its LLM's settings: give --llm and the limits, or a model")
    elif not profile.llm:
        advisor = {name: getattr(llm.settings or DEFAULTS, name) for name in ("llm", *LLM_CHOICES)}
        profile = structs.replace(profile, player="external", **advisor, **_read_setup(folder))
    return profile if past.max_actions is None else structs.replace(profile, max_actions=past.max_actions)


def _read_setup(folder: Path) -> dict[str, object]:
    try:
        return structs.asdict(msgspec.convert(json.loads((folder / SETUP_NAME).read_bytes()), _Setup))
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as error:
        keys = " and ".join(_Setup.__struct_fields__)
        raise InputError(
            f"cannot read {folder / SETUP_NAME}: {error}. It holds {keys}, and can be deleted"
        ) from None
