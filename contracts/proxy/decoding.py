"""From the bytes of a message to an operation of openapi.yaml, and to JSON."""

import re
from functools import cache
from io import BytesIO
from typing import Any, NamedTuple
from urllib.parse import unquote

import msgspec

from simmock.contracts.proxy.relay import MAX_MESSAGE_BYTES, HttpMessage
from simmock.contracts.server.exchanges import NOTHING
from simmock.mockserver.nesting import MAX_NESTING, is_too_deep
from simmock.mockserver.settings import MB
from simmock.mockserver.spec import Operation, Route, bundled_spec


class Routed(NamedTuple):
    operation: Operation | None
    args: dict[str, str]


class Undecodable(Exception):
    """The proxy cannot read a body, which may be right all the same."""


def route(request: HttpMessage) -> Routed:
    path = unquote(request.target.partition("?")[0])
    for pattern, operations in _routes():
        if (found := pattern.fullmatch(path)) and request.method in operations:
            return Routed(operations[request.method], found.groupdict())
    return Routed(None, {})


@cache
def _routes() -> list[tuple[re.Pattern[str], dict[str, Operation]]]:
    return [(_pattern(each), each.operations) for each in bundled_spec().routes]


def _pattern(each: Route) -> re.Pattern[str]:
    def parameter(found: re.Match[str]) -> str:
        return f"(?P<{found[1]}>{each.patterns.get(found[1], '[^/]+')})"

    return re.compile(re.sub(r"\{(\w+)\}", parameter, each.path))


def content(message: HttpMessage) -> bytes:
    """The body, decompressed. Empty if it is not compressed in the way that it claims."""
    body, encoding = message.body, message.headers.get("content-encoding", "").lower()
    if body and encoding not in ("", "identity"):
        import urllib3

        known = urllib3.HTTPResponse.CONTENT_DECODERS
        if not all(name.strip() in known for name in encoding.split(",")):
            raise Undecodable(f"its Content-Encoding is {encoding!r}")
        headers = {"content-encoding": encoding}
        response = urllib3.HTTPResponse(BytesIO(body), headers, preload_content=False)
        try:
            body = response.read(MAX_MESSAGE_BYTES + 1)
        except urllib3.exceptions.DecodeError:
            body = b""
    if max(len(body), message.size) > MAX_MESSAGE_BYTES:
        raise Undecodable(f"it is larger than {MAX_MESSAGE_BYTES // MB} MB")
    return body


def parsed(body: bytes) -> Any:
    """NOTHING if it is not JSON."""
    try:
        value = msgspec.json.decode(body)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return NOTHING
    may_be_deep = body.count(b"{") + body.count(b"[") > MAX_NESTING
    return NOTHING if may_be_deep and is_too_deep(value) else value
