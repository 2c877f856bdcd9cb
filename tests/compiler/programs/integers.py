INTS = [0, 1, -1, 7, -7, 64, 2**31, 2**62, 2**63 - 1, -(2**63), 2**64 + 5, -(3**70)]
PAIRS = [(a, b) for a in INTS for b in INTS]


def attempt(function, *arguments):
    try:
        return function(*arguments)
    except Exception as error:
        return type(error).__name__


def case_arithmetic():
    return [(a + b, a - b, a * b, -a, +a, abs(a)) for a, b in PAIRS]


def case_floor_division():
    return [(a // b, a % b, divmod(a, b)) for a, b in PAIRS if b]


def case_true_division():
    return [a / b for a in range(-5, 6) for b in (1, -3, 64)]


def case_division_by_zero():
    return [attempt(f, 0) for f in (lambda n: 1 // n, lambda n: 1 % n, lambda n: 1 / n, lambda n: n**-1)]


def case_bitwise():
    return [(a & b, a | b, a ^ b, ~a) for a, b in PAIRS]


def case_shifts():
    return [(a << n, a >> n) for a in INTS for n in (0, 1, 31, 63, 64, 200)], attempt(lambda n: 1 << n, -1)


def case_comparisons():
    return [(a < b, a <= b, a == b, a != b, max(a, b), (a > b) - (a < b)) for a, b in PAIRS]


def case_powers():
    return [a**n for a in INTS for n in (0, 1, 2, 5)], [pow(a, -2) for a in (2, -3)]


def case_modular_power():
    return [pow(a, 77, m) for a in (3, -5, 0) for m in (1, 13, 1000003)]


def case_bit_counts():
    return [(a.bit_length(), a.bit_count(), bin(a).count("1"), hex(a)) for a in INTS]


def case_hashes():
    return [hash(a) for a in INTS], hash((1, -1)), hash(2.0)


def case_bools_are_ints():
    return [
        (a + b, a & b, a | b, a ^ b, a * 3, -a, a & 1, [5, 6][a], abs(a))
        for a in (True, False)
        for b in (True, False)
    ]


def case_parsing():
    return (
        [attempt(int, text) for text in ("12", " -7 ", "+3", "", "x", "1.5", None)],
        int("ff", 16),
        int("101", 2),
    )


def case_rounding():
    return [(round(n), round(n, 1), int(n)) for n in (5, -15, True)]


def case_rounding_to_tens():
    return [round(n, -1) for n in (5, 15, -26)]


def case_wide_text():
    return [str(a) for a in INTS], int("123456789012345678901234567890")


def case_a_product_outgrows_a_word():
    total = 1
    for i in range(1, 30):
        total *= i
    return total, total // 10**20, sum([2**62] * 4)


def case_a_mask_of_the_whole_grid():
    mask = 0
    for i in range(0, 4096, 97):
        mask |= 1 << i
    mask &= ~(1 << 97)
    cells = []
    while mask:
        low = mask & -mask
        cells.append(divmod(low.bit_length() - 1, 64))
        mask ^= low
    return cells


def case_a_rolling_hash():
    digest = 14695981039346656037
    for value in range(20):
        digest = ((digest ^ value) * 1099511628211) & 0xFFFFFFFFFFFFFFFF
    return digest, {digest: 1}[digest + 1 - 1]


def case_ranges():
    spans = [range(0), range(5), range(10, 0, -3), range(-4, 9, 4)]
    return [(list(r), len(r), 4 in r, list(reversed(r)), bool(r), r.start, r.stop, r.step) for r in spans]


def case_range_items():
    return (
        range(2, 20, 3)[-1],
        list(range(9)[2:7:2]),
        range(3, 9).index(5),
        attempt(range, 1, 2, 0),
        attempt(range, 1.0),
    )
