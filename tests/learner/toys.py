"""Small tile games with other rules, looks and bars than the bundled ones, for the learner to meet.

A map's signs: # wall, P player, E exit, c coin, k key, D door, x hazard, s switch, G gate, g open gate,
B crate, o pad, p plate, H hole, ~ ice, T portal, l lever, 0 1 2 lamps. A game is its words for how it is won
and played, and its maps.
"""

import json
from random import Random

import numpy as np
from arcengine import ARCBaseGame, Camera, Level, Sprite

# fmt: off
GAMES = {
    "coins": ("exit coins", ["####### #P.c..# #.###.# #c...E# #######",
                             "######## #P...c.# #.##.#.# #c.E...# #.####c# ########",
                             "######### #c..#..c# #.#...#.# #..xPx..# #c#.E.#c# #########"]),
    "locked exit": ("exit locked", ["####### #P.E.c# #.###.# #c....# #######",
                                    "######## #c..E..# #.##.#.# #P....c# ########",
                                    "######## #c.x..c# #..P...# #E#..xc# ########"]),
    "doors": ("exit", ["####### #P.D.E# #.##### #..k..# #######",
                       "######### #k.P.D..# #####.#D# #k....#E# #########",
                       "######### #E.D.D.P# #######.# #k.x...k# #.......# #########"]),
    "switch": ("exit", ["####### #P.G.E# #.##### #..s### #######",
                        "######### #s.P.G..# ######s.# #E..g..## #########",
                        "######### #P.g.G.E# #.##.#### #s##s#### #########"]),
    "lever": ("exit", ["####### #P.G.E# #.##### #..l### #######",
                       "######### #l..P.G.# #######.# #E......# #########"]),
    "plates": ("exit", ["######## #P.B.p.# #.###### #..G..E# ########",
                        "######## #......# #.B..p.# #P...### ###G#### ###..E## ########"]),
    "holes": ("exit", ["######## #P.B.HE# #....### ########",
                       "######### #.....### #P.BB.### #....HHE# #.....### #########"]),
    "crates": ("pads", ["###### #P...# #.B..# #...o# ######",
                        "####### #P....# #.B.B.# #o...o# #######",
                        "####### #..o..# #.B#B.# #P....# #o....# #######"]),
    "crates and exit": ("exit pads", ["####### #P.B.o# #E....# #######",
                                      "####### #E....# #.B.B.# #oP..o# #######"]),
    "ice": ("exit", ["######## #P~~~..# #####~## #E.~~.## ########",
                     "######### #P.~~~~.# ##~###~## #..~~#~## #E####..# #########"]),
    "slide": ("exit slide", ["####### #P...## #.#...# #...#E# #######",
                             "######## #P..#..# #......# ##...#.# #..E...# #.....## ########"]),
    "portals": ("exit", ["######### #P.T#T.E# #...#...# #########",
                         "######### #E..#..P# #.x.#c..# #T..#..T# #########"]),
    "paint": ("paint", ["##### #P..# #...# #####", "###### #P...# #.##.# #....# ######"]),
    "collect": ("coins", ["P..c. ..... c...c", "c..x.. ..P..c .x.... c....c"]),
    "strides": ("exit stride", ["####### #P....# #####.# #E....# #######",
                                "####### #P#..E# #.#.### #.....# #######"]),
    "lights": ("lit ring", ["001 001 111", "0011 0011 1100 1100", "0001 0001 0010 1100"]),
    "crosses": ("lit cross", ["101 000 101", "1001 1001 1111"]),
    "cycle": ("lit cycle", ["01 21", "012 210 100"]),
}
# fmt: on
WAYS = [(0, -1), (0, 1), (-1, 0), (1, 0)]


