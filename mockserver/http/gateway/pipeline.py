"""Route, credentials, method, body, fault, handler; then the rules and the journal."""

import logging
from time import perf_counter, time
from urllib.parse import quote
from wsgiref.types import WSGIEnvironment

from msgspec.json import encode

from ...platforms import PLATFORMS, STEPS, is_unserved, read_answer, read_request
from ...platforms.base import Exchange, HttpError
from ...rules import NO_CRASH, NOT_SERVED, UNKNOWN_PATH, VALID_REQUEST, WITHIN_LIMITS
from ...settings import MAX_BODY_BYTES
from ...spec import Operation, Route
from ...state.faults import Fault
from ...state.journal import Record
from ...state.mock import Mock, OverLimit
from ...text.masking import masked, masked_url, secrets_in_body
from ...text.printable import shorten
from .auth import Security
from .bodies import BodyCheck, parse_json
from .response import DELIVERED, FAULT, RawResponse

_LONGEST_CAUSE = 1000
_MOST_KEYS = 8
_PROXY_PAGE = b"<html><body><h1>Please wait</h1><p>Checking your connection.</p></body></html>"


def check_bindings(mock: Mock) -> None:
    declared = {(each.platform, each.id) for each in mock.spec.operations.values()}
    handled = {(name, id_) for name, platform in PLATFORMS.items() for id_ in platform.handlers}
    problems = [f"{id_} has no handler on {name}" for name, id_ in sorted(declared - handled)]
    problems += [f"{id_} on {name} is not in the spec" for name, id_ in sorted(handled - declared)]
    if problems:
        raise LookupError(f"openapi.yaml and the handlers disagree: {'; '.join(problems)}.")


class RouteView:
    """Answers every method on one path of the spec."""

    def __init__(self, mock: Mock, route: Route) -> None:
        self._endpoints = {verb: _Endpoint(mock, each) for verb, each in route.operations.items()}

    def __call__(self, environ: WSGIEnvironment, args: dict[str, str]) -> RawResponse:
        method = environ["REQUEST_METHOD"]
        if endpoint := self._endpoints.get("GET" if method == "HEAD" else method):
            return endpoint.serve(environ, args)
        allowed = ", ".join(self._endpoints)
        message = f"This path takes {allowed}, not {method}."
        refusal = HttpError(405, message, headers=(("allow", allowed),))
        return next(iter(self._endpoints.values())).serve(environ, args, refusal)


def missing_slash(mock: Mock, environ: WSGIEnvironment, args: dict[str, str]) -> RawResponse:
    path = quote(environ["PATH_INFO"], safe="/~!$&'()*+,;=:@", encoding="latin-1")
    query = environ.get("QUERY_STRING")
    location = f"{path}/?{query}" if query else f"{path}/"
    message = "The path lacks its final slash. A `?` or `#` in a name must be percent-encoded."
    return _unrouted(mock, environ, HttpError(301, message, headers=(("location", location),)))


def no_route(mock: Mock, environ: WSGIEnvironment) -> RawResponse:
    if is_unserved(environ["PATH_INFO"]):
        rule = NOT_SERVED
        advice = (
            "The vendor has this route and simmock does not, so the client is not at fault. "
            "GET /openapi.yaml lists the paths that simmock serves."
        )
    elif _platform_at(environ):
        rule = VALID_REQUEST
        advice = (
            "Ids must be sent as they were given, and a name cannot hold `/`. "
            "GET /openapi.yaml lists the paths."
        )
    else:
        rule, advice = UNKNOWN_PATH, "The mock serves only the simulation APIs in /openapi.yaml."
    return _unrouted(mock, environ, HttpError(404, f"Path not found. {advice}", rule=rule))


def _unrouted(mock: Mock, environ: WSGIEnvironment, refusal: HttpError) -> RawResponse:
    every_way_in = (way for each in mock.spec.operations.values() for way in each.security)
    exchange, _ = _begin(mock, environ, {}, Security(dict.fromkeys(every_way_in), mock.settings))
    answer = _worded(refusal, _platform_at(environ) or "futureagi")
    _record(exchange, None, answer, refusal, exchange.workspace.weight)
    return answer


