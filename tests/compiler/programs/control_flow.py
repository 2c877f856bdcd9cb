from dataclasses import dataclass


class Blocked(Exception):
    pass


class OffGrid(Blocked):
    def __init__(self, x):
        super().__init__(f"off at {x}")
        self.x = x


@dataclass
class Point:
    x: int
    y: int


def classify(value):
    match value:
        case None | True:
            return "singleton"
        case 1 | 2 as n:
            return n
        case "up":
            return -1
        case (0, y):
            return "column", y
        case [x, *rest] if x:
            return rest
        case {"kind": "door", "at": (x, _), **others}:
            return x, others
        case Point(0, y=y):
            return y
        case Point():
            return "point"
        case int(n) | float(n):
            return -n
        case str():
            return "text"
        case _:
            return "other"


def case_match_of_scalars():
    return [classify(v) for v in (None, True, False, 1, 2.0, 7, "up", "ab")]


def case_match_of_sequences():
    return [classify(v) for v in ((0, 1), [0, 1], [3], (0,), [], range(1, 4), {1})]


def case_match_of_mappings():
    return [classify(v) for v in ({}, {"kind": "door", "at": [1, 2], "n": 0}, {"kind": "door", "at": 1})]


def case_match_of_classes():
    return [classify(v) for v in (Point(0, 4), Point(1, 4))]


def case_loop_else():
    log = []
    for n in range(4):
        while n < 3:
            n += 1
            if n == 1:
                break
        else:
            log.append(n)
            continue
        log.append("broke")
    else:
        log.append("end")
    return log, n


def case_boolean_operators_give_operands():
    return [
        (a and b, a or b, not a, b if a else None) for a in (0, [], "x", None, 0.0, (0,)) for b in (2, "")
    ]


def case_a_variable_changes_type():
    value, seen = 0, []
    for n in range(4):
        seen.append(value)
        value = None if n == 0 else (n, n) if n == 1 else n / 2
    return seen


def case_every_clause():
    log = []
    for n in (0, 1, 2, 3):
        try:
            if n == 2:
                continue
            if n == 3:
                break
            log.append(1 // n)
        except (KeyError, ArithmeticError):
            log.append("caught")
        else:
            log.append("else")
        finally:
            log.append("finally")
    return log


def case_finally_runs_after_the_value_is_taken():
    n = 1
    try:
        return n
    finally:
        n = 2


def case_finally_overrides_an_error():
    try:
        raise Blocked
    finally:
        return 2


def case_own_exceptions():
    try:
        raise OffGrid(3)
    except Blocked as error:
        return error.x, isinstance(error, OffGrid)


def case_raising_again():
    try:
        try:
            {}[1]
        except LookupError:
            try:
                [][0]
            except IndexError:
                pass
            raise
    except KeyError as error:
        raise ValueError("bad") from error


def case_an_assignment_before_the_error_stays():
    n = 0
    try:
        n = 1
        n = [][n]
    except:
        return n


def case_assertion():
    assert [1], "fine"
    assert not [1], f"{1} is wrong"


def case_errors_of_none():
    log = []
    for action in (
        lambda v: v[0],
        lambda v: v.x,
        lambda v: v + 1,
        lambda v: v < 1,
        len,
        list,
        lambda v: 1 in v,
        lambda v: v.get(1),
    ):
        try:
            action(None)
        except (TypeError, AttributeError) as error:
            log.append(type(error).__name__)
    return log


def case_a_message_falls_back():
    try:
        [][0]
    except IndexError as error:
        return str(error)
