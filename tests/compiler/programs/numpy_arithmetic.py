import numpy as np


def attempt(function, *arguments):
    try:
        return function(*arguments)
    except Exception as error:
        return type(error).__name__


TYPES = (np.uint8, np.int8, np.uint16, np.int16, np.uint32, np.int32, np.int64)


def row(dtype=int):
    return np.array([0, 1, -3, 100, 127, -128]).astype(dtype)


def case_wrap_around():
    return [(a + a, a * a, a - 100, -a, ~a, abs(a), a << 2, a >> 1, a**2) for a in map(row, TYPES)]


def case_promotion():
    return [(row(a) + row(b), row(a) < row(b), row(a) & row(b)) for a in (*TYPES, bool) for b in TYPES]


def case_division():
    return (
        [(a // 7, a % 7, a / 2, a * 0.5, 100 - a) for a in map(row, (*TYPES, float))],
        row() // -7,
        row() % -7,
    )


def case_scalars():
    return [
        (
            n + 100,
            n * n,
            n - t(101),
            n // 3,
            n / 8,
            -n,
            n == 100,
            n > -1,
            n + 0.5,
            n.item(),
            n.tolist(),
            int(n),
            float(n),
        )
        for t in TYPES
        for n in [t(100)]
    ]


def case_scalar_builtins():
    return [
        (abs(n), max(n, 3), min(n, 3), round(n), divmod(n, 2), sum([n, n]), bool(n), str(n))
        for n in row(np.int8)
    ]


def case_uint64():
    return np.uint64(5) + 1, np.uint64(5).item(), np.uint64(5).tolist(), np.arange(3, dtype=np.uint64) << 4


def case_float_scalars():
    return [
        (a * 2, a // 1, round(a), int(a), round(a, 1), a.item(), a.tolist(), isinstance(a, float))
        for a in [np.float64(2.5)]
    ]


def case_bool_scalars():
    return [
        (a + a, ~a, a & True, a is True, a == 1, a + 1, a.any(), a.all(), a.item(), a.tolist())
        for a in (np.bool_(1), np.False_)
    ]


def case_bool_arrays():
    return [(a + a, a * 3, a ^ True, ~a, a | a[::-1], a.astype(int)) for a in [row(bool)]]


def case_a_python_int_too_wide_falls_back():
    return row(np.uint8) + -1


def case_comparing_with_a_wide_int():
    return row(np.uint8) == -1, row(np.int8) < 300


def case_broadcasting():
    return row()[:, None] + row()[:2], row()[:2] + (1, 2), [1, 2] * row()[:2], row()[:2] == [0, 2]


def case_shapes_that_do_not_broadcast():
    return row() + row()[:2]


def case_in_place():
    a = b = row(np.int8)
    a += 100
    a *= row()
    a //= 3
    a ^= 1
    return b


def case_where():
    return (
        np.where(row() > 0, row(np.int8), 0),
        np.where(row(), 1, 0.5),
        np.where(row() > 0, True, False),
        np.where(row()),
    )


def case_isin():
    return (
        np.isin(row(), [1, 100]),
        np.isin(row(), (0,), invert=True),
        np.isin(row(), []),
        np.isin(row(), row()[:2]),
    )


def case_isin_a_set_falls_back():
    return np.isin(row(), {0, 1})


def case_functions():
    return [
        f(row(np.int8), 2)
        for f in (
            np.maximum,
            np.minimum,
            np.add,
            np.subtract,
            np.multiply,
            np.logical_and,
            np.logical_or,
            np.logical_xor,
        )
    ]


def case_functions_of_one():
    return (
        [f(row()) for f in (np.abs, np.absolute, np.logical_not, np.sign, np.square)],
        np.sign(-4),
        np.abs(-2),
        np.sign(-0.5),
    )


def case_operators_by_name():
    return [
        f(row(), 2)
        for f in (
            np.mod,
            np.floor_divide,
            np.equal,
            np.not_equal,
            np.bitwise_and,
            np.bitwise_or,
            np.bitwise_xor,
        )
    ]


def case_rounding():
    return (
        [f(row() / 2) for f in (np.floor, np.ceil, np.rint, np.round)],
        (row() / 2).round().astype(int),
        np.sqrt(abs(row())),
    )


def case_clip():
    return (
        np.clip(row(np.int8), 0, 63),
        row().clip(0),
        row().clip(max=1),
        np.clip(70, 0, 63),
        np.clip(row(), 0.5, 2),
    )


def case_clip_to_wide_bounds():
    return np.clip(row(np.uint8), -1, 300)


def case_dtypes():
    return (
        row(np.uint8).dtype == np.uint8,
        np.zeros(1, row().dtype),
        np.zeros(1, "uint8"),
        row().astype("int16"),
        row().astype(int, copy=False),
    )


def case_dot():
    return np.dot(row(), row()), np.outer(row()[:2], row(np.int8))


def case_a_turn_by_matrix():
    return np.array([[0, -1], [1, 0]]) @ np.array([2, 3])


def case_float32_falls_back():
    return row(np.float32) / 3


def case_dot_wraps():
    return [
        (a.dot(a), np.dot(a.reshape(2, 3), a.reshape(3, 2)), np.matmul(a[:2], a.reshape(2, 3)))
        for a in map(row, (np.int8, np.uint8, bool))
    ]


def case_operators_by_name_on_numbers():
    return (
        np.mod(7, 3),
        np.mod(7, np.uint8(3)),
        np.equal([1, 2], 1),
        np.bitwise_and(6, row(np.int8)),
        np.square(3),
        np.clip(np.uint8(3), -1, 300),
    )
