"""A theory in words: a name for each kind of thing, and a sentence for each rule."""

import re
from collections import Counter

from schema_fast.agents.learner.goals import Win
from schema_fast.agents.learner.looks import CRATE, OPENED, PLAYER, art_of
from schema_fast.agents.learner.model.drawing import Bar
from schema_fast.agents.learner.model.mechanics import NOTHING, Fact, Rule, Rules
from schema_fast.agents.learner.questions import Question
from schema_fast.agents.learner.theory import Theory
from schema_fast.harness.perception import COLOUR_NAMES

_FACTS = {
    "player on": "the player is on the {0}",
    "wearing": "the player is {0}",
    "none left": "no {0} is left",
    "took": "a {0} has been taken",
    "took more": "a {0} has been taken for each {1}",
    "crates cover": "crates cover every {0}",
    "all on": "every {0} is on a {1}",
    "weight on": "something stands on a {0}",
    "no weight on": "nothing stands on a {0}",
    "heading": "heading {0}",
}
_AREAS = {"board": "", "sides": " beside it", "ring": " around it"}
_COUNTS = {"actions": "every action", "changes": "each action that changes the board", "moves": "each move"}


def _with_articles(text: str) -> str:
    return re.sub(r"\ba (?=[aeiou])", "an ", text)


