"""Writes a theory out as world_model.py: the general code that it needs, and then its tables."""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from functools import cache
from importlib.resources import files
from textwrap import indent

from schema_fast.agents.learner.literals import commented, fitted, literal, spread
from schema_fast.agents.learner.model.mechanics import Rules
from schema_fast.agents.learner.tables import Table
from schema_fast.agents.learner.theory import Theory
from schema_fast.agents.learner.words import Words

_LONGEST_LINE_OF_ART = 60
_HEAD = '''"""A world model, written by the offline learner.

What it has learned about this game is at the end, from "THIS GAME" on. The code before that is general.
"""

from dataclasses import dataclass
from typing import NamedTuple
'''
_CONTRACT = """# What the harness calls.


def init_state(entry_grid):
    global LEVEL
    LEVEL = read_level(SCREEN, entry_grid, CURRENT_LEVEL)
    return read_board(SCREEN, LEVEL, entry_grid, CURRENT_LEVEL), 0


def predict(state, grid, action, x, y):
    return take_step(SCREEN, LEVEL, state, grid, action, (x or 0, y or 0))


def search_actions(state, grid):
    return [
        (action, *middle(LEVEL.layout, cell)) if action == CLICK else action
        for action, cell in moves(state[0])
    ]


# THIS GAME
#
# Where the history leaves a choice open, `unknown` lists it, the likeliest first.
"""


def write_model(theory: Theory, words: Words) -> str:
    features = _features(theory)
    return "\n".join(
        [_general_code(features), *(f"{block}\n" for block in _Tables(theory, words).blocks(features))]
    )


def _features(theory: Theory) -> frozenset[str]:
    game, rivals = theory.game, theory.rivals
    accounts = [*rivals.walking.values(), *rivals.using.values(), *rivals.clicking.values()]
    rules = [rule for each in accounts for account in each for rule in account]
    needs = {
        "walking": game.keys,
        "sliding": game.stride > 1 or any(rule.slides for rule in rules),
        "facing": game.faces,
        "portals": any(rule.sends_to for rule in rules),
        "pushing": theory.screen.crates,
        "using": any(map(any, rivals.using.values())),
        "clicking": any(map(any, rivals.clicking.values())),
        "turning": any(rule.turns for rule in rules),
        "triggers": game.triggers,
        "bar": theory.screen.bar,
    }
    return frozenset(feature for feature, is_needed in needs.items() if is_needed)


@cache
def _general_code(features: frozenset[str]) -> str:
    parts = [_HEAD]
    for name in ("mechanics", "drawing"):
        source = files("schema_fast.agents.learner.model").joinpath(f"{name}.py").read_text(encoding="utf-8")
        title, code = re.sub(r"(?m)^from .*\n", "", source).split("\n", 1)
        parts.append(f"# {title.strip('"')}\n\n{code.strip()}\n\n")
    text = "\n".join([*parts, _CONTRACT])
    for feature in sorted(set(re.findall(r"(?m)# for (\w+)$", text)) - features):
        # The line, and all below it that is indented further.
        text = re.sub(rf"(?m)^( *)\S.*  # for {feature}\n(?:\n*\1 .*\n)*", "", text)
    # A fit then tries an unknown's candidates only where a step reads it.
    text = re.sub(r"\bgame\.(\w+)", lambda field: field[1].upper(), re.sub(r"\bgame(: Game)?, ", "", text))
    return re.sub(r"\n{4,}", "\n\n\n", re.sub(r"(?m)  # for \w+$", "", text))


class _Tables:
    def __init__(self, theory: Theory, words: Words) -> None:
        self._theory, self._words = theory, words

    def blocks(self, features: frozenset[str]) -> Iterator[str]:
        theory, words = self._theory, self._words
        game, rivals, touches = theory.game, theory.rivals, theory.touches
        if "sliding" in features:
            yield commented("the tiles in a move, unless something stops it", f"STRIDE = {game.stride}")
        if "facing" in features:
            yield f"FACES_WALLS = {game.faces_walls}\nFACES = {self._show(game.faces)}"
        if "walking" in features:
            keys = [f"{key}: {self._choice(f'key {key}', ways)}" for key, ways in rivals.keys.items()]
            yield spread("KEYS = {", keys, "}")
            yield self._rules("walking", rivals.walking, touches.walking, words.walking)
        if "pushing" in features:
            yield self._rules("pushing", rivals.pushing, touches.pushing, words.pushing)
        if "using" in features:
            yield self._rules("using", rivals.using, touches.using, words.using)
        if "clicking" in features:
            yield self._rules("clicking", rivals.clicking, touches.clicking, words.clicking)
        if "triggers" in features:
            triggers = [commented(words.trigger(*each), self._show(each)) for each in game.triggers]
            yield spread("TRIGGERS = [", triggers, "]")
        guess = "" if theory.is_goal_known else "a guess: "
        wins = [
            commented(guess + words.win(way[0]), self._choice(f"win {number}", way))
            for number, way in enumerate(rivals.wins, 1)
        ]
        yield spread("WINS = [", wins, "]")
        yield self._screen()

    def _rules[K](
        self, verb: str, table: Table[K], touched: Container[K], tell: Callable[[K, Rules], str]
    ) -> str:
        entries = []
        for kind, accounts in table.items():
            key, sentence = self._show(kind), "a guess: " * (kind not in touched) + tell(kind, accounts[0])
            name = f"{verb}: {re.sub('["()]', '', key)}"
            entries.append(commented(sentence, f"{key}: {self._choice(name, accounts)}"))
        return spread(f"{verb.upper()} = {{", entries, "}")

    def _choice(self, name: str, candidates: Sequence[object]) -> str:
        texts = list(map(self._show, candidates))
        return fitted(f'unknown("{name}", [', texts, "])", width=80) if texts[1:] else texts[0]

    def _screen(self) -> str:
        screen = self._theory.screen
        fields = [f"layouts={self._show(screen.layouts)}"]
        for name, arts in {
            "grounds": screen.grounds,
            "crates": screen.crates,
            "players": screen.players,
        }.items():
            fields.append(
                spread(f"{name}={{", [f"{self._show(kind)}: {_art(arts[kind])}" for kind in arts], "}")
            )
        fields += [f"hidden={self._show(screen.hidden)}", f"ignore={self._show(screen.ignore)}"]
        if screen.bar:
            fields.append(commented(self._words.bar(screen.bar), f"bar={self._show(screen.bar)}"))
        return spread("SCREEN = Screen(", fields, ")")

    def _show(self, value: object) -> str:
        return literal(value, self._words.names)


def _art(art: str) -> str:
    if len(art) <= _LONGEST_LINE_OF_ART:
        return f'"{art}"'
    return f'"""\n{indent(art.replace(" ", "\n"), "    ")}\n"""'
