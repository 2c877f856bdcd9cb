"""The parts of numpy that are made of other parts, which are in csrc/runtime/array."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np


def _axis(array: Any, axis: int) -> int:
    if not -array.ndim <= axis < array.ndim:
        raise NotImplementedError("an axis that the array lacks")
    return int(axis % array.ndim)


def _along(array: Any, axis: int, index: Any) -> Any:
    return array[(slice(None),) * _axis(array, axis) + (index,)]


def _numbers(given: Any) -> list[Any]:
    return list(given) if np.ndim(given) else [given]


# Turning and moving.


def flip(m: Any, axis: Any = None) -> Any:
    array = np.asarray(m)
    axes = range(array.ndim) if axis is None else [_axis(array, each) for each in _numbers(axis)]
    if len(axes) > 1 and len(set(axes)) < len(axes):
        raise ValueError
    for each in axes:
        array = _along(array, each, slice(None, None, -1))
    return array


def flipud(m: Any) -> Any:
    return flip(m, 0)


def fliplr(m: Any) -> Any:
    return flip(m, 1)


def swapaxes(a: Any, axis1: int, axis2: int) -> Any:
    array = np.asarray(a)
    order = list(range(array.ndim))
    order[_axis(array, axis1)], order[_axis(array, axis2)] = axis2, axis1
    return array.transpose(order)


def ndarray__swapaxes(self: Any, axis1: int, axis2: int, /) -> Any:
    return swapaxes(self, axis1, axis2)


def rot90(m: Any, k: int = 1) -> Any:
    array = np.asarray(m)
    if array.ndim < 2:
        raise ValueError
    turned = swapaxes(array, 0, 1) if k % 2 else array
    return turned[:: -1 if k % 4 in (1, 2) else 1, :: -1 if k % 4 in (2, 3) else 1]


def roll(a: Any, shift: Any, axis: Any = None) -> Any:
    array = np.asarray(a)
    if axis is None:
        return roll(array.flatten(), shift, 0).reshape(array.shape)
    shifts, axes = _numbers(shift), _numbers(axis)
    if not shifts or not axes:
        raise NotImplementedError("roll() along no axis")
    if len(shifts) != len(axes):
        shifts, axes = shifts * len(axes), axes * len(shifts)
        if len(_numbers(shift)) > 1 and len(_numbers(axis)) > 1:
            raise ValueError
    for distance, each in zip(shifts, axes):
        cut = -int(distance) % (array.shape[each] or 1)
        array = np.concatenate([_along(array, each, slice(cut, None)), _along(array, each, slice(cut))], each)
    return array


def take(a: Any, indices: Any, axis: int | None = None) -> Any:
    if np.asarray(indices).dtype == bool:
        raise NotImplementedError("take() with bools")
    if isinstance(indices, tuple):
        indices = list(indices)
    return np.asarray(a).flatten()[indices] if axis is None else _along(np.array(a), axis, indices)


def delete(arr: Any, obj: Any, axis: int | None = None) -> Any:
    array = np.ravel(arr) if axis is None else np.asarray(arr)
    if isinstance(obj, (bool, np.bool)):
        raise NotImplementedError("delete() at a bool")
    is_kept = np.ones(array.shape[_axis(array, axis or 0)], bool)
    is_kept[list(obj) if isinstance(obj, tuple) else obj] = False
    return _along(array, axis or 0, np.nonzero(is_kept)[0])


def squeeze(a: Any) -> Any:
    array = np.asarray(a)
    if array.size == 1:
        raise NotImplementedError("an array of no dimensions")
    return array[tuple([0 if extent == 1 else slice(None) for extent in array.shape])]


def ndarray__squeeze(self: Any, /) -> Any:
    return squeeze(self)


def copyto(dst: Any, src: Any, *, where: Any = True) -> None:
    source, mask = np.asarray(src), np.asarray(where)
    is_int = isinstance(src, int) and dst.dtype != bool
    if mask.dtype != bool or not (is_int or source.dtype == dst.dtype):
        raise NotImplementedError("copyto() between dtypes")
    dst[...] = np.where(mask, np.full(dst.shape, src, dst.dtype), dst)


# Growing and joining.


def repeat(a: Any, repeats: Any, axis: int | None = None) -> Any:
    array = np.asarray(a).flatten() if axis is None else np.asarray(a)
    counts = np.full(array.shape[axis or 0], repeats, int).tolist()
    if min(counts, default=0) < 0 or np.ndim(repeats) > 1:
        raise ValueError
    return _along(
        array, axis or 0, [index for index, count in enumerate(counts) for _ in range(count)]
    ).copy()


def ndarray__repeat(self: Any, /, repeats: Any, axis: int | None = None) -> Any:
    return repeat(self, repeats, axis)


def _with_dimensions(a: Any, count: int) -> Any:
    array = np.asarray(a)
    return array[(None,) * (count - array.ndim)] if count > array.ndim else array


def tile(A: Any, reps: Any) -> Any:
    counts = _numbers(reps)
    array = _with_dimensions(A, len(counts)).copy()
    for axis, count in enumerate(counts, array.ndim - len(counts)):
        if count < 0:
            raise ValueError
        array = _along(array, axis, list(range(array.shape[axis])) * count).copy()
    return array


def kron(a: Any, b: Any) -> Any:
    dimensions = max(np.ndim(a), np.ndim(b))
    left, right = _with_dimensions(a, dimensions), _with_dimensions(b, dimensions)
    if not np.ndim(a) or not np.ndim(b):
        raise NotImplementedError("kron() of a scalar")
    blocks = tile(right, left.shape)
    for axis in range(dimensions):
        left = repeat(left, right.shape[axis], axis)
    return left * blocks


def pad(array: Any, pad_width: Any, mode: str = "constant", **options: Any) -> Any:
    padded, is_plain = np.array(array), not options
    constant_values = options.pop("constant_values", 0)
    if options:
        raise NotImplementedError("these options for padding")
    widths = np.full((padded.ndim, 2), pad_width)
    if widths.dtype != int or widths.min() < 0 or not padded.size or np.ndim(constant_values):
        raise NotImplementedError("this padding")
    for axis, (before, after) in enumerate(widths.tolist()):
        size = padded.shape[axis]
        if mode == "constant":
            shapes = [(*padded.shape[:axis], width, *padded.shape[axis + 1 :]) for width in (before, after)]
            first, last = [np.full(shape, constant_values, padded.dtype) for shape in shapes]
            padded = np.concatenate([first, padded, last], axis)
        elif mode in ("edge", "wrap") and is_plain:
            places = range(-before, size + after)
            padded = _along(
                padded, axis, [i % size if mode == "wrap" else min(max(i, 0), size - 1) for i in places]
            )
        else:
            raise NotImplementedError("this mode of padding")
    return padded


def expand_dims(a: Any, axis: int) -> Any:
    array = np.asarray(a)
    return array[(slice(None),) * _axis(array[None], axis) + (None,)]


def stack(arrays: Any, axis: int = 0) -> Any:
    return np.concatenate([expand_dims(arrays[i], axis) for i in range(len(arrays))], axis)


def vstack(tup: Any) -> Any:
    return np.concatenate([_with_dimensions(tup[i], 2) for i in range(len(tup))], 0)


def hstack(tup: Any) -> Any:
    parts = [_with_dimensions(tup[i], 1) for i in range(len(tup))]
    return np.concatenate(parts, 0 if parts and parts[0].ndim == 1 else 1)


def dstack(tup: Any) -> Any:
    parts = [_with_dimensions(tup[i], 2) for i in range(len(tup))]
    return np.concatenate([part[:, :, None] if part.ndim == 2 else part for part in parts], 2)


def column_stack(tup: Any) -> Any:
    return np.concatenate([part if np.ndim(part) > 1 else _with_dimensions(part, 2).T for part in tup], 1)


def append(arr: Any, values: Any, axis: int | None = None) -> Any:
    return np.concatenate([np.ravel(arr), np.ravel(values)] if axis is None else [arr, values], axis or 0)


# Coordinates.


def ndindex(*shape: Any) -> Iterator[Any]:
    extents = shape[0] if len(shape) == 1 and isinstance(shape[0], tuple) else shape
    if min(extents, default=0) < 0:
        raise ValueError
    return itertools.product(*[range(extent) for extent in extents])


def ndenumerate(arr: Any) -> Iterator[Any]:
    array = np.asarray(arr)
    return ((index, array[index]) for index in ndindex(array.shape))


def indices(dimensions: Any) -> Any:
    shape = tuple(dimensions)
    ramps = [
        np.arange(extent)[(slice(None),) + (None,) * (len(shape) - 1 - i)] for i, extent in enumerate(shape)
    ]
    return stack([np.full(shape, ramp) for ramp in ramps])


def ogrid__getitem(key: Any) -> Any:
    if not isinstance(key, tuple):
        raise NotImplementedError("a grid of one slice")
    ramps = [np.arange(part.start or 0, part.stop, 1 if part.step is None else part.step) for part in key]
    return tuple(
        [ramp[(None,) * i + (slice(None),) + (None,) * (len(key) - 1 - i)] for i, ramp in enumerate(ramps)]
    )


def mgrid__getitem(key: Any) -> Any:
    ramps = ogrid__getitem(key)
    return stack([np.full([each.size for each in ramps], ramp) for ramp in ramps])


def meshgrid(x: Any, y: Any, /, *, indexing: str = "xy") -> Any:
    if indexing not in ("xy", "ij"):
        raise ValueError
    across, down = np.ravel(x), np.ravel(y)
    if indexing == "ij":
        return np.full((across.size, down.size), across[:, None]), np.full((across.size, down.size), down)
    return np.full((down.size, across.size), across), np.full((down.size, across.size), down[:, None])


def ix_(rows: Any, columns: Any, /) -> Any:
    down, across = np.asarray(rows), np.asarray(columns)
    if down.dtype != int or across.dtype != int or down.ndim != 1 or across.ndim != 1:
        raise NotImplementedError("ix_() of what is not two lists of ints")
    return down[:, None], across[None, :]


def argwhere(a: Any) -> Any:
    return np.transpose(stack(np.nonzero(a)))


def flatnonzero(a: Any) -> Any:
    return np.nonzero(np.asarray(a).flatten())[0]


def unravel_index(indices: Any, shape: Any) -> Any:
    rest, coordinates = np.asarray(indices) + np.int64(0), []
    for extent in _numbers(shape)[::-1]:
        coordinates.append(rest % extent)
        rest = rest // extent
    if np.any(rest) or np.asarray(rest).dtype != int:
        raise NotImplementedError("an index outside the shape")
    return tuple(coordinates[::-1])


def eye(N: int, *, dtype: Any = float) -> Any:
    if N < 0:
        raise ValueError
    return (np.arange(N)[:, None] == np.arange(N)).astype(dtype)


# Values.


def array_equal(a1: Any, a2: Any) -> bool:
    if a1 is None or a2 is None:
        return a1 is a2
    first, second = np.asarray(a1), np.asarray(a2)
    return first.shape == second.shape and bool(np.all(first == second))


def count_nonzero(a: Any, axis: Any = None) -> Any:
    if axis is None and not COUNTS_ARE_NUMPY_INTS:
        return int(np.sum(np.asarray(a) != 0))
    return np.sum(np.asarray(a) != 0, axis)


COUNTS_ARE_NUMPY_INTS = not isinstance(np.count_nonzero([1]), int)


def amax(a: Any, axis: Any = None) -> Any:
    return np.max(a, axis)


def amin(a: Any, axis: Any = None) -> Any:
    return np.min(a, axis)


def clip(a: Any, a_min: Any, a_max: Any) -> Any:
    array = np.asarray(a)
    if array.dtype == np.uint8:
        # numpy drops a Python int that is beyond the dtype on its own side.
        a_min = None if type(a_min) is int and a_min < 0 else a_min
        a_max = None if type(a_max) is int and a_max > 255 else a_max
    raised = array[None].copy()[0] if a_min is None else np.maximum(array, a_min)
    return raised if a_max is None else np.minimum(raised, a_max)


def ndarray__clip(self: Any, /, min: Any = None, max: Any = None) -> Any:
    return clip(self, min, max)


def sign(x: Any, /) -> Any:
    array = np.asarray(x)
    if array.dtype == bool:
        raise NotImplementedError("the sign of a bool")
    return np.where(array > 0, 1, np.where(array < 0, -1, 0))[None].astype(array.dtype)[0]


def mod(x1: Any, x2: Any, /) -> Any:
    return _operand(x1, x2) % x2


def floor_divide(x1: Any, x2: Any, /) -> Any:
    return _operand(x1, x2) // x2


def equal(x1: Any, x2: Any, /) -> Any:
    return _operand(x1, x2) == x2


def not_equal(x1: Any, x2: Any, /) -> Any:
    return _operand(x1, x2) != x2


def bitwise_and(x1: Any, x2: Any, /) -> Any:
    return _operand(x1, x2) & x2


def bitwise_or(x1: Any, x2: Any, /) -> Any:
    return _operand(x1, x2) | x2


def bitwise_xor(x1: Any, x2: Any, /) -> Any:
    return _operand(x1, x2) ^ x2


def _operand(first: Any, second: Any) -> Any:
    """A Python number stays one beside an array, so that it takes the array's dtype."""
    if isinstance(second, (np.ndarray, np.generic)) and isinstance(first, (int, float)):
        return first
    return np.asarray(first)


