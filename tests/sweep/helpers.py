"""Games, agents and checks for sweeps."""

import csv
import os
import time

import psutil

import schema_fast
from tests.games.helpers import CORRIDOR, write_game
from tests.harness.helpers import MODEL

BY_MODEL = '{ world_model = "model.py", engine = "python" }'
# Once, in the second level, it notes its process's id and waits to be killed.
STALLING = CORRIDOR.replace(
    "        if action == 1:",
    """        if self.level_index == walker.x == 1 and not (sign := Path(SIGN)).is_symlink():
            sign.symlink_to(str(os.getpid()))
            time.sleep(600)
        if action == 1:""",
).replace("from arcengine", "import os, time\nfrom pathlib import Path\nfrom arcengine")


def lay_out(folder, source=CORRIDOR):
    write_game(
        folder / "games",
        source=source.replace("SIGN", repr(str(folder / "stalled"))),
        baseline_actions=[3, 3],
    )
    (folder / "model.py").write_text(MODEL)


def write_config(folder, text):
    (folder / "sweep.toml").write_text(text)
    return folder / "sweep.toml"


def sweep(folder, text, out="out", **options):
    # Runners are kept only while the environment stays the same.
    os.environ.pop("PYTEST_CURRENT_TEST", None)
    return schema_fast.sweep(write_config(folder, text), folder / out, **options)


def table(out, without=()):
    with (out / "results.csv").open(newline="") as file:
        return [{key: row[key] for key in row if key not in without} for row in csv.DictReader(file)]


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


def stalled_runner(folder):
    wait_for((sign := folder / "stalled").is_symlink)
    return psutil.Process(int(sign.readlink().name))


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
