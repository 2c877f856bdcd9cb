"""Backtests in plain CPython, as a careful programmer would write them, timed in CPU seconds.

They copy no states, and convert no grid more than once.
"""

import gzip
import json
import time
from itertools import pairwise

import numpy as np

from tests.support.oracle import PlainModel


def load_log(path):
    """The opening row, then the actions' rows."""
    with gzip.open(path) as lines:
        rows = [row for row in map(json.loads, lines) if row["kind"] in ("turn_started", "action_taken")]
    return [rows[0], *(row for row in rows if row["kind"] == "action_taken")]


def with_arrays(rows):
    for row in rows:
        row["array"] = np.array(row["grid"], np.int8)
    return rows


def same_by_numpy(predicted, row):
    return np.array_equal(np.asarray(predicted, np.int8), row["array"])


def same_by_lists(predicted, row):
    """Much the faster, for a model that returns lists."""
    return (predicted if type(predicted) is list else predicted.tolist()) == row["grid"]


def backtest(code, rows, is_same):
    """Returns the mismatches, and the seconds that were not spent on the top level or init_state."""
    names, mismatches = PlainModel(code).names, []
    predict, init_state = names["predict"], names["init_state"]
    entry, entered, state, entering = rows[0], None, None, 0.0
    started = time.process_time()
    for index, (before, row) in enumerate(pairwise(rows)):
        if row["action"] == 0:
            entered = None
        else:
            if entered is not entry:
                entering -= time.process_time()
                names.update(ENTRY_GRID=[line[:] for line in entry["grid"]], CURRENT_LEVEL=entry["level"])
                state, entered = init_state([line[:] for line in entry["grid"]]), entry
                entering += time.process_time()
            given = [line[:] for line in before["grid"]]
            grid, info, state = predict(state, given, row["action"], row["x"], row["y"])
            outcome = bool(info.get("level_up") or info.get("win")), bool(info.get("dead"))
            if outcome != (row["level_up"] or row["win"], row["dead"]) or not (
                any(outcome) or is_same(grid, row)
            ):
                mismatches.append(index)
        if row["level"] != entry["level"]:
            entry = row
    return mismatches, time.process_time() - started - entering


def backtest_files(models, logs, is_same):
    """Returns the mismatches of each (model, log), and all the seconds. Each file is read once."""
    started, found = time.process_time(), {}
    codes = {model: compile(model.read_text(), str(model), "exec") for model in models}
    for log in logs:
        rows = with_arrays(load_log(log)) if is_same is same_by_numpy else load_log(log)
        for model, code in codes.items():
            found[model, log] = backtest(code, rows, is_same)[0]
    return found, time.process_time() - started
