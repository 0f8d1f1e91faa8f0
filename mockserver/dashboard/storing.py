"""The datasets' files: where a new one goes, writing one back, and taking that back.

No path comes from a form. A dataset's file is the one that it was loaded from, and a new file's
name is made of letters, digits and dashes.
"""

import json
import os
import re
from collections.abc import Container
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from itertools import chain, count
from pathlib import Path
from typing import Any

from werkzeug.utils import secure_filename

from ..datasets import Dataset, dataset_files, to_data
from ..datasets.editing import edited_yaml, yaml_data
from ..datasets.loading import FORMATS, load_file
from ..datasets.spellings import DATASET_SPELLINGS, METADATA, SCENARIO_KEYS
from ..datasets.writing import block_yaml, json_data, json_text
from ..errors import InputError
from ..files import numbered
from ..state.catalog import Listing
from ..state.logical import derived_id
from . import versions
from .fields import Data, as_text, changed
from .forms import Mistakes
from .site import NO_CLIENT, Entry, Site


class Stale(InputError):
    """What a form was filled from has changed since."""


def obstacle(entry: Entry) -> str:
    """Why the dataset cannot be written back to a file, if it cannot."""
    file = entry.dataset.source
    if entry.owner != NO_CLIENT:
        return "A client sent this dataset, so it is lost when the mock stops."
    if file is None:
        return "This dataset was given in code, and has no file."
    if _format(file) not in ("yaml", "json"):
        return f"The dashboard does not write {_format(file).upper()} files."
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
        self._file = entry.dataset.source if entry and not obstacle(entry) else None
        """None if it will be a new file."""
        self._old: Any = {"scenarios": []}
        if self._file:
            try:
                self._content = _content_of(self._file)
                self.dataset = load_file(self._file, self._content)
            except InputError as error:
                raise Stale(f"Mend {self._file} first.\n{error}") from None
            self._old = _data_of(self._content, self._file)
        elif entry:
            self._old, self.dataset = _data_of_listing(entry.listing), entry.dataset
        is_bare = isinstance(self._old, list)
        data = {"name": self.dataset.name, "scenarios": self._old} if is_bare else self._old
        self._keys = list(data)
        self._list_key = next(
            (k for k in DATASET_SPELLINGS if data.get(k) is not None), "scenarios"
        )
        self.header = self._old_header = changed(data, {self._list_key: None})
        self.scenarios: list[Data] = list(data[self._list_key])
        self._sent_items = dict(entry.listing.sent_items) if entry else {}

    def remove_scenario(self, position: int) -> None:
        del self.scenarios[position]
        sent = self._sent_items.items()
        self._sent_items = {n - (n > position): item for n, item in sent if n != position}

    def save(self, *, is_copy: bool = False) -> Entry:
        """A copy takes a name and an id that are free."""
        site, entry = self._site, self._entry
        is_copy = is_copy or bool(entry and not self._file and self._original_stays(entry))
        replaced = None if is_copy else entry
        taken = _names_in_use(site, replaced, with_unserved=not self._file)
        header = self._with_identity(taken, is_copy)
        data, before = self._data(header), b""
        if file := self._file:
            content, before = _edited(self._content, data, file), self._content
        else:
            file, content = self._new_file(header["name"]), block_yaml(data).encode()
            if replaced and data != self._old:  # it was in memory only
                before = block_yaml({"id": replaced.listing.id} | self._old).encode()
        listing = _listing(file, content, taken)
        if _data_of(content, file) != data:
            raise InputError(f"This change would alter more of {file}. Make it in an editor.")
        if self._file and _content_of(file) != before:
            raise Stale(f"{file} changed on disk at this very moment. Save again.")
        if content != before:
            versions.write(file, content, before, is_new=not self._file)
        if replaced:
            old, dataset = replaced.listing, listing.dataset
            listing = replace(listing, turn_type=old.turn_type, dataset_type=old.dataset_type)
            # Netra's API reads an item back as it was sent, and its `input` may be the goal.
            goals = {each.goal for each in old.dataset.scenarios}
            for position, item in self._sent_items.items():
                follows = item["input"] in goals and position < len(dataset.scenarios)
                goal = {"input": dataset.scenarios[position].goal} if follows else {}
                listing.sent_items[position] = item | goal
        return _serve(site, listing, replaced)

    def _original_stays(self, entry: Entry) -> bool:
        """A file is never given up for a copy, and a client's version never replaces everyone's."""
        shared = self._site.mock.catalog
        others = (shared.named(entry.dataset.name), shared.with_id(entry.listing.id))
        return bool(entry.dataset.source or (entry.owner != NO_CLIENT and any(others)))

    def _with_identity(self, taken: Container[str], is_copy: bool) -> Data:
        """Code asks for a dataset by its id, so that stays, and no other dataset may get it."""
        header = self.header
        name, keeps_id = as_text(header["name"]), header.get("id") == self._old_header.get("id")
        if is_copy:
            name = free_name(name, taken)
            header = changed(header, {"name": name} | ({"id": None} if keeps_id else {}))
        usual_id = Listing.of(Dataset(name=name, scenarios=())).id
        if header.get("id"):
            return header
        if self._entry and keeps_id and not is_copy:
            was = Listing.of(self.dataset).id if self._file else self._entry.listing.id
            return header if was == usual_id else header | {"id": was}
        if usual_id in taken and name not in taken:  # a renamed dataset has kept it
            return header | {"id": derived_id("dataset", name, datetime.now(UTC).isoformat())}
        return header

    def _new_file(self, name: str) -> Path:
        """Attachments are found from the file's folder, so a copy that has some stays there."""
        folder = self._site.mock.settings.dataset_folder
        source = self._entry.dataset.source if self._entry else None
        if source and any(each.get("attachments") for each in self.scenarios):
            folder = source.parent
        stem = secure_filename(re.sub(r"[\W_]+", "-", name.lower()))[:60].strip("-") or "dataset"
        return _free_path(folder / f"{stem}.yaml")

    def _data(self, header: Data) -> Any:
        """The keys keep their order, and a new one comes before the last."""
        if isinstance(self._old, list) and header == self._old_header:
            return self.scenarios
        data = header | {self._list_key: self.scenarios}
        *before, last = (key for key in self._keys if key in data)
        return {key: data[key] for key in (*before, *(k for k in header if k != last), last)}


