"""Passing a client's requests on to the one upstream, and having each exchange judged."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

import msgspec

from simmock.mockserver.addresses import BaseUrl
from simmock.mockserver.errors import InputError
from simmock.mockserver.http.serving.connection import Connection
from simmock.mockserver.http.serving.environment import sdk_environment
from simmock.mockserver.http.serving.forwarder import Forwarder, UpstreamFailure
from simmock.mockserver.http.serving.messages import HttpMessage, Undecodable
from simmock.mockserver.http.serving.responder import Proxy, Responder
from simmock.mockserver.http.serving.server import Server
from simmock.mockserver.rules import VALID_REQUEST

from .referee import Referee
from .watching import WatchedRequest

_NETRA_SUFFIX = "/telemetry"
"""Its SDKs keep this end of their URL for traces, and drop it otherwise."""


class Relay(Proxy):
    """Each client's connection has an upstream connection of its own."""

    def __init__(self, upstream: BaseUrl, referee: Referee, timeout: float) -> None:
        self._upstream = upstream._replace(path=upstream.path.removesuffix(_NETRA_SUFFIX))
        self._suffix = upstream.path.removeprefix(self._upstream.path)
        self._referee, self._timeout = referee, timeout
        self._forwarders: dict[Connection, Forwarder] = {}
        # A server behind a load balancer may be wrong about its own scheme.
        base = re.escape(upstream.authority + self._upstream.path)
        self._link = re.compile(rf"(?i)https?://{base}(?=/)")

    @contextmanager
    def serving(self, port: int = 0) -> Iterator[str]:
        """Serves on a thread of its own, and gives its URL."""
        with Server(self, port=port) as server:
            if server.port == self._upstream.port and self._upstream.is_local:
                raise InputError(f"Port {port} is the upstream's own. Choose another with --port.")
            self._url = server.url
            yield server.url

    def variables(self) -> dict[str, str]:
        """Those that point the SDKs at it, while it serves. The keys are left as they are."""
        every = sdk_environment(self._url)
        variables = {name: value for name, value in every.items() if value == self._url}
        variables |= {name: every[name] for name in ("NO_PROXY", "no_proxy")}
        variables["NETRA_OTLP_ENDPOINT"] += self._suffix
        # The proxy cannot carry gRPC. But left unset, this would mean the hosted service.
        variables["FI_GRPC_URL"] = os.environ.get("FI_GRPC_URL") or self._url
        return variables

    def turned_away(self, cause: str) -> None:
        with self._referee.lock:
            self._referee.blame(VALID_REQUEST, f"A request was not passed on. {cause}")

    async def answer(self, request: HttpMessage, responder: Responder) -> None:
        connection, watched = responder.connection, WatchedRequest(self._referee, request)
        watched.guarded(watched.arrived)

        def may_be_a_page(answer: HttpMessage) -> bool:
            is_json = request.method == "GET" and "json" in answer.content_type
            return is_json and answer.status == 200 and not answer.is_too_large

        # The answer is still awaited, since the rules must know what a client that left has lost.
        connection.on_leaving = partial(watched.guarded, watched.client_left)
        try:
            answer = await self._forwarder(connection).forward(request, responder, may_be_a_page)
        except UpstreamFailure as failure:
            advice = " If it needs longer, raise --timeout." if failure.status == 504 else ""
            if not connection.closed.done():
                watched.guarded(watched.failed, f"{failure}{advice}")
            connection.on_leaving = None
            responder.error(failure.status, f"simmock proxy: {failure}{advice}")
        else:
            connection.on_leaving = None
            watched.guarded(watched.answered, answer)
            if not responder.has_begun:
                self._send_page(answer, responder)

    def _forwarder(self, connection: Connection) -> Forwarder:
        if connection not in self._forwarders:
            self._forwarders[connection] = Forwarder(self._upstream, self._timeout)
            connection.closed.add_done_callback(lambda _: self._forwarders.pop(connection).close())
        return self._forwarders[connection]

    def _send_page(self, answer: HttpMessage, responder: Responder) -> None:
        """Its links are absolute, so a client that followed them as they are would leave us."""
        headers, body = answer.lines, bytes(answer.body)
        host, port = responder.connection.transport.get_extra_info("sockname")[:2]
        with suppress(Undecodable, msgspec.DecodeError, UnicodeError, RecursionError):
            page = msgspec.json.decode(answer.content(), type=dict[str, msgspec.Raw])
            for name in page.keys() & {"next", "previous"}:
                link = str(msgspec.json.decode(page[name]))
                if upstream := self._link.match(link):
                    ours = f"http://{host}:{port}{link[upstream.end() :]}"
                    page[name] = msgspec.Raw(msgspec.json.encode(ours))
                    headers = [each for each in headers if each[0] != "content-encoding"]
                    body = msgspec.json.encode(page)
        responder.whole(answer.status, headers, body)
