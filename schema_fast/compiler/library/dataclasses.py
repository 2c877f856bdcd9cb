from typing import Any


def replace(instance: Any, /, **changes: Any) -> Any:
    for name in instance.__replaceable__:
        if name not in changes:
            changes[name] = getattr(instance, name)
    return type(instance)(**changes)
