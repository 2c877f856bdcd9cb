"""What a sweep's results were made with."""

from typing import Annotated, Any

from msgspec import Meta, Struct

FORMAT_VERSION = 1


class Harness(Struct, frozen=True):
    """`hash` covers the package's files and its compiled core. `toolkit` runs the games."""

    version: str
    hash: str
    prompt_hash: str
    toolkit: str


class Agent(Struct, frozen=True):
    """`profile` is the whole of it. `models` has the hash of each game's world model, if it is given any."""

    profile_hash: str
    profile: dict[str, Any]
    models: dict[str, str] = {}


class Game(Struct, frozen=True):
    """`hash` is of its code. A bundled game's `baselines` are None, as its code makes them from the seed."""

    id: str
    hash: str
    baselines: tuple[int, ...] | None
    baselines_hash: str


class Fallback(Struct, frozen=True, forbid_unknown_fields=True):
    """Schema's protocol: `agent` plays afresh each game and seed on which another scored under `below`."""

    agent: str
    below: Annotated[float, Meta(gt=0, le=100)]


class Manifest(Struct, frozen=True, kw_only=True):
    """It lists the agents and games of retired rows too."""

    format_version: int = FORMAT_VERSION
    harness: Harness
    agents: dict[str, Agent]
    games: list[Game]
    fallback: Fallback | None
