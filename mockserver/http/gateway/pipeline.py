"""Route, credentials, method, body, fault, handler; then the rules and the journal."""

import logging
from collections.abc import Callable
from urllib.parse import quote
from wsgiref.types import WSGIEnvironment

import msgspec

from ...platforms import PLATFORMS
from ...platforms.base import Exchange, HttpError, Platform
from ...platforms.unserved import is_unserved
from ...rules import NO_CRASH, NOT_SERVED, UNKNOWN_PATH, WITHIN_LIMITS
from ...spec import Operation, Route, Spec
from ...state.mock import Mock, OverLimit
from . import injection
from .auth import Security
from .bodies import BodyCheck, parse_json, read_body
from .recording import audit, record
from .response import FAULT, RawResponse

View = Callable[[WSGIEnvironment, dict[str, str]], RawResponse]

_encode = msgspec.json.Encoder().encode
_logger = logging.getLogger(__name__)


class _Endpoint:
    """An operation with its validator and its handler."""

    def __init__(self, operation: Operation, mock: Mock) -> None:
        self.operation = operation
        self.platform = PLATFORMS[operation.platform]
        self.security = Security(operation.security, mock.settings)
        self.check_body = BodyCheck(operation.body_schema) if operation.body_schema else None
        self.handler = self.platform.handlers[operation.id]


class Gateway:
    def __init__(self, mock: Mock) -> None:
        _check_bindings(mock.spec)
        self._mock = mock
        every_way_in = (way for each in mock.spec.operations.values() for way in each.security)
        self._any_security = Security(dict.fromkeys(every_way_in), mock.settings)

    def view(self, route: Route) -> View:
        endpoints = {verb: _Endpoint(each, self._mock) for verb, each in route.operations.items()}
        allowed = ", ".join(endpoints)
        if "GET" in endpoints:
            endpoints["HEAD"] = endpoints["GET"]
        first = next(iter(endpoints.values()))

        def answer(environ: WSGIEnvironment, args: dict[str, str]) -> RawResponse:
            endpoint = endpoints.get(environ["REQUEST_METHOD"])
            if endpoint:
                return self._serve(environ, args, endpoint)
            message = f"This path takes {allowed}, not {environ['REQUEST_METHOD']}."
            refusal = HttpError(405, message, headers=(("allow", allowed),))
            return self._serve(environ, args, first, refusal)

        return answer

    def missing_slash(self, environ: WSGIEnvironment, args: dict[str, str]) -> RawResponse:
        path = quote(environ["PATH_INFO"], safe="/~!$&'()*+,;=:@", encoding="latin-1")
        query = environ.get("QUERY_STRING")
        location = f"{path}/?{query}" if query else f"{path}/"
        message = "The path lacks its final slash. A `?` or `#` in a name must be percent-encoded."
        return self._unrouted(environ, HttpError(301, message, headers=(("location", location),)))

    def no_route(self, environ: WSGIEnvironment) -> RawResponse:
        if is_unserved(environ["PATH_INFO"]):
            message = (
                "Path not found. The vendor has this route and simmock does not, so the client is "
                "not at fault. GET /openapi.yaml lists the paths that simmock serves."
            )
            return self._unrouted(environ, HttpError(404, message, rule=NOT_SERVED))
        if _platform_at(environ["PATH_INFO"]):
            message = (
                "Path not found. Ids must be sent as they were given, and a name cannot hold `/`. "
                "GET /openapi.yaml lists the paths."
            )
            return self._unrouted(environ, HttpError(404, message))
        message = "Path not found. The mock serves only the simulation APIs in /openapi.yaml."
        return self._unrouted(environ, HttpError(404, message, rule=UNKNOWN_PATH))

    def _serve(
        self,
        environ: WSGIEnvironment,
        args: dict[str, str],
        endpoint: _Endpoint,
        wrong_method: HttpError | None = None,
    ) -> RawResponse:
        exchange, refusal = self._begin(environ, args, endpoint.security)
        weight = exchange.workspace.weight
        try:
            endpoint.security.check(exchange.credentials)
            if turned_away := refusal or wrong_method:
                raise turned_away
            answer = self._act(exchange, endpoint)
        except Exception as error:
            refusal = _as_refusal(error)
            answer = _worded(refusal, endpoint.platform)
        if fault := environ.get(FAULT):
            if fault.kind == "endless":  # only now has a start made its chats
                injection.stall(fault, exchange)
            answer = injection.spoiled(answer, fault)
        if not endpoint.security.is_open:  # telemetry and downloads are exempt from all rules
            operation = None if wrong_method else endpoint.operation.id
            if operation:
                audit(exchange, operation, endpoint.platform, answer.status, refusal)
            record(exchange, operation, answer, refusal)
            self._mock.grew(exchange.workspace.weight - weight)
        return answer

    def _act(self, exchange: Exchange, endpoint: _Endpoint) -> RawResponse:
        mock, operation = self._mock, endpoint.operation
        if endpoint.check_body:
            exchange.body = parse_json(exchange.raw_body, exchange.environ)
            endpoint.check_body(exchange.body)
        if armed := exchange.workspace.faults + mock.faults:
            fault = injection.due_fault(armed, operation)
            if fault:
                exchange.environ[FAULT] = fault
                exchange.locate(endpoint.platform.named_ids(exchange))
                if fault.kind == "endless":  # this very request might end the chat
                    injection.stall(fault, exchange)
                if fault.prevents_action:
                    raise injection.refusal_in_place_of_action(fault, exchange)
        result = endpoint.handler(exchange)
        if isinstance(result, bytes):
            return RawResponse(200, result, "application/octet-stream")
        if mock.rewrite:
            result = mock.rewrite(operation.id, result)
        exchange.result = result
        return RawResponse(operation.success_status, _encode(result))

    def _unrouted(self, environ: WSGIEnvironment, refusal: HttpError) -> RawResponse:
        exchange, _ = self._begin(environ, {}, self._any_security)
        answer = _worded(refusal, _platform_at(environ["PATH_INFO"]) or PLATFORMS["futureagi"])
        weight = exchange.workspace.weight
        record(exchange, None, answer, refusal)
        self._mock.grew(exchange.workspace.weight - weight)
        return answer

    def _begin(
        self, environ: WSGIEnvironment, args: dict[str, str], security: Security
    ) -> tuple[Exchange, HttpError | None]:
        """Even a wrong key gets a workspace, so that its own report shows what was refused."""
        mock, credentials, refusal = self._mock, security.presented(environ), None
        try:
            workspace = mock.workspace(credentials[0]) if credentials[0] else mock.keyless
        except OverLimit as error:
            workspace, refusal = mock.keyless, _as_refusal(error)
        return Exchange(mock, workspace, environ, args, credentials, read_body(environ)), refusal


