"""The ASGI app that answers the agent's own model calls from the tape, or forwards and records.

It stands in front of the WSGI bridge, so that a stream is passed on as it comes.
"""

import asyncio
import json
import re
from collections import Counter
from collections.abc import Callable, Coroutine, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from hmac import compare_digest
from ssl import SSLContext
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from simmock.mockserver.addresses import is_loopback_origin
from simmock.mockserver.errors import InputError
from simmock.mockserver.masking import masked, secrets_in_headers, secrets_in_query, without_secrets
from simmock.mockserver.models.entries import Entry, Origin
from simmock.mockserver.models.requests import ModelRequest, parse_body
from simmock.mockserver.models.responses import (
    ModelResponse,
    Unfit,
    fit_to_record,
    is_stream,
    may_end_stream,
)
from simmock.mockserver.models.tally import TAPE_ANSWERS, TAPE_EXACT, CallTally
from simmock.mockserver.models.tape import RECORDING_HEADER, Tape
from simmock.mockserver.models.upstream import OPENAI_URL, PROVIDERS, Upstream
from simmock.mockserver.nesting import MAX_NESTING, is_too_deep
from simmock.mockserver.rules import NO_CRASH
from simmock.mockserver.settings import MB

if TYPE_CHECKING:
    import httpx

T = TypeVar("T")

MAX_CALL_BYTES = 64 * MB
"""Of a request, and of an answer."""

_MAX_PENDING_BYTES = 256 * MB
_UPSTREAM_SECONDS = 600  # as long as both vendors' SDKs wait
_PREFIXES = ("/v1/", "/azure/", "/gemini/", "/messages")
_TELEMETRY = ("/v1/traces", "/v1/metrics", "/v1/logs")
_PLAIN_PATH = re.compile(r"(?:/[\w:-][\w.:-]*)+/?", re.ASCII)
_HELD_A_KEY = (
    "A model's answer held a key. The tape stores *** in its place, so `never_say` cannot catch "
    "that leak on this tape."
)
_OWN_HOP = frozenset(
    "accept-encoding connection content-encoding content-length expect host keep-alive "  # noqa: SIM905
    "cookie set-cookie proxy-authorization te trailer transfer-encoding upgrade".split()
)


class _TurnedAway(Exception):
    """Holds the status and the message for the client. The run does not fail because of it."""


class _Call(NamedTuple):
    request: ModelRequest
    """As it is stored. The next three are as they arrived."""
    target: str
    headers: dict[str, str]
    body: bytes
    keys: Sequence[str]
    origin: Origin


