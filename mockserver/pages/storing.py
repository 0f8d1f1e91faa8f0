"""The datasets' files: where a new one goes, writing one back, and deleting one for a while.

No path comes from a form. A dataset's file is the one that it was loaded from, and a new file's
name is made of letters, digits and dashes.
"""

import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from itertools import chain, count
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from werkzeug.utils import secure_filename

from simmock.mockserver.datasets import Dataset, dataset_files, load_datasets, to_data
from simmock.mockserver.datasets.checking import check_dataset
from simmock.mockserver.datasets.document import Document, GiveUp, plain_copy, refusal
from simmock.mockserver.datasets.editing import edited_yaml
from simmock.mockserver.datasets.limits import MAX_FILE_BYTES
from simmock.mockserver.datasets.loading import FORMATS, TOO_LARGE
from simmock.mockserver.datasets.read_json import read_json
from simmock.mockserver.datasets.read_yaml import read_yaml
from simmock.mockserver.datasets.spellings import DATASET_SPELLINGS, METADATA, SCENARIO_KEYS
from simmock.mockserver.datasets.writing import block_yaml
from simmock.mockserver.errors import InputError
from simmock.mockserver.files import write_atomically
from simmock.mockserver.pages.forms import Data, Mistakes, changed
from simmock.mockserver.pages.site import NO_CLIENT, Entry, Site
from simmock.mockserver.state.catalog import Listing
from simmock.mockserver.state.logical import derived_id

_BOM = "\ufeff"
_DELETED = re.compile(r"\.(?P<name>.+)\.deleted-(?P<at>\d{8}T\d{12})")
_STAMP = "%Y%m%dT%H%M%S%f"


class Stale(InputError):
    """What a form was filled from has changed since."""


def obstacle(entry: Entry) -> str:
    """Why the dataset cannot be written back to a file, if it cannot."""
    file = entry.dataset.source
    if entry.owner != NO_CLIENT:
        return "A client sent this dataset, so it is lost when the mock stops."
    if file is None:
        return "This dataset was given in code, and has no file."
    if (format := FORMATS[file.suffix.lower()]) not in ("yaml", "json"):
        return f"The dashboard does not write {format.upper()} files."
    real = Path(os.path.realpath(file))
    with suppress(OSError):  # it is gone, which reading it will tell
        # Root may write anything, so the mode is checked too.
        if not all(p.stat().st_mode & 0o222 and os.access(p, os.W_OK) for p in (real, real.parent)):
            return f"{file.name} is read-only."
    return ""


