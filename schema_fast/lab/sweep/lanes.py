"""The jobs that wait, in a lane for each agent and each model."""

from collections import Counter, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from schema_fast.lab.sweep.orders import Done, ModelJobs, Work
from schema_fast.lab.sweep.rows import Row

_LARGEST_BATCH = 256


@dataclass(eq=False)
class Lane:
    """`provider` is of its agent's LLM. `request_cost` is of a recent request, and None before any reply."""

    work: Work
    provider: str | None = None
    rows: deque[Row] = field(default_factory=deque)
    batch: int = 1
    request_cost: float | None = None

    def note_price(self, request_cost: float | None) -> None:
        if request_cost is not None:
            self.request_cost = request_cost

    def adapt(self, done: Done, slice_seconds: float) -> None:
        """Small jobs travel together, so that the cost of a task is spread over a slice of time."""
        if isinstance(self.work, ModelJobs):
            fitting = int(len(done.rows) * slice_seconds / max(done.seconds, 1e-6))
            self.batch = max(1, min(fitting, 4 * self.batch, _LARGEST_BATCH))


class Lanes:
    """They take turns, so that agents advance together and two workers seldom build the same kernel."""

    def __init__(self) -> None:
        self._turns: deque[Lane] = deque()
        self._listed: set[Lane] = set()
        self._loaded: list[Lane] = []
        self.waiting = 0
        self.waiting_by_provider: Counter[str] = Counter()

    def __iter__(self) -> Iterator[Lane]:
        """Those that have jobs."""
        return (lane for lane in self._turns if lane.rows)

    def add(self, lane: Lane, row: Row, *, first: bool = False) -> None:
        (lane.rows.appendleft if first else lane.rows.append)(row)
        self._count(lane, 1)
        if lane not in self._listed:
            self._listed.add(lane)
            self._turns.append(lane)

    def stagger(self) -> None:
        """Starts each model at another trace, so that they do not all parse the same log at once."""
        for number, lane in enumerate(self._turns):
            if isinstance(lane.work, ModelJobs):
                lane.rows.rotate(-number * len(lane.rows) // len(self._turns))

    def prefer(self, lane: Lane) -> None:
        """A worker has come free with this lane's model loaded."""
        if isinstance(lane.work, ModelJobs):
            self._loaded.append(lane)

    def next_turn(self, may_start: Callable[[Lane], bool]) -> Lane | None:
        while self._loaded:
            if (lane := self._loaded.pop()).rows:
                return lane
        for _ in range(len(self._turns)):
            if not (lane := self._turns.popleft()).rows:
                self._listed.remove(lane)
                continue
            self._turns.append(lane)
            if may_start(lane):
                return lane
        return None

    def take(self, lane: Lane, slots: int) -> list[Row]:
        # Batches shrink towards the end, so that the workers finish together.
        count = max(1, min(lane.batch, len(lane.rows), self.waiting // (2 * slots)))
        self._count(lane, -count)
        return [lane.rows.popleft() for _ in range(count)]

    def _count(self, lane: Lane, change: int) -> None:
        self.waiting += change
        if lane.provider:
            self.waiting_by_provider[lane.provider] += change
