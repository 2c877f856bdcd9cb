from collections.abc import Buffer, Callable, Sequence

type _Action = tuple[int, int | None, int | None]
type _Record = tuple[_Action, bytes, int, int]

CODE_SIZE: int

class Disagreement(Exception): ...
class ModelFailed(Exception): ...

def natives() -> list[str]: ...
def builtin_classes() -> list[str]: ...

class Trace:
    def __init__(self, grid: bytes, level: int, /) -> None: ...
    def append(self, action: _Action, grid: bytes, level: int, flags: int, /) -> None: ...
    def __buffer__(self, flags: int, /) -> memoryview: ...

def records(trace: Buffer, /) -> list[_Record]: ...

class GridScanner:
    def cut(self, line: bytes, /) -> tuple[bytes, bytes | None]: ...

class Position: ...

class Predicted:
    grid: bytes | None
    flags: int
    error: str

class Detail:
    index: int
    level: int
    predicted: Predicted
    step: _Record

class Backtest:
    transitions: int
    mismatches: list[int]
    details: list[Detail]
    win_condition_mismatches: list[int]
    stopped_early: bool

class Search:
    outcome: str
    plan: list[_Action] | None
    optimal: bool
    states: int
    transitions: int
    depth: int
    threads: int
    errors: int
    first_error: str | None

class Tally:
    native_steps: int
    fallbacks: int
    reasons: dict[tuple[int, str], int]
    checking_seconds: float
    entering_seconds: float
    refuted: str

class Backtester:
    tally: Tally
    def __init__(self, link: Callable[[], object], is_self_contained: bool, /) -> None: ...
    def run(self, trace: Buffer, has_details: bool, /) -> Backtest: ...

class Kernel(Tally):
    def __init__(self, linker: object, is_checked: bool = True) -> None: ...
    def state_of(self, predicted: Predicted, /) -> object: ...
    def position_after(self, trace: Buffer, /) -> Position: ...
    def simulate(self, start: Position, actions: Sequence[_Action], /) -> list[Predicted]: ...
    def start_branching(self) -> None: ...
    def undo_writes(self) -> bool: ...
    def written_global(self) -> int | str | None: ...

class Bfs:
    def __init__(self, kernel: Kernel, start: Position, actions: Sequence[_Action] | None, /) -> None: ...
    def run(self, depth: int, seconds: float, memory: int, threads: int, /) -> Search: ...
    def samples(self) -> int: ...
    def sampled_path(self, index: int, /) -> list[_Action]: ...
    def is_repeatable(self, seconds: float, /) -> bool: ...