class Words:
    def __init__(self, theory: Theory) -> None:
        self._theory, self.names = theory, dict[str, str]()
        screen, used = theory.screen, Counter[str]()
        for kind in [*screen.grounds, *screen.crates, *screen.players]:
            name = f"{self._colour(kind)} {self._role(kind)}"
            used[name] += 1
            self.names[kind] = f"{name} {used[name]}" if used[name] > 1 else name

    def sentences(self) -> list[str]:
        """What has been seen to be so."""
        theory, game = self._theory, self._theory.game
        touches = theory.touches
        found = [
            f"key {key} moves the player {way}" for key, way in game.keys.items() if way not in ("", "use")
        ]
        found += [f"a move is {game.stride} tiles long"] * (game.stride > 1)
        found += ["the player turns to face where it goes"] * bool(game.faces)
        found += [self.walking(kind, game.walking[kind]) for kind in touches.walking]
        found += [self.pushing(pair, game.pushing[pair]) for pair in touches.pushing]
        found += [self.using(pair, rules) for pair, rules in game.using.items() if rules]
        found += [self.clicking(kind, game.clicking[kind]) for kind in touches.clicking]
        found += [self.trigger(*trigger) for trigger in game.triggers]
        found += [self.bar(theory.screen.bar)] if theory.screen.bar else []
        return found + [self.win(win) for win in game.wins if theory.is_goal_known]

    def walking(self, kind: str, rules: Rules) -> str:
        return f"the {self.names[kind]} {self._effects(rules, 'can be walked on', 'blocks the way')}"

    def pushing(self, pair: tuple[str, str], rules: Rules) -> str:
        crate, kind = (self.names[name] for name in pair)
        effects = self._effects(rules, f"takes a pushed {crate}", f"stops a pushed {crate}", "crate")
        return f"the {kind} {effects}"

    def using(self, pair: tuple[int, str], rules: Rules) -> str:
        return (
            f"with key {pair[0]}, a nearby {self.names[pair[1]]} {self._effects(rules, '', 'does nothing')}"
        )

    def clicking(self, kind: str, rules: Rules) -> str:
        return f"a clicked {self.names[kind]} {self._effects(rules, '', 'does nothing')}"

    def trigger(self, fact: Fact, old: str, new: str) -> str:
        return _with_articles(
            f"every {self.names[old]} turns into a {self.names[new]} when {self.fact(fact)}"
        )

    def bar(self, bar: Bar) -> str:
        return f"the {COLOUR_NAMES[bar.full]} bar counts {_COUNTS[bar.counts]}"

    def win(self, win: Win) -> str:
        return f"a level is cleared when {' and '.join(map(self.fact, win))}"

    def fact(self, fact: Fact) -> str:
        name = self._look if fact[0] == "wearing" else lambda part: self.names.get(part, part)
        return _with_articles(_FACTS[fact[0]].format(*map(name, fact[1:])))

    def _look(self, kind: str) -> str:
        return self.names.get(kind, "").replace(" player", "").replace(" crate", "")

    def question(self, question: Question) -> str:
        verb, *parts = question
        facts = [self.fact(part) for part in parts if isinstance(part, tuple)]
        things = [
            self.names.get(part, part) if isinstance(part, str) else part
            for part in parts
            if not isinstance(part, tuple)
        ]
        asked = {
            "press": "does key {0} move the player {1}",
            "walk": "what does the {0} do",
            "push": "can the {0} be pushed onto the {1}",
            "use": "what does key {0} do by the {1}",
            "use on": "what does key {0} do on the {1}",
            "click": "what does a click on the {0} do",
            "reach": "what happens",
        }[str(verb)]
        return f"{asked.format(*things)}{' when ' * bool(facts)}{' and '.join(facts)}?"

    def _effects(self, rules: Rules, entered: str, otherwise: str, mover: str = "player") -> str:
        told = [self._effect(rule, entered, mover) or otherwise for rule in rules]
        told = [
            f"{text} if {self.fact(r.when)}" if r.when else text for text, r in zip(told, rules, strict=True)
        ]
        return ", and otherwise ".join(told + [otherwise] * (not rules or bool(rules[-1].when)))

    def _effect(self, rule: Rule, entered: str, mover: str) -> str:
        name = self.names.get
        place = _AREAS.get(rule.area, f" in its {rule.area}") if isinstance(rule.area, str) else " nearby"
        turns = _with_articles(
            " and ".join(f"each {name(old)} into a {name(new)}" for old, new in rule.turns)
        )
        parts = [
            entered * (rule.enters and not rule.kills),
            "kills" * rule.kills,
            "is slippery" * rule.slides,
            "swallows it" * rule.sinks,
            rule.sends_to and f"sends the player to the {name(rule.sends_to, 'start')}",
            rule.becomes and f"becomes {name(rule.becomes)}",
            rule.wears and f"turns the {mover} {self._look(rule.wears)}",
            turns and f"turns{place and f',{place},'} {turns}",
        ]
        *others, last = [part for part in parts if part] or [""]
        return f"{', '.join(others)} and {last}" if others else last

    def _colour(self, kind: str) -> str:
        """The commonest one that sets it apart from the floor and from the things that it turns into."""
        game = self._theory.game
        art = art_of(kind.partition(OPENED)[0])
        others = [self._theory.vocabulary.floor, *(rule.becomes for rule in game.clicking.get(kind, ()))]
        counts = Counter(art.replace(" ", "").replace(".", ""))
        colour = max(
            counts, key=lambda mark: (not any(mark in other for other in others), counts[mark]), default="0"
        )
        return COLOUR_NAMES[int(colour, 16)]

    def _role(self, kind: str) -> str:
        theory, game = self._theory, self._theory.game
        if kind.startswith((PLAYER, CRATE)):
            return "player" if kind.startswith(PLAYER) else "crate"
        if OPENED in kind:
            return "gap"
        goal = {fact[0] for win in game.wins for fact in win if fact[-1] == kind and theory.is_goal_known}
        rules = game.walking.get(kind, ())
        rule = next((rule for rule in rules if rule._replace(when=()) != NOTHING), NOTHING)
        moved = {name for each in game.walking.values() for r in each for pair in r.turns for name in pair}
        moved |= {name for _, *pair in game.triggers for name in pair}
        pressed = [
            *game.clicking.get(kind, ()),
            *(r for (_, k), each in game.using.items() if k == kind for r in each),
        ]
        is_first_look = rule.wears == theory.scene.entry.look or not rule.wears
        roles = {
            "floor": kind == theory.vocabulary.floor,
            "exit": "player on" in goal,
            "pad": bool(goal & {"crates cover", "all on"}),
            "lamp": any(each.becomes for each in pressed) and not game.walking,
            "switch": bool(pressed or rule.turns),
            "hazard": rule.kills or rule.sends_to == "start",
            "portal": bool(rule.sends_to),
            "gate": kind in moved,
            "door": bool(rule.when) and is_first_look,
            "item": bool(rule.becomes) and kind in theory.vocabulary.rare,
            "ice": rule.slides,
            "wall": not rules and kind in theory.touches.walking,
        }
        return next((role for role, fits in roles.items() if fits), "tile")
