"""Following edits to dataset files while the mock runs."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from simmock.mockserver.datasets import dataset_files, load_datasets
from simmock.mockserver.errors import InputError
from simmock.mockserver.state.catalog import Listing
from simmock.mockserver.state.mock import Mock

_Stamp = tuple[int, int, int] | None


class Reloader:
    """Create it before the files are first read, so that no edit falls in between."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths = paths
        self._loaded = self._seen = self._stamps()
        self._refused: set[Path] = set()

    def poll(self, mock: Mock) -> Iterator[str]:
        """Apply what has changed, and say what happened.

        A file must look the same on two polls first, since editors save in several steps.
        """
        before, self._seen = self._seen, self._stamps()
        changed = [
            file
            for file in self._loaded | self._seen
            if self._loaded.get(file) != self._seen.get(file) == before.get(file)
        ]
        # Removals come first, so that a renamed file does not clash with itself.
        for file in sorted(changed, key=lambda file: self._seen.get(file) is not None):
            self._loaded = self._loaded | {file: self._seen.get(file)}
            self._refused.discard(file)
            try:
                yield _reload(mock, file) if self._seen.get(file) else _unload(mock, file)
            except InputError as error:
                self._refused.add(file)
                yield f"{error}\n{file} was not loaded. Its last good version, if any, stays."
        # The change may have freed a name that kept another file out.
        for file in sorted(self._refused.difference(changed)) if changed else ():
            with suppress(InputError):
                yield _reload(mock, file)
                self._refused.discard(file)

    def _stamps(self) -> dict[Path, _Stamp]:
        stamps: dict[Path, _Stamp] = {}
        for path in self._paths:
            with suppress(InputError, OSError):  # it may be mid-save, or gone
                for file in dataset_files([path]):
                    stat = file.stat()
                    stamps[file] = stat.st_mtime_ns, stat.st_size, stat.st_ino
        return stamps


def _reload(mock: Mock, file: Path) -> str:
    [dataset] = load_datasets([file])
    listing = Listing.of(dataset)
    with mock.lock:
        for other in mock.catalog:
            clashes = other.id == listing.id or other.dataset.name == dataset.name
            if clashes and other.dataset.source not in (None, dataset.source):
                raise InputError(f"{file}: {other.dataset.source} has the same name or id.")
        _unload(mock, file)
        mock.catalog.replace(listing)
    return f"Reloaded {dataset.name!r} from {file}."


def _unload(mock: Mock, file: Path) -> str:
    with mock.lock:
        for listing in list(mock.catalog):
            if listing.dataset.source and listing.dataset.source.resolve() == file.resolve():
                mock.catalog.remove(listing)
    return f"{file} is gone, and so is its dataset."