def square(x: Any, /) -> Any:
    array = np.asarray(x)
    if array.dtype == bool:
        raise NotImplementedError("the square of a bool")
    return array * array


def outer(a: Any, b: Any) -> Any:
    return np.ravel(a)[:, None] * np.ravel(b)


def matmul(x1: Any, x2: Any, /) -> Any:
    left, right = np.asarray(x1), np.asarray(x2)
    if left.ndim not in (1, 2) or right.ndim not in (1, 2) or left.shape[-1] != right.shape[0]:
        raise NotImplementedError("a product of these shapes")
    products = left * right if right.ndim == 1 else left[..., None] * right
    if products.dtype == float:
        raise NotImplementedError("a product of matrices of floats")
    return np.sum(products[None], left.ndim).astype(products.dtype)[0]


def dot(a: Any, b: Any) -> Any:
    return matmul(a, b)


def ndarray__dot(self: Any, b: Any, /) -> Any:
    return matmul(self, b)


def prod(a: Any) -> Any:
    array = np.asarray(a)
    if array.dtype == float:
        raise NotImplementedError("a product of floats")
    total = np.ones(1, array.dtype).sum()
    for factor in array.flatten():
        total = total * factor
    return total


def ndarray__prod(self: Any, /) -> Any:
    return prod(self)


