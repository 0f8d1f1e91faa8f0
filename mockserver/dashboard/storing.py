"""The datasets' files: where a new one goes, writing one back, and taking that back.

No path comes from a form. A dataset's file is the one that it was loaded from, and a new file's
name is made of letters, digits and dashes.

Every write keeps the file's previous version, in a hidden folder beside it. `before-HASH.NAME` is
what the file held before the content with that hash, so it is offered only while nobody has changed
the file again. It is empty if there was no file. `deleted-TIME.NAME` is the file itself.
"""

import glob
import json
import os
import re
import shutil
from collections.abc import Container
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from hashlib import blake2b
from pathlib import Path
from typing import Any
from uuid import uuid4

from werkzeug.utils import secure_filename

from ..datasets import Dataset, dataset_files, to_data
from ..datasets.editing import edited_yaml, yaml_data
from ..datasets.loading import load_file
from ..datasets.spellings import METADATA
from ..datasets.writing import block_yaml, json_data, json_text, unique
from ..errors import InputError
from ..files import copy_owner, free_path, text_of, write_atomically
from ..state.catalog import Listing
from .fields import Data, as_text, changed
from .forms import Mistakes, Stale, notes_in
from .site import NO_CLIENT, WRITABLE, Entry, site

_UNDO_FOLDER = ".simmock-undo"
_DELETED = "deleted-%Y%m%dT%H%M%S%f%z"


class Draft:
    """A dataset as it is written at this moment. Change `header` and `scenarios`, then `save`."""

    def __init__(self, entry: Entry | None) -> None:
        self._source = source = entry.dataset.source if entry else None
        self._file = source if entry and not entry.obstacle else None
        """None if it will be a new file."""
        self._replaced = entry if self._file or not source else None
        """A file is never given up for a copy."""
        self._taken = _names_in_use(self._replaced, with_unserved=not self._file)
        self._content, self._id = b"", ""
        self._written: Any = {"scenarios": []}
        if self._file:
            self._content = _content_of(self._file)
            try:
                self.dataset = load_file(self._file, self._content)
            except InputError as error:
                raise Stale(f"Mend {self._file} first.\n{error}") from None
            self._written = _data_of(self._file, self._content)
            self._id = Listing.of(self.dataset).id
        elif entry:
            self.dataset, self._id = entry.dataset, entry.listing.id
            self._written = _data_of_listing(entry.listing)
        data = self._written
        if isinstance(data, list):
            data = {"name": self.dataset.name, "scenarios": data}
        self._list_key = "scenarios" if data.get("dataset") is None else "dataset"
        self.scenarios: list[Data] = list(data[self._list_key])
        self.header: Data = data | {self._list_key: []}
        self._sent_items = dict(entry.listing.sent_items) if entry else {}
        if entry and not self._file:
            self.avoid_clash()

    def avoid_clash(self) -> None:
        """If another dataset has its name or its id, it becomes a copy with its own."""
        if self._taken.keys() & {self.dataset.name, self.dataset.id, self._id}:
            name = free_name(self.dataset.name, self._taken)
            self.header = changed(self.header, {"name": name, "id": None})
            self._replaced, self._id = None, ""

    def remove_scenario(self, position: int) -> None:
        del self.scenarios[position]
        sent = self._sent_items.items()
        self._sent_items = {n - (n > position): item for n, item in sent if n != position}

    def save(self) -> Entry:
        data, before = self._data(), self._content
        if file := self._file:
            content = before if data == self._written else _edited(file, before, data)
        else:
            file, content = self._new_file(), block_yaml(data).encode()
            if self._replaced and data != self._written:  # it was in memory only
                before = block_yaml({"id": self._id} | self._written).encode()
        listing = _listing(file, content, self._taken)
        if _data_of(file, content) != data:
            raise InputError(f"This change would alter more of {file}. Make it in an editor.")
        if self._file and _content_of(file) != before:
            raise Stale(f"{file} changed on disk at this very moment. Save again.")
        if content != before:
            _write(file, content, before, overwrite=bool(self._file))
        if self._replaced:
            listing = self._as_netra_knows(self._replaced.listing, listing)
        return _serve(listing, self._replaced)

    def _data(self) -> object:
        """Code asks for a dataset by its id, so that stays, and no other dataset may get it."""
        data, name = dict(self.header), as_text(self.header["name"])
        usual_id = Listing.of(Dataset(name=name, scenarios=())).id
        if not data.get("id"):
            if self._id and self._id != usual_id and not self.dataset.id:
                data["id"] = self._id
            elif usual_id in self._taken:  # a renamed dataset has kept it
                data["id"] = str(uuid4())
        if isinstance(self._written, list) and data == {"name": self.dataset.name, "scenarios": []}:
            return self.scenarios
        if isinstance(self._written, list) or list(self._written)[-1] == self._list_key:
            del data[self._list_key]  # so that new keys come before it
        return data | {self._list_key: self.scenarios}

    def _new_file(self) -> Path:
        """Attachments are found from the file's folder, so a copy that has some stays there."""
        folder = site.mock.settings.dataset_folder
        if self._source and any(each.get("attachments") for each in self.scenarios):
            folder = self._source.parent
        stem = secure_filename(re.sub(r"[\W_]+", "-", self.header["name"].lower()))[:60].strip("-")
        return free_path(folder / f"{stem or 'dataset'}.yaml")

    def _as_netra_knows(self, old: Listing, new: Listing) -> Listing:
        """Its API reads an item back as it was sent, and its `input` may be the goal."""
        goals, items = {each.goal for each in old.dataset.scenarios}, self._sent_items
        for position, scenario in enumerate(new.dataset.scenarios):
            if position in items and str(items[position]["input"]) in goals:
                items[position] = items[position] | {"input": scenario.goal}
        return replace(
            new, turn_type=old.turn_type, dataset_type=old.dataset_type, sent_items=items
        )


