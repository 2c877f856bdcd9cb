"""A model-written numba port of the corpus's ls20. A level's data become constants of the code."""

import numpy as np

from benches.ports.bfs import ALIVE, CLEARED, DEAD, SIDE, copy, fill, native

# The bytes of a state. A shape is nine bits in two bytes; rings and locks are bit masks.
X, Y, SHAPE_LOW, SHAPE_HIGH, COLOUR, RINGS, LOCKS, FUEL, LIVES, PHASES = range(10)
TURN, MORPH, PAINT = range(3)
KINDS = ("turn", "morph", "paint")


def _bits(shape):
    return sum(int(cell) << i for i, cell in enumerate(np.ravel(shape)))


def _shape_table(change):
    shapes = (tuple(tuple(bits >> 3 * r + c & 1 for c in range(3)) for r in range(3)) for bits in range(512))
    return np.array([_bits(change(shape)) for shape in shapes], np.int16)


def _bit_map(places):
    bits = np.zeros((SIDE, SIDE), np.uint8)
    for i, place in enumerate(places):
        bits[place] = 1 << i
    return bits


def port(model, state):
    """Returns step, draw and the first state, for the level that `model` has entered."""
    level, full, number = model.LEVEL, model.FULL, model.CURRENT_LEVEL
    drain, is_dark = model.DRAIN.get(number, 2), number in model.DARK
    background = np.array(level["bg"], np.uint8).ravel()
    directions = np.array([model.DIRS.get(action, (0, 0)) for action in range(8)])
    turned, morphed = _shape_table(model.turn), _shape_table(model.next_shape)
    repainted = np.zeros(16, np.uint8)
    repainted[model.COLOURS] = np.roll(model.COLOURS, -1)
    icons = np.array([model.ICONS[kind] for kind in KINDS], np.uint8)

    rings = np.array(sorted(level["rings"]), np.int64).reshape(-1, 2)
    locks = np.array([(*at, _bits(shape), colour) for at, (shape, colour) in level["locks"].items()])
    ring_at, lock_at = _bit_map(sorted(level["rings"])), _bit_map(level["locks"])
    # Where a step on to a tile ends, after any shove; -1 where there is no floor.
    landing = np.full((SIDE + 8, SIDE + 8, 2), -1, np.int8)
    for tile in level["floor"]:
        (x, y), (dx, dy) = tile, level["pushers"].get(tile, (0, 0))
        while (dx or dy) and (x + dx, y + dy) in level["floor"] - level["locks"].keys():
            x, y = x + dx, y + dy
        landing[tile] = x, y

    changers = len(level["changers"])
    kinds = np.array([KINDS.index(kind) for kind, _ in level["changers"]])
    periods = np.array([len(track) for _, track in level["changers"]])
    tracks = np.array([np.resize(track, (periods.max(), 2)) for _, track in level["changers"]])
    shape, masks = _bits(state["shape"]), [(1 << len(rings)) - 1, (1 << len(locks)) - 1]
    key = [shape & 255, shape >> 8, state["colour"]]
    start = np.array([*state["pos"], *key, *masks, full, state["lives"], *state["phases"]], np.uint8)

    @native
    def shape_of(s):
        return np.int64(s[SHAPE_LOW]) | np.int64(s[SHAPE_HIGH]) << 8

    @native
    def fitting_locks(s):
        mask = 0
        for i in range(len(locks)):
            if locks[i, 2] == shape_of(s) and locks[i, 3] == s[COLOUR]:
                mask |= 1 << i
        return mask

    @native
    def arrive(s, x, y, fuel):
        s[X], s[Y] = x, y
        s[LOCKS] &= ~lock_at[x, y]
        for i in range(changers):
            phase = s[PHASES + i] + 1
            s[PHASES + i] = phase = 0 if phase == periods[i] else phase
            if tracks[i, phase, 0] != x or tracks[i, phase, 1] != y:
                continue
            if kinds[i] == PAINT:
                s[COLOUR] = repainted[s[COLOUR]]
            else:
                shape = turned[shape_of(s)] if kinds[i] == TURN else morphed[shape_of(s)]
                s[SHAPE_LOW], s[SHAPE_HIGH] = shape & 255, shape >> 8
            if number == 0 and fitting_locks(s) & s[LOCKS]:
                fuel += drain
        if s[RINGS] & ring_at[x, y]:
            s[RINGS] &= ~ring_at[x, y]
            return full
        return fuel

    @native
    def step(s, action):
        x, y, fuel = s[X] + directions[action, 0], s[Y] + directions[action, 1], np.int64(s[FUEL])
        is_floor = landing[x, y, 0] >= 0
        lock = np.int64(s[LOCKS] & lock_at[x, y]) if is_floor else 0
        if not lock or lock & fitting_locks(s):
            fuel -= drain
            if is_floor:
                fuel = arrive(s, landing[x, y, 0], landing[x, y, 1], fuel)
        if fuel < 0:
            lives = s[LIVES] - 1
            copy(s, start)
            s[LIVES] = lives
            return ALIVE if lives else DEAD
        s[FUEL] = fuel
        return ALIVE if s[LOCKS] else CLEARED

    @native
    def draw(grid, s):
        copy(grid, background)
        for i in range(len(locks)):
            if not s[LOCKS] >> i & 1:
                fill(grid, locks[i, 0] - 1, locks[i, 1] - 1, 7, 7, 3)
        for i in range(len(rings)):
            if s[RINGS] >> i & 1:
                fill(grid, rings[i, 0] + 1, rings[i, 1] + 1, 3, 3, 11)
                fill(grid, rings[i, 0] + 2, rings[i, 1] + 2, 1, 1, 3)
        for i in range(changers):
            x, y = tracks[i, s[PHASES + i], 0], tracks[i, s[PHASES + i], 1]
            for r in range(3):
                for c in range(3):
                    fill(grid, x + 1 + c, y + 1 + r, 1, 1, icons[kinds[i], r, c])
        x, y = np.int64(s[X]), np.int64(s[Y])
        fill(grid, x, y, 5, 2, 12)
        fill(grid, x, y + 2, 5, 3, 9)
        if is_dark:
            for r in range(SIDE):
                for c in range(SIDE):
                    if (c - x - 1.5) ** 2 + (r - y - 1.5) ** 2 > 400:
                        grid[r * SIDE + c] = 5
        shape, colour = shape_of(s), s[COLOUR]
        for r in range(3):
            for c in range(3):
                fill(grid, 3 + 2 * c, 55 + 2 * r, 2, 2, colour if shape >> 3 * r + c & 1 else 5)
        fill(grid, 13, 61, full, 2, 11)
        fill(grid, 13, 61, full - s[FUEL], 2, 3)
        for i in range(3):
            fill(grid, 56 + 3 * i, 61, 2, 2, 8 if i < s[LIVES] else 3)

    return step, draw, start
