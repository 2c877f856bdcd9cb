from collections.abc import Iterator
from typing import Any


def enumerate(iterable: Any, start: Any = 0) -> Iterator[Any]:
    return _numbered(iter(iterable), range(start, start + 1)[0])


def _numbered(items: Iterator[Any], index: int) -> Iterator[Any]:
    for item in items:
        yield index, item
        index += 1


def zip(*iterables: Any, strict: bool = False) -> Iterator[Any]:
    return _rows([iter(iterable) for iterable in iterables], strict)


def _rows(iterators: list[Iterator[Any]], strict: bool) -> Iterator[Any]:
    end = [None]
    while iterators:
        row: list[Any] = []
        for iterator in iterators:
            item = next(iterator, end)
            if item is end:
                if strict and (row or any(next(other, end) is not end for other in iterators[1:])):
                    raise ValueError
                return
            row.append(item)
        yield tuple(row)


def map(function: Any, iterable: Any, /, *others: Any) -> Iterator[Any]:
    if others:
        return (function(*row) for row in _rows([iter(each) for each in (iterable, *others)], False))
    return (function(item) for item in iterable)


def filter(function: Any, iterable: Any, /) -> Iterator[Any]:
    return (item for item in iterable if (item if function is None else function(item)))
