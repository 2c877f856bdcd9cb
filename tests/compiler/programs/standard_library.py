import bisect
import functools
import heapq
import itertools as it
import operator


def attempt(function, *arguments):
    try:
        return function(*arguments)
    except Exception as error:
        return type(error).__name__


NUMBERS = [n * 37 % 11 for n in range(14)]


def case_accumulate():
    return list(it.accumulate(NUMBERS)), list(it.accumulate([], max, initial=1))


def case_chain():
    return list(it.chain([1], "ab")), list(it.chain.from_iterable([[1], [], [2]]))


def case_combinations():
    return [
        (
            list(it.combinations("abc", r)),
            list(it.combinations_with_replacement("ab", r)),
            list(it.permutations("abc", r)),
        )
        for r in range(5)
    ]


def case_product():
    return (
        list(it.product((0, 1), repeat=3)),
        list(it.product("ab", range(2))),
        list(it.product()),
        list(it.product([], [1])),
    )


def case_endless():
    return (
        list(it.islice(it.count(3, -2), 3)),
        list(it.islice(it.cycle("ab"), 1, 8, 3)),
        list(zip(it.repeat(1), "ab")),
        list(it.repeat(1, -1)),
    )


def case_selection():
    return list(it.compress("abc", [1, 0, 1])), [
        list(f(lambda n: n < 5, NUMBERS)) for f in (it.dropwhile, it.takewhile, it.filterfalse)
    ]


def case_runs():
    return [(k, len(list(g))) for k, g in it.groupby("aabccc")], [
        k for k, _ in it.groupby(NUMBERS, key=lambda n: n > 4)
    ]


def case_pairs():
    return (
        list(it.pairwise("abc")),
        list(it.starmap(pow, [(2, 3)])),
        list(it.zip_longest("a", "bcd", fillvalue=0)),
    )


def case_batched():
    return list(it.batched(NUMBERS, 4))


def case_an_iterable_is_taken_at_the_call():
    return [attempt(f, None) for f in (it.accumulate, it.cycle, it.pairwise, it.groupby, it.zip_longest)]


def case_reduce():
    return (
        functools.reduce(operator.or_, NUMBERS),
        functools.reduce(max, [], 0),
        attempt(functools.reduce, max, []),
    )


def case_partial():
    return functools.partial(sorted, reverse=True)(NUMBERS)


def case_cmp_to_key_falls_back():
    return sorted(NUMBERS, key=functools.cmp_to_key(lambda a, b: a % 3 - b % 3))


def case_operators():
    return [f(6, 3) for f in (operator.add, operator.sub, operator.mul, operator.and_, operator.xor)]


def case_comparison_operators():
    return [f(6, 3) for f in (operator.lt, operator.le, operator.eq, operator.ne, operator.gt, operator.ge)]


def case_division_operators():
    return operator.floordiv(-7, 2), operator.mod(-7, 2), operator.neg(1)


def case_getters():
    return (
        operator.itemgetter(1)("ab"),
        operator.itemgetter(1, 0)("ab"),
        operator.attrgetter("stop")(range(3)),
        operator.attrgetter("start", "stop")(range(3)),
    )


def case_heap_layout():
    heap = list(NUMBERS)
    heapq.heapify(heap)
    heapq.heappush(heap, 2.0)
    return (
        heapq.heappop(heap),
        heapq.heapreplace(heap, 6),
        heapq.heappushpop(heap, 3),
        heap,
        attempt(heapq.heappop, []),
    )


def case_best_few():
    return (
        heapq.nsmallest(3, NUMBERS),
        heapq.nlargest(3, NUMBERS, key=lambda n: n % 4),
        heapq.nlargest(0, NUMBERS),
    )


def case_dijkstra():
    best, heap = {}, [(0, (0, 0))]
    while heap:
        cost, (x, y) = heapq.heappop(heap)
        if (x, y) not in best and x < 4 and y < 4:
            best[x, y] = cost
            heapq.heappush(heap, (cost + y, (x + 1, y)))
            heapq.heappush(heap, (cost + 2, (x, y + 1)))
    return best


def case_bisection():
    row = sorted(NUMBERS)
    bisect.insort(row, 4.0)
    return row, bisect.bisect_left(row, 4), bisect.bisect_right(row, 4), bisect.bisect(row, 4, 0, 2)


class Queue:
    push = heapq.heappush


def case_a_builtin_in_a_class_takes_no_self():
    heap = [2]
    Queue().push(heap, 1)
    return heap
