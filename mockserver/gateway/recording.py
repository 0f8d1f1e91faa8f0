"""What is kept of a request: the rule that it broke, if any, and its journal entry."""

from time import perf_counter

from simmock.mockserver.faults import Fault
from simmock.mockserver.gateway.answer import FAULT, Answer
from simmock.mockserver.masking import masked, masked_url
from simmock.mockserver.platforms.base import Exchange
from simmock.mockserver.printable import shorten
from simmock.mockserver.refusal import Refusal
from simmock.mockserver.state.journal import Record

_LONGEST_CAUSE = 1000
_MOST_KEYS = 8


def record(
    exchange: Exchange, operation: str | None, answer: Answer, refusal: Refusal | None
) -> None:
    environ, chat, credentials = exchange.environ, exchange.chat, exchange.credentials
    method, path = environ["REQUEST_METHOD"], environ.get("RAW_URI") or environ["PATH_INFO"]
    cause = shorten(masked(refusal.message, credentials), _LONGEST_CAUSE) if refusal else None
    if refusal and refusal.rule:
        request = operation or f"{method} {shorten(masked_url(path, credentials), 200)}"
        place = f" on {chat.label}" if chat else ""
        message = f"{request}{place} got {refusal.status}: {cause}"
        exchange.workspace.note(refusal.rule, message, exchange.run)
    if chat and chat.credentials != credentials:
        chat.credentials = tuple(dict.fromkeys((*credentials, *chat.credentials)))[:_MOST_KEYS]
    fault: Fault | None = environ.get(FAULT)
    dropped = fault and fault.kind in ("drop_before", "drop_after")
    keep = exchange.mock.settings.limits.journal_body_bytes
    exchange.workspace.journal.add(
        Record(
            at=perf_counter(),
            method=method,
            path=path,
            operation=operation,
            status=None if dropped else answer.status,
            request=exchange.raw_body[:keep],
            response=b"" if dropped else answer.body[:keep],
            refusal=cause,
            fault=fault.kind if fault else None,
            dataset=exchange.run.listing.dataset.name if exchange.run else None,
            scenario=chat.scenario.name if chat else None,
            credentials=credentials,
        )
    )
