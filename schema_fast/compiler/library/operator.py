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


def floordiv(a: Any, b: Any, /) -> Any:
    return a // b


def truediv(a: Any, b: Any, /) -> Any:
    return a / b


def mod(a: Any, b: Any, /) -> Any:
    return a % b


def lt(a: Any, b: Any, /) -> Any:
    return a < b


def le(a: Any, b: Any, /) -> Any:
    return a <= b


def eq(a: Any, b: Any, /) -> Any:
    return a == b


def ne(a: Any, b: Any, /) -> Any:
    return a != b


def gt(a: Any, b: Any, /) -> Any:
    return a > b


def ge(a: Any, b: Any, /) -> Any:
    return a >= b


def neg(a: Any, /) -> Any:
    return -a


def itemgetter(key: Any, /, *others: Any) -> Callable[[Any], Any]:
    if others:
        return lambda container: tuple([container[each] for each in (key, *others)])
    return lambda container: container[key]


def attrgetter(name: str, /, *others: str) -> Callable[[Any], Any]:
    if any("." in each for each in (name, *others)):
        raise NotImplementedError("attrgetter() of a dotted name")
    if others:
        return lambda owner: tuple([getattr(owner, each) for each in (name, *others)])
    return lambda owner: getattr(owner, name)