def delete(site: Site, entry: Entry) -> None:
    if entry.owner == NO_CLIENT and entry.dataset.source:
        versions.delete(entry.dataset.source)
        site.folders.add(entry.dataset.source.parent)
    entry.catalog.remove(entry.listing)


def undo(site: Site, entry: Entry, kept: Path) -> Entry | None:
    """None if the write made the file. Either way, this can be undone in turn."""
    file, content = entry.dataset.source, _content_of(kept)
    if not (file and content):
        delete(site, entry)
        return None
    listing = _listing(file, content, _names_in_use(site, entry))
    versions.write(file, content, _content_of(file))
    return _serve(site, listing, entry)


def deleted_files(site: Site) -> dict[Path, datetime]:
    sources = (each.dataset.source for each in site.mock.catalog)
    paths = filter(None, (*sources, *site.mock.settings.served_paths))
    return versions.deleted(
        [Path(), *site.folders, *(p if p.is_dir() else p.parent for p in paths)]
    )


def restore(site: Site, kept: Path) -> Entry:
    """If its file name or its name has been reused meanwhile, it gets another."""
    taken, file = _names_in_use(site, None), versions.original(kept)
    is_named_by_file = _format(file) not in ("yaml", "json")
    file = _free_path(file, taken if is_named_by_file else ())
    versions.move(kept, file)
    try:
        entry = Entry(NO_CLIENT, site.mock.catalog, Listing.of(load_file(file)))
        if _keys(entry.listing).isdisjoint(taken) or obstacle(entry):
            return _serve(site, _listing(file, _content_of(file), taken), None)
        return Draft(site, entry).save(is_copy=True)
    except InputError:
        versions.move(file, kept)
        raise


def _listing(file: Path, content: bytes, taken: dict[str, str]) -> Listing:
    listing = Listing.of(load_file(file, content))
    for key in _keys(listing) & taken.keys():
        field = "name" if listing.dataset.name in taken else "id"
        raise Mistakes([(field, f"the dataset {taken[key]!r} has this name or id")])
    return listing


def _serve(site: Site, listing: Listing, replaced: Entry | None) -> Entry:
    if replaced:
        replaced.catalog.remove(replaced.listing)
    site.mock.catalog.add(listing)
    return Entry(NO_CLIENT, site.mock.catalog, listing)


def _format(file: Path) -> str:
    return FORMATS.get(file.suffix.lower(), "")


def _content_of(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError as error:
        raise Stale(f"Cannot read {file}: {error.strerror}.") from None


def _data_of(content: bytes, file: Path) -> Any:
    text = content.decode(json.detect_encoding(content))
    return json_data(text) if _format(file) == "json" else yaml_data(text)


def _edited(content: bytes, data: Any, file: Path) -> bytes:
    """In the file's own encoding and line ends."""
    encoding = json.detect_encoding(content)
    text = content.decode(encoding)
    if _format(file) == "json":
        indent = re.search(r"\n([ \t]*)", text.strip())
        is_same = data == json_data(text)
        new = text if is_same else json_text(data, len(indent[1]) if indent else 0) + "\n"
    else:
        new = edited_yaml(text.replace("\r\n", "\n"), data)
    return (re.sub(r"\r?\n", "\r\n", new) if "\r\n" in text else new).encode(encoding)


def _data_of_listing(listing: Listing) -> Data:
    """What Netra's items hold besides their scenarios is kept as notes."""
    data = to_data(listing.dataset)
    for position, item in listing.sent_items.items():
        notes = {k: v for k, v in (item.get(METADATA) or {}).items() if k not in SCENARIO_KEYS}
        notes = changed(notes, {"expectedOutput": item.get("expectedOutput")})
        tags = [*filter(str.strip, item.get("tags") or ())]
        kept = {METADATA: notes or None, "tags": tags or None}
        data["scenarios"][position] = changed(data["scenarios"][position], kept)
    return dict(json_data(json_text(data)))  # with numbers as a form carries them


def _names_in_use(site: Site, own: Entry | None, with_unserved: bool = False) -> dict[str, str]:
    """The names and ids that others have, each with its dataset's name.

    A new file must also suit the files beside it that this mock was not asked to serve.
    """
    listings = [each for each in site.mock.catalog if not own or each is not own.listing]
    served = {each.dataset.source.resolve() for each in listings if each.dataset.source}
    with suppress(InputError):
        for file in dataset_files([site.mock.settings.dataset_folder] if with_unserved else []):
            with suppress(InputError):
                if file.resolve() not in served:
                    listings.append(Listing.of(load_file(file)))
    return {key: each.dataset.name for each in listings for key in _keys(each)}


def _keys(listing: Listing) -> set[str]:
    return {listing.dataset.name, listing.id, listing.dataset.id or listing.id}


def free_name(name: str, taken: Container[str]) -> str:
    names = chain([name, f"{name} copy"], (f"{name} copy {n}" for n in count(2)))
    return next(each for each in names if each not in taken)


def _free_path(wanted: Path, taken_stems: Container[str] = ()) -> Path:
    """A dangling link is taken too."""
    return next(p for p in numbered(wanted) if not os.path.lexists(p) and p.stem not in taken_stems)
