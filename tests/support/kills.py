"""Plays a bundled game with the command, which is killed at random moments and resumed."""

import json
import os
import subprocess
import time
from contextlib import contextmanager
from threading import Thread

from schema_fast.games.catalogue import find_game
from tests.agents.provider import CHAT, ScriptedProvider, turns
from tests.games.helpers import solutions
from tests.harness.helpers import rows
from tests.support.command import COMMAND

# Left out: times, and the wording of the answer to a call that was interrupted.
KEPT = {
    "action_taken": ("step_index", "action", "x", "y", "level", "state", "grid", "ticks"),
    "llm_replied": ("agent", "request", "text", "input_tokens", "cost"),
    "llm_told": ("agent", "cause", "call_id"),
}


def script(game):
    """What the LLM says, turn by turn."""
    said = [
        ("write_file", {"path": "notes.md", "content": "Cleared:"}),
        ("write_file", {"path": "world_model.py", "content": find_game(game).example_model.read_text()}),
    ]
    for level, (first, *rest) in enumerate(solutions(game)):
        said += [
            ("commit_actions", {"actions": str(first), "reason": "to see"}),
            ("run_python", {"code": f"open('level.txt', 'w').write('{level}')"}),
            ("edit_file", {"path": "notes.md", "old": "Cleared:", "new": f"Cleared: {level}"}),
            ("search", {}),
            ("commit_actions", {"actions": " ".join(map(str, rest)), "reason": "to clear it"}),
        ]
    return said


@contextmanager
def scripted_llm(game):
    """Its reply depends on the conversation alone, as a request may be made twice."""
    said = script(game)
    with ScriptedProvider() as server:
        server.script = lambda request: said[sum(turn["role"] == "assistant" for turn in turns(request))]
        server.handle_error = lambda *_: None  # Its client is being killed.
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server.environment
        server.shutdown()


class Trial:
    """Starts with an unbroken run, which the others have to equal."""

    def __init__(self, folder, game, llm_environment=None, max_actions=500, world_model=None):
        self._folder, self._environment = folder, os.environ | (llm_environment or {})
        player = ["--llm", CHAT, "--prices", "1", "2", "--max-cost", "5"] if llm_environment else []
        player += ["--world-model", str(world_model)] if world_model else []
        self._options = [game, "--max-actions", str(max_actions), *player]
        started = time.monotonic()
        self.unbroken = self._finish(folder / "unbroken")
        self._seconds, self._size = time.monotonic() - started, _size(folder / "unbroken")

    def broken(self, name, kills, chance):
        """Returns the story of a run that was killed that many times."""
        run = self._folder / name
        sizes = sorted(chance.randrange(1, self._size) for _ in range(kills))
        for size in sizes:
            with self._start(run) as host:
                # By the clock, most moments would fall in Python's imports. So most go by the log's size.
                deadline = time.monotonic() + (
                    chance.uniform(0, self._seconds / 2) if chance.random() < 0.2 else 120
                )
                size = max(size, _size(run) + 1)
                while _size(run) < size and time.monotonic() < deadline and host.poll() is None:
                    time.sleep(0.0005)
                time.sleep(chance.uniform(0, 0.003))
                host.kill()
                assert host.wait() == -9, host.stderr.read()
        return self._finish(run)

    def _start(self, run):
        log = run / "events.jsonl"
        # A finished run would go on past its limit, unless it is given that again.
        text = log.read_bytes() if log.exists() else b""
        has_begun = b"\n" in text and b'"run_finished"' not in text
        command = [COMMAND, "play", "--run", run, "--json", *([] if has_begun else self._options)]
        return subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=self._environment
        )

    def _finish(self, run):
        with self._start(run) as host:
            output, errors = host.communicate()
        assert host.returncode in (0, 1), errors
        result, logged = json.loads(output), rows(run)
        assert [row["seq"] for row in logged] == list(range(1, len(logged) + 1))
        last_action = max(index for index, row in enumerate(logged) if row["kind"] == "action_taken")
        return {
            "result": {key: result[key] for key in ("state", "actions", "score", "reason", "llm")},
            "rows": [
                [row.get(key) for key in KEPT[row["kind"]]]
                for row in logged[: last_action + 1]
                if row["kind"] in KEPT
            ],
            "files": {path.name: path.read_text() for path in (run / "workspace").iterdir()},
            "settings": rows(run, "run_started")[-1]["settings"],
        }


def _size(run):
    log = run / "events.jsonl"
    return log.stat().st_size if log.exists() else 0
