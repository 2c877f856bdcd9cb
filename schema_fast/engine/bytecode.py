"""Compiles a model for CPython. This runs none of it, so the host may too."""

from types import CodeType

from schema_fast.core.errors import ModelError


def compile_model(source: str, name: str) -> CodeType:
    try:
        return compile(source, name, "exec", dont_inherit=True)
    except SyntaxError as error:
        place = f"{name}, line {error.lineno}" if error.lineno else name
        raise ModelError(f"{place}: syntax error: {error.msg}") from None
    except (ValueError, RecursionError, MemoryError) as error:
        raise ModelError(f"{name} cannot be parsed: {error or 'it is nested too deeply'}") from None
