import numpy as np


def attempt(function, *arguments):
    try:
        return function(*arguments)
    except Exception as error:
        return type(error).__name__


def board(dtype=np.uint8):
    return (np.arange(20).reshape(4, 5) * 7 % 6 * 40).astype(dtype)


BOARDS = [board(), board(np.int8), board(bool), board(float)[::-1].T]
AXES = (None, 0, 1, -1)


def case_methods():
    return [
        (a.sum(x), a.mean(axis=x), a.max(x), a.min(x), a.argmax(x), a.argmin(x), a.any(x), a.all(x))
        for a in BOARDS
        for x in AXES
    ]


def case_functions():
    return [
        f(board(), axis=x)
        for f in (
            np.sum,
            np.mean,
            np.max,
            np.min,
            np.amax,
            np.amin,
            np.argmax,
            np.argmin,
            np.any,
            np.all,
            np.count_nonzero,
        )
        for x in AXES
    ]


def case_of_lists():
    return np.sum([1, 2]), np.mean([1, 2]), np.max([[1], [2]]), np.any([]), np.all([]), np.argmin([3, 1.5])


def case_two_axes():
    return board().reshape(2, 2, 5).sum(axis=(1, 2)), (board().reshape(2, 2, 5, 1) > 0).all(axis=(1, 3))


def case_keepdims():
    return board().max(axis=1, keepdims=True)


def case_of_nothing():
    return (
        board()[:0].sum(),
        board()[:0].any(axis=0),
    )


def case_a_float_sum_is_pairwise_falls_back():
    return (np.arange(300) * 0.1).sum(), (np.arange(300) * 0.1).mean()


def case_builtins():
    return sum(board()), sum(board()[0]), max(board()[0]), any(board()[0]), sorted(board()[1])


def case_a_bounding_box():
    mask = board() == 200
    rows, columns = np.flatnonzero(mask.any(axis=1)), mask.any(0).nonzero()[0]
    return int(rows[0]), int(rows[-1]), columns.min(), np.unravel_index(board().argmax(), board().shape)


def case_unique():
    return (
        [(np.unique(a), np.unique(a, return_counts=True)) for a in BOARDS],
        np.unique(board()[:0]),
        np.unique(board()[:, :1] // 100, axis=0),
    )


def case_unique_places():
    return np.unique(board()[1:].ravel(), return_index=True, return_inverse=True, return_counts=True)


def case_bincount():
    return (
        np.bincount(board().ravel() // 40, minlength=8),
        np.bincount([1, 1, 3]).argmax(),
        np.bincount(board()[0, :0]),
    )


def case_cumsum():
    return board().cumsum(), np.cumsum(board()[0] > 0)


def case_cumsum_along_axes():
    return board().cumsum(0).cumsum(axis=1)


def case_diff():
    return np.diff(board()), np.diff(board(bool), axis=0)


def case_sort():
    return np.sort(board()[1]), board()[1].argsort(kind="stable"), np.argsort([3, 1, 2])


def case_sort_of_rows():
    return np.sort(board()), np.sort(board(), axis=0)


def case_array_equal():
    return np.array_equal(board(), board(int)), np.array_equal(board(), board().T), np.array_equal([1], (2,))


def case_array_equal_to_none():
    return np.array_equal(board(), None)


def case_median():
    return np.median(board()), np.median([3, 1, 2])


def case_ptp():
    return np.ptp(board()), np.ptp(board(), axis=0)


def case_prod():
    return np.prod(board().shape), board()[0, 1:].prod()


def case_the_max_of_nothing_falls_back():
    return attempt(board()[:0].max)


def case_the_argmax_of_nothing_falls_back():
    return attempt(np.argmax, board()[:0])


def case_unique_inverse_keeps_the_shape():
    return np.unique(board(), return_inverse=True), np.unique(board() > 0, True, True, axis=0)


def case_medians():
    return [np.median(a) for a in BOARDS]


def case_prod_widens():
    return [np.prod(a[0, 1:]) for a in BOARDS[:3]]
