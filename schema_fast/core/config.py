"""Reads TOML files into Structs. An error names the file and the key."""

import os
import tomllib
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

import msgspec
import tomli_w

from schema_fast.core.errors import InputError

LARGEST_FILE = 1 << 20

type Table = dict[str, Any]


def read_config[T](path: Path, kind: type[T]) -> T:
    return from_table(read_table(path), kind, path)


def read_table(path: Path) -> Table:
    try:
        return tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}") from None


def read_text(path: Path) -> str:
    """A small file that a person has written, with plain newlines."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(LARGEST_FILE + 1)
    except UnicodeError:
        raise InputError(f"{path} is not text in UTF-8") from None
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    if len(text) > LARGEST_FILE:
        raise InputError(f"{path} is larger than {LARGEST_FILE >> 20} MB")
    return text


def from_table[T](table: Any, kind: type[T], source: Path | str, key: str = "") -> T:
    """`key` is where the table stands in `source`. A key that a Struct lacks is an error, at any depth."""
    where = f"{source}: {key}" if key else str(source)
    # The parts go first, so that the innermost key takes the blame.
    parts = list(_parts(table, kind, source, key))
    for part_key, part, part_kind in parts:
        from_table(part, part_kind, source, part_key)
    try:
        # A count may be written as 1e6.
        return msgspec.convert(table, kind, strict=not (parts or isinstance(table, float)))
    except (msgspec.ValidationError, InputError) as error:
        choices = [choice for form in _forms(kind) for choice in get_args(form) if isinstance(choice, str)]
        if choices and isinstance(table, str):
            raise InputError(f"{where}: {table!r} is not a choice: {suggestion(table, choices)}") from None
        said = str(error).replace("Object missing required field", "it lacks the key")
        said = said.replace(" | null", "").replace("`object`", "`table`")  # In TOML's terms.
        raise InputError(f"{where}: {said[:1].lower()}{said[1:]}") from None


def expanded(path: str) -> Path:
    """With the home folder for `~`. Path's own method would raise at a name such as `~draft.py`."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def as_toml(table: Table) -> str:
    return tomli_w.dumps(table, multiline_strings=True)


def suggestion(wrong: str, names: Iterable[str]) -> str:
    names = list(names)
    nearest = get_close_matches(wrong.strip().lower(), names, n=1)
    return f"did you mean `{nearest[0]}`?" if nearest else f"choose from {', '.join(names)}"


def _parts(value: Any, kind: Any, source: Path | str, key: str) -> Iterator[tuple[str, Any, Any]]:
    prefix = f"{key}." if key else ""
    for form in _forms(kind):
        origin, arguments = get_origin(form), get_args(form)
        if isinstance(value, dict) and isinstance(form, type) and issubclass(form, msgspec.Struct):
            fields = {field.encode_name: field.type for field in msgspec.structs.fields(form)}
            for name, part in value.items():
                if name not in fields:
                    raise InputError(
                        f"{source}: there is no key `{prefix}{name}`: {suggestion(name, fields)}"
                    )
                yield prefix + name, part, fields[name]
        elif isinstance(value, dict) and origin is dict:
            yield from ((prefix + name, part, arguments[1]) for name, part in value.items())
        elif isinstance(value, list) and (origin is list or arguments[-1:] == (...,)):
            yield from ((f"{key}[{index}]", part, arguments[0]) for index, part in enumerate(value))


def _forms(kind: Any) -> list[Any]:
    """The types that `kind` is a choice of."""
    kind = getattr(kind, "__value__", kind)
    if get_origin(kind) is Annotated:
        return _forms(get_args(kind)[0])
    if get_origin(kind) in (Union, UnionType):
        return [form for member in get_args(kind) for form in _forms(member)]
    return [kind]