class Draft:
    """A dataset as it is written at this moment. Change `header` and `scenarios`, then `save`."""

    def __init__(self, site: Site, entry: Entry | None) -> None:
        self._site, self._entry = site, entry
        self.obstacle = obstacle(entry) if entry else ""
        self.file = entry.dataset.source if entry and not self.obstacle else None
        """None if it will be a new file."""
        self._text = ""
        data: Any = {"scenarios": []}
        if entry and self.file:
            self._text = _text_of(self.file)
            data = _data_of(self._text, self.file)
            self.dataset = _checked(data, self.file, f"Mend {self.file} first.")
        elif entry:
            data, self.dataset = _data_of_listing(entry.listing), entry.dataset
        self._is_bare = isinstance(data, list)
        if self._is_bare:
            data = {"name": self.dataset.name, "scenarios": data}
        self._keys, self._list_key = list(data), _list_key(data)
        self.header: Data = changed(data, {self._list_key: None})
        self.scenarios: list[Data] = list(data[self._list_key])
        self.sent_items = dict(entry.listing.sent_items) if entry else {}
        self._old_header = self.header

    def remove_scenario(self, position: int) -> None:
        del self.scenarios[position]
        sent = self.sent_items.items()
        self.sent_items = {n - (n > position): item for n, item in sent if n != position}

    def save(self) -> Entry:
        site, entry = self._site, self._entry
        catalog = site.mock.catalog
        is_copy = bool(entry and self.obstacle and self._original_stays(entry))
        replaced = entry.listing if entry and not is_copy else None
        taken = _names_in_use(site, replaced, with_unserved=self.file is None)
        header = self._with_identity(taken, replaced, is_copy)
        file = self.file or _free_path(self._folder(), header["name"])
        data = self._data(header)
        dataset = _checked(data, file, "The change does not fit the rest of the dataset.")
        for name, value in (("name", dataset.name), ("id", dataset.id), ("id", dataset.uuid)):
            if value in taken:
                raise Mistakes([(name, f"the dataset {taken[value]!r} has this name or id")])
        self._write(file, data)
        listing = Listing.of(load_datasets([file])[0])
        if entry and replaced:
            entry.catalog.remove(replaced)
            listing = replace(
                listing,
                turn_type=replaced.turn_type,
                dataset_type=replaced.dataset_type,
                sent_items=self.sent_items,
            )
        catalog.add(listing)
        return Entry(NO_CLIENT, catalog, listing)

    def _original_stays(self, entry: Entry) -> bool:
        """A file is never given up for a copy, and a client's version never replaces everyone's."""
        shared = self._site.mock.catalog
        others = (shared.named(entry.dataset.name), shared.with_id(entry.listing.id))
        return bool(entry.dataset.source or (entry.owner != NO_CLIENT and any(others)))

    def _with_identity(
        self, taken: dict[str, str], replaced: Listing | None, is_copy: bool
    ) -> Data:
        """Code asks for a dataset by its id, so that stays, and no other dataset may get it."""
        header, old = self.header, self._old_header
        name, keeps_id = header["name"], header.get("id") == old.get("id")
        if is_copy:
            copies = chain([name, f"{name} copy"], (f"{name} copy {n}" for n in count(2)))
            name = next(each for each in copies if each not in taken)
            header = changed(header, {"name": name} | ({"id": None} if keeps_id else {}))
        usual_id = Listing.of(Dataset(name=name, scenarios=())).id
        if header.get("id"):
            return header
        if replaced and keeps_id:
            was = Listing.of(self.dataset).id if self.file else replaced.id
            return header if was == usual_id else header | {"id": was}
        if usual_id in taken and name not in taken:  # a renamed dataset has kept it
            return header | {"id": derived_id("dataset", name, datetime.now(UTC).isoformat())}
        return header

    def _folder(self) -> Path:
        """Attachments are found from the file's folder, so a copy that has some stays there."""
        source = self._entry.dataset.source if self._entry else None
        if source and any(each.get("attachments") for each in self.scenarios):
            return source.parent
        return self._site.mock.settings.dataset_folder

    def _data(self, header: Data) -> Any:
        if self._is_bare and header == self._old_header:
            return self.scenarios
        data = header | {self._list_key: self.scenarios}
        *before, last = (key for key in self._keys if key in data)
        return {key: data[key] for key in (*before, *header, last)}

    def _write(self, file: Path, data: Any) -> None:
        text = _edited(self._text, data, file) if self.file else block_yaml(data)
        if len(text.encode()) > MAX_FILE_BYTES:
            raise InputError(f"{file} would be {TOO_LARGE}")
        if not _holds(text, data, file):
            raise InputError(f"This change would alter more of {file}. Make it in an editor.")
        if self.file and _text_of(file) != self._text:
            raise Stale(f"{file} changed on disk at this very moment. Save again.")
        if text != self._text:
            write_atomically(file, text, overwrite=self.file is not None)


class _Number(str):
    """A JSON number, as it was written."""


def _text_of(file: Path) -> str:
    try:
        return file.read_bytes().decode()
    except (OSError, UnicodeDecodeError) as error:
        raise Stale(f"Cannot read {file}: {getattr(error, 'strerror', 'not UTF-8')}.") from None


def _is_json(file: Path) -> bool:
    return FORMATS[file.suffix.lower()] == "json"


def _data_of(text: str, file: Path) -> Any:
    text, document = text.removeprefix(_BOM), Document(str(file))
    with suppress(GiveUp):
        (read_json if _is_json(file) else read_yaml)(text, document)
    if document.problems:
        raise refusal(document.messages())
    if _is_json(file):
        return json.loads(text, parse_int=_Number, parse_float=_Number, parse_constant=_Number)
    return document.data


def _edited(text: str, data: Any, file: Path) -> str:
    bom = _BOM if text.startswith(_BOM) else ""
    old = text.removeprefix(bom).replace("\r\n", "\n")
    if not _is_json(file):
        new = edited_yaml(old, data)
    elif data == _data_of(old, file):
        return text
    else:
        indent = re.search(r"\n([ \t]*)", old.strip())
        compact = msgspec.json.encode(data, enc_hook=lambda number: msgspec.Raw(str(number)))
        new = msgspec.json.format(compact, indent=len(indent[1]) if indent else 0).decode() + "\n"
    return bom + (new.replace("\n", "\r\n") if "\r\n" in text else new)


