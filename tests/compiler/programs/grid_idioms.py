import copy
from collections import Counter, deque

import numpy as np

DIRECTIONS = {1: (0, -1), 2: (0, 1), 3: (-1, 0), 4: (1, 0)}
LEVELS = {0: {"start": (1, 1), "boxes": [[2, 1], [3, 1]], "walls": {(5, 1)}}}
SPRITE = np.array([[1, 0], [1, 1]], dtype=np.uint8)


def board():
    return [[(x // 2 + y // 3 * 2) % 3 for x in range(7)] for y in range(6)]


def components(grid):
    seen, found = set(), []
    for y, row in enumerate(grid):
        for x, colour in enumerate(row):
            if not colour or (x, y) in seen:
                continue
            seen.add((x, y))
            queue, cells = deque([(x, y)]), []
            while queue:
                cx, cy = queue.popleft()
                cells.append((cx, cy))
                for nx, ny in ((cx + dx, cy + dy) for dx, dy in DIRECTIONS.values()):
                    if (
                        0 <= ny < len(grid)
                        and 0 <= nx < len(row)
                        and grid[ny][nx] == colour
                        and (nx, ny) not in seen
                    ):
                        seen.add((nx, ny))
                        queue.append((nx, ny))
            xs, ys = zip(*cells)
            found.append(
                dict(colour=colour, cells=frozenset(cells), box=(min(xs), min(ys), max(xs), max(ys)))
            )
    return sorted(found, key=lambda part: (-len(part["cells"]), part["box"]))


def case_components_of_lists():
    return components(board())


def case_components_of_an_array():
    return components(np.array(board(), np.int8))


def case_background():
    return (
        Counter(v for row in board() for v in row).most_common(1)[0][0],
        max(set(board()[0]), key=board()[0].count),
        Counter(np.array(board()).ravel()),
    )


def case_pushing_a_line_of_boxes():
    state = copy.deepcopy(LEVELS.get(0, {}))
    x, y = state["start"]
    for action in (4, 4, 9):
        dx, dy = DIRECTIONS.get(action, (0, 0))
        line, at = [], [x + dx, y + dy]
        while box := next((b for b in state["boxes"] if b == at), None):
            line.append(box)
            at = [at[0] + dx, at[1] + dy]
        if tuple(at) not in state["walls"]:
            for box in line:
                box[0] += dx
            x, y = x + dx, y + dy
    return {**state, "start": (x, y)}, LEVELS


def case_gravity():
    columns = [[v for v in column if v] for column in zip(*board())]
    return list(map(list, zip(*([0] * (6 - len(column)) + column for column in columns))))


def case_finding_a_sprite():
    grid = np.array(board())
    h, w = SPRITE.shape
    return [
        (x, y)
        for y in range(7 - h)
        for x in range(8 - w)
        if (grid[y : y + h, x : x + w][SPRITE > 0] == 1).all()
    ]


def case_growing_a_mask():
    mask = np.asarray(board()) == 2
    grown = mask.copy()
    grown[1:] |= mask[:-1]
    grown[:, :-1] |= mask[:, 1:]
    return (grown & ~mask).astype(int).tolist(), int(grown.sum())


def case_either_kind_of_grid():
    return [g.tolist() if hasattr(g, "tolist") else [row[:] for row in g] for g in (board(), SPRITE)]


def case_either_kind_of_action():
    return [int(getattr(a, "value", a)) if not isinstance(a, str) else int(a[-1]) for a in (1, "ACTION2")], [
        getattr(a, "name", str(a)) for a in (1, None)
    ]


def case_copying_a_state_by_kind():
    return {k: v.copy() if isinstance(v, (list, set, dict)) else v for k, v in LEVELS[0].items()}, [
        type(v)(v) for v in LEVELS[0].values()
    ]


def case_a_shape_up_to_turns():
    cells, forms = {(0, 0), (1, 0), (1, 1), (1, 2)}, []
    for _ in range(4):
        cells = {(-y, x) for x, y in cells}
        left, top = map(min, zip(*cells))
        forms.append(tuple(sorted((x - left, y - top) for x, y in cells)))
    return min(forms)


def case_rows_as_bytes_falls_back():
    seen = bytearray(16)
    seen[3] = 1
    return seen[3], sum(seen)


def case_a_grid_as_a_bytes_key():
    return {bytes(v for row in board() for v in row): 1}.get(b"")


def case_an_action_by_name():
    return (
        [a.strip().upper().replace("ACTION", "") for a in ("action1",)],
        "up".capitalize(),
        "go left".title(),
    )


def case_a_sentinel():
    missing = object()
    return DIRECTIONS.get(9, missing) is missing
