"""What a client needs on either platform."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import requests

from simmock.mockserver.addresses import is_loopback
from simmock.mockserver.errors import InputError
from simmock.mockserver.outbound import check_key
from simmock.mockserver.text.masking import masked
from simmock.mockserver.turns import ToolCall, ToolResult

MAX_TURNS = 100
"""A conversation may take 50. One that takes twice that is not going to end."""

_RETRY_PAUSES = (0.05, 0.2)
_LONGEST_PAUSE = 30
_TIMEOUT = 120
_NOT_APPLIED = (429, 503)
"""After any other failure the server may have acted, and a turn sent twice is two turns."""


@dataclass(frozen=True)
class Answer:
    """An agent's turn, when text alone will not do. Netra carries only the text."""

    text: str
    tool_calls: Sequence[ToolCall] = ()
    tool_results: Sequence[ToolResult] = ()
    steps: Sequence[object] = ()
    """For each call. Those with the same step, unless it is None, were asked for together."""


Agent = Callable[[Sequence[str]], str | Answer]
"""Given all of the user's lines so far, answers the last."""


class ClientError(Exception):
    """A request failed, or a conversation could not be finished."""


class Session:
    """JSON over HTTP. It retries only what the server cannot have applied."""

    def __init__(self, url: str, keys: Mapping[str, str]) -> None:
        self._url, self._keys = url, keys
        self._http = requests.Session()
        self._http.trust_env = not is_loopback(urlsplit(url).hostname or "")  # to skip proxies

    def request(self, method: str, path: str, body: object = None) -> Any:
        try:
            for name, key in self._keys.items():
                check_key(name, key)
            response = self._send(method, self._url + path, body)
            if response.status_code >= 300:
                cause = masked(response.text, self._keys.values())
                raise ClientError(f"{method} {path} got {response.status_code}: {cause}")
            return response.json()
        except (InputError, requests.RequestException) as error:
            raise ClientError(f"{method} {path} failed: {error}") from error

    @contextmanager
    def running(self) -> Iterator[None]:
        """Within it, an answer of the wrong shape is a `ClientError`. It closes the connections."""
        try:
            with self._http:
                yield
        except (LookupError, TypeError, UnicodeError) as error:
            raise ClientError(f"An answer did not have the expected shape: {error!r}") from error

    def _send(self, method: str, url: str, body: object) -> requests.Response:
        pauses = list(_RETRY_PAUSES)
        while True:
            # A redirect would carry the keys to wherever it points.
            response = self._http.request(
                method, url, headers=self._keys, json=body, timeout=_TIMEOUT, allow_redirects=False
            )
            asked = response.headers.get("retry-after", "0")
            can_wait = asked.isdecimal() and int(asked) <= _LONGEST_PAUSE
            if not (pauses and can_wait and response.status_code in _NOT_APPLIED):
                return response
            time.sleep(max(int(asked), pauses.pop(0)))


def hold_conversations(
    ids: Iterable[str], converse: Callable[[str], None], report: Callable[[str, str], None]
) -> list[Exception]:
    """Finish each conversation or report it as failed, and return what went wrong."""
    failures = []
    for each in ids:
        try:
            converse(each)
        except Exception as error:  # the agent may raise anything
            failures.append(error)
            with suppress(ClientError):  # the caller hears of the failure even if the server cannot
                report(each, repr(error))
    return failures


def raise_if_any(failures: Sequence[Exception]) -> None:
    if failures:
        message = f"{len(failures)} of the conversations failed. The first: {failures[0]!r}"
        raise ClientError(message) from failures[0]


def next_answer(agent: Agent, lines: Sequence[str]) -> Answer:
    if len(lines) > MAX_TURNS:
        raise ClientError(f"The conversation did not end within {MAX_TURNS} turns.")
    answer = agent(lines)
    return Answer(answer) if isinstance(answer, str) else answer
