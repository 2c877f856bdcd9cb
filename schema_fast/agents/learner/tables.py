"""The rules for each kind of tile: explained where it has been touched, and guessed where it has not."""

from schema_fast.agents.learner.facts import Vocabulary
from schema_fast.agents.learner.looks import OPENED, PLAYER, recolouring
from schema_fast.agents.learner.model.mechanics import Rule, Rules
from schema_fast.agents.learner.rules import NEAR_AREAS, Area, Turns, areas_of, explain, turned, turns_in
from schema_fast.agents.learner.touches import Touch, Touches

type Table[K] = dict[K, list[Rules]]
"""The rival accounts of each kind, with the one to go by first."""

ENTERS: Rules = (Rule(enters=True),)
_NO_SPREAD: tuple[Turns, Area] = ((), "board")


def _spreads(touches: list[Touch]) -> list[tuple[Turns, Area]]:
    """A switch may turn all that it has ever turned, or only what it did on one occasion."""
    occasions = [touches, *([touch] for touch in touches if touch.remote)][:4]
    turns = dict.fromkeys(tuple(sorted(turns_in(some).items())) for some in occasions)
    areas: list[Area] = ["board", *NEAR_AREAS]
    return [_NO_SPREAD, *((each, area) for each in turns if each for area in areas)]


def walking_table(touches: Touches, vocabulary: Vocabulary, *, has_faces: bool) -> Table[str]:
    floor = vocabulary.floor
    slides = any(touch.slid for touch in touches.walking.get(floor, ()))
    table: Table[str] = {}
    for kind, seen in touches.walking.items():
        if has_faces:
            seen = [touch._replace(effect=touch.effect._replace(wears="")) for touch in seen]
        table[kind] = _cautious(
            explain(seen, vocabulary.conditions(kind), _spreads(seen), slides=slides), seen
        )
    plain = table.setdefault(floor, [ENTERS])[0]
    for kind in vocabulary.grounds:
        if kind not in table:
            guess = plain if OPENED in kind else _by_analogy(kind, table, touches, vocabulary)
            taken = (Rule(enters=True, becomes=floor, slides=slides),)
            table[kind] = list(dict.fromkeys([guess, (), plain, taken]))
    return table


def _cautious(accounts: list[Rules], seen: list[Touch]) -> list[Rules]:
    """What has only ever changed one look of the player is not trusted with another."""
    looks = {touch.look for touch in seen}
    match accounts[0]:
        case (rule,) if rule.wears and not rule.when and len(looks) == 1:
            return [(rule._replace(when=("wearing", *looks)),), *accounts]
    return accounts


def _by_analogy(kind: str, table: Table[str], touches: Touches, vocabulary: Vocabulary) -> Rules:
    """If a red thing has to do with another red thing, so may the blue one with a blue one."""
    known = {*vocabulary.grounds, *vocabulary.crates}
    for other in touches.walking if kind in vocabulary.rare else ():
        if not (colours := recolouring(other, kind)):
            continue

        def twin(name: str, colours: dict[int, str] = colours) -> str:
            recoloured = name.translate(colours)
            return recoloured if recoloured in known or name.startswith(PLAYER) else name

        rules = table[other][0]
        guess = tuple(
            rule._replace(
                when=(*rule.when[:1], *map(twin, rule.when[1:])),
                wears=twin(rule.wears),
                becomes=twin(rule.becomes),
                sends_to=twin(rule.sends_to),
                turns=tuple((twin(old), twin(new)) for old, new in rule.turns),
            )
            for rule in rules
        )
        if guess != rules:
            return guess
    return ()


def pushing_table(touches: Touches, vocabulary: Vocabulary, walking: Table[str]) -> Table[tuple[str, str]]:
    """A crate is guessed to go where another has gone, or where the player walks freely."""
    table = {pair: explain(seen, [], [_NO_SPREAD], slides=False) for pair, seen in touches.pushing.items()}
    tried = {pair: accounts[0] for pair, accounts in table.items()}
    former = {rule.wears: crate for (crate, _), rules in tried.items() for rule in rules if rule.wears}
    for crate in vocabulary.crates:
        for kind in vocabulary.grounds:
            if (crate, kind) in table:
                continue
            guess = next((rules for (_, onto), rules in tried.items() if onto == kind), None)
            if guess is None:
                guess = ENTERS if walking[kind][0] == walking[vocabulary.floor][0] else ()
            if guess == ENTERS and crate in former:
                guess = (Rule(enters=True, wears=former[crate]),)
            if guess:
                table[crate, kind] = [guess, ()]
    return table


def using_table(touches: Touches, vocabulary: Vocabulary) -> Table[tuple[int, str]]:
    return {
        (key, kind): explain(seen, vocabulary.conditions(kind), _spreads(seen), slides=False)
        for (key, kind), seen in touches.using.items()
    }


def clicking_table(touches: Touches, vocabulary: Vocabulary) -> Table[str]:
    """Tiles that turn into one another are taken to be one thing, and to share its reach."""
    active = [t for seen in touches.clicking.values() for t in seen if t.remote or t.effect.becomes]
    cycle = turns_in(active) | {t.board.ground[t.cell]: t.effect.becomes for t in active if t.effect.becomes}
    for last in [kind for kind in dict.fromkeys(cycle.values()) if kind not in cycle]:
        chain, earlier = [last], {new: old for old, new in cycle.items()}
        while earlier.get(chain[-1]) not in (None, *chain):
            chain.append(earlier[chain[-1]])
        cycle[last] = chain[-1]
    turns = tuple(sorted(cycle.items()))
    members = [touch for touch in active if touch.board.ground[touch.cell] in cycle]
    areas: list[Area] = [*NEAR_AREAS, *areas_of(members), "board"]
    shared = [_NO_SPREAD, *((turns, area) for area in areas if turns)]
    shared.sort(
        key=lambda spread: -sum(turned(spread[0], spread[1], touch) == touch.remote for touch in members)
    )
    table: Table[str] = {}
    for kind, seen in touches.clicking.items():
        spreads = list(dict.fromkeys([*(shared if kind in cycle else ()), *_spreads(seen)]))
        table[kind] = explain(seen, vocabulary.conditions(kind), spreads, slides=False)
    becomes = any(touch.effect.becomes for touch in members)
    for kind in cycle if members else ():
        if kind not in table:
            spread = shared[0]
            table[kind] = [(Rule(becomes=cycle[kind] * becomes, turns=spread[0], area=spread[1]),), ()]
    return table
