WORDS = ["", "a", "Door", " up  left ", "12", "A1", "a,b,,c", "KEY"]


def attempt(function, *arguments):
    try:
        return function(*arguments)
    except Exception as error:
        return type(error).__name__


def case_indexing():
    return [(w[:2], w[::-1], w[-2:], len(w), attempt(lambda: w[1]), list(w)) for w in WORDS]


def case_operators():
    return [(w + "x", w * 2, -1 * w, w < "a", "o" in w, "" in w, w == "a", bool(w)) for w in WORDS]


def case_splitting():
    return [(w.split(), w.split(","), w.split(",", 1)) for w in WORDS], "a\nb\n\nc\n".splitlines()


def case_joining():
    return (
        "-".join(WORDS),
        "".join(str(n) for n in range(4)),
        "".join(reversed("abc")),
    )


def case_stripping():
    return [(w.strip(), w.lstrip(), w.rstrip(), w.strip("ac"), w.upper(), w.lower()) for w in WORDS]


def case_searching():
    return [
        (w.find("o"), w.rfind("o"), w.count(","), attempt(w.index, "a"), w.replace(",", "--")) for w in WORDS
    ]


def case_searching_from_a_place():
    return [(w.find(",", 2), w.replace(",", "", 1)) for w in WORDS]


def case_ends():
    return [(w.startswith("a"), w.endswith(("r", "c")), w.startswith("")) for w in WORDS]


def case_kinds():
    return [(w.isdigit(), w.isalpha(), w.isalnum(), w.isupper(), w.islower(), w.isspace()) for w in WORDS]


def case_padding():
    return [(w.ljust(5), w.rjust(5, "."), w.zfill(4)) for w in [*WORDS, "-3"]]


def case_partition():
    return [(w.partition(","), w.rsplit(",", 1)) for w in WORDS]


def case_affixes():
    return [(w.removeprefix("a,"), w.removesuffix("r")) for w in WORDS]


def case_codes():
    return [chr(ord("a") + n) for n in range(3)], sorted("grid"), max(WORDS, key=len), attempt(ord, "ab")


def case_a_sprite_from_text():
    rows = ["0a.", ".f5"]
    return [[-1 if ch == "." else int(ch, 16) for ch in row] for row in rows]


def case_block_characters_as_keys():
    return [{"█": 5, "·": 0}[ch] for ch in ("█", "·")]


def case_non_ascii_surgery_falls_back():
    return "é█".upper()


def case_f_strings():
    return [f"{v} {v!r} {v=}" for v in (1, -2.5, "a'b", None, True, (1,), [1, "x"], {1: (2, 3)}, set())]


def case_int_formats():
    return [f"{n:3d}|{n:<4}|{n:03}|{n:x}|{n:08b}|{n:+d}|{n:^5}|{n:X}" for n in (0, 7, -12, 255)]


def case_float_formats():
    return [f"{a:.2f}|{a:6.1f}|{a:.0f}" for a in (0.125, -2.5, 3)]


def case_nested_format():
    return [f"{w:>{n}}" for w in WORDS for n in (1, 6)]


def case_percent_formats():
    return ["%d,%s %02d %x %.1f %r%%" % (n, n, n, n, n, "a") for n in (3, -20)], "%s" % "a"


def case_format_method():
    return "{} {}".format(1, "a"), "{1}{0:02d}{{}}".format(1, 2), format(5, "04b")


def case_format_by_name():
    return "{x},{y}".format(x=1, y=2)


def case_repr():
    return repr("a\n\\"), repr([(), ("a",)]), str({1, 2}), str(frozenset({3})), str()


def case_print():
    return print("moved", 1, (2, 3), sep=",", end="")


def case_bytes_of_a_row_falls_back():
    return bytes([1, 2, 3]).hex()


def case_joining_ints_falls_back():
    return attempt(",".join, [1])


def case_colours_in_one_format_after_another():
    return [("%x" % v, "%d" % v, f"{v:x}", f"{v:02}", f"{v}") for v in (10, 10, 3, 16, 10, True)]
