"""Models with unknowns, played and judged one assignment at a time in plain CPython."""

import itertools
from random import Random

from schema_fast import Action
from schema_fast.core.trace import Outcome, Step, Trace
from tests.support.oracle import PlainModel, mismatches


def fixed(source, numbers):
    """The model with each unknown's candidate chosen by its number."""
    return f"def unknown(name, candidates): return list(candidates)[{numbers!r}.get(name, 0)]\n{source}"


def misses_of_each(source, trace, candidates):
    """Every assignment in order, with how many steps it gets wrong. `candidates` are as they are reported."""
    for numbers in itertools.product(*(range(len(values)) for values in candidates.values())):
        chosen = dict(zip(candidates, numbers, strict=True))
        try:
            misses = len(mismatches(fixed(source, chosen), trace))
        except Exception:
            continue
        yield {name: candidates[name][number] for name, number in chosen.items()}, misses


def brute_force(source, trace, candidates):
    """The fewest mismatches, and the assignments that have them."""
    results = list(misses_of_each(source, trace, candidates))
    fewest = min(misses for _, misses in results)
    return fewest, [assignment for assignment, misses in results if misses == fewest]


class Truth:
    """A game whose rules are a model's. A cleared level leads to the next of `entries`."""

    def __init__(self, source, entries, legal=(1, 2, 3, 4)):
        self._model, self._entries = PlainModel(source), entries
        self.trace = Trace(entries[0], legal=legal)
        self._state = self._model.enter(0, entries[0])

    def act(self, action):
        level = self.trace.last_level
        grid, clears, dead = self._entries[level % len(self._entries)], False, False
        if action.id:
            grid, clears, dead, self._state = self._model.step(self._state, self.trace.last_grid, action)
        if clears or not action.id:
            level += clears
            grid = self._entries[level % len(self._entries)]
            self._state = self._model.enter(level, grid)
        self.trace.steps.append(Step(action, grid, level, Outcome(level_up=clears, dead=dead)))
        return self.trace.steps[-1].outcome

    def play(self, actions):
        for action in actions:
            if self.act(Action(int(action))).dead:
                self.act(Action(0))
        return self.trace


MAZE = """
ARROWS = [(0, -1), (0, 1), (-1, 0), (1, 0)]
FLOOR, WALL, PLAYER, EXIT = 0, 1, 2, 3

def is_free(x, y):
    return ENTRY_GRID[y][x] != WALL
def walk(state, x, y, dx, dy):
    return x + dx, y + dy
def block(state, x, y, dx, dy):
    return x, y
def slide(state, x, y, dx, dy):
    return (x + 2 * dx, y + 2 * dy) if is_free(x + 2 * dx, y + 2 * dy) else (x + dx, y + dy)
def send_home(state, x, y, dx, dy):
    return state["home"]
def tire(state, x, y, dx, dy):
    state["left"] -= 2
    return x + dx, y + dy

KEYS = {{key: unknown(f"key {{key}}", ARROWS) if key in {keys} else ARROWS[key - 1] for key in (1, 2, 3, 4)}}
TILES = {{colour: unknown(f"tile {{colour}}", [walk, block, slide, send_home, tire]) for colour in {tiles}}}

def init_state(entry):
    home = next((x, y) for y in range(16) for x in range(16) if entry[y][x] == PLAYER)
    return {{"at": home, "home": home, "left": 64}}

def predict(state, grid, action, x, y):
    (x, y), (dx, dy) = state["at"], KEYS[action]
    if is_free(x + dx, y + dy):
        grid[y][x] = FLOOR if (x, y) == state["home"] else ENTRY_GRID[y][x]
        x, y = state["at"] = TILES.get(ENTRY_GRID[y + dy][x + dx], walk)(state, x, y, dx, dy)
        grid[y][x] = PLAYER
    state["left"] -= 1
    grid[63] = [int(column < state["left"]) for column in range(64)]
    return grid, {{"level_up": ENTRY_GRID[y][x] == EXIT, "dead": state["left"] <= 0}}, state
"""


def maze_family(seed):
    """A room whose keys and tiles may each work in several ways: the model, the truth and the first grid.

    Each special tile stands alone in the open, so that any two of its rules can be told apart.
    """
    random = Random(seed)
    side = random.randrange(7, 14)
    rows = [[1] * 64 for _ in range(64)]
    for y, x in itertools.product(range(1, side + 1), repeat=2):
        rows[y][x] = 0
    tiles, keys = list(range(5, 5 + random.randint(1, 4))), random.sample(range(1, 5), random.randint(0, 3))
    spots = random.sample(list(itertools.product(range(2, side, 2), repeat=2)), len(tiles) + 1)
    for (x, y), colour in zip(spots, [2, *tiles], strict=True):
        rows[y][x] = colour
    numbers = {f"tile {colour}": random.randrange(5) for colour in tiles}
    arrows = random.sample(keys, len(keys))
    numbers |= {f"key {key}": arrow - 1 for key, arrow in zip(keys, arrows, strict=True)}
    source = MAZE.format(keys=keys, tiles=tiles)
    return source, fixed(source, numbers), bytes(itertools.chain(*rows))
