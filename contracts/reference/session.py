"""What a client needs on either platform."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import requests

from mockserver.addresses import is_loopback
from mockserver.simulation.turns import ToolCall, ToolResult

MAX_TURNS = 100


@dataclass(frozen=True)
class Answer:
    """An agent's turn, when text alone will not do."""

    text: str
    tool_calls: Sequence[ToolCall] = ()
    tool_results: Sequence[ToolResult] = ()


Agent = Callable[[Sequence[str]], str | Answer]
"""Given all of the user's lines so far, answers the last."""


class ClientError(Exception):
    """A request failed, or a conversation could not be finished."""


class Session:
    def __init__(self, url: str, headers: Mapping[str, str], timeout: float = 120) -> None:
        self._url, self._timeout = url.rstrip("/"), timeout
        self._http = requests.Session()
        self._http.headers.update(headers)
        self._http.trust_env = not is_loopback(urlsplit(url).hostname or "")

    def request(self, method: str, path: str, body: object = None) -> Any:
        try:
            # A redirect would carry the keys to wherever it points.
            response = self._http.request(
                method, self._url + path, json=body, timeout=self._timeout, allow_redirects=False
            )
            if response.status_code >= 300:
                raise ClientError(f"{method} {path} got {response.status_code}: {response.text}")
            return response.json()
        except requests.RequestException as error:
            raise ClientError(f"{method} {path} failed: {error}") from error
