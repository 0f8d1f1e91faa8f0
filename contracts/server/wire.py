"""HTTP with every bound in one place: requests, time and size, and no redirect is followed."""

import time
from collections import defaultdict
from dataclasses import dataclass
from math import inf
from ssl import SSLCertVerificationError

from urllib3.exceptions import ConnectTimeoutError

from simmock.mockserver.outbound import fetch, seconds_to_wait

from ..invariants.exchanges import Probe, Reply
from ..reporting import Traffic
from .target import Target

_SILENCES_BORNE = 3
_RATE_LIMIT_RETRIES = 3
# A connection for each request, as with the curl lines: one refusal cannot spoil the next.
_HEADERS = {"User-Agent": "simmock-check-server", "Accept": "*/*", "Connection": "close"}


@dataclass(eq=False)
class Stopped(Exception):
    """The rule could not be tried to the end."""

    reason: str
    unanswered: Reply | None = None
    arrived: bool = False
    """Whether the server may have acted on the request."""


class Wire:
    def __init__(self, target: Target) -> None:
        self.sent = 0
        self.traffic: dict[str, Traffic] = defaultdict(Traffic)
        self._target = target
        self._silences = 0
        self._given_up = ""

    def give_one_more_chance(self) -> None:
        self._given_up = ""

    def send(self, request: Probe, budget: float = inf) -> Reply:
        """`budget` is how many requests may have been sent in all."""
        retries = 0
        while (reply := self._send_once(request, budget)).status == 429:
            if retries == _RATE_LIMIT_RETRIES:
                self._given_up = "The server keeps answering 429, so the check stopped."
                raise Stopped(self._given_up, reply)
            time.sleep(seconds_to_wait(reply.headers.get("retry-after", ""), 1))
            retries += 1
        return reply

    def _send_once(self, request: Probe, budget: float) -> Reply:
        if self._given_up:
            raise Stopped(self._given_up)
        if self.sent >= budget:
            most = self._target.max_requests
            raise Stopped(f"The budget of {most:,} requests ran out. Raise it with --max-requests.")
        self.sent += 1
        self.traffic[request.operation].requests += 1
        try:
            reply = self._exchange(request)
        except OSError as error:
            self._silences += 1
            if self._silences >= _SILENCES_BORNE:
                self._given_up = "The server stopped answering, so the check stopped."
            raise self._unanswered(request, error) from None
        self._silences = 0
        self.traffic[request.operation].successes += reply.ok
        return reply

    def _exchange(self, request: Probe) -> Reply:
        target = self._target
        headers = {name: target.revealed(value) for name, value in request.keys.items()} | _HEADERS
        if request.content_type:
            headers["Content-Type"] = request.content_type
        url, body = target.base_url + request.path, (request.body or "").encode()
        return Reply.of(request, *fetch(request.method, url, headers, body, target.timeout))

    def _unanswered(self, request: Probe, error: BaseException) -> Stopped:
        arrived = True
        while inner := error.__cause__ or error.__context__:  # the innermost says it best
            error = inner
            arrived &= not isinstance(error, ConnectTimeoutError | SSLCertVerificationError)
        cause = getattr(error, "strerror", None) or str(error) or type(error).__name__
        if isinstance(error, TimeoutError):
            cause = f"no whole answer within {self._target.timeout:g} s (--timeout)"
        return Stopped(f"{request.operation} got no answer.", Reply(request, text=cause), arrived)