class Rules:
    def __init__(self, text, wins):
        self.wins = wins.split()
        self.cells = {(x, y): sign for y, row in enumerate(text.split()) for x, sign in enumerate(row)}
        self.player = next(iter(self.where("P")), None)
        self.crates, self.keys, self.is_dead, self.facing = set(self.where("B")), 0, False, (0, 1)
        self.cells = {cell: "." if sign in "PB" else sign for cell, sign in self.cells.items()}
        self.has_plates = bool(self.where("p"))

    def where(self, signs):
        return [cell for cell, sign in self.cells.items() if sign in signs]

    def is_won(self):
        tests = {
            "exit": lambda: self.cells[self.player] == "E",
            "coins": lambda: not self.where("c"),
            "pads": lambda: set(self.where("o")) <= self.crates,
            "paint": lambda: not self.where("."),
            "lit": lambda: not self.where("02"),
        }
        return all(tests[win]() for win in self.wins if win in tests)

    def swap_gates(self):
        self.cells |= {cell: self.cells[cell].swapcase() for cell in self.where("Gg")}

    def move(self, way):
        self.facing = way
        if "paint" in self.wins:
            self.cells[self.player] = "_"
        goes_on = self._enter(way) and ("stride" not in self.wins or self._enter(way))
        while goes_on and (self.cells[self.player] == "~" or "slide" in self.wins) and not self.is_won():
            goes_on = self._enter(way)
        if self.has_plates:
            is_pressed = any(cell in self.crates or cell == self.player for cell in self.where("p"))
            self.cells |= dict.fromkeys(self.where("Gg"), "g" if is_pressed else "G")

    def _enter(self, way):
        cell = self.player[0] + way[0], self.player[1] + way[1]
        sign, beyond = self.cells.get(cell, "#"), (cell[0] + way[0], cell[1] + way[1])
        is_locked = sign == "E" and "locked" in self.wins and self.where("c")
        if sign in "#GHl" or (sign == "D" and not self.keys) or is_locked:
            return False
        if cell in self.crates:
            if beyond in self.crates or self.cells.get(beyond, "#") not in ".opH":
                return False
            self.crates ^= {cell} if self.cells[beyond] == "H" else {cell, beyond}
            self.cells[beyond] = self.cells[beyond].replace("H", ".")
        self.player, self.is_dead = cell, sign == "x"
        self.keys += (sign == "k") - (sign == "D")
        self.cells[cell] = "." if sign in "ckD" else "_" if "paint" in self.wins else sign
        if sign == "s":
            self.swap_gates()
        if sign == "T":
            self.player = next(other for other in self.where("T") if other != cell)
        return not self.is_dead

    def use(self):
        if any(abs(x - self.player[0]) + abs(y - self.player[1]) == 1 for x, y in self.where("l")):
            self.swap_gates()

    def click(self, cell):
        for (x, y), sign in self.cells.items() if cell in self.cells else ():
            dx, dy = abs(x - cell[0]), abs(y - cell[1])
            reach = {"ring": max(dx, dy) <= 1, "cross": 0 in (dx, dy), "cycle": dx + dy == 0}[self.wins[1]]
            self.cells[x, y] = str((int(sign) + reach) % (3 if "cycle" in self.wins else 2))


