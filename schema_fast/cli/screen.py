"""Shows a run as it is played: a line for each thing that happens, over the grid in colour."""

import os
import sys
import termios
import time
from itertools import batched, groupby
from textwrap import shorten
from typing import Self

from rich.console import Console, Group
from rich.live import Live
from rich.style import Style
from rich.text import Text

from schema_fast.agents.play import Played
from schema_fast.cli.narration import Narration
from schema_fast.cli.output import printable, warn
from schema_fast.core.actions import spaced
from schema_fast.core.grid import grid_from_rows
from schema_fast.games.catalogue import is_bundled
from schema_fast.harness import events
from schema_fast.harness.perception import counted, show
from schema_fast.harness.picture import PALETTE
from schema_fast.harness.risks import RiskyCall

_STYLES = [[Style(color=upper, bgcolor=lower) for lower in PALETTE] for upper in PALETTE]
_SECONDS_PER_FRAME = 0.02
_LINE_WIDTH = 300


class Screen:
    """A quiet one leaves standard output alone, and passes on only the notices."""

    def __init__(self, *, quiet: bool) -> None:
        self._console = Console(file=sys.stdout, quiet=quiet, markup=False, emoji=False, highlight=False)
        self._in_colour = not quiet and self._console.color_system is not None and not self._console.no_color
        self._live = Live(console=self._console, auto_refresh=False, transient=True)
        self._rows: events.Rows = []
        self._win_levels = 0
        self._narration = Narration()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()

    def follow(self, event: events.Event) -> None:
        match event:
            case events.Notice():
                warn(f"note: {event.text}")
            case events.TurnStarted():
                self._win_levels = event.win_levels
                self._draw(event.grid, event.level, event.env_step)
            case events.ActionTaken():
                self._draw(event.grid, event.level, event.step_index + 1)
        if (told := self._narration.lines(event)) is not None:
            for label, text in told:
                self._say(f"  {label:9} {_brief(text)}")
        elif line := _describe(event):
            self._say(line)

    @property
    def is_attended(self) -> bool:
        """A job in a shell's background has a terminal too, and would be stopped for reading it."""
        try:
            return sys.stderr.isatty() and os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp()
        except (OSError, AttributeError):
            return False

    def ask(self, call: RiskyCall) -> bool:
        self._live.stop()
        warn(f"A risky plan: {spaced(call.plan)}\n  {'; '.join(call.risks)}")
        if call.objection:
            warn(f"  The reviewer did not clear it: {call.objection}")
        termios.tcflush(sys.stdin, termios.TCIFLUSH)  # What was typed before the question is no answer.
        print("Play it? [y/N] ", end="", file=sys.stderr, flush=True)
        return sys.stdin.readline().strip().lower() in ("y", "yes")

    def conclude(self, result: Played) -> None:
        grid = _picture(self._rows) if self._in_colour else show(grid_from_rows(self._rows))
        self._console.print(grid, soft_wrap=True)
        verdict = "WIN" if result.won else f"Not won: {result.reason}"
        self._say(verdict, "bold green" if result.won else "bold red")
        self._say(f"{result.levels} of {result.win_levels} levels in {result.actions} actions")
        if result.score is None:
            self._say("No score: the game has no baseline")
        else:
            baseline = "the shortest solutions" if is_bundled(result.game) else "the game's human baseline"
            self._say(f"Score {result.score:.1f} of 100, against {baseline}", "bold")
        if usage := result.llm:
            cost = "an unknown cost" if usage.cost is None else f"${usage.cost:,.2f}"
            self._say(f"{usage.requests:,} requests to the LLM and {usage.tokens:,} tokens, for {cost}")
        self._say(f"The run is in {result.run}")

    def _say(self, text: str, style: str = "") -> None:
        self._console.print(Text(printable(text), style), soft_wrap=True)

    def _draw(self, rows: events.Rows, level: int, actions: int) -> None:
        self._rows = rows
        if self._in_colour and self._console.is_interactive:
            status = Text(f"{level} of {self._win_levels} levels, {actions} actions", "bold")
            self._live.start()
            self._live.update(Group(status, _picture(rows)), refresh=True)
            time.sleep(_SECONDS_PER_FRAME)  # A plan would otherwise be over too soon to see.


def _picture(rows: events.Rows) -> Text:
    """Two cells to a character, which makes them about square."""
    lines = []
    for upper_row, lower_row in batched(rows, 2):
        line = Text()
        for (upper, lower), run in groupby(zip(upper_row, lower_row, strict=True)):
            line.append("▀" * len(list(run)), _STYLES[upper][lower])
        lines.append(line)
    return Text("\n", no_wrap=True, overflow="crop").join(lines)


def _describe(event: events.Event) -> str | None:
    match event:
        case events.RunStarted(resumed=True):
            return f"Resuming {event.game_id} after {event.resumed_transitions} actions"
        case events.RunStarted():
            return f"Playing {event.game_id}, which has {event.win_levels} levels, as run {event.run_id}"
        case events.BacktestFinished(mismatches=[]):
            return f"  backtest  certified on {counted(event.transitions, 'transition')}"
        case events.BacktestFinished():
            return f"  backtest  {len(event.mismatches):,} of {event.transitions:,} transitions do not match"
        case events.SearchFinished():
            found = f"no plan ({event.outcome})" if event.plan is None else f"{len(event.plan)} actions"
            return (
                f"  search    {found} from {event.states:,} states in {event.seconds:.3f} s ({event.engine})"
            )
        case events.ActionTaken(level_up=True):
            return f"Levels cleared: {event.level}, after {event.step_index + 1} actions"
        case events.ActionTaken(dead=True):
            return f"Lost the level after {event.step_index + 1} actions"
        case events.ModelMispredicted():
            return f"  refuted   at step {event.step_index}: {_brief(event.surprise)}"
        case events.RiskDecided():
            return f"  risk      {'cleared' if event.cleared else 'not cleared'}: {_brief(event.reason)}"
        case events.LlmReplied() if event.text:
            return f"  {'LLM' if event.agent == events.MAIN_AGENT else event.agent:9} {_brief(event.text)}"
        case events.LlmTold(cause="briefing") if event.agent != events.REVIEWER:
            return f"  context   {event.agent} starts afresh, from its notes and the model"
        case events.LlmTold(cause="advice" | "nudge" | "warning"):
            return f"  {event.cause:9} {_brief(event.text.partition('. ')[0])}"
        case events.ToolStarted():
            return f"  tool      {_brief(event.name)}"
        case events.ToolFinished(is_error=True):
            return f"  error     {_brief(event.output)}"
    return None


def _brief(text: str) -> str:
    return shorten(text, _LINE_WIDTH)
