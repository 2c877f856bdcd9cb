import math
from typing import Any


def prod(iterable: Any, /, *, start: Any = 1) -> Any:
    for factor in iterable:
        start = start * factor
    return start


def _natural(n: int) -> int:
    """As a plain int, which cannot wrap around."""
    if range(n).stop < 0:
        raise ValueError
    return int(n)


def factorial(n: int, /) -> Any:
    return prod(range(1, _natural(n) + 1))


def comb(n: int, k: int, /) -> Any:
    n, k = range(n).stop, range(k).stop
    n, k = _natural(n), _natural(k)
    return prod(range(n - k + 1, n + 1)) // factorial(k) if k <= n else 0


def lcm(*integers: int) -> int:
    multiple = 1
    for number in integers:
        divisor = math.gcd(multiple, number)
        multiple = abs(multiple * int(number)) // divisor if divisor else 0
    return multiple


def dist(p: Any, q: Any, /) -> float:
    return math.hypot(*[float(a) - float(b) for a, b in zip(p, q, strict=True)])


def isclose(a: Any, b: Any, *, rel_tol: float = 1e-09, abs_tol: float = 0.0) -> bool:
    if rel_tol < 0 or abs_tol < 0:
        raise ValueError
    if math.isinf(a) or math.isinf(b):
        return float(a) == float(b)
    return math.fabs(float(b) - float(a)) <= max(rel_tol * max(math.fabs(a), math.fabs(b)), abs_tol)
