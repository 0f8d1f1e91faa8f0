"""A folder of recorded model calls, with one JSON file for each.

A file's name starts with a digest of its request, so replay reads only the files that it needs.
"""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from threading import RLock

from ..errors import InputError
from ..files import write_atomically
from ..text.printable import counted, listed
from .entries import Entry, Origin, borrowed, is_next, own
from .requests import ModelRequest, changed_words, nearest, parse_body, short_diff
from .responses import ModelResponse

RECORDING_HEADER = "x-simmock-recording"
"""Carries a tape's id on each forwarded call, so that one which comes back is noticed."""

_MOST_EXPLAINED = 50  # each takes a search of the whole tape
_ENTRY = re.compile(r"[0-9a-f]{20}(?:-[a-z]+-[0-9a-f]{8})?\.json")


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
        self.folder = folder.absolute()  # a test may change the working folder
        self.records = record
        self.ignored = ignored
        self.id = sha256(os.fsencode(os.path.realpath(folder))).hexdigest()[:16]
        self._shown = folder
        self._lock = RLock()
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
            if not own(entries, origin) and (self.ignored or request.is_masked):
                self.entries()  # it may have been recorded before that text was left out
                entries = self._answers(request)
            fitting = own(entries, origin) or self._stand_ins(entries, origin)
            left = [
                each
                for each in fitting
                if each.name not in self._used or each.is_shared or origin.caller != "agent"
            ]
            if not left:
                return None
            if self.records:
                return self._keep(left[0], origin)
            if not is_next(left, fitting, origin):
                raise InputError(f"Replay is ambiguous. {_why_ambiguous(fitting)}")
            self._used.add(left[0].name)
            return left[0].response

    def _stand_ins(self, entries: Sequence[Entry], origin: Origin) -> list[Entry]:
        shared = [each for each in entries if each.is_shared]
        if self.records:  # every call must get an answer of its own, so only the first inherits
            return shared if shared == entries else []
        return shared or borrowed(entries, origin)

    def _keep(self, entry: Entry, origin: Origin) -> ModelResponse | None:
        """Recording again files an answer more exactly, and asks again after an error."""
        if entry.response.status >= 400:
            return None
        if entry.is_shared:
            self._write(Entry.new(entry.request, entry.response, origin, 1))
        elif len(origin.during) == 1 < len(entry.origin.during):
            self._write(replace(entry, origin=origin, overlapped=False))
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
            for earlier in own(self._answers(entry.request), entry.origin):
                if earlier.name not in self._used:
                    self._delete(earlier.name)

    def _write(self, entry: Entry) -> None:
        write_atomically(self.folder / entry.name, entry.to_bytes())
        self._files[entry.request.digest].add(entry.name)
        self._read[entry.name] = entry
        self._used.add(entry.name)

    def ambiguities(self) -> Iterator[str]:
        """The calls of this run that a replay could not tell apart, even at the same pace."""
        with self._lock:
            groups = [self._in_order(names & self._used) for names in self._files.values()]
        for entries in groups:
            for entry in (e for e in entries if e.overlapped or len(e.origin.during) > 1):
                fitting = own(entries, entry.origin)
                if not is_next(fitting[fitting.index(entry) :], fitting, entry.origin):
                    yield f"Replay will be ambiguous, and fail. {_why_ambiguous(fitting)}"
                    break

    def explain_miss(self, request: ModelRequest) -> str:
        """Calls that missed because of the same change get the same words."""
        missing = (
            f"This {request.method} {request.path} is not on the tape in {self._shown}{os.sep}"
        )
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
            return f"More calls are not on the tape in {self._shown}{os.sep}. {advice}"
        recorded = nearest(request, [each.request for each in entries])
        change = changed_words(recorded, request)
        message = (
            f"{missing}. {advice} The nearest recorded request differs (- recorded, + sent):\n"
            + short_diff(recorded, request)
        )
        with self._lock:
            same = next((known for known in self._explained if known <= change), change)
            return self._explained.setdefault(same, message)

    def unused(self) -> list[str]:
        return [name for name in self.names() if name not in self._used]

    def prune(self) -> None:
        with self._lock:
            for name in self.unused():
                self._delete(name)

    def names(self) -> list[str]:
        try:
            return sorted(filter(_ENTRY.fullmatch, os.listdir(self.folder)))  # noqa: PTH208 - faster
        except FileNotFoundError:
            return []
        except OSError as error:
            raise InputError(f"Cannot read {self._shown}: {error.strerror}.") from None

    def providers(self) -> set[str]:
        return {name.split("-")[1] for name in self.names() if "-" in name}

    def entries(self) -> list[Entry]:
        """Read the whole tape, and file each request under what today's rules leave of it."""
        with self._lock:
            for name in [] if self._is_all_read else self.names():
                with suppress(InputError):  # reported if it is ever asked for
                    for entry in self._in_order({name}):
                        request = entry.request.cleaned((), self.ignored)
                        self._read[name] = replace(entry, request=request)
                        self._files[request.digest].add(name)
            self._is_all_read = True
            return list(self._read.values())

    def _answers(self, request: ModelRequest) -> list[Entry]:
        return self._in_order(self._files.get(request.digest, set()))

    def _in_order(self, names: set[str]) -> list[Entry]:
        entries = filter(None, (self._read.get(name) or self._load(name) for name in names))
        return sorted(entries, key=lambda each: (each.number, each.name))

    def _load(self, name: str) -> Entry | None:
        try:
            with open(f"{self.folder}{os.sep}{name}", "rb") as file:  # noqa: PTH123 - it is faster
                self._read[name] = Entry.parse(name, parse_body(file.read().decode("utf-8-sig")))
            return self._read[name]
        except FileNotFoundError:
            return None
        except OSError as error:
            cause = error.strerror
        except (ValueError, RecursionError) as error:
            cause = str(error)
        except (KeyError, TypeError):
            cause = "it is not a recorded call"
        raise InputError(
            f"Cannot read {self._shown / name}: {cause}. Restore it, or delete it and use --record."
        )

    def _delete(self, name: str) -> None:
        try:
            (self.folder / name).unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"Cannot delete {self._shown / name}: {error.strerror}.") from None
        self._read.pop(name, None)


def _why_ambiguous(entries: Sequence[Entry]) -> str:
    request = entries[0].request
    during = sorted({label for each in entries for label, _ in each.origin.during if label})
    return (
        f"{counted(len(entries), 'identical call')} to {request.path} ({request.digest}-*.json) "
        f"got different answers{f' during {listed(during)}' if during else ''}, and concurrency "
        "hides which is whose. Record and replay one conversation and one such call at a time, or "
        "make the calls differ."
    )