def _check_bindings(spec: Spec) -> None:
    declared = {(each.platform, each.id) for each in spec.operations.values()}
    handled = {(name, id_) for name, platform in PLATFORMS.items() for id_ in platform.handlers}
    problems = [
        *(f"{id_} has no handler on {name}" for name, id_ in sorted(declared - handled)),
        *(f"{id_} on {name} is not in the spec" for name, id_ in sorted(handled - declared)),
    ]
    if problems:
        raise LookupError(f"openapi.yaml and the handlers disagree: {'; '.join(problems)}.")


def _platform_at(path: str) -> Platform | None:
    return next((each for each in PLATFORMS.values() if path.startswith(each.prefixes)), None)


def _as_refusal(error: Exception) -> HttpError:
    if isinstance(error, HttpError):
        return error
    if isinstance(error, OverLimit):
        return HttpError(429, str(error), rule=WITHIN_LIMITS)
    # The SDKs would swallow this 500, so it has to reach the verdict as a finding.
    _logger.error("A handler failed.", exc_info=error)
    return HttpError(
        500, f"simmock failed with {error!r}. This is a bug in simmock.", rule=NO_CRASH
    )


def _worded(refusal: HttpError, platform: Platform) -> RawResponse:
    return RawResponse(
        refusal.status, _encode(platform.error_body(refusal)), headers=refusal.headers
    )
