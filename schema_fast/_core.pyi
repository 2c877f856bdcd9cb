from collections.abc import Sequence

type _Action = tuple[int, int | None, int | None]

CODE_SIZE: int

class Disagreement(Exception): ...
class ModelFailed(Exception): ...

def natives() -> list[str]: ...
def builtin_classes() -> list[str]: ...

class Trace:
    def __init__(self, grid: bytes, level: int, /) -> None: ...
    def append(self, action: _Action, grid: bytes, level: int, flags: int, /) -> None: ...

class Position: ...

class Predicted:
    grid: bytes | None
    flags: int
    error: str

class Backtest:
    transitions: int
    mismatches: list[int]
    details: list[tuple[int, Predicted]]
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

class Kernel:
    native_steps: int
    fallbacks: int
    reasons: dict[tuple[int, str], int]
    checking_seconds: float
    entering_seconds: float
    def __init__(self, linker: object, is_checked: bool = True) -> None: ...
    def state_of(self, predicted: Predicted, /) -> object: ...
    def backtest(self, trace: Trace, /) -> Backtest: ...
    def position_after(self, trace: Trace, /) -> Position: ...
    def simulate(self, start: Position, actions: Sequence[_Action], /) -> list[Predicted]: ...
    def start_branching(self) -> None: ...
    def written_global(self) -> int | str | None: ...

class Bfs:
    def __init__(self, kernel: Kernel, start: Position, actions: Sequence[_Action] | None, /) -> None: ...
    def run(self, depth: int, seconds: float, memory: int, threads: int, /) -> Search: ...
    def is_repeatable(self, seconds: float, /) -> bool: ...
