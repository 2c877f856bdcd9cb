"""Takes the hashes of what shapes a result, and refuses to mix results that different things shaped."""

from collections.abc import Iterable, Iterator
from functools import cache
from hashlib import sha256
from importlib import metadata
from pathlib import Path

import msgspec
from msgspec import structs

from schema_fast import _core
from schema_fast.core.errors import InputError
from schema_fast.games.catalogue import Listing, bare_name, is_bundled
from schema_fast.harness.profile import dotted
from schema_fast.lab.sweep.manifest import Agent, Game, Harness, Manifest
from schema_fast.lab.sweep.rows import Row, RunRow

_PACKAGE = Path(__file__).parents[2]


def hash_of(*values: object) -> str:
    return sha256(msgspec.msgpack.encode(values)).hexdigest()[:16]


def _hash_of_files(folder: Path, *patterns: str) -> str:
    paths = sorted(path for pattern in patterns for path in folder.rglob(pattern))
    return hash_of(*(path.read_bytes() for path in paths))


@cache
def this_harness() -> Harness:
    core = Path(_core.__file__)
    return Harness(
        version=metadata.version("schema-fast"),
        hash=hash_of(_hash_of_files(_PACKAGE, "*.py"), _hash_of_files(core.parent, "*.h"), core.read_bytes()),
        prompt_hash=_hash_of_files(_PACKAGE / "agents", "*.md"),
        toolkit=", ".join(f"{name} {metadata.version(name)}" for name in ("arc-agi", "arcengine")),
    )


def bundled_game(name: str) -> Game:
    code = _hash_of_files(_PACKAGE / "games" / "bundled", "*.py")
    return Game(name, code, None, code)


def downloaded_game(listing: Listing) -> Game:
    return Game(listing.id, listing.digest or "", listing.baselines, hash_of(listing.baselines))


def merged(earlier: Manifest, rows: Iterable[Row], now: Manifest, folder: Path) -> Manifest:
    """Raises InputError if any of `rows` was made with something that has changed since."""
    rows = list(rows)
    played = {(row.agent, row.game) for row in rows if isinstance(row, RunRow)}
    agents = {
        name: structs.replace(
            agent, models={game: agent.models[game] for game in agent.models if (name, game) in played}
        )
        for name, agent in earlier.agents.items()
        if any(name == player for player, _ in played)
    }
    games = [game for game in earlier.games if any(game.id == each for _, each in played)]
    changes = [
        *(harness_changes(earlier.harness, now.harness) if rows else ()),
        *(
            text
            for name in sorted(agents.keys() & now.agents)
            for text in _agent_changes(name, agents[name], now.agents[name])
        ),
        *(text for game in games for text in _game_changes(game, now.games)),
    ]
    if changes:
        raise InputError(
            f"{folder} holds results that cannot be mixed with new ones, as {'; '.join(changes[:5])}. "
            "Undo the change, or give another --out"
        )
    for name, agent in now.agents.items():
        models = agents[name].models if name in agents else {}
        agents[name] = structs.replace(agent, models=models | agent.models)
    return structs.replace(
        now,
        agents={name: agents[name] for name in [*now.agents, *sorted(agents)]},
        games=list(dict.fromkeys([*now.games, *games])),
    )


def harness_changes(was: Harness, now: Harness) -> Iterator[str]:
    if (was.version, was.hash) != (now.version, now.hash):
        yield f"the harness was {was.version} ({was.hash}) and is {now.version} ({now.hash})"
    if was.prompt_hash != now.prompt_hash:
        yield f"the prompt was {was.prompt_hash} and is {now.prompt_hash}"
    if was.toolkit != now.toolkit:
        yield f"the toolkit was {was.toolkit} and is {now.toolkit}"


def _agent_changes(name: str, was: Agent, now: Agent) -> Iterator[str]:
    if was.profile_hash != now.profile_hash:
        old, new = dotted(was.profile), dotted(now.profile)
        keys = [key for key in old | new if old.get(key) != new.get(key) and key not in ("name", "folder")]
        yield f"the profile of the agent {name} has changed ({', '.join(keys)})"
    for game, model in was.models.items():
        if now.models.get(game, model) != model:
            yield f"the world model of the agent {name} for {game} has changed"


def _game_changes(was: Game, games: list[Game]) -> Iterator[str]:
    versions = {game.id: game for game in games if bare_name(game.id) == bare_name(was.id)}
    if (now := versions.get(was.id)) is None:
        if not is_bundled(was.id):
            yield from (f"the game {was.id} has given way to {other}" for other in versions)
    elif was.hash != now.hash:
        yield f"the code of the game {was.id} has changed"
    elif was.baselines != now.baselines:
        yield f"the baselines of {was.id} have changed"
