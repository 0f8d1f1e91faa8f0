"""What fuzzing a server and fuzzing a client share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from typing import TypeVar

_T = TypeVar("_T")


def shorter_lists(items: Sequence[_T]) -> Iterator[list[_T]]:
    """For shrinking: the list without a half, then a quarter, and so on down to one item."""
    size = max(len(items) // 2, 1)
    while size:
        for start in range(0, len(items), size):
            yield [*items[:start], *items[start + size :]]
        size //= 2


@contextmanager
def temporary_hypothesis_storage() -> Iterator[None]:
    """Keeps Hypothesis's caches out of the user's folder."""
    from hypothesis import configuration  # slow to load, and shrinking needs none of it

    usual = configuration.storage_directory(intent_to_write=False)
    with TemporaryDirectory() as folder:
        configuration.set_hypothesis_home_dir(folder)
        try:
            yield
        finally:
            # Older releases return the path itself.
            configuration.set_hypothesis_home_dir(getattr(usual, "path", str(usual)))
