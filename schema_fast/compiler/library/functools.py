from collections.abc import Callable
from typing import Any


def reduce(function: Any, iterable: Any, /, *initial: Any) -> Any:
    total = list(initial)
    for item in iterable:
        total = [function(*total, item) if total else item]
    if len(total) != 1:
        raise TypeError
    return total[0]


def partial(function: Any, /, *first: Any, **fixed: Any) -> Callable[..., Any]:
    def partly_applied(*rest: Any, **keywords: Any) -> Any:
        return function(*first, *rest, **{**fixed, **keywords})

    return partly_applied


def wraps(wrapped: Any) -> Callable[[Any], Any]:
    """There is nothing to copy: reading an attribute of a function sends the step to CPython."""
    return lambda wrapper: wrapper


def lru_cache(maxsize: Any = 128) -> Any:
    """For functions that are defined within a step. Those at the top of a model keep their tables."""
    if maxsize is None or isinstance(maxsize, int):
        return lambda function: _remembering(function, maxsize)
    return _remembering(maxsize, 128)


def cache(function: Any, /) -> Callable[..., Any]:
    return _remembering(function, None)


def _remembering(function: Any, most: int | None) -> Callable[..., Any]:
    results: dict[Any, Any] = {}

    def remembered(*arguments: Any) -> Any:
        key = arguments[0] if len(arguments) == 1 and type(arguments[0]) in (int, str) else arguments
        result = results.pop(key) if key in results else function(*arguments)
        results[key] = result
        if most is not None and len(results) > most:
            del results[next(iter(results))]
        return result

    return remembered
