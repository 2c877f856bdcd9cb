"""A model-written numba port of the corpus's tu93. A level's data become constants of the code."""

import numpy as np

from benches.ports.bfs import ALIVE, CLEARED, DEAD, SIDE, copy, fill, native

# A state is two counts, then the runner, then the enemies that are left, then zeros.
MOVES, ENEMIES, RUNNER = range(3)
# The bytes of a piece. A direction is the action that leads that way, and an empty trail is zeros.
X, Y, FACE, KIND, TRAIL, TRAIL_END, PIECE = range(7)
FIRST_ENEMY = RUNNER + PIECE
SENTRY, PATROLLER, STALKER = 8, 12, 13


def port(model, state):
    """Returns step, draw and the first state, for the level that `model` has entered."""
    background = np.array(model.LEVEL["bg"], np.uint8).ravel()
    (goal_x, goal_y), budget = model.LEVEL["goal"], model.BUDGET.get(model.CURRENT_LEVEL, 50)
    bar_lengths = np.array([round(SIDE * (budget - moves) / budget) for moves in range(budget + 1)])
    dx, dy = np.array([model.DIRS.get(action, (0, 0)) for action in range(8)]).T.copy()
    action_of = {direction: action for action, direction in model.DIRS.items()}
    reverse = np.array([action_of.get((-x, -y), 0) for x, y in zip(dx, dy, strict=True)])
    is_open, is_in_front = np.zeros((SIDE, SIDE, 8), np.bool_), np.zeros((SIDE, SIDE), np.bool_)
    for place in np.ndindex(SIDE, SIDE):
        is_in_front[place] = model.layer((SENTRY, place)) == 2
        for action, direction in model.DIRS.items():
            is_open[*place, action] = model.is_open(place, direction)

    # init_state makes one runner at the most.
    [(place, face)] = state["runners"]
    start = [state["moves"], len(state["enemies"]), *place, action_of[face], 0, 0, 0]
    for kind, place, face, _ in state["enemies"]:
        start += [*place, action_of[face], kind, 0, 0]

    @native
    def advance(s, at, direction):
        s[at + X] += 6 * dx[direction]
        s[at + Y] += 6 * dy[direction]

    @native
    def is_free(s, at, direction):
        return is_open[s[at + X], s[at + Y], direction]

    @native
    def sees_runner(s, at, distance):
        x, y = s[at + X] + distance * dx[s[at + FACE]], s[at + Y] + distance * dy[s[at + FACE]]
        return x == s[RUNNER + X] and y == s[RUNNER + Y]

    @native
    def enemy_turn(s, at, action):
        kind, face = s[at + KIND], s[at + FACE]
        if kind == SENTRY:
            if sees_runner(s, at, 6) and is_free(s, at, face):
                advance(s, at, face)
        elif kind == PATROLLER:
            if is_free(s, at, face):
                advance(s, at, face)
            if not is_free(s, at, face):
                s[at + FACE] = reverse[face]
        elif kind == STALKER and s[at + TRAIL]:
            advance(s, at, s[at + TRAIL])
            s[at + FACE] = s[at + TRAIL] = s[at + TRAIL_END]
            s[at + TRAIL_END] = action
        elif kind == STALKER and sees_runner(s, at, 12):
            s[at + TRAIL] = s[at + TRAIL_END] = face

    @native
    def step(s, action):
        s[MOVES] += 1
        if is_free(s, RUNNER, action):
            advance(s, RUNNER, action)
            s[RUNNER + FACE] = action
            at, end = FIRST_ENEMY, FIRST_ENEMY + PIECE * s[ENEMIES]
            while at < end:
                if sees_runner(s, at, 0):
                    for i in range(at, end):
                        s[i] = s[i + PIECE] if i + PIECE < end else 0
                    s[ENEMIES] -= 1
                    end -= PIECE
                    continue
                enemy_turn(s, at, action)
                if sees_runner(s, at, 0):
                    return DEAD
                at += PIECE
        if s[RUNNER + X] == goal_x and s[RUNNER + Y] == goal_y:
            return CLEARED
        return DEAD if s[MOVES] >= budget else ALIVE

    @native
    def draw_piece(grid, s, at, body, eye):
        x, y, face = np.int64(s[at + X]), np.int64(s[at + Y]), s[at + FACE]
        fill(grid, x, y, 3, 3, body)
        fill(grid, x + 1 + dx[face], y + 1 + dy[face], 1, 1, eye)

    @native
    def draw(grid, s):
        copy(grid, background)
        draw_piece(grid, s, RUNNER, 9, 4)
        for layer in range(3):
            for i in range(s[ENEMIES]):
                at = FIRST_ENEMY + PIECE * i
                x, y, kind = s[at + X], s[at + Y], s[at + KIND]
                if layer == (1 if kind == PATROLLER else 2 * is_in_front[x, y]) and (
                    x != goal_x or y != goal_y
                ):
                    draw_piece(grid, s, at, kind, 11 if s[at + TRAIL] else 15)
        fill(grid, 0, SIDE - 1, SIDE, 1, 0)
        fill(grid, 0, SIDE - 1, bar_lengths[s[MOVES]], 1, 6)

    return step, draw, np.array(start, np.uint8)
