def attempt(function, *arguments):
    try:
        return function(*arguments)
    except Exception as error:
        return type(error).__name__


BOUNDS = (None, -9, -2, 0, 1, 4, 9)


def case_slices():
    return [list(range(5))[a:b:c] for a in BOUNDS for b in BOUNDS for c in (None, 2, -1, -3)]


def case_slice_stores():
    results = []
    for a in BOUNDS:
        for b in BOUNDS:
            row, other = list(range(5)), list(range(5))
            row[a:b] = (7, 8)
            del other[a:b]
            results.append((row, other))
    return results


def case_stepped_slice_stores():
    row = list(range(6))
    row[::2] = "abc"
    row[::-1] = row
    del row[::3]
    return row


def case_slice_objects():
    return [(s.start, s.stop, s.step, "abcde"[s]) for s in (slice(2), slice(1, None, 2))]


def case_indices():
    return [attempt(lambda: [1, 2, 3][i]) for i in (-4, -3, 2, 3, True, 1.0, None)]


def case_methods():
    row = [3, 1]
    row.append(4)
    row.extend(row)
    row.insert(-1, 9)
    row.insert(99, 8)
    row.remove(1)
    row.reverse()
    kept = row.copy()
    found = row.pop(), row.pop(0), row.index(9), row.count(4)
    row.clear()
    return kept, found, row, attempt(row.pop), attempt(row.remove, 1), attempt(row.index, 1)


def case_index_from_a_place():
    return [1, 2, 1].index(1, 1)


def case_repeated_rows_alias():
    grid = [[0] * 2] * 2
    grid[0][0] = 5
    return grid, grid[0] is grid[1]


def case_in_place_operators_alias():
    a = b = [1]
    a += (2,)
    a *= 2
    a = a + [3]
    return a, b


def case_a_row_changes_kind():
    row = [0] * 4
    row[0], row[1], row[2] = 300, True, None
    row.append(-1.5)
    return row


def case_growing_while_iterating():
    queue = [1]
    for n in queue:
        if n < 9:
            queue += [2 * n, 2 * n + 1]
    for n in queue:
        queue.remove(n)
    return queue


def case_sorting_is_stable():
    cells = [(i * 7 % 5, i) for i in range(80)]
    first = sorted(cells, key=lambda c: c[0], reverse=True)
    cells.sort(key=lambda c: (-c[0], c[1] % 2))
    return first, cells


def case_sorting_unlike_things_falls_back():
    return attempt(sorted, [1, None]), attempt(sorted, [(1, "a"), (1, 2)])


def case_extremes():
    return (
        min([], default=None),
        max([1, 1.0]),
        min((3, "a"), (2, "b")),
        max("ab", "cd", key=len),
        attempt(max, []),
    )


def case_comparisons():
    return [(a < b, a == b) for a in ([], [1], [1, 2]) for b in ([1], [1.0, 2], [2])], [1] == (1,)


def case_rotation():
    return [list(row) for row in zip(*[[1, 2, 3], [4, 5, 6]][::-1])], sum([[1], [2]], [])


def case_zip_and_enumerate():
    return list(enumerate("ab", 1)), list(zip()), attempt(lambda: list(zip([1], [], strict=True)))


def case_map_and_filter():
    return (
        list(map(max, [1, 5], [3, 2, 0])),
        list(filter(None, [0, 1, [], "a"])),
        tuple(map(tuple, [[1], []])),
    )


def case_methods_as_values():
    return list(map([5, 6].__getitem__, [1, 0])), list(filter((1,).__contains__, [1, 2])), [1].__contains__(1)


def case_tuples():
    return (
        (1, 2) + (3,),
        (0,) * 3,
        (1, 2, 1).count(1),
        (1, 2).index(2),
        (1, 2, 3)[::-1],
        tuple("ab"),
        (1, 2) < (1, 2, 0),
    )


def case_star_targets():
    first, *middle, (x, [y, *rest]) = 1, 2, 3, (4, "abc")
    return first, middle, x, y, rest, [*middle, *rest], (*"a", 1), {*middle}


def case_unpacking_errors():
    def pair(value):
        a, b = value
        return b, a

    return [attempt(pair, v) for v in ([1], (1, 2, 3), None, "ab", {1: 2, 3: 4}, range(2))]


def case_targets_are_stored_from_the_left():
    row, i = [0, 1, 2], 0
    i, row[i] = 2, 9
    row[0], row[row[0]] = row[1], 7
    return row


def case_a_tuple_is_immutable():
    pair = ([1], 2)
    try:
        pair[0] += [2]
    except TypeError:
        return pair


def case_comprehensions_that_outgrow_and_widen():
    return [
        [i if i != odd else None for i in range(size)]
        for size in (0, 3, 64, 65, 300)
        for odd in (-1, 0, 8, 64)
    ]