class Toy(ARCBaseGame):
    """The seed chooses the colours, the sprites, the keys, the bar, and how the board is put on the grid."""

    name = "coins"

    def __init__(self, seed=0):
        self._wins, self._maps = GAMES[self.name]
        self._random = random = Random(f"{self.name} {seed}")
        self._ways = dict(zip((1, 2, 3, 4), random.sample(WAYS, 4), strict=True))
        self._backdrop, self._full, self._spent, floor, *colours = random.sample(range(16), 16)
        self._style = random.choice(["solid", "dots", "art", "art", "opaque"])
        self._side = 1 if self._style == "solid" else random.choice([3, 4, 5])
        signs = sorted(set("".join(self._maps) + "_") - set(" .g"))
        floor = self._backdrop if random.random() < 0.25 else floor
        self._art = {
            sign: self._sprite(sign, colour, floor) for sign, colour in zip(signs, colours, strict=False)
        }
        self._art["."] = np.full((self._side, self._side), floor)
        self._art["g"] = random.choice([self._art["."], self._sprite("g", colours[-1], floor)])
        self._turns = self._style == "art" and random.random() < 0.3
        self._bar = random.choice([None, "top", "bottom", "left", "bottom"])
        self._counts_all, self._is_scaled = random.random() < 0.5, random.random() < 0.5
        self._rescales, self._shows_keys = random.random() < 0.5, random.random() < 0.5
        self._is_full_screen, self._has_gaps, self._is_checkered, self._hides_last_move, self._glows = (
            random.random() < share for share in (0.3, 0.2, 0.15, 0.25, 0.5)
        )
        self._spent = random.choice([self._spent, self._backdrop])
        self._second = colours[-2]
        self._rescales &= not self._has_gaps  # A gap does not scale with its tile.
        actions = [6] if "lit" in self._wins else [1, 2, 3, 4] + [5] * ("l" in signs or random.random() < 0.2)
        levels = [Level() for _ in self._maps]
        super().__init__("toy", levels, Camera(background=self._backdrop), available_actions=actions)

    def _sprite(self, sign, colour, floor):
        side, random = self._side, self._random
        art = np.full((side, side), -1 if sign in "PB" and self._style != "opaque" else floor)
        if self._style == "solid" or sign in "#_~":
            art[:] = colour
        elif self._style == "dots":
            art[1:-1, 1:-1] = colour
        else:
            art[np.reshape(random.choices([True, False], k=side * side), art.shape)] = colour
            art[side // 2, :] = colour
        return art

    def on_set_level(self, level):
        self._rules, self._steps = Rules(self._maps[self.level_index], self._wins), 0
        maps = [self._maps[self.level_index]] if self._rescales else self._maps
        across = max(max(len(text.split()), len(text.split()[0])) for text in maps)
        self._size = min((64 if self._is_full_screen else 56) // across, 16) // self._side * self._side
        self._corner = [
            (64 - self._size * (max(line) + 1)) // 2 for line in zip(*self._rules.cells, strict=True)
        ]
        self._budget = 50 + 7 * self.level_index if self._is_scaled else 60
        self._draw()

    def step(self):
        rules, action = self._rules, self.action.id.value
        before = (dict(rules.cells), rules.player)
        if action in self._ways:
            rules.move(self._ways[action])
        elif action == 5:
            rules.use()
        elif action == 6:
            point = self.action.data["x"], self.action.data["y"]
            rules.click(
                tuple((at - start) // self._size for at, start in zip(point, self._corner, strict=True))
            )
        self._steps += action != 0 and (self._counts_all or before != (rules.cells, rules.player))
        if not (rules.is_won() and self._hides_last_move):
            self._draw()
        if rules.is_won():
            self.next_level()
        elif rules.is_dead or (self._bar and self._steps >= self._budget):
            self.lose()
        self.complete_action()

    def _draw(self):
        rules, size = self._rules, self._size
        grid = np.full((64, 64), self._backdrop)
        for (x, y), sign in rules.cells.items():
            tile = self._art[sign]
            is_open = sign == "E" and "locked" in self._wins and not rules.where("c")
            if (is_open and self._glows) or (sign == "." and self._is_checkered and (x + y) % 2):
                tile = np.where(tile == tile[self._side // 2, self._side // 2], self._second, tile)
            if (x, y) == rules.player or (x, y) in rules.crates:
                mover = self._art["P" if (x, y) == rules.player else "B"]
                if self._turns and (x, y) == rules.player:
                    mover = np.rot90(mover, WAYS.index(rules.facing))
                if self._glows and sign == "o" and (x, y) in rules.crates:
                    mover = np.where(mover == mover[self._side // 2, self._side // 2], self._second, mover)
                tile = np.where(mover < 0, tile, mover)
            left, top = self._corner[0] + x * size, self._corner[1] + y * size
            grid[top : top + size, left : left + size] = np.kron(
                tile, np.ones((size // self._side,) * 2, int)
            )
            if self._has_gaps:
                grid[top, left : left + size] = grid[top : top + size, left] = self._backdrop
        for key in range(rules.keys * self._shows_keys):
            grid[10 + 4 * key : 12 + 4 * key, 61:63] = self._art["k"].max()
        left = -(-60 * (self._budget - self._steps) // self._budget)
        bar = [self._full] * left + [self._spent] * (60 - left)
        places = {"top": grid[:2, 2:62], "bottom": grid[63:, 2:62][:, ::-1], "left": grid[2:62, 1:3].T}
        if self._bar:
            places[self._bar][:] = bar
        self.current_level.remove_all_sprites()
        self.current_level.add_sprite(Sprite(grid.tolist(), "screen"))


def write_toy(games, name):
    """Lays one out as a download, under the id `toy`."""
    folder = games / name.replace(" ", "_")
    folder.mkdir(parents=True, exist_ok=True)
    source = f"from tests.learner import toys\n\n\nclass Toy(toys.Toy):\n    name = {name!r}\n"
    (folder / "toy.py").write_text(source)
    (folder / "metadata.json").write_text(json.dumps({"game_id": "toy-1", "class_name": "Toy"}))
    return folder
