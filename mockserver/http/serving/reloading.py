"""Following edits to dataset files while the mock runs."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from ...datasets import Dataset, dataset_files, load_datasets
from ...errors import InputError
from ...state.catalog import Listing
from ...state.mock import Mock

_Stamp = tuple[int, int, int] | None
"""None for a file that is gone."""


class Reloader:
    def __init__(self, paths: Sequence[Path], default_folder: Path) -> None:
        """The folder is served if there are no paths. Unlike them, it need not exist yet."""
        self._paths, self._default_folder = paths, default_folder
        self._loaded: dict[Path, _Stamp] = {}
        self._seen: dict[Path, _Stamp] = {}

    def load(self) -> list[Dataset]:
        """The datasets to start with. A folder's dangling link is left for `poll` to report."""
        files = [file for file in self._files() if file.exists() or file in self._paths]
        self._loaded = self._seen = {file: _stamp(file) for file in files}
        return load_datasets(files)  # after the stamps, so that no edit falls in between

    def poll(self, mock: Mock) -> Iterator[str]:
        """Apply what has changed, and say what happened.

        A file must look the same on two polls first, since editors save in several steps.
        """
        with mock.lock:  # the dashboard may have made a file outside the served paths
            sources = [each.dataset.source for each in mock.catalog if each.dataset.source]
        files = dict.fromkeys((*self._files(), *sources))
        before, self._seen = self._seen, {file: _stamp(file) for file in files}
        changed = [
            file
            for file in self._loaded | self._seen
            if self._loaded.get(file) != self._seen.get(file) == before.get(file)
        ]
        # A change may have freed a name that kept another file out.
        waiting = [f for f in mock.catalog.refused if f and f not in changed] if changed else []
        # Removals come first, so that a renamed file does not clash with itself.
        for file in sorted(changed, key=lambda file: self._seen.get(file) is not None) + waiting:
            self._loaded = self._loaded | {file: self._seen.get(file)}
            refused = {each: why for each, why in mock.catalog.refused.items() if each != file}
            try:
                news = _reload(mock, file) if self._seen.get(file) else _unload(mock, file)
            except InputError as error:
                refused[file] = (
                    f"{error}\n{file} was not loaded. Its last good version, if any, stays."
                )
                news = "" if file in waiting else refused[file]
            mock.catalog.refused = refused
            if news:
                yield news

    def _files(self) -> list[Path]:
        """Each once, under the first path that leads to it."""
        files: dict[str, Path] = {}
        for path in self._paths or [self._default_folder]:
            with suppress(InputError, OSError):  # a folder may be empty for now
                for file in dataset_files([path]) if path.is_dir() or not self._paths else [path]:
                    files.setdefault(os.path.realpath(file), file)
        return list(files.values())


def _stamp(file: Path) -> _Stamp:
    with suppress(OSError):
        stat = file.stat() if file.exists() else file.lstat()
        return stat.st_mtime_ns, stat.st_size, stat.st_ino
    return None


def _reload(mock: Mock, file: Path) -> str:
    if file.is_symlink() and not file.exists():
        raise InputError(f"{file}: a link to nothing")
    stamp = _stamp(file)
    [dataset] = load_datasets([file])
    listing = Listing.of(dataset)
    with mock.lock:
        # The dashboard puts what it saves in the catalog itself, perhaps while this was loading.
        if _stamp(file) != stamp or any(each.dataset == dataset for each in mock.catalog):
            return f"{file} loads again." if file in mock.catalog.refused else ""
        for other in mock.catalog:
            clashes = other.id == listing.id or other.dataset.name == dataset.name
            if clashes and other.dataset.source not in (None, dataset.source):
                raise InputError(f"{file}: {other.dataset.source} has the same name or id.")
        _unload(mock, file)
        mock.catalog.replace(listing)
    return f"Reloaded {dataset.name!r} from {file}."


def _unload(mock: Mock, file: Path) -> str:
    with mock.lock:
        listings = [each for each in mock.catalog if each.dataset.source == file]
        for listing in listings:
            mock.catalog.remove(listing)
    return f"{file} is gone, and so is its dataset." if listings else ""
