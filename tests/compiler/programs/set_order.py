import copy

GLOBAL_CELLS = {(x * 7 % 23, x * 5 % 17) for x in range(90)}
GLOBAL_CELLS -= {(x, x) for x in range(20)}


def cells(count, seed):
    return [((i * seed * 37 + seed) % 61 - 9, (i * i + seed * 11) % 43) for i in range(count)]


SIZES = (0, 1, 4, 5, 6, 19, 20, 77, 400)


def case_growth():
    return [list(set(cells(size, seed))) for size in SIZES for seed in (1, 2)]


def case_members_of_each_kind():
    return list(
        {None, True, -1, -2, 2**61, 2.5, "door", (), ("a", 1), (1, 2, 3), frozenset({1, 2}), -(2**70)}
    )


def case_constant_displays():
    return list({16, 8, 0, 24}), [n for n in {33, 1, 9, 17, 25}], list({(0, 1), (1, 0), (0, -1), (-1, 0)})


def case_operators():
    orders = []
    for left in SIZES:
        for right in SIZES:
            a, b = set(cells(left, 3)), set(cells(right, 3) + cells(right // 2, 5))
            orders.append([list(a | b), list(a & b), list(a - b), list(a ^ b), list(frozenset(b) - a)])
    return orders


def case_operators_in_place():
    orders = []
    for left in SIZES:
        for right in SIZES:
            a, b = set(cells(left, 3)), set(cells(right, 3))
            a -= b
            orders.append(list(a))
            a |= set(cells(right, 7))
            orders.append(list(a))
            a ^= b
            orders.append(list(a))
            a &= set(cells(left, 7))
            orders.append(list(a))
    return orders


def case_methods_with_other_iterables():
    orders = []
    for size in SIZES:
        a, others = set(cells(40, 3)), cells(size, 3)
        for other in (others, dict.fromkeys(others), tuple(others)):
            orders += [list(a.union(other, others)), list(a.intersection(other)), list(a.difference(other))]
            orders += [list(a.symmetric_difference(other)), list(set(other)), a.isdisjoint(other)]
    return orders


def case_tombstones_and_pop():
    members, seen = set(cells(30, 2)), []
    for cell in cells(60, 2):
        members.discard(cell)
        members.add((cell[1], cell[0]))
        if cell[0] % 5 == 0:
            seen.append(members.pop())
    return seen, list(members), list(members.copy()), list(copy.deepcopy(members))


def case_dict_views():
    orders = []
    for size in SIZES:
        keys, other = dict.fromkeys(cells(size, 3)).keys(), set(cells(20, 3))
        orders += [
            list(keys - other),
            list(other - keys),
            list(keys | other),
            list(keys & other),
            list(keys ^ other),
        ]
    return orders


def case_a_global_keeps_its_table():
    return list(GLOBAL_CELLS), list(GLOBAL_CELLS | {(99, 99)}), list(set(GLOBAL_CELLS))


def case_order_by_address_falls_back():
    return len([function for function in {cells, case_growth}])