def _holds(text: str, data: Any, file: Path) -> bool:
    try:
        read = _data_of(text, file)
    except InputError:
        return False
    return bool(read == data or plain_copy(Document("", read)) == plain_copy(Document("", data)))


def _checked(data: Any, file: Path, advice: str) -> Dataset:
    document, dataset = Document(file.name, data), None
    with suppress(GiveUp):
        dataset = check_dataset(document, file.resolve().parent, file.stem)
    if dataset is None or document.problems:
        raise refusal([advice, *document.messages()])
    return dataset


def _list_key(data: Data) -> str:
    return next((key for key in DATASET_SPELLINGS if data.get(key) is not None), "scenarios")


def _data_of_listing(listing: Listing) -> Data:
    """What Netra's items hold besides their scenarios is kept as notes."""
    data = to_data(listing.dataset)
    for position, item in listing.sent_items.items():
        notes = {k: v for k, v in (item.get(METADATA) or {}).items() if k not in SCENARIO_KEYS}
        notes = changed(notes, {"expectedOutput": item.get("expectedOutput")})
        kept = {
            METADATA: notes or None,
            "tags": [*filter(str.strip, item.get("tags") or ())] or None,
        }
        data["scenarios"][position] = changed(data["scenarios"][position], kept)
    return data


def _names_in_use(site: Site, replaced: Listing | None, with_unserved: bool) -> dict[str, str]:
    """The names and ids that are taken, each with its dataset's name.

    A new file must also suit the files beside it that this mock was not asked to serve.
    """
    listings = [each for each in site.mock.catalog if each is not replaced]
    served = {each.dataset.source.resolve() for each in listings if each.dataset.source}
    with suppress(InputError):
        for file in dataset_files([site.mock.settings.dataset_folder]) if with_unserved else ():
            with suppress(InputError):
                listings += (
                    [] if file.resolve() in served else map(Listing.of, load_datasets([file]))
                )
    return {
        key: each.dataset.name
        for each in listings
        for key in (each.dataset.name, each.dataset.id, each.id)
        if key
    }


def _free_path(folder: Path, name: str) -> Path:
    stem = secure_filename(re.sub(r"[\W_]+", "-", name.lower()))[:60].strip("-") or "dataset"
    paths = (folder / f"{stem}{f'-{n}' if n > 1 else ''}.yaml" for n in count(1))
    return next(path for path in paths if not os.path.lexists(path))  # a dangling link is taken


class Deleted(NamedTuple):
    """A file that was renamed to a hidden name beside its own, where nothing loads it."""

    hidden: Path
    file: Path
    at: datetime


def delete(site: Site, entry: Entry) -> None:
    if entry.owner == NO_CLIENT and (file := entry.dataset.source):
        _move(file, file.with_name(f".{file.name}.deleted-{datetime.now(UTC):{_STAMP}}"))
        site.folders.add(file.parent)
    entry.catalog.remove(entry.listing)


def deleted_files(site: Site) -> list[Deleted]:
    """The newest first."""
    sources = (each.dataset.source for each in site.mock.catalog)
    folders = {each.resolve(): each for each in (*site.folders, *(s.parent for s in sources if s))}
    return sorted(_deleted_in(folders.values()), key=lambda each: each.at, reverse=True)


def _deleted_in(folders: Iterable[Path]) -> Iterator[Deleted]:
    for path in (path for folder in folders for path in folder.glob(".*.deleted-*")):
        with suppress(ValueError):
            if match := _DELETED.fullmatch(path.name):
                at = datetime.strptime(match["at"], _STAMP).replace(tzinfo=UTC)
                yield Deleted(path, path.with_name(match["name"]), at)


def restore(site: Site, deleted: Deleted) -> Entry:
    catalog = site.mock.catalog
    _move(deleted.hidden, deleted.file)
    try:
        listing = Listing.of(load_datasets([deleted.file])[0])
        if other := catalog.named(listing.dataset.name) or catalog.with_id(listing.id):
            raise InputError(f"The dataset {other.dataset.name!r} now has its name or id.")
    except InputError:
        _move(deleted.file, deleted.hidden)
        raise
    catalog.add(listing)
    return Entry(NO_CLIENT, catalog, listing)


def _move(source: Path, target: Path) -> None:
    if os.path.lexists(target):
        raise InputError(f"There is already a file {target}. Rename or delete it first.")
    try:
        source.rename(target)
    except OSError as error:
        raise InputError(f"Cannot move {source}: {error.strerror}.") from None
