from collections import Counter, OrderedDict, defaultdict, deque


def attempt(function, *arguments):
    try:
        return function(*arguments)
    except Exception as error:
        return type(error).__name__


def case_order_after_removal():
    table = {n: n * n for n in range(20)}
    for n in range(0, 20, 3):
        del table[n]
    table[3], table[1] = "back", "same place"
    return table, table.popitem(), list(reversed(table)), next(iter(table))


def case_constructors():
    return (
        dict(a=1),
        dict([(1, 2)], b=3),
        dict(zip("ab", range(2))),
        dict.fromkeys("aba", 0),
        {**{1: 2}, 1: 3},
        {1: 2} | {0: 1},
    )


def case_methods():
    table = {"a": 1}
    table.setdefault("b", []).append(1)
    table.update({"c": 2}, d=3)
    table |= [("e", 4)]
    kept = table.copy()
    found = table.get("z"), table.get("z", 0), table.pop("a"), table.pop("z", None), attempt(table.pop, "z")
    table.clear()
    return kept, found, attempt(table.popitem)


def case_views_are_live():
    table = {1: 2}
    keys, values, items = table.keys(), table.values(), table.items()
    table[3] = 4
    return len(keys), 4 in values, (3, 4) in items, sorted(items), keys == {1, 3}, list(reversed(items))


def case_growing_while_iterating_falls_back():
    table = {1: 2}
    for key in table:
        table[key + 1] = 0


def case_unhashable_keys():
    return attempt(lambda: {[1]: 2}), attempt({}.get, [1]), attempt(lambda: (1, []) in {1})


def case_equality():
    return {1: 2, 3: 4} == {3: 4, 1: 2}, {1: [2]} != {1: [2]}, frozenset({1: 2}.items())


def case_methods_as_keys():
    table = {"a": 2, "b": 5}
    return (
        max(table, key=table.get),
        min(table, key=table.__getitem__),
        list(filter(table.__contains__, "az")),
    )


def case_a_new_closure_in_the_state_falls_back():
    return defaultdict(lambda: 1)


def case_a_list_and_an_empty_dict_are_both_stored():
    return [1], {}, set(), [[1], {}]


def case_defaultdict():
    groups, nested = defaultdict(list), defaultdict(lambda: defaultdict(int))
    for n in range(5):
        groups[n % 2].append(n)
        nested[n % 2][n % 3] += 1
    return (
        groups,
        dict(nested),
        groups.get(7),
        7 in groups,
        dict(groups),
        groups.copy()[9],
        attempt(lambda: defaultdict()[1]),
    )


def case_counter():
    counts = Counter("abracadabra")
    counts.update("zz")
    counts.subtract({"a": 6})
    return (
        counts,
        counts["q"],
        counts.most_common(2),
        counts.most_common(),
        list(counts.elements()),
        counts.total(),
    )


def case_counter_arithmetic():
    return [(a + b, a - b, a & b, a | b) for a, b in [(Counter("aabc"), Counter("abbd"))]]


def case_counter_equality():
    return Counter(a=1, b=0) == Counter("a"), Counter("ab") == {"a": 1, "b": 1}


def case_ordered_dict():
    table = OrderedDict.fromkeys("abcd")
    table.move_to_end("a")
    table.move_to_end("d", last=False)
    return table.popitem(last=False), table.popitem(), table, table == OrderedDict(c=None, b=None)


def case_deque():
    queue = deque([1, 2])
    queue.appendleft(0)
    queue.extend([3, 4])
    queue.extendleft([8, 9])
    queue.rotate(-9)
    queue.remove(3)
    queue.reverse()
    queue[1] = 7
    kept = queue.copy()
    found = (
        queue.pop(),
        queue.popleft(),
        queue[-1],
        queue.index(7),
        queue.count(7),
        7 in queue,
        list(reversed(queue)),
    )
    queue.clear()
    return kept, found, attempt(queue.popleft)


def case_bounded_deque():
    trail = deque(range(5), maxlen=3)
    trail.append(9)
    trail.appendleft(0)
    return trail, trail.maxlen, trail == deque([0, 3, 4])


def case_set_comparisons():
    return [
        (a <= b, a < b, a >= b, a == b, a.issubset(b), a.issuperset(b))
        for a in (set(), {1}, frozenset({1, 2}))
        for b in ({1}, {2})
    ]


def case_set_updates():
    cells = {1, 2, 3}
    cells.update([4], (5,))
    cells.intersection_update(range(2, 9))
    cells.difference_update([3])
    cells.symmetric_difference_update([4, 7])
    cells.remove(2)
    kept = cells.copy()
    cells.clear()
    return kept, attempt(cells.remove, 1), attempt(cells.pop), kept.__contains__(5)


def case_frozensets():
    a = frozenset({1, 2})
    return (
        a.union([3]),
        a.intersection([2]),
        a.difference([2]),
        a.symmetric_difference([0]),
        a.copy(),
        a.isdisjoint([3]),
        a.__contains__(1),
        {a: 1}[frozenset([2, 1])],
        {1, 2} in {a},
    )


def case_union_of_many():
    return set().union(*[{1}, {2}]), set.intersection(*[{1, 2}, {2}])
