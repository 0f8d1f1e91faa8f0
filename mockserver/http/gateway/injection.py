"""Choosing the fault that hits a request, and bringing it about."""

from urllib.parse import quote

from ...platforms.base import Exchange, HttpError
from ...spec import Operation
from ...state.faults import ArmedFault, Fault
from ...state.traffic import STEPS
from .response import RawResponse

_PROXY_PAGE = b"<html><body><h1>Please wait</h1><p>Checking your connection.</p></body></html>"


def due_fault(armed: list[ArmedFault], operation: Operation) -> Fault | None:
    """If two are due on one request, the later one waits for the next."""
    # Telemetry comes at any time, so counting it would make "the nth request" a matter of luck.
    names = (operation.id, None) if operation.security else (operation.id,)
    matching = [each for each in armed if each.fault.on in names]
    if STEPS.get(operation.id) not in ("start", "batch", "open", "turn"):
        matching = [each for each in matching if each.fault.kind != "endless"]
    for each in matching:
        each.seen += 1
    for each in matching:
        if each.due:
            each.fired += 1
            return each.fault
    return None


def refusal_in_place_of_action(fault: Fault, exchange: Exchange) -> HttpError:
    message = "This is a fault that was injected into the mock."
    if fault.kind == "redirect":
        location = fault.location or "/"
        if location.endswith("/"):
            location = location[:-1] + quote(exchange.environ["PATH_INFO"], encoding="latin-1")
        return HttpError(fault.status or 307, message, rule=None, headers=(("location", location),))
    wait = () if fault.retry_after is None else (("retry-after", str(fault.retry_after)),)
    return HttpError(fault.status or 500, message, rule=None, headers=wait)


def spoiled(answer: RawResponse, fault: Fault) -> RawResponse:
    if fault.kind == "not_json":
        return RawResponse(answer.status, _PROXY_PAGE, "text/html")
    if fault.kind == "wrong_body":
        return RawResponse(answer.status, (fault.body or "").encode())
    if fault.kind == "error" and fault.body is not None:
        return RawResponse(answer.status, fault.body.encode(), "text/html", answer.headers)
    return answer


def stall(fault: Fault, exchange: Exchange) -> None:
    """Keep the user of the request's chat talking, or every user of its run."""
    run, chat = exchange.run, exchange.chat
    if run and not chat:
        run.stalls_until = fault.turns
    for each in [chat] if chat else run.chats.values() if run else ():
        each.stalls_until = fault.turns