def previous_version(file: Path | None) -> Path | None:
    with suppress(OSError):
        if file and (kept := _kept_before(file, file.read_bytes())).exists():
            return kept
    return None


def undo(entry: Entry, kept: Path) -> Entry | None:
    """None if the write made the file. Either way, this can be undone in turn."""
    file, content = entry.dataset.source, _content_of(kept)
    if not (file and content):
        delete(entry)
        return None
    listing = _listing(file, content, _names_in_use(entry))
    _write(file, content, _content_of(file), overwrite=True)
    return _serve(listing, entry)


def delete(entry: Entry) -> None:
    if entry.owner == NO_CLIENT and (file := entry.dataset.source):
        _prepare(file.parent / _UNDO_FOLDER)
        _move(file, file.parent / _UNDO_FOLDER / f"{datetime.now(UTC):{_DELETED}}.{file.name}")
        site.folders.add(file.parent)
    entry.catalog.remove(entry.listing)


def deleted_files() -> list[tuple[float, Path, Path]]:
    """When each was deleted, where it is kept and where it was. The newest comes first."""
    paths = [*(each.dataset.source for each in site.mock.catalog), *site.mock.settings.served_paths]
    folders = [Path(), *site.folders, *(p if p.is_dir() else p.parent for p in paths if p)]
    found = []
    for folder in {each.resolve(): each for each in folders}.values():
        for kept in folder.glob(f"{_UNDO_FOLDER}/*"):
            time, _, name = kept.name.partition(".")
            with suppress(ValueError):
                found.append((datetime.strptime(time, _DELETED).timestamp(), kept, folder / name))
    return sorted(found, reverse=True)


def restore(kept: Path, file: Path) -> Entry:
    """If its file name or its name has been reused meanwhile, it gets another."""
    taken = _names_in_use(None)
    is_named_by_file = file.suffix.lower() not in WRITABLE
    file = free_path(file, taken if is_named_by_file else ())
    _move(kept, file)
    try:
        entry = Entry(Listing.of(load_file(file)), site.mock.catalog)
        if entry.obstacle:
            return _serve(_listing(file, _content_of(file), taken), None)
        draft = Draft(entry)
        draft.avoid_clash()
        return draft.save()
    except InputError:
        _move(file, kept)
        raise


