"""The routes that answer the agent's own model calls from the tape, or forward and record them."""

import asyncio
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from functools import lru_cache
from hmac import compare_digest
from typing import NamedTuple

from ...addresses import BaseUrl, is_loopback_origin
from ...errors import InputError
from ...llm.entries import Entry, Origin
from ...llm.hub import Models
from ...llm.providers import Upstream, destination, route
from ...llm.requests import ModelRequest, parse_body
from ...llm.responses import Unfit, fit_to_record, is_stream, may_end_stream
from ...llm.tally import TAPE_ANSWERS, TAPE_EXACT
from ...llm.tape import RECORDING_HEADER, Tape
from ...rules import NO_CRASH
from ...text.decoding import MAX_NESTING, is_too_deep
from ...text.masking import masked, secrets_in_body, secrets_in_headers, secrets_in_query
from .forwarder import Forwarder, UpstreamFailure
from .messages import HttpMessage, Proxy, Responder, Undecodable

_UPSTREAM_SECONDS = 600  # as long as OpenAI's and Anthropic's SDKs wait
_PLAIN_PATH = re.compile(r"(?:/[\w:-][\w.:-]*)+/?", re.ASCII)
_NOT_PASSED_BACK = ("set-cookie", "location", "content-encoding")
"""A client that followed a redirect would leave the tape, and take its key along."""
_HELD_A_KEY = (
    "A model's answer held a key. The tape stores *** in its place, so `never_say` cannot catch "
    "that leak on this tape."
)


class _Refused(Exception):
    """Holds the status and the message for the client. The run does not fail because of it."""


class _Call(NamedTuple):
    request: ModelRequest
    """As it is stored. The next two are as it arrived."""
    target: str
    message: HttpMessage
    keys: Sequence[str]
    origin: Origin


class TapeProxy(Proxy):
    def __init__(self, models: Models, tape: Tape, token: str | None) -> None:
        self._models, self._tape, self._tally, self._token = models, tape, models.tally, token
        self._in_flight = Counter[str]()

    def turned_away(self, cause: str) -> None:
        self._tally.broke(TAPE_ANSWERS, f"A model call was refused. {cause}")

    async def answer(self, request: HttpMessage, responder: Responder) -> None:
        try:
            call = self._read(request)
            self._tally.agent_called = True
            if found := self._tape.take(call.request, call.origin):
                self._tally.answered("agent", found, replayed=True)
                headers = [("content-type", found.content_type)]
                await responder.whole(found.status, headers, found.body)
            else:
                await self._answer_miss(call, responder)
        except _Refused as refusal:
            await responder.error(*refusal.args)
        except InputError as error:
            self._tally.broke(TAPE_ANSWERS, str(error))
            await responder.error(400, str(error))
        except Exception as error:  # an agent may swallow the 500, so it must reach the verdict
            self._tally.broke(NO_CRASH, f"The tape failed with {type(error).__name__}.")
            raise

    def _read(self, message: HttpMessage) -> _Call:
        headers, body = message.headers, bytes(message.body)
        if not (self._token or _is_from_this_machine(headers.get("host"), headers.get("origin"))):
            raise _Refused(403, "Without a token, the tape answers only on 127.0.0.1 or localhost.")
        path, _, query = message.target.partition("?")
        if not _PLAIN_PATH.fullmatch(path):
            raise _Refused(404, "This is not the path of a model API.")
        keys = [*self._models.keys(), *secrets_in_headers(headers), *secrets_in_query(query)]
        if self._tape.records:  # the answer may repeat them
            keys += secrets_in_body(body)
        api, path = route(path, headers)
        target = f"{path}?{'&'.join(sorted(query.split('&')))}" if query else path
        try:
            sent = ModelRequest(api, message.method, target, parse_body(body) if body else None)
            request = sent.cleaned(keys, self._tape.ignored)
        except (ValueError, RecursionError):
            self._check_token(headers)
            raise InputError(
                f"The body of {message.method} {masked(path, keys)[:100]} is not JSON, or is "
                "nested too deeply. The tape holds no uploads or compressed requests."
            ) from None
        return _Call(request, target, message, keys, self._models.origin(sent))

    def _check_token(self, headers: Mapping[str, str]) -> None:
        given = (each.encode() for each in secrets_in_headers(headers))
        if self._token and not any(compare_digest(each, self._token.encode()) for each in given):
            raise _Refused(
                401,
                "This call is not on the tape. To record it, give the token of `simmock serve` as "
                "the model's API key.",
            )

    async def _answer_miss(self, call: _Call, responder: Responder) -> None:
        if is_too_deep(call.request.body):
            raise InputError(f"A model call was nested more than {MAX_NESTING} levels deep.")
        if not self._tape.records:
            explanation = await asyncio.to_thread(self._tape.explain_miss, call.request)
            self._tally.broke(TAPE_ANSWERS, explanation)
            # Not the explanation: it quotes the tape, and the agent would log it for every call.
            raise _Refused(400, "This call is not on the tape. simmock's report says why.")
        self._check_token(call.message.headers)
        if call.message.headers.get(RECORDING_HEADER) == self._tape.id:
            raise InputError(
                "A forwarded call came back to the same tape. When simmock starts, variables such "
                "as OPENAI_BASE_URL must name the real servers, or not be set."
            )
        upstream, target = destination(call.request, call.target, self._models.upstreams)
        digest = call.request.digest
        recording = _Recording(call, self._models, self._tape, self._in_flight[digest] > 0)
        self._in_flight[digest] += 1
        try:
            await recording.forward(self._outgoing(call, upstream, target), upstream, responder)
        finally:
            self._in_flight -= Counter([digest])

    def _outgoing(self, call: _Call, upstream: Upstream, target: str) -> HttpMessage:
        headers = call.message.headers | {"accept-encoding": "identity"}
        headers[RECORDING_HEADER] = self._tape.id
        headers.pop("cookie", None)
        if token := self._token:  # it may have stood in for a key, which this process then supplies
            headers = {n: v for n, v in headers.items() if token not in secrets_in_headers({n: v})}
            headers = upstream.key_header | headers
        if login := upstream.url.basic_auth:
            headers["authorization"] = login
        outgoing = HttpMessage(call.message.method, target, list(headers.items()))
        outgoing.body = call.message.body
        return outgoing


