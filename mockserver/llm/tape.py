"""A folder of recorded model calls, with one JSON file for each.

A file's name starts with a digest of its request, so replay reads only the files that it needs.

A model call does not say which conversation made it. The mock knows which ones were waiting for
the agent at the time, so an answer is filed under those. If the agent plays one conversation at a
time, that is exact.
"""

import json
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from difflib import SequenceMatcher
from hashlib import sha256
from itertools import zip_longest
from pathlib import Path
from threading import RLock
from typing import Any, Literal, NamedTuple

import msgspec

from ..errors import InputError
from ..files import write_atomically
from ..text.masking import MASK
from ..text.printable import counted, listed, shared_start, shorten
from .calls import ModelRequest, ModelResponse, canonical, parse_body

VERSION = 2
RECORDING_HEADER = "x-simmock-recording"
"""Carries a tape's id on each forwarded call, so that one which comes back is noticed."""

_FILE_NAME = re.compile(r"[0-9a-f]{20}(?:-[a-z]+-[0-9a-f]{8})?\.json")
_MOST_EXPLAINED = 50  # each takes a search of the whole tape
_COMPARED = 2000
_SHOWN_LINES, _SHOWN_BEFORE, _SHOWN_WIDTH = 4, 40, 140

Caller = Literal["user", "judge", "agent"]
During = frozenset[tuple[str, int]]
"""The name and seed of each conversation that may have made a call. "" is none of them."""


class Origin(NamedTuple):
    caller: Caller
    test: str
    """Under pytest, its id."""
    during: During


@dataclass
class Entry:
    """The fields of one file, in their order there."""

    caller: Caller
    test: str
    during: During
    """Empty in version 1, which kept one answer for all identical calls."""
    number: int
    """Puts identical calls in order of arrival."""
    overlapped: bool
    """Whether an identical call was still being answered when this one arrived."""
    request: ModelRequest
    response: ModelResponse
    name: str = ""
    """Of the file, once it has one."""

    def new_name(self) -> str:
        """Workers that record at once play different conversations, so their names differ."""
        tag = sha256(json.dumps([self.test, sorted(self.during), self.number]).encode())
        return f"{self.request.digest}-{self.request.provider}-{tag.hexdigest()[:8]}.json"

    def to_bytes(self) -> bytes:
        data: dict[str, Any] = {"version": VERSION, **asdict(self)}
        del data["name"]
        data["request"]["body"] = parse_body(canonical(self.request.body))
        text = json.dumps(data, indent=2, ensure_ascii=False, default=sorted) + "\n"
        # Half of a surrogate pair has no UTF-8 form, and this gives its JSON escape.
        return text.encode(errors="backslashreplace")


def _parsed(name: str, data: Any) -> Entry:
    if data["version"] == 1:
        data |= {"caller": "agent", "test": "", "during": [], "number": 0, "overlapped": False}
        match data["request"]["body"]:
            case {"seed": _, "response_format": {"json_schema": {"name": "user" | "judge" as who}}}:
                data["caller"] = who
    elif data["version"] != VERSION:
        raise ValueError(f"its version is {data['version']}, which needs a newer simmock")
    return msgspec.convert(data | {"name": name}, Entry)


