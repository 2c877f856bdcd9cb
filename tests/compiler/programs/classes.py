import copy
from abc import ABC, abstractmethod
from functools import cached_property, total_ordering
from types import SimpleNamespace


def attempt(function, *arguments):
    try:
        return function(*arguments)
    except Exception as error:
        return type(error).__name__


class Entity(ABC):
    solid = True
    made = 0

    def __init__(self, x, y=0):
        self.x, self.y = x, y

    @abstractmethod
    def colour(self): ...
    @property
    def place(self):
        return self.x, self.y

    @place.setter
    def place(self, value):
        self.x, self.y = value

    @classmethod
    def at(cls, place):
        return cls(*place)

    @staticmethod
    def clamp(n):
        return max(0, min(63, n))


class Box(Entity):
    def colour(self):
        return 4


class Glowing:
    def colour(self):
        return super().colour() + 10


class Lamp(Glowing, Box):
    solid = False

    def __init__(self, *place):
        super().__init__(*place)
        self.cells = [place]

    @cached_property
    def area(self):
        return len(self.cells)


@total_ordering
class Vector:
    __slots__ = ("x", "y")

    def __init__(self, x, y):
        self.x, self.y = x, y

    def __add__(self, other):
        return Vector(self.x + other.x, self.y + other.y)

    def __rmul__(self, n):
        return Vector(n * self.x, n * self.y)

    def __neg__(self):
        return -1 * self

    def __eq__(self, other):
        return tuple(self) == tuple(other) if isinstance(other, Vector) else NotImplemented

    def __lt__(self, other):
        return tuple(self) < tuple(other)

    def __hash__(self):
        return hash((self.x, self.y))

    def __iter__(self):
        yield self.x
        yield self.y

    def __bool__(self):
        return bool(self.x or self.y)

    def __repr__(self):
        return f"<{self.x},{self.y}>"


class Board:
    def __init__(self):
        self.__cells = {}

    def __getitem__(self, at):
        return self.__cells.get(at, 0)

    def __setitem__(self, at, value):
        self.__cells[at] = value

    def __contains__(self, at):
        return at in self.__cells

    def __len__(self):
        return len(self.__cells)

    def __call__(self, n):
        return n + len(self)


def case_inheritance():
    return [(e.colour(), e.solid, e.clamp(99), e) for e in (Box(1), Lamp.at((1, 2)))], Box.colour(Lamp(1))


def case_properties():
    lamp = Lamp(1, 2)
    lamp.place = 3, 4
    before = lamp.area
    lamp.cells.append(0)
    return lamp.place, before, lamp.area


def case_type_tests():
    return (
        isinstance(Lamp(1), (int, Box)),
        issubclass(Box, Lamp),
        type(Box(1)) is Box,
        Box(1).__class__.__name__,
        isinstance(True, int),
    )


def case_a_union_of_types():
    return [isinstance(v, list | tuple) for v in ([], 1)]


def case_attributes_by_name():
    box = Box(1)
    setattr(box, "solid", False)
    del box.y
    return getattr(box, "y", None), hasattr(box, "x"), box.solid, Box.solid, attempt(lambda: box.z)


def case_operators():
    return (
        Vector(1, 2) + 2 * -Vector(1, 0),
        Vector(1, 2) != Vector(1, 2),
        Vector(0, 0) == 0,
        not Vector(0, 0),
        f"{[Vector(1, 2)]}",
    )


def case_as_keys():
    return list({Vector(n % 3, 1) for n in range(9)}), sorted([Vector(2, 1), Vector(1, 5)])


def case_total_ordering_falls_back():
    return Vector(1, 2) >= Vector(1, 1), Vector(1, 2) <= Vector(1, 2), Vector(1, 2) > Vector(1, 2)


def case_slots():
    return attempt(setattr, Vector(1, 2), "z", 1)


def case_a_container():
    board = Board()
    was_empty = not board
    board[1, 2] += 3
    return was_empty, board[1, 2], (1, 2) in board, board(1), board


def case_identity_is_equality():
    a, b = Box(1), Box(1)
    return a == b, [a, b].index(b), {a: 1, b: 2}[b]


def case_ids_as_keys():
    a, b = Box(1), Box(1)
    seen = {id(a)}
    return id(a) in seen, id(b) in seen


def case_copies_keep_sharing():
    lamp = Lamp(1)
    deep, shallow = copy.deepcopy({"all": [lamp], "held": lamp}), copy.copy(lamp)
    deep["held"].cells.append(1)
    shallow.cells.append(2)
    return deep, lamp, copy.deepcopy(Vector(1, 2))


def case_cloning_by_new():
    clone = Box.__new__(Box)
    clone.x = 1
    return clone


def case_cloning_by_dict():
    clone = Box(0)
    clone.__dict__.update(Box(1, 2).__dict__)
    return clone


def case_a_namespace():
    state = SimpleNamespace(x=1)
    state.x += 1
    return state


def case_a_local_class_falls_back():
    class Local:
        n = 1

    return Local.n
