"""The routes that answer the agent's own model calls from the tape, or forward and record them."""

import asyncio
import re
from collections import Counter
from contextlib import closing, suppress
from hmac import compare_digest

from ...addresses import BaseUrl, is_loopback_origin
from ...errors import InputError
from ...llm.calls import ModelRequest, Unfit, fit_to_record, is_stream, may_end_stream, parse_body
from ...llm.hub import Models
from ...llm.providers import Upstream, destination, route
from ...llm.tally import TAPE_ANSWERS, TAPE_EXACT
from ...llm.tape import RECORDING_HEADER, Entry, Origin, Tape
from ...platforms.base import HttpError
from ...rules import NO_CRASH
from ...state.mock import Mock
from ...text.decoding import MAX_NESTING, is_too_deep
from ...text.masking import masked, secrets_in_body, secrets_in_headers, secrets_in_query
from .forwarder import Forwarder, UpstreamFailure
from .messages import HttpMessage, Undecodable
from .responder import Proxy, Responder

_UPSTREAM_SECONDS = 600  # as long as OpenAI's and Anthropic's SDKs wait
_PLAIN_PATH = re.compile(r"(?:/[\w:-][\w.:-]*)+/?", re.ASCII)
_NOT_PASSED_BACK = ("set-cookie", "location", "content-encoding")
"""A client that followed a redirect would leave the tape, and take its key along."""
_HELD_A_KEY = (
    "A model's answer held a key. The tape stores *** in its place, so `never_say` cannot catch "
    "that leak on this tape."
)


class TapeProxy(Proxy):
    """An `HttpError` refuses one call, and an `InputError` fails the run too."""

    def __init__(self, mock: Mock, models: Models, tape: Tape) -> None:
        self.mock, self.models, self.tape = mock, models, tape
        self.in_flight = Counter[str]()

    def turned_away(self, cause: str) -> None:
        self.models.broke(TAPE_ANSWERS, f"A model call was refused. {cause}")

    async def answer(self, request: HttpMessage, responder: Responder) -> None:
        try:
            await _Call(self, request, responder).answer()
        except HttpError as refusal:
            responder.error(refusal.status, refusal.message)
        except InputError as error:
            self.models.broke(TAPE_ANSWERS, str(error))
            responder.error(400, str(error))
        except Exception as error:  # an agent may swallow the 500, so it must reach the verdict
            self.models.broke(NO_CRASH, f"The tape failed with {type(error).__name__}.")
            responder.error(500, "The tape failed. This is a bug in simmock.")
            raise

    def origin(self, request: ModelRequest) -> Origin:
        """Most calls quote the line that they answer, which rules other conversations out."""
        with self.mock.lock:
            waiting = {
                (chat.label, chat.conversation.seed): chat.conversation.line
                for workspace in self.mock.workspaces.values()
                for chat in workspace.talking
                if chat.conversation and not chat.user_done
            }
        quoted = [each for each, line in waiting.items() if request.quotes(line.strip())]
        nobody = [("", self.mock.seed_of(self.mock.selection.repeats[0]))]
        return Origin("agent", self.models.test, frozenset(quoted or waiting or nobody))