class TapeProxy:
    def __init__(
        self,
        tape: Tape,
        upstreams: Mapping[str, Upstream],
        tally: CallTally,
        keys: Callable[[], Sequence[str]],
        token: str | None,
        origin: Callable[[ModelRequest], Origin],
    ) -> None:
        self._tape = tape
        self._upstreams = upstreams
        self._tally = tally
        self._keys = keys
        self._token = token
        self._origin = origin
        self._pending_bytes = 0
        self._in_flight = Counter[str]()

    @staticmethod
    def serves(path: str) -> bool:
        return path.startswith(_PREFIXES) and not path.startswith(_TELEMETRY)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        reply = _Reply(scope, receive, send)
        try:
            if (body := await self._receive(receive)) is None:
                return
            call = self._read(scope, body)
            self._tally.agent_called = True
            if response := self._tape.take(call.request, call.origin):
                self._tally.answered("agent", response, replayed=True)
                await reply.whole(response)
            else:
                await self._answer_miss(call, reply)
        except _TurnedAway as turned:
            await reply.error(*turned.args)
        except InputError as error:
            self._tally.broke(TAPE_ANSWERS, str(error))
            await reply.error(400, str(error))
        except Exception as error:  # an agent may swallow the 500, so it must reach the verdict
            self._tally.broke(NO_CRASH, f"The tape failed with {type(error).__name__}.")
            raise

    async def _receive(self, receive: Any) -> bytes | None:
        """None if the client left."""
        body = bytearray()
        try:
            while (message := await receive())["type"] != "http.disconnect":
                body += message["body"]
                self._pending_bytes += len(message["body"])
                if len(body) > MAX_CALL_BYTES:
                    raise InputError(f"A model call was larger than {MAX_CALL_BYTES // MB} MB.")
                if not message["more_body"]:
                    return bytes(body)
                if self._pending_bytes > _MAX_PENDING_BYTES:
                    raise _TurnedAway(429, "Too many large bodies are arriving.")
            return None
        finally:
            self._pending_bytes -= len(body)

    def _read(self, scope: Any, body: bytes) -> _Call:
        headers = {name.decode(): value.decode("latin-1") for name, value in scope["headers"]}
        if not (self._token or _is_from_this_machine(headers.get("host"), headers.get("origin"))):
            raise _TurnedAway(
                403, "Without a token, the tape answers only on 127.0.0.1 or localhost."
            )
        path, query = scope["raw_path"].decode("latin-1"), scope["query_string"].decode("latin-1")
        if not _PLAIN_PATH.fullmatch(path):
            raise _TurnedAway(404, "This is not the path of a model API.")
        keys = [*self._keys(), *secrets_in_headers(headers), *secrets_in_query(query)]
        api, path = _route(path, headers)
        target = f"{path}?{'&'.join(sorted(query.split('&')))}" if query else path
        try:
            sent = ModelRequest(api, scope["method"], target, parse_body(body) if body else None)
            request = sent.cleaned(keys, self._tape.ignored)
            if self._tape.records:  # the answer may repeat them
                without_secrets(sent.body, keys)
        except (ValueError, RecursionError):
            self._check_token(headers)
            raise InputError(
                f"The body of {scope['method']} {masked(path, keys)[:100]} is not JSON, or is "
                "nested too deeply. The tape holds no uploads or compressed requests."
            ) from None
        return _Call(request, target, headers, body, keys, self._origin(sent))

    def _check_token(self, headers: Mapping[str, str]) -> None:
        given = (each.encode() for each in secrets_in_headers(headers))
        if self._token and not any(compare_digest(each, self._token.encode()) for each in given):
            raise _TurnedAway(
                401,
                "This call is not on the tape. To record it, give the token of `simmock serve` as "
                "the model's API key.",
            )

    async def _answer_miss(self, call: _Call, reply: "_Reply") -> None:
        if is_too_deep(call.request.body):
            raise InputError(f"A model call was nested more than {MAX_NESTING} levels deep.")
        if not self._tape.records:
            explanation = await asyncio.to_thread(self._tape.explain_miss, call.request)
            self._tally.broke(TAPE_ANSWERS, explanation)
            # Not the explanation: it quotes the tape, and the agent would log it for every call.
            raise _TurnedAway(400, "This call is not on the tape. simmock's report says why.")
        self._check_token(call.headers)
        if call.headers.get(RECORDING_HEADER) == self._tape.id:
            raise InputError(
                "A forwarded call came back to the same tape. When simmock starts, variables such "
                "as OPENAI_BASE_URL must name the real servers, or not be set."
            )
        self._in_flight[call.request.digest] += 1
        try:
            await self._forward(call, reply)
        finally:
            self._in_flight -= Counter([call.request.digest])

    def _destination(self, call: _Call) -> tuple[str, str]:
        """The provider to send it to, and the path under that one's base URL."""
        api, target = call.request.api, call.target.removeprefix(PROVIDERS[call.request.api].prefix)
        if api != call.request.provider and self._upstreams[api].url == OPENAI_URL:
            api, target = "azure", f"/openai{target}"
        if api not in self._upstreams:
            raise InputError("To record calls to Azure OpenAI, set AZURE_OPENAI_ENDPOINT.")
        if api == "anthropic" and self._upstreams[api].url.endswith("/v1"):  # as the AI SDK has it
            target = target.removeprefix("/v1")
        return api, target

    async def _forward(self, call: _Call, reply: "_Reply") -> None:
        import httpx

        provider, target = self._destination(call)
        request, upstream = call.request, self._upstreams[provider]
        number, overlapped = self._tape.next_number(request), self._in_flight[request.digest] > 1
        is_stored = False

        def store(response: ModelResponse, received: bytes) -> None:
            nonlocal is_stored
            self._tape.add(Entry.new(request, response, call.origin, number, overlapped))
            if not is_stored:
                self._tally.recorded(request.digest)
                self._tally.answered("agent", response, replayed=False)
                if response.body != received:
                    self._tally.broke(TAPE_EXACT, _HELD_A_KEY)
            is_stored = True

        def give_up(cause: str) -> str:
            message = f"{request.method} {request.path} went to {upstream.url}, but {cause}. "
            message = masked(message + "It was not recorded, so replay will miss it.", call.keys)
            if not is_stored:  # or it was whole before the line dropped
                self._tally.not_recorded(request.digest, message)
            return message

        try:
            async with httpx.AsyncClient(
                verify=_trusted_roots(),
                trust_env=not upstream.is_local,
                timeout=httpx.Timeout(_UPSTREAM_SECONDS, connect=10),
            ) as client:
                sent = client.build_request(
                    request.method,
                    upstream.locate(target),
                    headers=self._headers_for(provider, call),
                    content=call.body,
                )
                # A client that timed out will retry, and only the answer that it sees may be kept.
                if answer := await reply.unless_client_leaves(client.send(sent, stream=True)):
                    await _relay(answer, reply, call.keys, store)
                else:
                    give_up("the client left before the answer began")
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            await reply.error(502, give_up(f"that failed ({str(error) or type(error).__name__})"))
        except Unfit as unfit:
            await reply.error(502, give_up(f"the answer {unfit}"))
        except asyncio.CancelledError:
            give_up("the mock stopped before the answer was whole")
            raise

    def _headers_for(self, provider: str, call: _Call) -> list[tuple[bytes, bytes]]:
        upstream, key_header = self._upstreams[provider], PROVIDERS[provider].key_header
        headers = {name: value for name, value in call.headers.items() if name not in _OWN_HOP}
        headers[RECORDING_HEADER] = self._tape.id
        if token := self._token:  # it may have stood in for a key, which this process then supplies
            headers = {n: v for n, v in headers.items() if token not in secrets_in_headers({n: v})}
            if upstream.key:
                scheme = "Bearer " if key_header == "authorization" else ""
                headers.setdefault(key_header, scheme + upstream.key)
        if upstream.basic_auth:
            headers["authorization"] = upstream.basic_auth
        return [(name.encode(), value.encode("latin-1")) for name, value in headers.items()]


