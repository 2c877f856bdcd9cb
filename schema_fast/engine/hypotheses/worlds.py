"""A model's globals at one point of a history, and how to get back there."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from schema_fast import _core
from schema_fast.engine import limits
from schema_fast.engine.cpython import Model
from schema_fast.engine.linker import Linker, LoadedKernel
from schema_fast.engine.portrait import Portrait, portray


class _GlobalsLinker(Linker):
    def portray(self, state: object) -> Portrait | None:
        """Without the state, which each step has a copy of."""
        return portray(self.model.names, None)


@dataclass
class World:
    """`bindings` and `contents` are shallow copies, so they may fail to bring the `portrait` back."""

    model: Model
    portrait: Portrait
    bindings: dict[str, Any]
    contents: list[tuple[Any, Any]]

    def put_back(self) -> bool:
        names = self.model.names
        names.clear()
        names.update(self.bindings)
        for container, items in self.contents:
            # A set that is filled again may come out in another order.
            if not isinstance(container, set) or container != items:
                container.clear()
                container.extend(items) if isinstance(container, list) else container.update(items)
        return portray(names, None) == self.portrait


class Stage:
    """The one run of the model that has a kernel."""

    def __init__(self, load: Callable[[], Model], kernel: LoadedKernel | None) -> None:
        self._load, self._loaded_kernel = load, kernel
        self._model: Model | None = None
        self._kernel: _core.Kernel | None = None
        self._portrait: Portrait | None = None
        self._present: World | None = None
        self._tally = _core.Tally()

    @property
    def kernel(self) -> _core.Kernel:
        assert self._model
        if not self._kernel:
            limits.allow_memory()  # What a kernel reserves is not the model's doing.
            self._kernel = _core.Kernel(_GlobalsLinker(self._model, self._loaded_kernel))
        return self._kernel

    @property
    def tally(self) -> _core.Tally:
        if self._kernel:
            self._tally.take(self._kernel)
        return self._tally

    def load(self) -> None:
        self._use(self._load())

    def enter(self, level: int, entry: bytes, *, watches: bool) -> bool:
        """Whether init_state has come through. If it `watches`, a change to a global will be noticed."""
        self._present = None
        is_entered = _core.enter(self.kernel, level, entry)
        self._portrait = self.kernel.take_portrait() if watches else None
        return is_entered

    def world(self) -> World:
        """Raises Entangled if the globals cannot be recorded."""
        assert self._model
        names = self._model.names
        if not (portrait := self._portrait or portray(names, None)):
            raise _core.Entangled
        contents = [
            (value, copy.copy(value))
            for name, value in names.items()
            if type(value) in (dict, list, set) and name != "__builtins__"
        ]
        self._present = World(self._model, portrait, dict(names), contents)
        return self._present

    def return_to(self, world: World, replay: Callable[[], None]) -> None:
        """`replay` loads the model, and brings it there the long way."""
        if self._present is not world:
            self._use(world.model)
            if not world.put_back():
                replay()
                vars(world).update(vars(self.world()))
            self._present = world

    def pass_through(self, entries: Sequence[tuple[int, bytes]]) -> None:
        assert self._model
        for level, entry in entries:
            try:
                self._model.enter(level, entry)
            except Model.Failure:
                continue

    def _use(self, model: Model) -> None:
        if model is not self._model:
            self._tally, self._kernel = self.tally, None
        self._model, self._portrait, self._present = model, None, None
