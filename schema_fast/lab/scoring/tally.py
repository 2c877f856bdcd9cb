"""Counts a log's actions level by level, in one pass, and refuses one that contradicts itself."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from schema_fast.core.actions import LAST_ACTION, RESET
from schema_fast.core.errors import InputError
from schema_fast.core.frames import Answer
from schema_fast.core.log_files import log_of
from schema_fast.core.log_rows import Numbering, decoded, read_rows
from schema_fast.core.trace import Outcome
from schema_fast.games.catalogue import names_game

ABOUT_NAME = "run.json"
"""Beside a log of Schema's."""


class Played(Struct, kw_only=True):
    """Which game a log is of, as far as it says."""

    game_id: str = ""
    seed: int = 0
    digest: str | None = None
    win_levels: int | None = None


class Tally(Played, kw_only=True):
    """`plays` has the actions of each cleared level, anew from each restart of the whole game.

    `actions` counts them all, and `logged_score` is what the run gave itself.
    """

    provider: str | None = None
    model: str | None = None
    profile_hash: str | None = None
    started: float | None = None
    is_ours: bool = False
    state: str = "NOT_FINISHED"
    actions: int = 0
    plays: list[list[int]] = msgspec.field(default_factory=lambda: [[]])
    is_finished: bool = False
    logged_score: float | None = None
    notices: list[str] = []

    @property
    def level_actions(self) -> list[int]:
        return self.plays[-1]

    @property
    def levels(self) -> int:
        return len(self.level_actions)


class _About(Struct):
    game_id: str


class _Row(Struct):
    kind: str
    seq: int | None = None
    ts: Any = None
    profile_hash: str | None = None
    format_version: int | None = None
    game_id: str | None = None
    game_digest: str | None = None
    seed: int | None = None
    provider: str | None = None
    model: str | None = None
    win_levels: int | None = None
    resumed_transitions: int | None = None
    env_step: int | None = None
    step_index: int | None = None
    action: int | None = None
    level: int | None = None
    level_up: bool | None = None
    dead: bool | None = None
    win: bool | None = None
    full_reset: bool | None = None
    state: str | None = None
    levels: int | None = None
    actions: int | None = None
    transitions: int | None = None
    score: float | None = None


class _Answer(Answer):
    game_id: str | None = None
    full_reset: bool = False


# Rows of other kinds may use the same names for anything. Grids are skipped unread.
_ANY_ROW = msgspec.defstruct(
    "_AnyRow", [*((name, Any, None) for name in _Row.__struct_fields__), ("data", msgspec.Raw, msgspec.Raw())]
)
_decode_row = msgspec.json.Decoder(_ANY_ROW).decode
_decode_answer = msgspec.json.Decoder(_Answer, strict=False).decode


def read_tally(path: Path | str) -> Tally:
    """`path` is a log, ours or Schema's, a recording, or a run's folder. Raises InputError."""
    log, counting = log_of(Path(path)), _Counting()
    tally = counting.tally
    if read_rows(log, counting.add):
        tally.notices.append("its last row is unfinished, and was left out")
    if not counting.has_begun:
        raise InputError(f"{log} is not a trace: it has no run_started row, no action and no recorded answer")
    with suppress(OSError, ValueError):
        named = msgspec.json.decode(log.with_name(ABOUT_NAME).read_bytes(), type=_About).game_id
        # Schema's scorer takes the version from there, and the log may have only the name.
        if not tally.game_id or (not tally.is_ours and names_game(tally.game_id, named)):
            tally.game_id = named
    if not tally.game_id:
        raise InputError(f"{log} does not name its game: it needs a run_started row with a game_id")
    tally.is_finished |= tally.state == "WIN"
    return tally


def _require(claim: str, said: object, counted: object) -> None:
    if said is not None and said != counted:
        raise ValueError(f"{claim} is {said}, but the rows before it make that {counted}")


