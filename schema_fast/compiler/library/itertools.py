from collections.abc import Iterator
from typing import Any


def accumulate(iterable: Any, func: Any = None, *, initial: Any = None) -> Iterator[Any]:
    return _totals(iter(iterable), func, initial)


def _totals(items: Iterator[Any], func: Any, total: Any) -> Iterator[Any]:
    has_total = total is not None
    if has_total:
        yield total
    for item in items:
        total = item if not has_total else total + item if func is None else func(total, item)
        has_total = True
        yield total


def batched(iterable: Any, n: int) -> Iterator[Any]:
    if len(range(n)) < 1:
        raise ValueError
    return _batches(iter(iterable), n)


def _batches(items: Iterator[Any], size: int) -> Iterator[Any]:
    while batch := tuple(islice(items, size)):
        yield batch


def chain(*iterables: Any) -> Iterator[Any]:
    return chain__from_iterable(iterables)


def chain__from_iterable(iterables: Any, /) -> Iterator[Any]:
    return (item for iterable in iterables for item in iterable)


def _choices(
    pool: tuple[Any, ...], size: int, start: int, gap: int, chosen: tuple[Any, ...]
) -> Iterator[Any]:
    if size < 0:
        raise NotImplementedError("a negative number of items")
    if not size:
        yield chosen
        return
    for index in range(start, len(pool) - (size - 1) * gap):
        if size == 1:
            yield (*chosen, pool[index])
        else:
            yield from _choices(pool, size - 1, index + gap, gap, (*chosen, pool[index]))


def combinations(iterable: Any, r: int) -> Iterator[Any]:
    return _choices(tuple(iterable), r, 0, 1, ())


def combinations_with_replacement(iterable: Any, r: int) -> Iterator[Any]:
    return _choices(tuple(iterable), r, 0, 0, ())


def compress(data: Any, selectors: Any) -> Iterator[Any]:
    return (item for item, is_selected in zip(data, selectors) if is_selected)


def count(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    while True:
        yield start
        start = start + step


def cycle(iterable: Any, /) -> Iterator[Any]:
    return _cycled(iter(iterable))


def _cycled(items: Iterator[Any]) -> Iterator[Any]:
    seen = []
    for item in items:
        seen.append(item)
        yield item
    while seen:
        yield from seen


def dropwhile(predicate: Any, iterable: Any, /) -> Iterator[Any]:
    return _after_dropping(predicate, iter(iterable))


def _after_dropping(predicate: Any, items: Iterator[Any]) -> Iterator[Any]:
    is_dropping = True
    for item in items:
        is_dropping = is_dropping and bool(predicate(item))
        if not is_dropping:
            yield item


def filterfalse(predicate: Any, iterable: Any, /) -> Iterator[Any]:
    return (item for item in iterable if not (item if predicate is None else predicate(item)))


def groupby(iterable: Any, key: Any = None) -> Iterator[Any]:
    return _groups(iter(iterable), key)


def _groups(items: Iterator[Any], key: Any) -> Iterator[Any]:
    end = [None]
    ahead: list[tuple[Any, Any]] = []
    groups = 0

    def look_ahead() -> bool:
        if not ahead and (item := next(items, end)) is not end:
            ahead.append((item if key is None else key(item), item))
        return bool(ahead)

    def members(label: Any, group: int) -> Iterator[Any]:
        while group == groups and look_ahead() and label in (ahead[0][0],):
            yield ahead.pop()[1]

    while look_ahead():
        label = ahead[0][0]
        yield label, members(label, groups)
        groups += 1
        while look_ahead() and label in (ahead[0][0],):
            ahead.pop()


def islice(iterable: Any, first: int | None, /, *rest: int | None) -> Iterator[Any]:
    start, stop, step = (
        (first or 0, rest[0], rest[1] if len(rest) > 1 else None) if rest else (0, first, None)
    )
    if len(rest) > 2 or start < 0 or (stop or 0) < 0 or (step is not None and step < 1):
        raise NotImplementedError("these arguments to islice()")
    return _sliced(iter(iterable), start, stop if stop is None else max(start, stop), stop, step or 1)


def _sliced(items: Iterator[Any], start: int, last: int | None, stop: int | None, step: int) -> Iterator[Any]:
    if last == 0:
        return
    for index, item in enumerate(items):
        if index >= start and (stop is None or index < stop) and (index - start) % step == 0:
            yield item
        if index + 1 == last:
            return


def pairwise(iterable: Any, /) -> Iterator[Any]:
    return _pairs(iter(iterable))


def _pairs(items: Iterator[Any]) -> Iterator[Any]:
    previous = None
    for index, item in enumerate(items):
        if index:
            yield previous, item
        previous = item


def permutations(iterable: Any, r: int | None = None) -> Iterator[Any]:
    pool = tuple(iterable)
    if r is not None and r < 0:
        raise ValueError
    return _orderings(pool, len(pool) if r is None else r, ())


def _orderings(pool: tuple[Any, ...], size: int, chosen: tuple[Any, ...]) -> Iterator[Any]:
    if not size:
        yield chosen
    elif size <= len(pool):
        for index, item in enumerate(pool):
            yield from _orderings(pool[:index] + pool[index + 1 :], size - 1, (*chosen, item))


def product(*iterables: Any, repeat: int = 1) -> Iterator[Any]:
    if repeat < 0:
        raise ValueError
    pools = [tuple(iterable) for iterable in iterables] * repeat
    if len(pools) == 2:
        return ((first, second) for first in pools[0] for second in pools[1])
    return _extensions(pools, ())


def _extensions(pools: list[tuple[Any, ...]], chosen: tuple[Any, ...]) -> Iterator[Any]:
    if len(chosen) == len(pools):
        yield chosen
        return
    for item in pools[len(chosen)]:
        yield from _extensions(pools, (*chosen, item))


def repeat(object: Any, times: int = 1 << 60) -> Iterator[Any]:
    for _ in range(times):
        yield object


def starmap(function: Any, iterable: Any, /) -> Iterator[Any]:
    return (function(*arguments) for arguments in iterable)


def takewhile(predicate: Any, iterable: Any, /) -> Iterator[Any]:
    return _taken(predicate, iter(iterable))


def _taken(predicate: Any, items: Iterator[Any]) -> Iterator[Any]:
    for item in items:
        if not predicate(item):
            return
        yield item


def zip_longest(*iterables: Any, fillvalue: Any = None) -> Iterator[Any]:
    return _filled_rows([iter(iterable) for iterable in iterables], fillvalue)


def _filled_rows(iterators: list[Iterator[Any]], fillvalue: Any) -> Iterator[Any]:
    end = [None]
    while True:
        row = [next(iterator, end) for iterator in iterators]
        if all(item is end for item in row):
            return
        yield tuple([fillvalue if item is end else item for item in row])
