import math

FLOATS = [0.0, -0.0, 0.5, 1.5, 2.5, -2.5, 0.1, 2.675, -7.25, 1e15, 1e-7]


def attempt(function, *arguments):
    try:
        return function(*arguments)
    except Exception as error:
        return type(error).__name__


def case_arithmetic():
    return [(a + b, a - b, a * b, a < b, a == b) for a in FLOATS for b in (3, 0.1, True)]


def case_division():
    return [(a / b, a // b, a % b, divmod(a, b)) for a in FLOATS for b in (3, -0.3)]


def case_rounding():
    return [(round(a), int(a), math.floor(a), math.ceil(a), math.trunc(a), a.is_integer()) for a in FLOATS]


def case_rounding_to_places():
    return [(round(a, 1), round(a, 2), round(a, 0)) for a in FLOATS]


def case_powers():
    return [(a**2, abs(a) ** 0.5, 2 ** min(a, 9)) for a in FLOATS]


def case_sum_is_compensated():
    return sum([0.1] * 10), sum([1e16, 1.0, -1e16]), sum(a for a in FLOATS), sum([1, 0.1, 2, 0.2], 0.3)


def case_infinity():
    best = float("inf")
    return (
        min(best, 3),
        best > 10**30,
        -math.inf,
        best + 1,
        math.isinf(best),
        math.isfinite(best),
        math.isnan(best),
    )


def case_infinity_is_no_int_falls_back():
    return attempt(int, math.inf), attempt(round, -math.inf)


def case_parsing():
    return [attempt(float, text) for text in ("1.5", "-3", "1e3", "-inf", 7, True)]


def case_text():
    return [str(a) for a in [*FLOATS, 1e16, 1 / 3, 0.0001]]


def case_equal_keys():
    return dict(zip((1, 1.0, True, 0.5), "abcd")), [2**53 + 1 == a for a in (2.0**53,)]


def case_a_bar_in_proportion():
    return [(round(64 * n / 42), int(64 * n / 42 + 0.5), -(-64 * n // 42)) for n in range(43)]


def case_roots_and_logarithms():
    return [(math.sqrt(a), math.exp(a), math.log(a), math.log2(a), math.log10(a)) for a in (1, 2.5, 64)]


def case_logarithm_to_a_base():
    return [math.log(a, 2) for a in (8, 1000)]


def case_angles():
    return [
        (math.sin(a), math.cos(a), math.tan(a), math.asin(a), math.acos(a), math.atan(a), math.tanh(a))
        for a in (0, 0.5, -1)
    ]


def case_degrees():
    return [(math.degrees(math.atan2(a, -1)), math.radians(a)) for a in (0, 90, -2.5)], math.pi, math.tau


def case_two_operands():
    return [(math.pow(a, 2), math.fmod(a, 2), math.copysign(1, a), math.fabs(a)) for a in FLOATS]


def case_distances():
    return [(math.hypot(a, b), math.dist((a, 1), (2, b))) for a in range(-3, 9) for b in (0, 4, 17)]


def case_whole_numbers():
    return (
        math.gcd(12, -18),
        math.gcd(0, 0),
        math.lcm(4, 6, -10),
        math.lcm(0, 3),
        math.isqrt(99),
        math.prod([2, 3]),
        math.prod([]),
    )


def case_counting():
    return math.factorial(22), math.comb(9, 4), math.comb(2, 5), attempt(math.factorial, -1)


def case_counting_floats():
    return attempt(math.comb, 2.0, 5), attempt(math.factorial, -1.0)


def case_closeness():
    return [math.isclose(a, b) for a in (0.1 + 0.2, math.inf, 0) for b in (0.3, -math.inf, 0)]


def case_infinity_is_close_to_itself():
    return math.isclose(math.inf, math.inf)


def case_domain_errors_falls_back():
    return attempt(math.sqrt, -1), attempt(math.log, 0), attempt(math.isqrt, -1)


def case_nan_falls_back():
    return [a - a for a in (math.inf,)]