class _Counting:
    def __init__(self) -> None:
        self.tally, self.has_begun = Tally(), False
        self._numbering = Numbering(0)
        self._seq = self._in_level = self._in_sitting = 0
        self._has_gap = False

    def add(self, line: bytes) -> None:
        row: Any = decoded(line, _decode_row)[1]
        takers = {
            "run_started": self._start,
            "turn_started": self._begin_turn,
            "action_taken": self._take,
            "run_finished": self._finish,
        }
        if isinstance(row.kind, str) and row.kind in takers:
            takers[row.kind](msgspec.convert(row, _Row, strict=False, from_attributes=True))
        elif row.kind is None and b'"action_input"' in bytes(row.data):
            self._answer(_decode_answer(row.data))
        if isinstance(row.seq, int | float):
            self._count_row(int(row.seq))

    def _count_row(self, seq: int) -> None:
        """Someone else's log may have been thinned out, which does no harm if its actions are numbered."""
        if seq != self._seq + 1 and self.tally.is_ours:
            raise ValueError(f"seq is {seq} where {self._seq + 1} is due: a row is missing or repeated")
        if seq > self._seq + 1 and not self._has_gap:
            self._has_gap = True
            self.tally.notices.append(f"rows are missing before seq {seq}")
        self._seq = seq

    def _name(self, row: _Row) -> None:
        tally = self.tally
        names = {
            "game_id": row.game_id,
            "seed": row.seed,
            "digest": row.game_digest,
            "win_levels": row.win_levels,
        }
        for name, value in names.items():
            if value and (earlier := getattr(tally, name)) and earlier != value:
                raise ValueError(f"{name} changes from {earlier} to {value}: a log is of one game")
            setattr(tally, name, value or getattr(tally, name))

    def _start(self, row: _Row) -> None:
        tally = self.tally
        self._name(row)
        _require("resumed_transitions", row.resumed_transitions, tally.actions)
        tally.provider, tally.model = row.provider or tally.provider, row.model or tally.model
        tally.profile_hash = row.profile_hash
        tally.started = tally.started or (row.ts if isinstance(row.ts, float) else None)
        if row.format_version is not None and not tally.is_ours and self._seq:
            raise ValueError("the log's first run_started row is missing")
        tally.is_ours |= row.format_version is not None
        self.has_begun, self._in_sitting, tally.is_finished = True, 0, False

    def _begin_turn(self, row: _Row) -> None:
        self._name(row)
        # Other harnesses may open a turn with a stale position, but never with one that is yet to come.
        if self.tally.is_ours or (row.env_step or 0) > self.tally.actions:
            _require("env_step", row.env_step, self.tally.actions)
        if self.tally.is_ours or (row.level or 0) > max(map(len, self.tally.plays)):
            _require("level", row.level, self.tally.levels)

    def _take(self, row: _Row) -> None:
        tally = self.tally
        self._numbering.take(row.step_index, row.seq)
        if row.step_index is None and (self._has_gap or (row.seq or 0) > self._seq + 1):
            raise ValueError("rows are missing, and with no step_index they may have been actions")
        if row.action is not None and not RESET <= row.action <= LAST_ACTION:
            raise ValueError(f"there is no action {row.action}")
        state = (row.state or ("WIN" if row.win else "GAME_OVER" if row.dead else "NOT_FINISHED")).upper()
        if row.win is not None and row.win != (state == "WIN"):
            raise ValueError(f"the state is {state}, but win is {str(row.win).lower()}")
        self.has_begun, tally.is_finished, tally.logged_score = True, False, None
        tally.actions += 1
        self._in_sitting += 1
        is_back_at_start = row.full_reset or tally.state == "WIN" or (tally.levels and row.level == 0)
        if row.action == RESET and is_back_at_start:
            # As on the toolkit's scorecard, this opens a new play, and is not charged to it.
            tally.plays.append([])
            self._in_level = 0
        else:
            self._charge(row, state)
        if state != "GAME_OVER" or tally.state != "GAME_OVER":
            # Some logs leave the level as it was on the winning step.
            _require(
                "level", None if state == "WIN" and row.level == tally.levels - 1 else row.level, tally.levels
            )
        if (
            tally.win_levels
            and (tally.levels >= tally.win_levels) != (state == "WIN")
            and (row.state or row.win)
        ):
            raise ValueError(f"the state is {state} with {tally.levels} of {tally.win_levels} levels cleared")
        tally.state = state

    def _charge(self, row: _Row, state: str) -> None:
        tally, clears = self.tally, row.level_up or state == "WIN"
        if tally.state == "WIN":
            raise ValueError("an action follows the win")
        if (
            tally.state == "GAME_OVER"
            and row.action not in (RESET, None)
            and (clears or state != "GAME_OVER")
        ):
            raise ValueError("play goes on after GAME_OVER with no RESET")
        if clears and row.level_up is False:
            raise ValueError("the game is won, but level_up is false")
        if clears and row.action == RESET:
            raise ValueError("a RESET clears a level")
        self._in_level += 1
        if clears:
            tally.level_actions.append(self._in_level)
            self._in_level = 0

    def _finish(self, row: _Row) -> None:
        tally = self.tally
        self._name(row)
        # Schema counts the sitting's, and some others the run's.
        if row.actions != self._in_sitting:
            _require("actions", row.actions, tally.actions)
        if row.levels != max(map(len, tally.plays)):
            _require("levels", row.levels, tally.levels)
        if tally.is_ours:
            _require("transitions", row.transitions, tally.actions)
        if row.state and (tally.is_ours or "WIN" in (row.state.upper(), tally.state)):
            _require("the state", row.state.upper(), tally.state)
        tally.is_finished, tally.logged_score = True, row.score

    def _answer(self, answer: _Answer) -> None:
        if answer.frame == [] or not answer.action_input:
            return  # The game was over, and ignored the action.
        row = _Row(
            "action_taken",
            game_id=answer.game_id,
            win_levels=answer.win_levels,
            action=answer.action_input.action().id,
            level=answer.level,
            level_up=Outcome.of(answer.state, answer.level > self.tally.levels).level_up,
            state=answer.state,
            full_reset=answer.full_reset,
        )
        self._name(row)
        if self.has_begun or row.action != RESET or row.level:
            self._take(row)
        self.has_begun = True
