"""Tells what the offline learner is thinking, from its tool calls."""

from schema_fast.harness import events

_LABELS = ("Explore", "Probe", "Plan", "Restart")


class Narration:
    def __init__(self) -> None:
        self._notes: list[str] = []
        self._was_refuted = False
        self._last_reason = ""

    def lines(self, event: events.Event) -> list[tuple[str, str]] | None:
        """Each with its label. None for an event that is shown as any player's would be."""
        match event:
            case events.ModelMispredicted():
                self._was_refuted = True
            case events.ToolStarted() if event.call_id.startswith(events.LEARNER_CALL):
                return self._news(event.args["content"]) if event.args.get("path") == "notes.md" else []
            case events.TurnCommitted():
                label, _, reason = event.reason.partition(": ")
                is_repeat, self._last_reason = event.reason == self._last_reason, event.reason
                self._was_refuted = False
                if (
                    label in _LABELS
                    and event.note.startswith("From step")
                    and not (is_repeat and event.probe)
                ):
                    return [(label.lower(), reason)]
        return None

    def _news(self, notes: str) -> list[tuple[str, str]]:
        earlier, self._notes = self._notes, [line.removeprefix("- ") for line in notes.splitlines()]
        label = "repair" if self._was_refuted else "theorise"
        return [(label, sentence) for sentence in self._notes if sentence not in earlier]
