"""Choosing the fault that hits a request, and bringing it about."""

from urllib.parse import quote

from simmock.mockserver.faults import ArmedFault, Fault
from simmock.mockserver.gateway.answer import DELIVERED, Answer
from simmock.mockserver.platforms.base import Exchange, Platform
from simmock.mockserver.refusal import Refusal
from simmock.mockserver.spec import Operation

_PROXY_PAGE = b"<html><body><h1>Please wait</h1><p>Checking your connection.</p></body></html>"


def due_fault(armed: list[ArmedFault], operation: Operation, platform: Platform) -> Fault | None:
    """If two are due on one request, the later one waits for the next."""
    # Telemetry comes at any time, so counting it would make "the nth request" a matter of luck.
    names = (operation.id, None) if operation.security else (operation.id,)
    matching = [each for each in armed if each.fault.on in names]
    if operation.id not in (*platform.start_operations, *platform.chat_operations):
        matching = [each for each in matching if each.fault.kind != "endless"]
    for each in matching:
        each.seen += 1
    for each in matching:
        if each.due:
            each.fired += 1
            return each.fault
    return None


def refusal_in_place_of_action(fault: Fault, exchange: Exchange) -> Refusal:
    message = "This is a fault that was injected into the mock."
    if fault.kind == "redirect":
        location = fault.location or "/"
        if location.endswith("/"):
            location = location[:-1] + quote(exchange.environ["PATH_INFO"], encoding="latin-1")
        return Refusal(fault.status or 307, message, rule=None, headers=(("location", location),))
    wait = () if fault.retry_after is None else (("retry-after", str(fault.retry_after)),)
    return Refusal(fault.status or 500, message, rule=None, headers=wait)


def spoiled(answer: Answer, fault: Fault) -> Answer:
    if fault.kind == "not_json":
        return Answer(answer.status, _PROXY_PAGE, "text/html")
    if fault.kind == "wrong_body":
        return Answer(answer.status, (fault.body or "").encode())
    if fault.kind == "error" and fault.body is not None:
        return Answer(answer.status, fault.body.encode(), "text/html", answer.headers)
    return answer


def leave_mark(fault: Fault, exchange: Exchange, operation: Operation, platform: Platform) -> None:
    """Record what the client was kept from knowing or doing, so that no rule blames it for that."""
    run, chat = exchange.run, exchange.chat
    if fault.kind == "endless":
        for each in [chat] if chat else run.chats.values() if run else ():
            each.stalls_until = fault.turns
        return
    # A delayed answer counts as lost until the server has seen that the client waited for it.
    may_be_lost = fault.loses_answer or fault.kind == "delay"
    marks: dict[str, bool] = {}
    if chat:
        is_report = operation.id == platform.report_operation
        marks = {"answer_lost": may_be_lost, "report_blocked": is_report}
    elif run:
        is_start = operation.id in platform.start_operations
        marks = {"disrupted": True, "id_lost": may_be_lost and is_start}
    subject = chat or run
    new_marks = [name for name, is_set in marks.items() if is_set and not getattr(subject, name)]

    def mark(value: bool) -> None:
        for name in new_marks:
            setattr(subject, name, value)

    mark(True)
    exchange.environ[DELIVERED] = lambda: mark(False)
