"""Reads a log or a recording, in one pass, into a Story."""

from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Raw, Struct, structs

from schema_fast.core.actions import RESET
from schema_fast.core.events import read_packed
from schema_fast.core.grid import Grid, grid_from_json, grid_from_rows, painted
from schema_fast.core.packed import unpack
from schema_fast.core.trace import Step, Trace
from schema_fast.harness.events import Rows, Tick, frames_of
from schema_fast.harness.spend import Spend
from schema_fast.lab.report.fields import Fields, as_text
from schema_fast.lab.report.frames import Reel
from schema_fast.lab.report.journal import Journal, clipped
from schema_fast.lab.report.story import Heading, Move, Plan, Story, Verdict, Version

_PLAYERS = {"learner": "the offline learner", "model": "a given model", "external": "an outside agent"}


# An action's frames are left as text, and read one at a time, as there may be a thousand.
class _Action(Struct):
    ts: Any = None
    step_index: Any = None
    ticks: list[Raw] | None = None


class _Answer(Struct):
    frame: list[Raw]
    game_id: Any = None
    win_levels: Any = None
    action_input: Any = None


class _Recorded(Struct):
    data: _Answer
    timestamp: Any = None


_decode_tick = msgspec.json.Decoder(Tick, strict=False).decode


def read_story(path: Path) -> Story:
    reading = _Reading()
    return reading.story(unpack(read_packed(path, reading.add)))


class _Reading:
    def __init__(self) -> None:
        self._heading, self._journal = Heading(), Journal()
        self._moves: list[Move] = []
        self._plans: list[Plan] = []
        self._plan: Plan | None = None
        """The one that the next action belongs to."""
        self._versions: list[Version] = []
        self._by_index: dict[int | None, Move] = {}
        """By the log's own numbers, which need not be ours."""
        self._spend = Spend()

    def story(self, trace: Trace) -> Story:
        self._close_plan()
        trace.steps = [move.step for move in self._moves]  # So that each grid is held once.
        entries = self._journal.entries
        return Story(self._heading, trace, self._moves, self._plans, entries, self._versions, self._spend)

    def add(self, kind: str | None, line: bytes, step: Step | None) -> None:
        if step and kind:
            self._add_action(msgspec.json.decode(line, type=_Action), step)
        elif step:
            self._add_answer(msgspec.json.decode(line, type=_Recorded), step)
        elif kind:
            self._add_row(kind, Fields.of(line))

    def _add_action(self, action: _Action, step: Step) -> None:
        row = Fields(structs.asdict(action))
        self._spend.pass_time(None, row.number("ts"))
        before = self._moves[-1].step.grid if self._moves else step.grid
        self._move(step, frames_of(map(_decode_tick, action.ticks or ()), before))
        self._by_index[row.whole("step_index")] = self._moves[-1]

    def _add_answer(self, recorded: _Recorded, step: Step) -> None:
        row = Fields(structs.asdict(recorded.data))
        with suppress(ValueError, TypeError):
            self._spend.pass_time(None, datetime.fromisoformat(recorded.timestamp).timestamp())
        self._name_game(row)
        if reason := as_text(row.part("action_input").values.get("reasoning") or None):
            self._plan = Plan(len(self._moves), [str(step.action)], clipped(reason))
        self._move(step, map(grid_from_json, recorded.data.frame[:-1]))

    def _move(self, step: Step, animation: Iterator[Grid]) -> None:
        self._moves.append(
            Move(step, Reel.of(animation, step.grid), copy(self._spend), self._why_unpredicted(step))
        )
        if plan := self._plan:
            plan.taken += 1
            if plan.taken == len(plan.actions):
                self._close_plan()
        self._journal.at += 1
        self._heading.ending = None

    def _why_unpredicted(self, step: Step) -> Verdict:
        """It stands unless a later row holds a prediction."""
        if step.action.id == RESET:
            return "reset"
        if self._plan and self._plan.probe:
            return "probe"
        return "modelless" if self._heading.is_ours and not self._versions else "unrecorded"

    def _add_row(self, kind: str, row: Fields) -> None:
        match kind:
            case "run_started":
                self._close_plan()
                self._begin_sitting(row)
            case "turn_started":
                self._close_plan()
                self._name_game(row)
            case "turn_committed":
                self._commit(row)
            case "model_confirmed" | "model_mispredicted":
                self._judge(row, has_held=kind == "model_confirmed")
            case "model_installed":
                self._install(row.text("version"))
            case "llm_replied":
                tokens = (row.whole("input_tokens") or 0) + (row.whole("output_tokens") or 0)
                self._spend.pay(tokens, row.number("cost"))
            case "run_finished":
                self._heading.ending = clipped(row.text("reason"), 500)
        self._spend.pass_time(kind, row.number("ts"))
        self._journal.add(kind, row)

    def _begin_sitting(self, row: Fields) -> None:
        heading = self._heading
        self._name_game(row)
        heading.ending = None
        heading.is_ours = row.whole("format_version") is not None
        heading.seed = row.whole("seed")
        heading.settings = row.part("settings").values
        heading.profile = " ".join(filter(None, [row.text("profile_name"), row.text("profile_hash")]))
        llm = ":".join(filter(None, [row.text("provider"), row.text("model")]))
        if (player := _PLAYERS.get(row.text("player"), llm)) and player not in heading.players:
            heading.players.append(player)

    def _name_game(self, row: Fields) -> None:
        self._heading.game = self._heading.game or row.text("game_id")
        self._heading.win_levels = row.whole("win_levels") or self._heading.win_levels

    def _commit(self, row: Fields) -> None:
        self._close_plan()
        reason, note, expect = (clipped(row.text(name)) for name in ("reason", "note", "expect"))
        self._plan = Plan(len(self._moves), row.plan("plan"), reason, note, expect, row.flag("probe"))

    def _close_plan(self) -> None:
        plan, self._plan = self._plan, None
        if plan and plan.taken:
            self._plans.append(plan)
        elif plan:
            # There is no step to show it at.
            self._journal.note(
                "notice", f"Committed {' '.join(plan.actions)}, but took no action", plan.reason
            )

    def _judge(self, row: Fields, *, has_held: bool) -> None:
        index = row.whole("step_index")
        is_numbered = index is not None and None not in self._by_index
        if not (move := self._by_index.get(index) if is_numbered else self._moves and self._moves[-1]):
            return
        move.verdict = "held" if has_held else "refuted"
        move.surprise = clipped(row.text("surprise"), 2000)
        if has_held:
            cells = msgspec.convert(row.items("cells"), list[tuple[int, int, int]], strict=False)
            move.predicted = painted(move.step.grid, cells) if cells else move.step.grid
        else:
            # Schema logs whatever the model returned, even if that is no grid.
            with suppress(ValueError):
                move.predicted = grid_from_rows(msgspec.convert(row.items("predicted"), Rows, strict=False))
        # A model that cannot be loaded is never installed, so the failure may not be the last version's.
        if self._versions and move.predicted:
            move.version = len(self._versions) - 1

    def _install(self, name: str) -> None:
        # Each sitting installs the model anew.
        if not self._versions or self._versions[-1].name != name:
            self._journal.note("model", "Model").version = len(self._versions)
            self._versions.append(Version(name, len(self._moves)))
