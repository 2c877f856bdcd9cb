import copy
import dataclasses
from collections import namedtuple
from dataclasses import dataclass, field, replace
from enum import Enum, IntEnum, IntFlag, auto
from typing import NamedTuple, TypedDict


def attempt(function, *arguments):
    try:
        return function(*arguments)
    except Exception as error:
        return type(error).__name__


@dataclass(frozen=True, order=True)
class Cell:
    x: int
    y: int = 0


@dataclass
class State:
    player: Cell
    keys: list = field(default_factory=list)
    moves: int = field(default=0, compare=False)

    def __post_init__(self):
        self.moves += 1


@dataclass(slots=True, kw_only=True)
class Door:
    is_open: bool = False


@dataclass
class Level(State):
    number: int = 1


Pair = namedtuple("Pair", "x y", defaults=[9])


class Piece(NamedTuple):
    colour: int
    cells: tuple = ()

    def size(self):
        return len(self.cells)


class Info(TypedDict):
    won: bool


class Way(Enum):
    UP = (0, -1)
    DOWN = (0, 1)

    @property
    def opposite(self):
        return Way((0, -self.value[1]))


class Colour(IntEnum):
    BLACK = 0
    BLUE = auto()


class Mode(str, Enum):
    IDLE = "idle"


class Side(IntFlag):
    LEFT = 1
    RIGHT = 2


def case_dataclass_defaults():
    return (
        State(Cell(1)),
        State(Cell(1)).keys is State(Cell(1)).keys,
        Door(is_open=True),
        Level(Cell(1), number=3),
    )


def case_dataclass_comparisons():
    return (
        State(Cell(1), moves=4) == State(Cell(1)),
        Cell(1, 2) < Cell(1, 3),
        Cell(1) == (1, 0),
        list({Cell(n) for n in range(9)}),
    )


def case_dataclass_errors_falls_back():
    return attempt(setattr, Cell(1), "x", 2), attempt(hash, State(Cell(1))), attempt(Cell)


def case_replace():
    return replace(Cell(1, 2), y=5), replace(Level(Cell(1)), keys=[1])


def case_astuple():
    return dataclasses.astuple(State(Cell(1), [Cell(2)]))


def case_asdict():
    return dataclasses.asdict(State(Cell(1), [{1: Pair(Cell(2))}]))


def case_deep_copy():
    return copy.deepcopy([State(Cell(1), [Way.UP, Pair([1])]), Door()])


def case_record_text_falls_back():
    return f"{Cell(1)} {Pair(1)}"


def case_named_tuples():
    return (
        Pair(1),
        Pair(y=1, x=2).x,
        Pair(1)._replace(y=0),
        Pair(1)._asdict(),
        Pair._make([1, 2]),
        Pair._fields,
        Piece(1, (2,)).size(),
    )


def case_named_tuples_are_tuples():
    x, y = pair = Pair(1, 2)
    return (
        x,
        y,
        pair == (1, 2),
        {(1, 2): 3}[pair],
        pair + (3,),
        pair[:1],
        isinstance(pair, tuple),
    )


def case_typed_dict():
    return Info(won=True)


def case_enum_members():
    return (
        [(w, w.name, w.value, w.opposite, w is Way.UP) for w in Way],
        len(Way),
        Way["UP"],
        {Way.UP: 1}[Way.UP],
    )


def case_int_enum():
    return (
        Colour(1),
        Colour.BLUE + 1,
        Colour.BLUE == 1,
        int(Colour.BLUE),
        "ab"[Colour.BLUE],
        bool(Colour.BLACK),
        {1: 2}[Colour.BLUE],
        1 in list(Colour),
        Colour.BLACK < 1,
    )


def case_str_enum():
    return Mode.IDLE == "idle", Mode("idle"), {"idle": 1}[Mode.IDLE]


def case_match_of_enums():
    match Way((0, 1)):
        case Way.UP:
            return 1
        case Way.DOWN:
            return 2


def case_flags_falls_back():
    return Side.LEFT | Side.RIGHT


def case_a_keyword_only_field_by_position_falls_back():
    return attempt(Door, True)


def case_replacing_no_field_falls_back():
    return attempt(lambda: replace(Cell(1), z=1))


def case_no_such_member():
    return attempt(Way, 3)


def case_assigning_to_a_named_tuple_falls_back():
    return attempt(setattr, Pair(1), "x", 1)


def case_one_line_reads_fields_of_several_classes():
    return [(each.x, each.y) for each in (XY(1, 2), YX(3, 4), XY(5, 6), Loose(7, 8), YX(9, 0))]


XY, YX = namedtuple("XY", "x y"), namedtuple("YX", "y x")


@dataclass
class Loose:
    y: int
    x: int
