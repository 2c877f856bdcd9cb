"""Helpers that are called again and again, so that their results are remembered wherever that is safe."""

from collections import defaultdict

import numpy as np

SCALE = [1]
CALLS = []
SHARED = [[0]]


def table(n):
    return {"rows": [[n] * 3 for _ in range(40)], "cells": {(i, n) for i in range(40)}, "name": f"t{n}"}


def aliased(n):
    row = [sum(range(n * 200))]
    return [row, (row,), defaultdict(list, k=row)]


def picture(n):
    whole = np.full((8, 8), n)
    for i in range(8):
        whole[i, i] = i
    return whole, whole[0]


def total(items):
    return sum(item * SCALE[0] for item in items for _ in range(30))


def kinds(items):
    return [type(item).__name__ for item in items for _ in range(30)][::30]


def grown(items):
    for i in range(100):
        items.append(i)
    return len(items)


def longest(rows):
    return max((row for row in rows for _ in range(30)), key=len)


def counted(n):
    CALLS.append(n)
    return sum(range(300))


def shared(n):
    return [SHARED[0] for _ in range(n)]


def first(members):
    return [member for member in members for _ in range(30)][0]


def bumped(a, b):
    a[0] += 1
    seen = [b[0] for _ in range(100)][0]
    a[0] -= 1
    return seen


def case_each_result_is_a_copy_of_its_own():
    results = [table(2) for _ in range(5)]
    for i, result in enumerate(results):
        result["rows"][i][0] = 300
        result["cells"].discard((i, 2))
        result[i] = result.pop("name")
    return results, table(2), list(table(2)["cells"])


def case_results_last_into_a_later_step():
    return table(2)


def case_aliases_within_a_result():
    results = [aliased(3) for _ in range(4)]
    for i, result in enumerate(results):
        result[0].append(i)
        result[2][i].append(i)
    return results


def case_views_within_a_result():
    results = [picture(9) for _ in range(4)]
    for i, (_, top) in enumerate(results):
        top[i] = 1000
    return results


def case_equal_arguments_of_other_types():
    return [kinds(items) for items in ([1, 0], [True, False], [1.0, 0], (1, 0), [1, 0]) * 3]


def case_equal_sets_in_another_order():
    return [first(set(members)) for members in ([0, 8, 16], [16, 8, 0], [8, 0, 16]) * 3]


def case_arguments_that_are_one_object():
    one = [5]
    return [bumped(one, other) for other in ([5], [5], one, [5], one)]


def case_a_helper_that_changes_its_argument():
    lists = [[], [], []]
    return [grown(items) for items in lists], lists


def case_a_helper_that_returns_part_of_its_argument():
    boards = [[[1], [1, 2]] for _ in range(4)]
    return [longest(rows) is rows[1] for rows in boards]


def case_a_helper_that_returns_a_global():
    return [shared(50)[7] is SHARED[0] for _ in range(4)]


def case_a_helper_that_reads_a_global():
    return [total((1, 2, 3)) for _ in range(4)]


def case_the_global_changes():
    before = total((1, 2, 3))
    SCALE[0] = 2
    return before, total((1, 2, 3))


def case_the_global_has_changed():
    return total((1, 2, 3))


def case_a_helper_that_writes_a_global():
    return [counted(1) for _ in range(4)], CALLS[:]


def renewed(turn):
    turn["events"] = []
    return sum(range(3000)), turn["events"]


def swapped(rows):
    rows[0], rows[1] = rows[1], rows[0]
    return sum(range(3000))


def case_a_helper_that_puts_an_equal_container_in_anothers_place():
    turns = [{"events": []} for _ in range(6)]
    return [renewed(turn)[1] is turn["events"] for turn in turns]


def case_a_helper_that_swaps_equal_containers():
    boards = [[[0], [0]] for _ in range(6)]
    return [(rows[0], swapped(rows))[0] is rows[1] for rows in boards]
