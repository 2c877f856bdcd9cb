from collections.abc import Callable
from typing import Any


def add(a: Any, b: Any, /) -> Any:
    return a + b


def sub(a: Any, b: Any, /) -> Any:
    return a - b


def mul(a: Any, b: Any, /) -> Any:
    return a * b


def and_(a: Any, b: Any, /) -> Any:
    return a & b


def or_(a: Any, b: Any, /) -> Any:
    return a | b


def xor(a: Any, b: Any, /) -> Any:
    return a ^ b


def itemgetter(key: Any, /, *others: Any) -> Callable[[Any], Any]:
    if others:
        return lambda container: tuple([container[each] for each in (key, *others)])
    return lambda container: container[key]


def attrgetter(name: str, /) -> Callable[[Any], Any]:
    if "." in name:
        raise NotImplementedError("attrgetter() of a dotted name")
    return lambda owner: getattr(owner, name)