def ptp(a: Any, axis: Any = None) -> Any:
    return np.max(a, axis) - np.min(a, axis)


def median(a: Any) -> Any:
    values = sort(np.ravel(a))
    return np.mean(values[(values.size - 1) // 2 : values.size // 2 + 1])


def diff(a: Any, *, axis: int = -1) -> Any:
    array = np.asarray(a)
    later, earlier = _along(array, axis, slice(1, None)), _along(array, axis, slice(-1))
    return later != earlier if array.dtype == bool else later - earlier


def sort(a: Any, axis: int = -1) -> Any:
    array = np.array(a)
    lines = swapaxes(array, axis, -1)
    for index in ndindex(lines.shape[:-1]):
        line = lines[index]
        line[:] = line[np.argsort(line, kind="stable")]
    return array


def unique(
    ar: Any,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
) -> Any:
    array = np.asarray(ar)
    if axis is not None and (axis != 0 or array.ndim != 2 or not array.size):
        raise NotImplementedError("unique() along this axis")
    counts: dict[Any, int] = {}
    items = array.flatten().tolist() if axis is None else [tuple(row) for row in array.tolist()]
    for value in items:
        counts[value] = counts.get(value, 0) + 1
    values = sorted(counts)
    results = [np.array(values, array.dtype)]
    if return_index:
        results.append(np.array([items.index(value) for value in values], int))
    if return_inverse:
        ranks = {value: rank for rank, value in enumerate(values)}
        inverse = np.array([ranks[item] for item in items], int)
        results.append(inverse.reshape(array.shape) if axis is None else inverse)
    if return_counts:
        results.append(np.array([counts[value] for value in values], int))
    return tuple(results) if len(results) > 1 else results[0]