def free_name(name: str, taken: Container[str]) -> str:
    return unique(f"{name} copy", taken, " ") if name in taken else name


def _names_in_use(own: Entry | None, with_unserved: bool = False) -> dict[str, str]:
    """The names and ids that others have, each with its dataset's name.

    A new file must also suit the files beside it that this mock was not asked to serve.
    """
    listings = [each for each in site.mock.catalog if not own or each is not own.listing]
    if with_unserved:
        served = {each.dataset.source.resolve() for each in listings if each.dataset.source}
        with suppress(InputError):
            for file in dataset_files([site.mock.settings.dataset_folder]):
                with suppress(InputError):
                    if file.resolve() not in served:
                        listings.append(Listing.of(load_file(file)))
    return {key: each.dataset.name for each in listings for key in _keys(each)}


def _keys(listing: Listing) -> set[str]:
    return {listing.dataset.name, listing.id, listing.dataset.id or listing.id}


def _listing(file: Path, content: bytes, taken: dict[str, str]) -> Listing:
    listing = Listing.of(load_file(file, content))
    for key in _keys(listing) & taken.keys():
        field = "name" if listing.dataset.name in taken else "id"
        raise Mistakes((field, f"the dataset {taken[key]!r} has this name or id"))
    return listing


def _serve(listing: Listing, replaced: Entry | None) -> Entry:
    if replaced:
        replaced.catalog.remove(replaced.listing)
    site.mock.catalog.add(listing)
    return Entry(listing, site.mock.catalog)


def _content_of(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError as error:
        raise Stale(f"Cannot read {file}: {error.strerror}.") from None


def _data_of(file: Path, content: bytes) -> object:
    text = text_of(content)
    return json_data(text) if file.suffix.lower() == ".json" else yaml_data(text)


def _data_of_listing(listing: Listing) -> object:
    """What Netra's items hold besides their scenarios is kept as notes."""
    data = to_data(listing.dataset)
    for position, item in listing.sent_items.items():
        notes = changed(notes_in(item), {"expectedOutput": item.get("expectedOutput")})
        tags = [*filter(str.strip, item.get("tags") or ())]
        kept = {METADATA: notes or None, "tags": tags or None}
        data["scenarios"][position] = changed(data["scenarios"][position], kept)
    return json_data(json_text(data))  # with numbers as a form carries them


def _edited(file: Path, content: bytes, data: object) -> bytes:
    """In the file's own encoding and line ends."""
    encoding = json.detect_encoding(content)
    text = content.decode(encoding)
    if file.suffix.lower() == ".json":
        indent = re.search(r"\n([ \t]*)", text.strip())
        new = json_text(data, len(indent[1]) if indent else 0) + "\n"
    else:
        new = edited_yaml(text.replace("\r\n", "\n"), data)
    return new.replace("\n", "\r\n" if "\r\n" in text else "\n").encode(encoding)


def _write(file: Path, content: bytes, before: bytes, *, overwrite: bool) -> None:
    kept = _kept_before(file, content)
    _prepare(kept.parent)
    write_atomically(kept, before)
    with suppress(OSError):  # there may be no file yet
        copy_owner(file.stat(), kept)
        shutil.copymode(file, kept)
    write_atomically(file, content, overwrite=overwrite)
    for older in kept.parent.glob(f"before-{'?' * 16}.{glob.escape(file.resolve().name)}"):
        if older != kept:
            older.unlink()


def _kept_before(file: Path, content: bytes) -> Path:
    real, mark = Path(os.path.realpath(file)), blake2b(content, digest_size=8).hexdigest()
    return real.parent / _UNDO_FOLDER / f"before-{mark}.{real.name}"


def _prepare(folder: Path) -> None:
    if not folder.exists():
        write_atomically(folder / ".gitignore", "*\n")
        copy_owner(folder.parent.stat(), folder)


def _move(source: Path, target: Path) -> None:
    try:
        source.rename(target)
    except OSError as error:
        raise InputError(f"Cannot move {source}: {error.strerror}.") from None
