"""The builtins and library functions that kernels have: in the C++ runtime, or in Python under library/."""

import ast
from functools import cache
from pathlib import Path

from schema_fast import _core
from schema_fast.compiler.module import Module

_ALIASES = ("numpy.bool_", "numpy.int_", "numpy.intp")
LIBRARY = Path(__file__).parent / "library"


@cache
def native_names() -> frozenset[str]:
    made_by_init = (name.removesuffix(".__init__") for name in _core.natives())
    return frozenset([*_core.natives(), *made_by_init, *_core.builtin_classes(), *_ALIASES])


@cache
def native_methods() -> frozenset[str]:
    classes = _core.builtin_classes()
    return frozenset(
        name.rpartition(".")[2] for name in _core.natives() if name.rpartition(".")[0] in classes
    )


@cache
def library_module(name: str) -> Module | None:
    path = LIBRARY / f"{name}.py"
    return Module(name, ast.parse(path.read_bytes())) if path.exists() else None


def library_spelling(dotted: str) -> tuple[str, str]:
    """Where library/ would define it: `itertools.chain.from_iterable` is `chain__from_iterable`."""
    module, _, rest = dotted.partition(".")
    return module, rest.replace(".", "__")


def library_function(dotted: str) -> tuple[Module, ast.FunctionDef] | None:
    module_name, name = library_spelling(dotted)
    module = library_module(module_name)
    if module and not name.startswith("_"):
        for definition in module.scopes.module.bindings.get(name, []):
            if isinstance(definition, ast.FunctionDef):
                return module, definition
    return None


def has_module(name: str) -> bool:
    return library_module(name) is not None or any(known.startswith(f"{name}.") for known in native_names())


def is_available(dotted: str) -> bool:
    is_exception = dotted.startswith("builtins.") and dotted.endswith(("Error", "Exception"))
    return dotted in native_names() or is_exception or library_function(dotted) is not None
