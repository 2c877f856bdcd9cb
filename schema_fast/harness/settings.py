"""The profile that a sitting plays by: the run's own or a given one, with the options laid over it."""

from os import PathLike
from pathlib import Path
from typing import Any, TypedDict

from msgspec.structs import asdict

from schema_fast.core.errors import InputError
from schema_fast.engine.results import EngineChoice
from schema_fast.harness.profile import CAPS, OF_ONE_LLM, Effort, Profile, load_profile, profile_from_table
from schema_fast.harness.rights import widenings

LLM_CHOICES = (*OF_ONE_LLM, *CAPS, "max_requests", "min_requests", "llm_timeout")
DEFAULTS = Profile()

type GivenProfile = Profile | str | PathLike[str]


class Choices(TypedDict, total=False):
    """The keys of a profile that are options too. None stands for one that is left out."""

    engine: EngineChoice | None
    max_actions: int | None
    max_requests: int | None
    seconds: float | None
    max_tokens: int | None
    max_cost: float | None
    max_minutes: float | None
    min_requests: int | None
    effort: Effort | None
    context: int | None
    prices: tuple[float, float] | None
    llm_timeout: float | None


def choose_settings(earlier: Profile, given: GivenProfile | None, **options: Any) -> Profile:
    """`options` are keys of a profile. One that is None is left out."""
    kept = asdict(earlier if given is None else _succeeding(earlier, _checked(given)))
    options = {name: value for name, value in options.items() if value is not None}
    if options.get("llm", kept["llm"]) != kept["llm"]:
        kept |= dict.fromkeys(OF_ONE_LLM)
    if "player" in options:
        kept |= {"world_model": None, "folder": None}
    elif "llm" in options:
        # An LLM that only advises does not take the game over.
        kept["player"] = Profile(**kept).plays
    return Profile(**kept | options).checked()


def _checked(given: GivenProfile) -> Profile:
    if isinstance(given, Profile):
        return profile_from_table(given.table(), Path("profile"))
    return load_profile(Path(given))


def _succeeding(earlier: Profile, given: Profile) -> Profile:
    """A run keeps its restrictions, and whatever limits, LLM and player the new profile leaves out."""
    if wider := widenings(earlier, given):
        raise InputError(
            f"a run's rights cannot be widened, as the profile {given.name} would by its {', '.join(wider)}: "
            "start a new run, or go on without --profile"
        )
    values = asdict(given)
    for name in (
        "llm",
        "max_actions",
        "max_requests",
        *CAPS,
        *OF_ONE_LLM * (given.llm in (None, earlier.llm)),
    ):
        if values[name] == getattr(DEFAULTS, name):
            values[name] = getattr(earlier, name)
    if given.player or given.llm or given.world_model:
        values["player"] = given.plays
    elif earlier.plays != "external" or earlier.llm:
        values |= {
            "player": earlier.plays if earlier.llm else earlier.player,
            "world_model": earlier.world_model,
            "folder": earlier.folder,
        }
    return Profile(**values)
