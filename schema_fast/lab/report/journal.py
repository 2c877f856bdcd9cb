"""Turns the rows between actions into what the player said and did."""

from schema_fast.harness.events import MAIN_AGENT
from schema_fast.harness.perception import counted
from schema_fast.lab.report.fields import Fields, as_text
from schema_fast.lab.report.story import Entry, EntryKind

LONGEST_TEXT = 20_000
_STREAMS: dict[str, tuple[EntryKind, str]] = {
    "text_delta": ("said", "LLM"),
    "thinking_delta": ("thought", "Thinking"),
}
# The others repeat what the prompt or a tool's answer says.
_TOLD = {"briefing": "Fresh context", "nudge": "Nudge", "advice": "Advice", "warning": "Warning"}


def clipped(text: str, longest: int = LONGEST_TEXT) -> str:
    return text if len(text) <= longest else f"{text[:longest]}\n[The log has the rest.]"


class Journal:
    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.at = 0
        self._calls: dict[str, Entry] = {}
        """Those that have no answer yet."""
        self._stream = ""

    def note(self, kind: EntryKind, title: str, text: str = "", *, failed: bool = False) -> Entry:
        self.entries.append(entry := Entry(self.at, kind, clipped(title, 200), clipped(text), failed=failed))
        return entry

    def add(self, kind: str, row: Fields) -> None:
        match kind:
            case "run_started":
                self._calls.clear()
                if self.at or self.entries:
                    self.note("notice", "The run is resumed")
            case "tool_started":
                entry = self._calls[row.text("call_id")] = self.note("tool", row.text("name") or "tool")
                entry.given = clipped(_named(row.values.get("args")))
            case "tool_finished":
                started = self._calls.pop(row.text("call_id"), None)
                entry = started or self.note("tool", row.text("name"))
                entry.text, entry.failed = clipped(row.text("output")), row.flag("is_error")
            case "llm_replied":
                self._add_reply(row)
            case "llm_told" if row.text("cause") in _TOLD:
                self.note("told", _TOLD[row.text("cause")], row.text("text"))
            case "text_delta" | "thinking_delta":
                self._add_piece(kind, row.text("text"))
            case "turn_fallback":
                self.note("notice", "No plan was committed", row.text("reason"))
            case "mismatch_waived":
                self.note(
                    "notice", f"Waived the mismatch at step {row.text('step_index')}", row.text("reason")
                )
            case "model_fitted":
                values = _named(row.values.get("assignment"))
                self.note(
                    "fit",
                    "Unknowns",
                    f"Assignments that fit: {row.text('survivors') or 'not counted'}. In use:\n{values}",
                )
            case "risk_decided":
                self._add_decision(row)
            case "notice":
                self.note("notice", "Notice", row.text("text"))
            # Inside a call, the tool's answer says the same.
            case "backtest_finished" if not self._calls:
                self._add_backtest(row)
            case "search_finished" if not self._calls:
                self._add_search(row)
        self._stream = kind

    def _add_reply(self, row: Fields) -> None:
        agent = row.text("agent")
        suffix = f" ({agent.strip('()')})" if agent not in ("", MAIN_AGENT) else ""
        for part in map(Fields, row.part("message").items("parts")):
            if part.text("part_kind") == "thinking" and part.text("content"):
                self.note("thought", f"Thinking{suffix}", part.text("content"))
        if row.text("text").strip():
            self.note("said", f"LLM{suffix}", row.text("text").strip())

    def _add_piece(self, kind: str, text: str) -> None:
        """Schema logs a reply as it streams in."""
        if kind != self._stream or self.entries[-1].at != self.at:
            self.note(*_STREAMS[kind], text)
        elif len((entry := self.entries[-1]).text) <= LONGEST_TEXT:
            entry.text = clipped(entry.text + text)

    def _add_decision(self, row: Fields) -> None:
        is_cleared, judge = row.flag("cleared"), row.text("judge")
        how = "with nobody to ask" if judge == "nobody" else f"by the {judge}"
        lines = [
            f"Plan: {' '.join(row.plan('plan'))}",
            *(f"Risk: {as_text(risk)}" for risk in row.items("risks")),
            row.text("reason"),
        ]
        title = f"A risky plan is {'cleared' if is_cleared else 'refused'} {how}"
        self.note("review", title, "\n".join(lines), failed=not is_cleared)

    def _add_backtest(self, row: Fields) -> None:
        wrong, checked = len(row.items("mismatches")), counted(row.whole("transitions") or 0, "transition")
        self.note("work", "backtest", f"{wrong:,} wrong of {checked}" if wrong else f"Green on {checked}")

    def _add_search(self, row: Fields) -> None:
        plan = row.items("plan")
        found = f"A plan of {counted(len(plan), 'action')}" if plan else f"No plan ({row.text('outcome')})"
        states, seconds = counted(row.whole("states") or 0, "state"), row.number("seconds") or 0
        self.note("work", "search", f"{found}, from {states} in {seconds:.3f} s")


def _named(given: object) -> str:
    """One to a line, so that code shows with its line breaks."""
    if not isinstance(given, dict):
        return as_text(given)
    texts = {name: as_text(value) for name, value in given.items()}
    return "\n".join(f"{name}:{'\n' if '\n' in text else ' '}{text}" for name, text in texts.items())
