import sys
from fractions import Fraction
from functools import cache, lru_cache

import numpy as np

SIZE = 8
LEFT, RIGHT = range(2)
WALLS = [[(x + y) % 3 == 0 for x in range(SIZE)] for y in range(SIZE)]
MEMO = {}
LAYOUT = None
SCRATCH = np.zeros((2, 3), int)
CANVAS = np.zeros((2, 3), int)
TOP = CANVAS[0]
BY_FRACTION = {Fraction(1, 2): 1}


@cache
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


@lru_cache(maxsize=64)
def ring(x, radius=1):
    return tuple(range(x - radius, x + radius))


def square(n):
    if n not in MEMO:
        MEMO[n] = [n * n]
    return MEMO[n]


def layout():
    global LAYOUT
    if LAYOUT is None:
        LAYOUT = {"walls": sum(map(sum, WALLS))}
    return LAYOUT


def case_constants():
    return SIZE, RIGHT, WALLS[1]


def case_a_memo_table():
    return square(3), square(3) is square(3)


def case_a_memo_table_in_a_later_step():
    return square(3), square(4)


def case_a_lazy_global():
    return layout(), layout() is layout()


def case_a_lazy_global_in_a_later_step():
    return layout()


def case_cache():
    return fibonacci(90), ring(3), ring(3, 2)


def case_cache_with_keywords():
    return ring(3, radius=2)


def case_caches_within_a_step():
    log = []

    @lru_cache(maxsize=2)
    def bounded(n):
        log.append(n)

    @cache
    def unbounded(n, m):
        log.append(-n)

    for n in (1, 2, 1, 3, 2, 1):
        bounded(n)
        unbounded(n, 0)
    return log


def case_a_bare_lru_cache_within_a_step():
    @lru_cache
    def double(n):
        return 2 * n

    return double(2)


def case_a_global_that_may_be_missing():
    try:
        return MISSING  # noqa: F821
    except NameError:
        return None


def case_globals_by_name():
    return globals().get("SIZE"), "MISSING" in globals()


def case_a_global_array_is_written():
    SCRATCH[0] += 200
    return SCRATCH.tolist()


def case_a_global_array_is_written_in_a_later_step():
    SCRATCH[:, 1] += 200
    return SCRATCH.tolist()


def case_a_global_array_with_a_view_falls_back():
    CANVAS[0, 0] = 5
    return TOP.tolist(), SCRATCH.tolist()


def case_printing_to_standard_error():
    log = []
    return print(log.append(1), file=sys.stderr, end=""), log


def case_a_cache_that_cpython_has_filled():
    return ring(3, radius=2) is ring(3, radius=2), ring(3)


def case_a_table_with_foreign_keys_falls_back():
    return len(BY_FRACTION)
