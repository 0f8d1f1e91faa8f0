"""Keeping Hypothesis's caches out of the user's folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory

from hypothesis import configuration


@contextmanager
def temporary_hypothesis_storage() -> Iterator[None]:
    usual = configuration.storage_directory(intent_to_write=False)
    with TemporaryDirectory() as folder:
        configuration.set_hypothesis_home_dir(folder)
        try:
            yield
        finally:
            # Older releases return the path itself.
            configuration.set_hypothesis_home_dir(getattr(usual, "path", str(usual)))
