from typing import Any


def bisect_left(a: Any, x: Any, lo: int = 0, hi: int | None = None) -> int:
    return _boundary(lambda middle: a[middle] < x, lo, len(a) if hi is None else hi)


def bisect_right(a: Any, x: Any, lo: int = 0, hi: int | None = None) -> int:
    return _boundary(lambda middle: not x < a[middle], lo, len(a) if hi is None else hi)


def bisect(a: Any, x: Any, lo: int = 0, hi: int | None = None) -> int:
    return bisect_right(a, x, lo, hi)


def insort(a: Any, x: Any) -> None:
    a.insert(bisect_right(a, x), x)


def _boundary(is_before: Any, low: int, high: int) -> int:
    if low < 0 or high < 0:
        raise NotImplementedError("negative bounds for a bisection")
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if is_before(middle) else (low, middle)
    return low
