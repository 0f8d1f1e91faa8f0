"""A key's latest requests. The rules judge each request as it arrives, so none needs them."""

from collections import deque
from typing import Any

import msgspec
from pydantic import BaseModel, Field

from ..text.masking import masked, masked_url, secrets_in_body

_RECORD_BYTES = 400


class JournalEntry(BaseModel):
    method: str
    path: str
    operation: str | None
    status: int | None = Field(description="Null if the connection was dropped.")
    request: Any = Field(description="The body: JSON, or text if it is not JSON or was cut short.")
    response: Any
    refusal: str | None = Field(description="Why the mock refused it.")
    fault: str | None = Field(description="The kind of injected fault that hit it.")
    dataset: str | None
    scenario: str | None
    at: float = Field(default=0, exclude=True, description="`time.perf_counter()` on arrival.")


class Record(msgspec.Struct, frozen=True, gc=False):
    """An entry before anyone asks for it, which most never do."""

    at: float
    method: str
    path: str
    operation: str | None
    status: int | None
    request: bytes
    response: bytes
    refusal: str | None
    fault: str | None
    dataset: str | None
    scenario: str | None
    credentials: tuple[str, ...]
    time: float
    """In seconds since 1970. It and the two below are for the dashboard."""
    run_id: str | None
    position: int | None

    def entry(self) -> JournalEntry:
        fields = msgspec.structs.asdict(self)
        credentials = fields.pop("credentials")
        credentials += (*secrets_in_body(self.request), *secrets_in_body(self.response))
        fields["path"] = masked_url(self.path, credentials)
        for name in ("request", "response"):
            # A body that was cut short may end in the middle of a key.
            text = masked(fields[name].decode(errors="replace") + "…", credentials)[:-1]
            fields[name] = _parsed(text)
        fields["dataset"] = self.dataset and masked(self.dataset, credentials)
        return JournalEntry(**fields)


class Journal:
    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self.records: deque[Record] = deque()
        self.dropped = 0
        self.weight = 0

    def add(self, record: Record) -> None:
        self.records.append(record)
        self.weight += _weight(record)
        if len(self.records) > self._capacity:
            self.drop_oldest()

    def drop_oldest(self) -> None:
        self.weight -= _weight(self.records.popleft())
        self.dropped += 1


def _weight(record: Record) -> int:
    return _RECORD_BYTES + len(record.path) + len(record.request) + len(record.response)


def _parsed(text: str) -> object:
    try:
        return msgspec.json.decode(text) if text else None
    except (msgspec.DecodeError, RecursionError):
        return text
