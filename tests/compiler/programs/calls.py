import functools


def attempt(function, *arguments):
    try:
        return function(*arguments)
    except Exception as error:
        return type(error).__name__


def spread(a, b=2, /, c=3, *rest, d, e=5, **more):
    return a, b, c, rest, d, e, more


def move(x, y=0):
    return x, y


def remember(item, seen=[]):
    seen.append(item)
    return list(seen)


def doubled(function):
    @functools.wraps(function)
    def wrapper(*arguments, **keywords):
        return function(*arguments, **keywords) * 2

    return wrapper


@doubled
def decorated(n):
    return n + 1


HANDLERS = {1: move, 2: lambda x: -x, 3: abs, 4: functools.partial(move, y=4)}


def case_every_kind_of_parameter():
    return spread(1, d=4), spread(1, 2, 3, 4, d=0, a=9), spread(*[1, 2], *"xy", **{"d": 1}, z=2)


def case_bad_arguments_falls_back():
    return [
        attempt(f)
        for f in (lambda: move(), lambda: move(1, 2, 3), lambda: move(1, x=1), lambda: move(1, z=1), None)
    ]


def case_a_default_is_shared():
    return remember(1), remember(2), remember(3, [])


def case_a_table_of_handlers():
    return [HANDLERS[n](-3) for n in HANDLERS]


def case_callable():
    return [callable(f) for f in (move, len, int, 3, None)]


def case_a_decorator():
    return decorated(2)


def case_a_decorator_within_a_step():
    return doubled(move)(1)


def case_arguments_are_evaluated_in_order():
    log = []

    def note(n):
        log.append(n)
        return n

    move(y=note(1), x=note(2))
    table = {note(3): note(4)}
    table[note(6)] = note(5)
    table[note(3)] += note(7)
    return log, note(1) < note(0) < note(9)


def case_an_operand_is_read_before_a_call_rebinds_it():
    n = 1

    def bump():
        nonlocal n
        n += 10
        return n

    n += bump()
    return n + bump(), n, (n, bump(), n)


def case_the_walrus_rebinds_an_operand():
    n = 1
    return n + (n := 5) + n, [last := i * 2 for i in range(3)], last


def case_closures_bind_late():
    return [f() for f in [lambda: i for i in range(3)]], [f() for f in [lambda i=i: i for i in range(3)]]


def case_counters_are_separate():
    def counter():
        count = 0

        def tick():
            nonlocal count
            count += 1
            return count

        return tick

    a, b = counter(), counter()
    return a(), a(), b()


def case_mutual_recursion():
    def even(n):
        return n == 0 or odd(n - 1)

    def odd(n):
        return n != 0 and even(n - 1)

    return even(101)


def case_a_recursive_flood_fill():
    seen = set()

    def fill(x, y):
        if 0 <= x < 20 and 0 <= y < 20 and (x, y) not in seen:
            seen.add((x, y))
            for dx, dy in ((0, 1), (1, 0), (0, -1), (-1, 0)):
                fill(x + dx, y + dy)

    fill(0, 0)
    return len(seen)


def case_an_unbound_local_falls_back():
    for n in []:
        found = n
    return found


def case_an_unbound_cell_falls_back():
    def read():
        return late

    early = attempt(read)
    late = 1
    return early, read()


def case_an_import_within_a_function():
    import math as maths
    from collections import deque

    return deque([maths.floor(2.5)])


def case_a_shadowed_builtin():
    max = min
    return max(1, 2)


def case_annotations_do_nothing():
    def inner(cells: list[tuple[int, int]], n: int | None = None) -> int:
        total: int = len(cells)
        return total

    return inner([])


def case_the_name_of_a_wrapper_falls_back():
    return doubled(move).__name__


def case_a_map_that_is_drained():
    log = []

    def note(item):
        log.append(item)
        return -item

    return (
        max(map(abs, (3, -7))),
        list(map(note, range(3))),
        sorted(map(len, ["ab", ""])),
        set(map(int, "11")),
        log,
    )


def case_comparisons_that_are_kept_and_tested():
    return [
        (0 <= x < 3 and x != 1 and "yes", x > 1 or x < 0 or None, 0 < x in (1, 2) and x)
        for x in (-1, 0, 1, 2, 2.5)
    ]
