import copy
from typing import Any


def replace(instance: Any, /, **changes: Any) -> Any:
    for name in instance.__replaceable__:
        if name not in changes:
            changes[name] = getattr(instance, name)
    return type(instance)(**changes)


def asdict(obj: Any) -> Any:
    return {name: _plain(getattr(obj, name), asdict) for name in _field_names(obj)}


def astuple(obj: Any) -> Any:
    return tuple([_plain(getattr(obj, name), astuple) for name in _field_names(obj)])


def _field_names(instance: Any) -> Any:
    if not _is_record(instance):
        raise NotImplementedError("the fields of what is not a dataclass instance")
    return instance.__field_names__


def _is_record(value: Any) -> bool:
    is_builtin = value is None or isinstance(value, (int, float, str, list, tuple, dict, set, frozenset))
    return not is_builtin and hasattr(type(value), "__field_names__")


def _plain(value: Any, convert: Any) -> Any:
    if _is_record(value):
        return convert(value)
    if isinstance(value, (list, tuple)):
        items = [_plain(item, convert) for item in value]
        return type(value)(items) if type(value) in (list, tuple) else type(value)(*items)
    if isinstance(value, dict):
        if type(value) is not dict:
            raise NotImplementedError("this kind of dict in a dataclass")
        return {_plain(key, convert): _plain(item, convert) for key, item in value.items()}
    return copy.deepcopy(value)