def _platform_at(environ: WSGIEnvironment) -> str | None:
    path = environ["PATH_INFO"]
    return next((name for name, each in PLATFORMS.items() if path.startswith(each.prefixes)), None)


class _Endpoint:
    """An operation with its validator and its handler."""

    def __init__(self, mock: Mock, operation: Operation) -> None:
        self._mock, self._operation = mock, operation
        self._platform = PLATFORMS[operation.platform]
        self._security = Security(operation.security, mock.settings)
        self._check_body = BodyCheck(operation.body_schema) if operation.body_schema else None

    def serve(
        self, environ: WSGIEnvironment, args: dict[str, str], wrong_method: HttpError | None = None
    ) -> RawResponse:
        exchange, refusal = _begin(self._mock, environ, args, self._security)
        weight = exchange.workspace.weight
        try:
            self._security.check(exchange.credentials)
            if turned_away := refusal or wrong_method:
                raise turned_away
            answer = self._act(exchange)
        except Exception as error:
            refusal = _as_refusal(error)
            answer = _worded(refusal, self._operation.platform)
        if fault := environ.get(FAULT):
            _stall(fault, exchange)  # only now has a start made its run
            answer = _spoiled(answer, fault)
        if self._operation.security:  # telemetry and downloads are exempt from all rules
            if not wrong_method:
                self._audit(exchange, answer.status, refusal)
            _record(exchange, None if wrong_method else self._operation.id, answer, refusal, weight)
        return answer

    def _act(self, exchange: Exchange) -> RawResponse:
        mock, operation = self._mock, self._operation
        if self._check_body:
            exchange.body = parse_json(exchange.raw_body, exchange.environ)
            self._check_body(exchange.body)
        if (exchange.workspace.faults or mock.faults) and (fault := self._due_fault(exchange)):
            exchange.environ[FAULT] = fault
            exchange.locate(self._platform.named_ids(exchange))
            _stall(fault, exchange)  # this very request might end the chat
            if fault.prevents_action:
                raise _refusal_in_place_of_action(fault, exchange)
        result = self._platform.handlers[operation.id](exchange)
        if isinstance(result, bytes):
            return RawResponse(200, result, "application/octet-stream")
        exchange.result = mock.rewrite(operation.id, result) if mock.rewrite else result
        return RawResponse(operation.success_status, encode(exchange.result))

    def _due_fault(self, exchange: Exchange) -> Fault | None:
        """If two are due on one request, the later one waits for the next."""
        operation, armed = self._operation, exchange.workspace.faults + self._mock.faults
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

    def _audit(self, exchange: Exchange, status: int, refusal: HttpError | None) -> None:
        """Show the exchange to the client's lifecycle rules, as the client saw it."""
        operation = self._operation.id
        if refusal and refusal.rule:
            is_unreadable_turn = refusal.rule is VALID_REQUEST and STEPS.get(operation) == "turn"
            if is_unreadable_turn and not exchange.chat:
                exchange.locate(self._platform.named_ids(exchange))
                if exchange.chat:
                    exchange.keep_refused(exchange.chat, refusal, None)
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
            # A delayed answer counts as lost until the server sees that the client waited for it.
            exchange.environ[DELIVERED] = auditor.lose(asked, told)


def _begin(
    mock: Mock, environ: WSGIEnvironment, args: dict[str, str], security: Security
) -> tuple[Exchange, HttpError | None]:
    """Even a wrong key gets a workspace, so that its own report shows what was refused."""
    credentials, refusal = security.presented(environ), None
    try:
        workspace = mock.workspace(credentials[0]) if credentials[0] else mock.keyless
    except OverLimit as error:
        workspace, refusal = mock.keyless, _as_refusal(error)
    size = int(environ.get("CONTENT_LENGTH") or 0)
    body = environ["wsgi.input"].read(size) if size <= MAX_BODY_BYTES else b""
    return Exchange(mock, workspace, environ, args, credentials, body), refusal


