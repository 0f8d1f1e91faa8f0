"""What is kept of a request: the rules that it broke, if any, and its journal entry."""

from time import perf_counter, time

from ...platforms.base import Exchange, HttpError, Platform
from ...rules import VALID_REQUEST
from ...state.faults import Fault
from ...state.journal import Record
from ...state.traffic import STEPS, read_answer, read_request
from ...text.masking import masked, masked_url, secrets_in_body
from ...text.printable import shorten
from .response import DELIVERED, FAULT, RawResponse

_LONGEST_CAUSE = 1000
_MOST_KEYS = 8


def audit(
    exchange: Exchange, operation: str, platform: Platform, status: int, refusal: HttpError | None
) -> None:
    """Show the exchange to the client's lifecycle rules, as the client saw it."""
    if refusal and refusal.rule:
        if refusal.rule is VALID_REQUEST and STEPS.get(operation) == "turn" and not exchange.chat:
            _keep_unreadable_turn(exchange, platform, refusal)
        return
    asked = read_request(operation, exchange.args, exchange.body)
    if asked is None:
        return
    auditor, fault = exchange.workspace.auditor, exchange.environ.get(FAULT)
    told = None if refusal else read_answer(operation, exchange.result)
    auditor.request(asked)
    auditor.answer(asked, None if fault and fault.kind == "drop_before" else status, told)
    if asked.step == "start" and exchange.run:
        exchange.run.seen = auditor.runs.get(exchange.run.id)
    if fault and (fault.loses_answer or fault.kind == "delay"):
        # A delayed answer counts as lost until the server has seen that the client waited for it.
        exchange.environ[DELIVERED] = auditor.lose(asked, told)


def _keep_unreadable_turn(exchange: Exchange, platform: Platform, refusal: HttpError) -> None:
    exchange.locate(platform.named_ids(exchange))
    if exchange.chat:
        exchange.keep_refused(exchange.chat, refusal, None)


def record(
    exchange: Exchange, operation: str | None, answer: RawResponse, refusal: HttpError | None
) -> None:
    environ, chat, credentials = exchange.environ, exchange.chat, exchange.credentials
    method, path = environ["REQUEST_METHOD"], environ.get("RAW_URI") or environ["PATH_INFO"]
    keep, cause = exchange.mock.settings.limits.journal_body_bytes, None
    if refusal:
        secrets = (*credentials, *secrets_in_body(exchange.raw_body[:keep]))
        cause = shorten(masked(refusal.message, secrets), _LONGEST_CAUSE)
    if refusal and refusal.rule:
        request = operation or f"{method} {shorten(masked_url(path, credentials), 200)}"
        place = f" on {chat.label}" if chat else ""
        message = f"{request}{place} got {refusal.status}: {cause}"
        exchange.workspace.note(refusal.rule, message, exchange.run)
    if chat and chat.credentials != credentials:
        chat.credentials = tuple(dict.fromkeys((*credentials, *chat.credentials)))[:_MOST_KEYS]
    now = time()
    if exchange.run:
        exchange.run.active_at = now
    if chat:
        chat.active_at = now
    fault: Fault | None = environ.get(FAULT)
    dropped = fault and fault.kind in ("drop_before", "drop_after")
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
            time=now,
            run_id=exchange.run.id if exchange.run else None,
            position=chat.position if chat else None,
        )
    )