class _Recording:
    """One forwarded call. It is stored before its end is sent, since the client may then exit."""

    def __init__(self, call: _Call, models: Models, tape: Tape, overlapped: bool) -> None:
        self._call, self._tally, self._tape = call, models.tally, tape
        self._number, self._overlapped = tape.next_number(call.request), overlapped
        self._seen = 0
        self._stored: bytes | None = None

    async def forward(self, request: HttpMessage, upstream: Upstream, responder: Responder) -> None:
        forwarder = Forwarder(upstream.url, _UPSTREAM_SECONDS, _http_proxy(upstream.url))

        def client_left() -> None:  # it will retry, and only the answer that it sees may be kept
            if not responder.has_begun:
                forwarder.close()

        responder.connection.on_leaving = client_left
        try:
            with closing(forwarder):
                answer = await forwarder.forward(request, responder, self._see)
            if responder.has_begun:
                self._store(answer)
            else:
                await self._store_and_send(answer, responder)
        except UpstreamFailure as failure:
            await responder.error(502, self._give_up(upstream, str(failure)))
        except Undecodable as cause:
            await responder.error(502, self._give_up(upstream, f"It was not read, since {cause}."))
        except Unfit as unfit:
            self._give_up(upstream, f"The answer {unfit}.")
        except asyncio.CancelledError:
            self._give_up(upstream, "The mock stopped before the answer was whole.")
            raise
        finally:
            responder.connection.on_leaving = None

    def _see(self, answer: HttpMessage) -> bool:
        """Only a stream is passed on as it comes. An error may quote a key, to be masked first."""
        if answer.is_too_large:
            answer.content()  # which says so
        is_packed = answer.headers.get("content-encoding", "identity") != "identity"
        if is_packed or answer.status >= 300 or not is_stream(_kind(answer)):
            return True
        if not self._seen:
            answer.lines = _passed_back(answer)
        if answer.is_complete or may_end_stream(answer.body, answer.size - self._seen):
            with suppress(Unfit):  # if it is still so at the end, that is said then
                self._store(answer)
        self._seen = answer.size
        return False

    async def _store_and_send(self, answer: HttpMessage, responder: Responder) -> None:
        body = answer.content()
        with suppress(UnicodeDecodeError):  # such as audio
            body = masked(body.decode(), self._call.keys).encode()
        try:
            self._store(answer)
        finally:
            await responder.whole(answer.status, _passed_back(answer), body)

    def _store(self, answer: HttpMessage) -> None:
        call, body = self._call, answer.content()
        if body == self._stored:
            return
        ended = answer.is_complete and answer.is_framed
        response = fit_to_record(answer.status, _kind(answer), body, call.keys, ended_cleanly=ended)
        self._tape.add(
            Entry.new(call.request, response, call.origin, self._number, self._overlapped)
        )
        if self._stored is None:
            self._tally.recorded(call.request.digest)
            self._tally.answered("agent", response, replayed=False)
            if response.body != body:
                self._tally.broke(TAPE_EXACT, _HELD_A_KEY)
        self._stored = body

    def _give_up(self, upstream: Upstream, cause: str) -> str:
        request = self._call.request
        message = (
            f"{request.method} {request.path} went to {upstream.url}. {cause} It was not recorded, "
            "so replay will miss it."
        )
        message = masked(message, self._call.keys)
        if self._stored is None:  # or it was whole before the line dropped
            self._tally.not_recorded(request.digest, message)
        return message


def _kind(answer: HttpMessage) -> str:
    return answer.headers.get("content-type", "")


def _passed_back(answer: HttpMessage) -> list[tuple[str, str]]:
    return [line for line in answer.lines if line[0] not in _NOT_PASSED_BACK]


def _http_proxy(url: BaseUrl) -> BaseUrl | None:
    """The one that HTTPS_PROXY or the like names, as for the calls of the user and the judge."""
    if url.is_local:
        return None
    from requests.utils import get_environ_proxies, select_proxy  # slow, and replay needs neither

    proxy = select_proxy(str(url), get_environ_proxies(str(url)))
    try:
        return BaseUrl.parse(proxy if "://" in proxy else f"http://{proxy}") if proxy else None
    except ValueError:
        raise InputError("To record, HTTPS_PROXY and the like must name an HTTP proxy.") from None


@lru_cache(maxsize=16)
def _is_from_this_machine(host: str | None, origin: str | None) -> bool:
    """A web page can reach loopback, but it cannot choose the Host or the Origin that it sends."""
    return is_loopback_origin(f"http://{host}") and (origin is None or is_loopback_origin(origin))
