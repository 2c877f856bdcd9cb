import numpy as np


def attempt(function, *arguments):
    try:
        return function(*arguments)
    except Exception as error:
        return type(error).__name__


def board():
    return (np.arange(20).reshape(4, 5) * 7 % 6).astype(np.int8)


def case_cells():
    return (
        [attempt(lambda: board()[y, x]) for y in (-5, -1, 0, 4) for x in (1, -5)],
        board()[1][2],
        board()[(1, 2)],
    )


def case_slices():
    return (
        [board()[a:b, ::c] for a in (None, -1, 2) for b in (None, 1, 9) for c in (1, -2)],
        board()[:, 1],
        board()[..., None],
        board()[None, 1],
    )


def case_views_write_through():
    grid = board()
    window = grid[1:3, 1:]
    window[0] = 9
    window.T[1, 1] = 8
    grid[3][::2] += 1
    grid.reshape(-1)[0] = 7
    grid.ravel()[1] = 7
    grid.flatten()[2] = 7
    window.copy().fill(0)
    np.asarray(grid)[0, 4] = -1
    np.array(grid)[0, 3] = -1
    return grid, window


def case_overlapping_copies():
    grid = board()
    grid[1:] = grid[:-1]
    grid[:, :-1] += grid[:, 1:]
    grid[:] = grid[::-1]
    grid[0], grid[1] = grid[1], grid[0]
    return grid


def case_masks():
    grid = board()
    grid[grid == 1] = 9
    grid[(grid > 2) & ~(grid == 9)] -= 1
    grid[1:3][grid[:2] == 0] = 7
    return grid, grid[grid > 3], grid[grid[:, 0] > 0], grid[:, grid[0] > 1], grid[grid > 99]


def case_stamping_a_sprite():
    grid, sprite = board(), np.array([[-1, 8], [9, -1]])
    grid[1:3, 2:4][sprite >= 0] = sprite[sprite >= 0]
    grid[:2, :2] = np.where(sprite < 0, grid[:2, :2], sprite)
    grid[3, :2] = [6, 7]
    grid[2:, 3:] = ((1, 2), (3, 4))
    return grid


def case_fancy_reads():
    return (
        board()[[0, -1], [1, 2]],
        board()[[2, 0]],
        board()[1:, [0, 0]],
        board()[np.ix_([0, 2], [1, 3])],
        np.arange(10, 16)[board()],
        board()[[]],
    )


def case_fancy_writes():
    grid = board()
    ys, xs = np.where(grid == 1)
    grid[ys, xs - 1] = 9
    grid[[0, 0], [2, 2]] += 1
    grid[[1, 2]] = grid[[2, 1]]
    grid[tuple(np.argwhere(grid == 0).T)] = 8
    return grid


def case_a_sprite_off_the_edge_falls_back():
    grid = board()
    try:
        grid[3:5, :2] = np.ones((2, 2))
    except ValueError:
        return grid


def case_a_value_too_wide_falls_back():
    grid = board()
    grid[0, 0] = 300
    return grid


def case_stores_convert():
    grid, mask = board(), np.zeros(2, bool)
    grid[0, 0], grid[0, 1], grid[0, 2], mask[0] = 2.9, True, np.int64(5), 7
    grid[1] = np.arange(5) * 100
    return grid, mask


def case_iteration():
    return (
        [list(row) for row in board()],
        [(y, x) for y, x in np.argwhere(board() == 0)],
        list(zip(*np.nonzero(board() > 4))),
        list(reversed(board()[0])),
    )


def case_scalars_as_indices_and_keys():
    n = board()[0, 2]
    return (
        "abc"[n],
        list(range(n)),
        {2: "found"}[n],
        n in (1, 2),
        (n, n) in {(2, 2)},
        [0] * n,
        list(set(board()[1])),
        f"{n} {n:02d}",
        isinstance(n, int),
        isinstance(n, np.integer),
    )


def case_membership():
    return 5 in board(), 9 in board()[0], len(board()), isinstance(board(), np.ndarray)


def case_truth():
    return bool(board()[:1, 0]), attempt(bool, board())


def case_flat_falls_back():
    return list(board().flat), board().flat[7]


def case_bytes_as_a_key():
    return {board().tobytes(): 1}[board().tobytes()]


def case_ndindex():
    return list(np.ndindex(2, 2)), list(np.ndindex((1, 2))), list(np.ndenumerate(board()[:2, :1]))


def case_take():
    return np.take(board(), [1, 7]), np.take(board(), [1], axis=1), np.take(board(), 3)


def case_copyto():
    grid = board()
    np.copyto(grid[:2], grid[2:], where=grid[2:] > 2)
    return grid


def case_argwhere_is_indexed():
    found = np.argwhere(board() == 5)
    y, x = found[0]
    return (
        y,
        x,
        found.min(axis=0),
        found[:, 1].max(),
        found.tolist(),
        np.argwhere(board() == 9),
        set(map(tuple, found)),
    )


def case_item_at():
    return board().item(7)


def case_take_by_a_tuple():
    return np.take(board(), (1, 7)), np.take(board(), (1, 2), axis=1)
