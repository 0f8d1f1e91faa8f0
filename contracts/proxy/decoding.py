"""Which operation of openapi.yaml a request is for."""

import re
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote

from simmock.mockserver.http.serving.messages import HttpMessage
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