def _route(path: str, headers: Mapping[str, str]) -> tuple[str, str]:
    """The call's API, and its path on the tape."""
    if path.startswith("/messages"):  # to the AI SDK, the version is part of the base URL
        return "anthropic", f"/v1{path}"
    if not path.startswith("/v1/"):
        return path.split("/")[1], path
    is_anthropic = "anthropic-version" in headers or path.startswith("/v1/messages")
    return "anthropic" if is_anthropic else "openai", path


async def _relay(
    answer: "httpx.Response",
    reply: "_Reply",
    keys: Sequence[str],
    store: Callable[[ModelResponse, bytes], None],
) -> None:
    """The call is stored before its end is sent, since the client may exit on seeing that."""
    status, headers = answer.status_code, answer.headers.multi_items()
    kind, received, stored = answer.headers.get("content-type", ""), bytearray(), -1
    if streams := is_stream(kind) and answer.is_success:
        await reply.start(status, headers)
    async for chunk in answer.aiter_bytes():
        received += chunk
        if len(received) > MAX_CALL_BYTES:
            raise Unfit(f"was larger than {MAX_CALL_BYTES // MB} MB")
        if streams:
            if may_end_stream(received, len(chunk)):
                with suppress(Unfit):  # if it is still so at the end, that is said below
                    store(fit_to_record(status, kind, bytes(received), keys), bytes(received))
                    stored = len(received)
            await reply.part(chunk)
    # With neither header, a line that drops looks like the end.
    is_framed = "content-length" in answer.headers or "transfer-encoding" in answer.headers
    body = bytes(received)
    try:
        if stored < len(body):
            store(fit_to_record(status, kind, body, keys, ended_cleanly=is_framed), body)
    finally:
        await reply.finish(status, headers, b"" if streams else _masked(body, keys))


class _Reply:
    """The answer to one call, in ASGI's messages."""

    def __init__(self, scope: Any, receive: Any, send: Any) -> None:
        self._transport = scope["state"]["connection"].transport
        self._is_head = scope["method"] == "HEAD"
        self._receive, self._send = receive, send
        self._started = self._finished = False

    async def start(
        self, status: int, headers: Iterable[tuple[str, str]], length: int | None = None
    ) -> None:
        # A client that followed a redirect would leave the tape, and take its key along.
        kept = [pair for pair in headers if pair[0] not in _OWN_HOP and pair[0] != "location"]
        kept += [] if length is None else [("content-length", str(length))]
        encoded = [(name.encode(), value.encode()) for name, value in kept]
        self._transport.hold_next_write = bool(length) and not self._is_head
        await self._send({"type": "http.response.start", "status": status, "headers": encoded})
        self._started = True

    async def part(self, body: bytes) -> None:
        await self._send({"type": "http.response.body", "body": body, "more_body": True})

    async def finish(self, status: int, headers: Iterable[tuple[str, str]], body: bytes) -> None:
        if not self._started:
            await self.start(status, headers, len(body))
        await self._send({"type": "http.response.body", "body": body})
        self._finished = True

    async def whole(self, response: ModelResponse) -> None:
        await self.finish(response.status, [("content-type", response.content_type)], response.body)

    async def error(self, status: int, message: str) -> None:
        """In a shape that every provider's SDK shows. A stream that has begun is broken off."""
        if not self._started:
            error = {"type": "error", "error": {"type": "simmock", "message": message}}
            headers = [("content-type", "application/json")]
            await self.finish(status, headers, json.dumps(error).encode())
        elif not self._finished:
            self._transport.close()
            await self._disconnection()

    async def unless_client_leaves(self, work: Coroutine[Any, Any, T]) -> T | None:
        task, left = asyncio.create_task(work), asyncio.create_task(self._disconnection())
        try:
            await asyncio.wait((task, left), return_when=asyncio.FIRST_COMPLETED)
            return task.result() if task.done() else None
        finally:
            task.cancel()
            left.cancel()

    async def _disconnection(self) -> None:
        while (await self._receive())["type"] != "http.disconnect":
            pass


def _masked(body: bytes, keys: Sequence[str]) -> bytes:
    try:
        return masked(body.decode(), keys).encode()
    except UnicodeDecodeError:  # such as audio
        return body


@cache
def _trusted_roots() -> SSLContext:
    """Loading them takes longer than connecting does, so all connections share one context."""
    import httpx

    return httpx.create_ssl_context()


@lru_cache(maxsize=16)
def _is_from_this_machine(host: str | None, origin: str | None) -> bool:
    """A web page can reach loopback, but it cannot choose the Host or the Origin that it sends."""
    return is_loopback_origin(f"http://{host}") and (origin is None or is_loopback_origin(origin))
