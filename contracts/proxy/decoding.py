"""From the bytes of a message to an operation of openapi.yaml, and to JSON."""

import re
from functools import cache
from typing import Any, NamedTuple
from urllib.parse import unquote

import msgspec

from simmock.contracts.server.exchanges import NOTHING
from simmock.mockserver.nesting import MAX_NESTING, is_too_deep
from simmock.mockserver.serving.messages import HttpMessage
from simmock.mockserver.spec import Operation, Route, bundled_spec


class Routed(NamedTuple):
    operation: Operation | None
    args: dict[str, str]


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


def parsed(body: bytes) -> Any:
    """NOTHING if it is not JSON."""
    try:
        value = msgspec.json.decode(body)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return NOTHING
    may_be_deep = body.count(b"{") + body.count(b"[") > MAX_NESTING
    return NOTHING if may_be_deep and is_too_deep(value) else value