class Tape:
    """Any thread may use it. It takes requests that have been through `ModelRequest.cleaned`."""

    def __init__(self, folder: Path, record: bool, ignored: Sequence[re.Pattern[str]]) -> None:
        if folder.exists() and not folder.is_dir():
            raise InputError(f"--tape {folder}: this is a file, and a tape is a folder.")
        if not (record or folder.exists()):
            raise InputError(
                f"There is no tape at {folder}. Make it with --record, or with --simmock-record "
                "under pytest."
            )
        self._folder = folder.absolute()  # a test may change the working folder
        self._shown = folder
        self._lock = RLock()
        self.records = record
        self.ignored = ignored
        self.id = sha256(os.fsencode(os.path.realpath(folder))).hexdigest()[:16]
        self.reset()

    def reset(self) -> None:
        with self._lock:
            self._files: dict[str, set[str]] = defaultdict(set)
            """By the digest of their request."""
            for name in self.names():
                self._files[name[:20]].add(name)
            self._read: dict[str, Entry] = {}
            self._is_all_read = False
            self._used: set[str] = set()
            self._arrivals = Counter[str]()
            self._searches = 0
            self._explained: dict[frozenset[str], str] = {}

    def take(self, request: ModelRequest, origin: Origin) -> ModelResponse | None:
        """The answer that is due. Raises `InputError` if a file is damaged, or none is surely due.

        The agent gets each answer once. The user and the judge may ask again what they have asked.
        """
        with self._lock:
            entries = self._answers(request)
            if not _own(entries, origin) and (self.ignored or request.quotes(MASK)):
                self.entries()  # it may have been recorded before that text was left out
                entries = self._answers(request)
            fitting = _own(entries, origin) or self._stand_ins(entries, origin)
            left = [
                each
                for each in fitting
                if each.name not in self._used or not each.during or origin.caller != "agent"
            ]
            if not left:
                return None
            if self.records:
                return self._keep(left[0], origin)
            if not _is_next(left, fitting, origin.during):
                raise InputError(f"Replay is ambiguous. {_why_ambiguous(fitting)}")
            self._used.add(left[0].name)
            return left[0].response

    def _stand_ins(self, entries: list[Entry], origin: Origin) -> list[Entry]:
        shared = [each for each in entries if not each.during]
        if self.records:  # every call must get an answer of its own, so only the first inherits
            return shared if shared == entries else []
        return shared or _borrowed(entries, origin.during)

    def _keep(self, entry: Entry, origin: Origin) -> ModelResponse | None:
        """Recording again files an answer more exactly, and asks again after an error."""
        if entry.response.status >= 400:
            return None
        if not entry.during:
            self._write(Entry(*origin, 1, False, entry.request, entry.response))
        elif len(origin.during) == 1 < len(entry.during):
            self._write(replace(entry, during=origin.during, overlapped=False))
        else:
            self._used.add(entry.name)
        return entry.response

    def next_number(self, request: ModelRequest) -> int:
        with self._lock:
            numbers = [each.number for each in self._answers(request)]
            self._arrivals[request.digest] = max([self._arrivals[request.digest], *numbers]) + 1
            return self._arrivals[request.digest]

    def add(self, entry: Entry) -> None:
        """It replaces a recorded error that was asked again, and what followed that error."""
        with self._lock:
            self._write(entry)
            for earlier in _own(self._answers(entry.request), entry):
                if earlier.name not in self._used:
                    self.delete(earlier.name)

    def ambiguities(self) -> Iterator[str]:
        """The calls of this run that a replay could not tell apart, even at the same pace."""
        with self._lock:
            groups = [self._in_order(names & self._used) for names in self._files.values()]
        for entries in groups:
            for entry in (each for each in entries if each.overlapped or len(each.during) > 1):
                fitting = _own(entries, entry)
                if not _is_next(fitting[fitting.index(entry) :], fitting, entry.during):
                    yield f"Replay will be ambiguous, and fail. {_why_ambiguous(fitting)}"
                    break

    def explain_miss(self, request: ModelRequest) -> str:
        """Calls that missed because of the same change get the same words."""
        where = f"not on the tape in {self._shown}{os.sep}"
        missing = f"This {request.method} {request.path} is {where}"
        advice = "Add it with --record, or blank text that varies with --tape-ignore."
        with self._lock:
            if not (entries := self.entries()):
                return f"{missing}. The tape is empty. Fill it with --record."
            if self._answers(request):
                return (
                    f"{missing} for this conversation, seed or repeat, or not this many times. "
                    "Each call has an answer of its own. Add it with --record."
                )
            self._searches += 1
        if self._searches > _MOST_EXPLAINED:
            return f"More calls are {where}. {advice}"
        recorded = _nearest(request, entries).lines
        old, new = (Counter(" ".join(lines).split()) for lines in (recorded, request.lines))
        change = frozenset((old - new) + (new - old) or ["only their order or spacing"])
        message = f"{missing}. {advice} The nearest recorded request differs (- recorded, + sent):"
        message = "\n".join([message, *_short_diff(recorded, request.lines)])
        with self._lock:
            same = next((known for known in self._explained if known <= change), change)
            return self._explained.setdefault(same, message)

    def unused(self) -> list[str]:
        return [name for name in self.names() if name not in self._used]

    def names(self) -> list[str]:
        try:
            return sorted(filter(_FILE_NAME.fullmatch, os.listdir(self._folder)))  # noqa: PTH208 - faster
        except FileNotFoundError:
            return []
        except OSError as error:
            raise InputError(f"Cannot read {self._shown}: {error.strerror}.") from None

    def entries(self) -> list[Entry]:
        """Read the whole tape, and file each request under what today's rules leave of it."""
        with self._lock:
            if not self._is_all_read:
                for name in self.names():
                    with suppress(InputError):  # reported if it is ever asked for
                        if entry := self._entry(name):
                            entry.request = entry.request.cleaned((), self.ignored)
                            self._files[entry.request.digest].add(name)
            self._is_all_read = True
            return list(self._read.values())

    def delete(self, name: str) -> None:
        try:
            (self._folder / name).unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"Cannot delete {self._shown / name}: {error.strerror}.") from None
        with self._lock:
            self._read.pop(name, None)

    def _write(self, entry: Entry) -> None:
        entry.name = entry.name or entry.new_name()
        write_atomically(self._folder / entry.name, entry.to_bytes())
        self._files[entry.request.digest].add(entry.name)
        self._read[entry.name] = entry
        self._used.add(entry.name)

    def _answers(self, request: ModelRequest) -> list[Entry]:
        return self._in_order(self._files.get(request.digest, ()))

    def _in_order(self, names: Iterable[str]) -> list[Entry]:
        entries = filter(None, map(self._entry, names))
        return sorted(entries, key=lambda each: (each.number, each.name))

    def _entry(self, name: str) -> Entry | None:
        if name in self._read:
            return self._read[name]
        try:
            with open(f"{self._folder}{os.sep}{name}", "rb") as file:  # noqa: PTH123 - it is faster
                self._read[name] = _parsed(name, parse_body(file.read().decode("utf-8-sig")))
            return self._read[name]
        except FileNotFoundError:
            return None
        except (KeyError, TypeError, msgspec.ValidationError):
            cause = "it is not a recorded call"
        except (OSError, ValueError, RecursionError) as error:
            cause = getattr(error, "strerror", str(error))
        raise InputError(
            f"Cannot read {self._shown / name}: {cause}. Restore it, or delete it and use --record."
        )


