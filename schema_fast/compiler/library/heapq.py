"""A heap's list is there for a model to see, so items move to just the places that CPython's would."""

from typing import Any


def _raise_up(heap: list[Any], top: int, at: int) -> None:
    while at > top and heap[at] < heap[parent := (at - 1) >> 1]:
        heap[at], heap[parent] = heap[parent], heap[at]
        at = parent


def _settle(heap: list[Any], top: int) -> None:
    """Sinks the item to a leaf by way of the smaller children, and raises it from there."""
    at, size = top, len(heap)
    while (child := 2 * at + 1) < size:
        if child + 1 < size and not heap[child] < heap[child + 1]:
            child += 1
        heap[at], heap[child] = heap[child], heap[at]
        at = child
    _raise_up(heap, top, at)


def _require_list(heap: Any) -> None:
    if not isinstance(heap, list):
        raise TypeError


def heappush(heap: list[Any], item: Any, /) -> None:
    _require_list(heap)
    heap.append(item)
    _raise_up(heap, 0, len(heap) - 1)


def heappop(heap: list[Any], /) -> Any:
    _require_list(heap)
    last = heap.pop()
    return heapreplace(heap, last) if heap else last


def heapreplace(heap: list[Any], item: Any, /) -> Any:
    _require_list(heap)
    smallest, heap[0] = heap[0], item
    _settle(heap, 0)
    return smallest


def heappushpop(heap: list[Any], item: Any, /) -> Any:
    _require_list(heap)
    return heapreplace(heap, item) if heap and heap[0] < item else item


def heapify(heap: list[Any], /) -> None:
    _require_list(heap)
    for top in range(len(heap) // 2 - 1, -1, -1):
        _settle(heap, top)


def nsmallest(n: int, iterable: Any, key: Any = None) -> list[Any]:
    return sorted(iterable, key=key)[:n] if n > 0 else []


def nlargest(n: int, iterable: Any, key: Any = None) -> list[Any]:
    return sorted(iterable, key=key, reverse=True)[:n] if n > 0 else []
