"""A folder of recorded model calls, with one JSON file for each.

A file is named by a digest of its request, so replay reads only the files that it needs, and
workers that record at once never write to the same file.
"""

import json
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from tempfile import gettempdir
from threading import Lock
from typing import Any

from simmock.mockserver.errors import InputError
from simmock.mockserver.files import write_atomically
from simmock.mockserver.models.requests import ModelRequest, nearest, parse_body, short_diff
from simmock.mockserver.models.responses import ModelResponse

VERSION = 1
POLL_SECONDS = 0.02
RECORDING_HEADER = "x-simmock-recording"
"""Carries a tape's id on each forwarded call, so that one which comes back is noticed."""

_MOST_EXPLAINED = 50  # each takes a search of the whole tape
_ENTRY = re.compile(r"[0-9a-f]{20}\.json")


class Tape:
    """Its methods take requests that have been through `ModelRequest.cleaned`."""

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
        self._indexing = Lock()
        self.reset()

    def reset(self) -> None:
        self._used: set[str] = set()
        self._explained: set[str] = set()
        self._index: tuple[dict[str, ModelRequest], dict[str, str]] | None = None

    def find(self, request: ModelRequest) -> ModelResponse | None:
        """Raises `InputError` if the file is damaged."""
        name = f"{request.digest}.json"
        entry = self._read(name)
        # It may have been recorded before a pattern was added to --tape-ignore.
        if entry is None and self.ignored and (name := self._recorded()[1].get(request.digest, "")):
            entry = self._read(name)
        if entry is None:
            return None
        self._used.add(name)
        return entry[1]

    def add(self, request: ModelRequest, response: ModelResponse) -> None:
        entry = {
            "version": VERSION,
            "request": {
                "api": request.api,
                "method": request.method,
                "path": request.path,
                "body": parse_body(json.dumps(request.body, sort_keys=True)),
            },
            "response": {**response._asdict(), "body": response.pieces},
        }
        text = json.dumps(entry, indent=2, ensure_ascii=False) + "\n"
        name = f"{request.digest}.json"
        # Half of a surrogate pair has no UTF-8 form, and this gives its JSON escape.
        write_atomically(self.folder / name, text.encode(errors="backslashreplace"))
        self._used.add(name)

    def explain_miss(self, request: ModelRequest) -> str:
        missing = (
            f"This {request.method} {request.path} is not on the tape in {self._shown}{os.sep}."
        )
        advice = "Add it with --record, or blank text that varies with --tape-ignore."
        if not (recorded := self._recorded()[0]):
            return f"{missing} The tape is empty. Fill it with --record."
        if request.digest not in self._explained and len(self._explained) >= _MOST_EXPLAINED:
            return f"{missing} {advice}"
        self._explained.add(request.digest)
        name = nearest(request, recorded)
        return (
            f"{missing} {advice} The nearest recorded request is {name} (- recorded, + sent):\n"
            + short_diff(recorded[name], request)
        )

    def unused(self) -> list[str]:
        return [name for name in self._names() if name not in self._used]

    def prune(self) -> list[str]:
        """Delete the unused entries, and return their names."""
        names = self.unused()
        for name in names:
            try:
                (self.folder / name).unlink(missing_ok=True)
            except OSError as error:
                raise InputError(f"Cannot delete {self._shown / name}: {error.strerror}.") from None
        return names

    def _names(self) -> list[str]:
        names = (path.name for path in self.folder.glob("*.json"))
        return sorted(filter(_ENTRY.fullmatch, names))

    def _recorded(self) -> tuple[dict[str, ModelRequest], dict[str, str]]:
        """Each file's request under today's patterns, and the files by those requests' digests."""
        with self._indexing:
            if self._index is None:
                requests = {}
                for name in self._names():
                    with suppress(InputError):  # reported if it is ever asked for
                        if entry := self._read(name):
                            requests[name] = entry[0].cleaned((), self.ignored)
                self._index = requests, {each.digest: name for name, each in requests.items()}
            return self._index

    def _read(self, name: str) -> tuple[ModelRequest, ModelResponse] | None:
        try:
            with open(f"{self.folder}{os.sep}{name}", "rb") as file:  # noqa: PTH123 - it is faster
                return _parse_entry(parse_body(file.read().decode("utf-8-sig")))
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


def _parse_entry(entry: Any) -> tuple[ModelRequest, ModelResponse]:
    if entry["version"] != VERSION:
        raise ValueError(f"its version is {entry['version']}, which needs a newer simmock")
    stored = entry["response"]
    response = ModelResponse(
        int(stored["status"]),
        str(stored["content_type"]),
        "".join(stored["body"]).encode(),
        int(stored["input_tokens"]),
        int(stored["output_tokens"]),
    )
    return ModelRequest(**entry["request"]), response


class Claim:
    """The sole right to record one request, among all threads and processes on this machine.

    Whoever waited for it finds the answer on the tape. So identical calls get one answer while
    recording, as they will in replay, and the conversations that follow from it are recorded too.
    """

    def __init__(self, tape: Tape, request: ModelRequest) -> None:
        from filelock import FileLock

        self._entry = tape.folder / f"{request.digest}.json"
        try:
            self._path = Path(gettempdir(), f"simmock-{tape.id}-{request.digest}.lock")
        except OSError as error:
            raise InputError(f"Cannot make a lock file to record with: {error.strerror}.") from None
        self._lock = FileLock(self._path, thread_local=False, blocking=False)

    def take(self) -> bool:
        """False while another holds it."""
        try:
            self._lock.acquire()
        except TimeoutError:
            return False
        except OSError as error:
            raise InputError(f"Cannot lock {self._path}: {error.strerror}.") from None
        return True

    def release(self) -> None:
        self._lock.release()
        if self._entry.exists():  # nobody needs the lock again, so deleting it causes no race
            with suppress(OSError):
                self._path.unlink()