class _Call:
    """If it is recorded, it is stored before its end is sent, since the client may then exit."""

    def __init__(self, proxy: TapeProxy, message: HttpMessage, responder: Responder) -> None:
        self._in_flight, self._models, self._tape = proxy.in_flight, proxy.models, proxy.tape
        self._message, self._responder, self._token = message, responder, proxy.mock.settings.token
        self._seen = 0
        self._stored: bytes | None = None
        headers, body = message.headers, bytes(message.body)
        # A web page can reach loopback, but it cannot choose the Host or the Origin that it sends.
        host = f"http://{headers.get('host')}"
        if not (self._token or all(map(is_loopback_origin, (host, headers.get("origin", host))))):
            raise HttpError(403, "Without a token, the tape answers only 127.0.0.1 or localhost.")
        path, query = message.path, message.query
        if not _PLAIN_PATH.fullmatch(path):
            raise HttpError(404, "This is not the path of a model API.")
        self._keys = [*self._models.keys(), *secrets_in_headers(headers), *secrets_in_query(query)]
        if self._tape.records:  # the answer may repeat them
            self._keys += secrets_in_body(body)
        api, path = route(path, headers)
        self._target = f"{path}?{'&'.join(sorted(query.split('&')))}" if query else path
        try:
            parsed = parse_body(body.decode()) if body else None
            sent = ModelRequest(api, message.method, self._target, parsed)
            self._request = sent.cleaned(self._keys, self._tape.ignored)
        except (ValueError, RecursionError):
            self._check_token()
            raise InputError(
                f"The body of {message.method} {masked(path, self._keys)[:100]} is not JSON, or is "
                "nested too deeply. The tape holds no uploads or compressed requests."
            ) from None
        self._origin = proxy.origin(sent)

    async def answer(self) -> None:
        self._models.agent_called = True
        if found := self._tape.take(self._request, self._origin):
            self._models.answered("agent", found, replayed=True)
            headers = [("content-type", found.content_type)]
            self._responder.whole(found.status, headers, found.content)
        elif is_too_deep(self._request.body):
            raise InputError(f"A model call was nested more than {MAX_NESTING} levels deep.")
        elif self._tape.records:
            await self._record()
        else:
            explanation = await asyncio.to_thread(self._tape.explain_miss, self._request)
            self._models.broke(TAPE_ANSWERS, explanation)
            # Not the explanation: it quotes the tape, and the agent would log it for every call.
            raise HttpError(400, "This call is not on the tape. simmock's report says why.")

    def _check_token(self) -> None:
        given = (each.encode() for each in secrets_in_headers(self._message.headers))
        if self._token and not any(compare_digest(each, self._token.encode()) for each in given):
            raise HttpError(
                401,
                "This call is not on the tape. To record it, give the token of `simmock serve` as "
                "the model's API key.",
            )

    async def _record(self) -> None:
        self._check_token()
        if self._message.headers.get(RECORDING_HEADER) == self._tape.id:
            raise InputError(
                "A forwarded call came back to the same tape. When simmock starts, variables such "
                "as OPENAI_BASE_URL must name the real servers, or not be set."
            )
        request, responder = self._request, self._responder
        upstream, target = destination(request, self._target, self._models.upstreams)
        self._sent_to = upstream.url
        forwarder = Forwarder(upstream.url, _UPSTREAM_SECONDS, _http_proxy(upstream.url))

        def client_left() -> None:  # it will retry, and only the answer that it sees may be kept
            if not responder.has_begun:
                forwarder.close()

        self._number = self._tape.next_number(request)
        self._overlapped = self._in_flight[request.digest] > 0
        self._in_flight[request.digest] += 1
        responder.connection.on_leaving = client_left
        try:
            with closing(forwarder):
                outgoing = self._outgoing(upstream, target)
                answer = await forwarder.forward(outgoing, responder, self._see)
            if not responder.has_begun:
                self._send_masked(answer)
        except UpstreamFailure as failure:
            responder.error(502, self._give_up(str(failure)))
        except Undecodable as cause:
            responder.error(502, self._give_up(f"It was not read, since {cause}."))
        except asyncio.CancelledError:
            self._give_up("The mock stopped before the answer was whole.")
            raise
        finally:
            responder.connection.on_leaving = None
            self._in_flight[request.digest] -= 1

    def _outgoing(self, upstream: Upstream, target: str) -> HttpMessage:
        headers = self._message.headers | {"accept-encoding": "identity"}
        headers[RECORDING_HEADER] = self._tape.id
        headers.pop("cookie", None)
        if token := self._token:  # it may have stood in for a key, which this process then supplies
            headers = {n: v for n, v in headers.items() if token not in secrets_in_headers({n: v})}
            headers = upstream.key_header | headers
        if login := upstream.url.basic_auth:
            headers["authorization"] = login
        return HttpMessage(self._message.method, target, headers.items(), self._message.body)

    def _see(self, answer: HttpMessage) -> bool:
        """Only a stream is passed on as it comes. An error may quote a key, to be masked first."""
        if answer.is_too_large:
            answer.content()  # which says so
        if answer.is_complete:
            self._settle(answer)
        answer.lines = [line for line in answer.lines if line[0] not in _NOT_PASSED_BACK]
        is_packed = answer.headers.get("content-encoding", "identity") != "identity"
        if is_packed or answer.status >= 300 or not is_stream(answer.content_type):
            return True
        if not answer.is_complete and may_end_stream(answer.body, answer.size - self._seen):
            with suppress(Unfit):  # if it is still so at the end, that is said then
                self._store(answer)
        self._seen = answer.size
        return False

    def _settle(self, answer: HttpMessage) -> None:
        """The client gets its answer even if the tape cannot, and may ask for a report at once."""
        try:
            self._store(answer)
        except Unfit as unfit:
            self._give_up(f"The answer {unfit}.")
        except InputError as error:
            self._models.broke(TAPE_ANSWERS, str(error))

    def _send_masked(self, answer: HttpMessage) -> None:
        body = answer.content()
        with suppress(UnicodeDecodeError):  # such as audio
            body = masked(body.decode(), self._keys).encode()
        self._responder.whole(answer.status, answer.lines, body)

    def _store(self, answer: HttpMessage) -> None:
        if (body := answer.content()) == self._stored:
            return
        ended = answer.is_complete and answer.is_framed
        kept = fit_to_record(answer.status, answer.content_type, body, self._keys, ended=ended)
        entry = Entry(*self._origin, self._number, self._overlapped, self._request, kept)
        self._tape.add(entry)
        if self._stored is None:
            self._models.recorded(entry)
            self._models.answered("agent", kept, replayed=False)
            if kept.content != body:
                self._models.broke(TAPE_EXACT, _HELD_A_KEY)
        self._stored = body

    def _give_up(self, cause: str) -> str:
        sent = f"{self._request.method} {self._request.path} went to {self._sent_to}."
        message = f"{sent} {cause} It was not recorded, so replay will miss it."
        message = masked(message, self._keys)
        if self._stored is None:  # or it was whole before the line dropped
            self._models.not_recorded(self._request.digest, message)
        return message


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
