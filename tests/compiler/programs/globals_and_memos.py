from functools import cache, lru_cache

SIZE = 8
LEFT, RIGHT = range(2)
WALLS = [[(x + y) % 3 == 0 for x in range(SIZE)] for y in range(SIZE)]
MEMO = {}
LAYOUT = None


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
