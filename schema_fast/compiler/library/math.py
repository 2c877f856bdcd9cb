import math
from typing import Any


def prod(iterable: Any, /, *, start: Any = 1) -> Any:
    for factor in iterable:
        start = start * factor
    return start


def factorial(n: int, /) -> Any:
    if n < 0:
        raise ValueError
    return prod(range(1, n + 1))


def comb(n: int, k: int, /) -> Any:
    if n < 0 or k < 0:
        raise ValueError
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
    return math.fabs(b - math.copysign(a, a)) <= max(rel_tol * max(math.fabs(a), math.fabs(b)), abs_tol)