def _own(entries: list[Entry], call: Origin | Entry) -> list[Entry]:
    return [each for each in entries if each.test == call.test and each.during & call.during]


def _borrowed(entries: list[Entry], during: During) -> list[Entry]:
    """For a call that has no answers of its own, another's, unless there is a choice to make.

    A test or a scenario may have been renamed, and an agent that caches an answer asks for it in
    whichever conversation comes first. Another seed is another sample, and lends nothing.
    """
    seeds = {seed for _, seed in during}
    others = [each for each in entries if each.during & during]
    others = others or [each for each in entries if any(seed in seeds for _, seed in each.during)]
    lenders = {(each.test, each.during) for each in others}
    return others if len(lenders) == 1 or _agree(others) else []


def _is_next(left: list[Entry], fitting: list[Entry], during: During) -> bool:
    """Whether this call is surely the one that got `left[0]`, of the `fitting` that are unused."""
    first = left[0].during
    if len(first) == 1 and all(each.during == first for each in fitting):
        is_in_order = True
    else:
        # Older Netra clients open every conversation at once, even to play them one by one. The
        # same ones must then be waiting as in the recording, and fewer for the next such call.
        then_fewer = len(first) == 1 or len(left) == 1 or left[1].during < first
        is_in_order = first == during and then_fewer
    return (is_in_order and not any(each.overlapped for each in fitting)) or _agree(fitting)


def _agree(entries: list[Entry]) -> bool:
    return all(each.response.gist == entries[0].response.gist for each in entries[1:])


def _why_ambiguous(entries: list[Entry]) -> str:
    request = entries[0].request
    during = sorted({label for each in entries for label, _ in each.during if label})
    return (
        f"{counted(len(entries), 'identical call')} to {request.path} ({request.digest}-*.json) "
        f"got different answers{f' during {listed(during)}' if during else ''}, and concurrency "
        "hides which is whose. Record and replay one conversation and one such call at a time, or "
        "make the calls differ."
    )


def _nearest(wanted: ModelRequest, entries: list[Entry]) -> ModelRequest:
    """The one with the fewest lines that differ, and then the most alike of them."""
    lines = set(wanted.lines)
    by_distance: dict[int, list[ModelRequest]] = defaultdict(list)
    for each in entries:
        by_distance[len(lines.symmetric_difference(each.request.lines))].append(each.request)

    def likeness(request: ModelRequest) -> tuple[float, str]:
        other = set(request.lines)
        old, new = ("".join(sorted(each))[:_COMPARED] for each in (other - lines, lines - other))
        return SequenceMatcher(None, old, new).quick_ratio(), request.digest

    return max(by_distance[min(by_distance)], key=likeness)


def _short_diff(old: list[str], new: list[str]) -> Iterator[str]:
    """The first few lines that differ, each cut down to the place where it does."""
    pairs: list[tuple[str, str]] = []
    for kind, old_from, old_to, new_from, new_to in SequenceMatcher(None, old, new).get_opcodes():
        if kind != "equal":
            pairs += zip_longest(old[old_from:old_to], new[new_from:new_to], fillvalue="")
    for pair in pairs[:_SHOWN_LINES]:
        start = shared_start(*pair) - _SHOWN_BEFORE
        for sign, line in zip("-+", pair, strict=True):
            place = line.partition(": ")[0]
            if shown := f"{place}: …{line[start:]}" if start > len(place) + 2 else line:
                yield f"{sign} {shorten(shown, _SHOWN_WIDTH)}"
    if len(pairs) > _SHOWN_LINES:
        yield f"({len(pairs) - _SHOWN_LINES:,} more lines differ)"
