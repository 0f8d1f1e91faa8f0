"""The step that both shrinkers share."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

_T = TypeVar("_T")


def with_less(items: Sequence[_T]) -> Iterator[list[_T]]:
    """Without a half, without a quarter, and so on down to without one."""
    size = max(len(items) // 2, 1)
    while size:
        for start in range(0, len(items), size):
            yield [*items[:start], *items[start + size :]]
        size //= 2
