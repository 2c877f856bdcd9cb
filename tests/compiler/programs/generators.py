def attempt(function, *arguments):
    try:
        return function(*arguments)
    except Exception as error:
        return type(error).__name__


def neighbours(x, y):
    for dx, dy in ((0, 1), (1, 0), (0, -1), (-1, 0)):
        if x + dx >= 0 <= y + dy:
            yield x + dx, y + dy


def noisy(log, count):
    for n in range(count):
        log.append(n)
        yield n
    return "done"


def case_neighbours():
    return list(neighbours(0, 0)), dict(neighbours(1, 1)), (0, 1) in neighbours(0, 0)


def case_consumers_stop_early():
    log = []
    return any(n > 1 for n in noisy(log, 9)), all(noisy(log, 9)), next(n for n in noisy(log, 9) if n), log


def case_zip_takes_one_more_from_the_left():
    log = []
    return list(zip(noisy(log, 9), "ab")), log


def case_resuming_after_break():
    items = noisy([], 5)
    for n in items:
        if n == 1:
            break
    return list(items), list(items), next(items, None), attempt(next, items)


def case_yield_from():
    def walk(tree):
        if isinstance(tree, list):
            for branch in tree:
                yield from walk(branch)
        else:
            yield tree

    return list(walk([1, [2, [], [3]], 4]))


def case_the_first_iterable_is_eager_and_the_rest_lazy():
    row, scale = [1, 2], 1
    scaled = (n * scale for n in row)
    row.append(3)
    row, scale = [], 10
    return list(scaled), attempt(lambda: (n for n in None))


def case_next_of_nothing():
    return next(n for n in range(3) if n > 5)


def case_an_error_ends_a_generator_falls_back():
    items = (6 // n for n in (1, 0, 2))
    return next(items), attempt(next, items), list(items)


def case_map_survives_an_error_falls_back():
    items = map(lambda n: 6 // n, (1, 0, 2))
    return next(items), attempt(next, items), list(items)


def case_try_within_a_generator():
    def safe():
        for n in (1, 0, 2):
            try:
                yield 6 // n
            except ZeroDivisionError:
                yield None

    return list(safe())


def case_one_iterator_twice():
    items = iter(range(7))
    return list(zip(items, items))


def case_extending_from_itself_lazily():
    row = [1]
    row.extend(n for n in (2, 2, 3) if n not in row)
    return row


def case_comprehensions_have_their_own_scope():
    x = 5
    return (
        [[x * y for x in range(y)] for y in range(x) if y if y != 2],
        {x: x for x in [x]},
        {x % 2 for x in range(x)},
        x,
    )


def case_send_falls_back():
    def echo():
        yield (yield 1)

    items = echo()
    return next(items), items.send(2)