def _as_refusal(error: Exception) -> HttpError:
    if isinstance(error, HttpError):
        return error
    if isinstance(error, OverLimit):
        return HttpError(429, str(error), rule=WITHIN_LIMITS)
    # The SDKs would swallow this 500, so it has to reach the verdict as a finding.
    logging.getLogger(__name__).error("A handler failed.", exc_info=error)
    message = f"simmock failed with {error!r}. This is a bug in simmock."
    return HttpError(500, message, rule=NO_CRASH)


def _worded(refusal: HttpError, platform: str) -> RawResponse:
    body = PLATFORMS[platform].error_body(refusal)
    return RawResponse(refusal.status, encode(body), headers=refusal.headers)


def _refusal_in_place_of_action(fault: Fault, exchange: Exchange) -> HttpError:
    message = "This is a fault that was injected into the mock."
    if fault.kind == "redirect":
        location = fault.location or "/"
        if location.endswith("/"):
            location = location[:-1] + quote(exchange.environ["PATH_INFO"], encoding="latin-1")
        return HttpError(fault.status or 307, message, rule=None, headers=(("location", location),))
    wait = () if fault.retry_after is None else (("retry-after", str(fault.retry_after)),)
    return HttpError(fault.status or 500, message, rule=None, headers=wait)


def _spoiled(answer: RawResponse, fault: Fault) -> RawResponse:
    if fault.kind == "not_json":
        return RawResponse(answer.status, _PROXY_PAGE, "text/html")
    if fault.kind == "wrong_body":
        return RawResponse(answer.status, (fault.body or "").encode())
    if fault.kind == "error" and fault.body is not None:
        return RawResponse(answer.status, fault.body.encode(), "text/html", answer.headers)
    return answer


def _stall(fault: Fault, exchange: Exchange) -> None:
    """An `endless` fault keeps the user of the request's chat talking, or every user of its run."""
    if fault.kind == "endless" and (stalled := exchange.chat or exchange.run):
        stalled.stalls_until = fault.turns


def _record(
    exchange: Exchange,
    name: str | None,
    answer: RawResponse,
    refusal: HttpError | None,
    weight: int,
) -> None:
    """`name` is the operation's, and `weight` what the workspace held before the request."""
    environ, credentials = exchange.environ, exchange.credentials
    workspace, run, chat = exchange.workspace, exchange.run, exchange.chat
    method, path = environ["REQUEST_METHOD"], environ.get("RAW_URI") or environ["PATH_INFO"]
    keep, cause = exchange.mock.settings.limits.journal_body_bytes, None
    if refusal:
        secrets = (*credentials, *secrets_in_body(exchange.raw_body[:keep]))
        cause = shorten(masked(refusal.message, secrets), _LONGEST_CAUSE)
    if refusal and refusal.rule:
        request = name or f"{method} {shorten(masked_url(path, credentials), 200)}"
        place = f" on {chat.label}" if chat else ""
        message = f"{request}{place} got {refusal.status}: {cause}"
        workspace.note(refusal.rule, message, run)
    if chat and chat.credentials != credentials:
        chat.credentials = tuple(dict.fromkeys((*credentials, *chat.credentials)))[:_MOST_KEYS]
    now = time()
    if run:
        run.active_at = now
    if chat:
        chat.active_at = now
    fault = environ.get(FAULT)
    dropped = fault and fault.kind in ("drop_before", "drop_after")
    workspace.journal.add(
        Record(
            at=perf_counter(),
            method=method,
            path=path,
            operation=name,
            status=None if dropped else answer.status,
            request=exchange.raw_body[:keep],
            response=b"" if dropped else answer.body[:keep],
            refusal=cause,
            fault=fault.kind if fault else None,
            dataset=run.listing.dataset.name if run else None,
            scenario=chat.scenario.name if chat else None,
            credentials=credentials,
            time=now,
            run_id=run.id if run else None,
            position=chat.position if chat else None,
        )
    )
    exchange.mock.grew(workspace.weight - weight)
