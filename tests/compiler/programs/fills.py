"""Loops that the compiler takes for fills, in the cases where they are not quite."""

import numpy as np

BOARD = [[0] * 4 for _ in range(4)]


def blank():
    return [[0] * 6 for _ in range(5)]


def by_slices(g, x, y, w, h, c, n):
    r = None
    try:
        for r in range(y, y + h):
            g[r][x : x + w] = [c] * n
    except (IndexError, TypeError) as error:
        return g, r, type(error).__name__
    return g, r


def by_cells(g, p, w, h, c):
    i = j = None
    try:
        for i in range(w):
            for j in range(h):
                g[p[1] * 1 + j][1 + i + p[0] - 1] = c
    except (IndexError, TypeError) as error:
        return g, i, j, type(error).__name__
    return g, i, j


PLACES = [
    (1, 1, 3, 2),
    (0, 0, 6, 5),
    (4, 3, 3, 1),
    (2, 4, 2, 3),
    (-2, 1, 3, 2),
    (1, -1, 2, 3),
    (1, 1, 0, 2),
    (1, 1, 2, 0),
]


def ragged():
    rows = blank()
    rows[2] = [0, 0, 0]
    return rows


def mixed():
    rows = blank()
    rows[2], rows[3] = [None] * 6, rows[0]
    return rows


def case_slices():
    return [by_slices(make(), x, y, w, h, 7, w) for make in (blank, ragged, mixed) for x, y, w, h in PLACES]


def case_cells():
    return [by_cells(make(), (x, y), w, h, 7) for make in (blank, ragged, mixed) for x, y, w, h in PLACES]


def case_a_slice_that_changes_the_row():
    return [by_slices(blank(), 1, 1, w, 2, 7, n) for w, n in ((2, 3), (3, 1), (-1, -1), (2, 0))]


def case_other_colours():
    return [
        (by_slices(blank(), 1, 1, 2, 2, c, 2), by_cells(blank(), (1, 1), 2, 2, c))
        for c in (True, 300, -1, "a")
    ]


def case_other_containers():
    return by_cells(np.array(blank()), (1, 1), 2, 2, 7), by_cells(blank(), [1, 1], 2, 2, 7)


def case_a_run_and_a_column():
    g, y = blank(), 3
    for x in range(1, 4):
        g[y][x] = 1
    for k in range(2):
        g[k + y][0] = 2
    return g, x, k


def case_not_fills():
    g = blank()
    for i in range(3):
        g[i][i] = 1
    for i in range(3):
        g[4][i + i] = 2
    for i in range(3):
        g[3][5 - i] = 3
    for i in range(3):
        for j in range(i):
            g[i][j + 3] = 4
    for i in range(2):
        g[0][i + 4] = i
    return g


def case_a_bound_that_is_also_the_variable():
    g, i = blank(), 3
    for i in range(i):
        g[1][i] = 300
    return g, i


def case_a_global_is_painted():
    return by_cells(BOARD, (1, 1), 2, 2, 7), by_cells([row[:] for row in BOARD], (0, 0), 2, 2, 3), BOARD[0][:]
