import copy

import numpy as np


def block():
    return np.arange(6, dtype=np.int8).reshape(2, 3)


def case_from_lists():
    return (
        np.array([[1, 2], (3, True)]),
        np.array([]),
        np.array([1, 2.5]),
        np.array([True]),
        np.array([block()[0], block()[1]]),
        np.array([np.int8(1), 2]),
        np.array(range(3), dtype=np.uint8),
    )


def case_filled():
    return (
        np.zeros((1, 2)),
        np.ones(2, int),
        np.full((2, 1), 5),
        np.full([2], True),
        np.full(2, block()[0, 1]),
        np.empty((0, 2)),
    )


def case_alike():
    return (
        np.zeros_like(block(), dtype=bool),
        np.ones_like(block()),
        np.full_like(block(), 7),
        np.empty_like(block()).shape,
    )


def case_arange():
    return np.arange(0), np.arange(5, -3, -3), np.eye(2, dtype=int)


def case_facts():
    return (
        block().shape,
        block().ndim,
        block().size,
        np.shape([[1]]),
        np.ndim(3),
        np.copy(block()),
        copy.deepcopy(block()),
        block().tolist(),
    )


def case_reshaping():
    return (
        np.reshape(block(), (3, -1)),
        block().T.reshape(6),
        np.ravel(block().T),
        np.transpose(block()),
        block()[None].transpose(1, 2, 0),
        block().swapaxes(0, 1),
        np.swapaxes(block(), -1, 0),
    )


def case_turns():
    return [np.rot90(block(), k) for k in range(-2, 6)]


def case_flips():
    return (
        np.flip(block()),
        np.flip(block(), 1),
        np.flipud(block()),
        np.fliplr(block()),
        np.flip(block(), (0, 1)),
    )


def case_turns_are_views():
    grid = block()
    np.rot90(grid)[0, 0] = 9
    np.fliplr(grid)[1, 0] = 8
    np.roll(grid, 0, 0)[0, 0] = 7
    np.take(grid, 0, 0)[0] = 7
    return grid


def case_roll():
    return (
        [np.roll(block(), n, axis) for n in (-4, 0, 1) for axis in (None, 0, -1)],
        np.roll(block(), (1, -1), (0, 1)),
        np.roll(block(), 1, (0, 1)),
    )


def case_pad():
    return (
        np.pad(block(), 1),
        np.pad(block(), ((0, 1), (2, 0)), constant_values=-1),
        np.pad(block(), (1, 4), "edge"),
        np.pad(block(), 4, mode="wrap"),
        np.pad(block() > 2, 1, constant_values=False),
    )


def case_scaling_up():
    return (
        np.kron(block(), np.ones((2, 2), int)),
        np.kron(block(), [1, 2]),
        block().repeat(2, 0).repeat(2, axis=1),
        np.repeat(block(), [0, 2], 0),
        np.repeat(3, 2),
    )


def case_tile():
    return np.tile(block(), 2), np.tile(block(), (2, 1)), np.tile([1, 2], (2, 2)), np.tile(block(), 0)


def case_joining():
    return [
        f([block(), block() * 2.0])
        for f in (np.stack, np.vstack, np.hstack, np.concatenate, np.column_stack, np.dstack)
    ], np.stack(np.nonzero(block()), axis=-1)


def case_joining_rows():
    return (
        [f((block()[0], [7, 8, 9])) for f in (np.vstack, np.hstack, np.column_stack)],
        np.append(block(), 1),
        np.append(block(), block(), 1),
    )


def case_coordinates():
    return np.indices((2, 3)), np.meshgrid([1, 2], np.arange(3)), np.meshgrid([1, 2], [3], indexing="ij")


def case_mgrid():
    return np.mgrid[0:2, 1:3]


def case_ogrid():
    return np.ogrid[:2, :3]


def case_dimensions():
    return np.expand_dims(block(), -1), np.ascontiguousarray(block().T), block()[:, np.newaxis]


def case_squeeze():
    return np.squeeze(block()[:1]), block()[:, :1].squeeze()


def case_delete():
    return np.delete(block(), 1, axis=1), np.delete(block(), [0, -1])


def case_a_contiguous_copy_is_written():
    grid = block()
    turned = np.ascontiguousarray(np.rot90(grid))
    turned[0, 0] = 9
    return grid, turned


def case_a_turned_copy_is_written():
    turned = np.rot90(block()).copy()
    turned.ravel()[1] = 9
    return turned


def case_an_edge_with_a_value_falls_back():
    return np.pad(block(), 1, "edge", constant_values=0)


def case_flipping_an_axis_twice():
    return np.flip(block(), (0, -2))


def case_repeats_that_are_not_flat():
    return np.repeat(block(), [[1]])


def case_an_eye_of_negative_size():
    return np.eye(-1)


def case_rolling_along_no_axis_falls_back():
    return np.roll(block(), (), ())
