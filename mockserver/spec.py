"""openapi.yaml, read into routes and operations."""

import re
from functools import cache, reduce
from operator import getitem
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from .errors import InputError, suggestion

Json = dict[str, Any]

SPEC_PATH = Path(__file__).resolve().parent.parent / "openapi.yaml"
_METHODS = ("get", "put", "post", "patch", "delete")


class Credential(NamedTuple):
    header: str
    scheme: str = ""
    """The word before the value, as in `Authorization: Bearer KEY`."""


class Operation(NamedTuple):
    """Every `$ref` in it is already resolved."""

    id: str
    platform: str
    method: str
    path: str
    security: tuple[tuple[Credential, ...], ...]
    """Alternatives. Each needs all of its credentials, and the first of them is the API key."""
    body_schema: Json | None
    responses: Json
    success_status: int


class Route(NamedTuple):
    path: str
    patterns: dict[str, str]
    """What a path parameter must look like for the route to match."""
    operations: dict[str, Operation]
    """By HTTP method."""


class Spec:
    def __init__(self, text: str) -> None:
        self.text = text
        self.document: Json = yaml.load(text, yaml.CSafeLoader)
        self._copies: dict[int, Json] = {}
        """What each mapping resolves to, since most are used many times over."""
        paths = self._resolved(self.document["paths"])
        self.routes = [self._route(path, item) for path, item in paths.items()]
        self.operations = {
            each.id: each for route in self.routes for each in route.operations.values()
        }

    def check_operation(self, name: str) -> None:
        if name not in self.operations:
            raise InputError(f"There is no operation {name!r}. {suggestion(name, self.operations)}")

    def _route(self, path: str, item: Json) -> Route:
        declared = {method.upper(): item[method] for method in _METHODS if method in item}
        patterns = {
            parameter["name"]: re.sub(r"^\^|\$$", "", parameter["schema"]["pattern"])
            for operation in declared.values()
            for parameter in operation.get("parameters", ())
            if parameter["in"] == "path" and "pattern" in parameter["schema"]
        }
        operations = {verb: self._operation(verb, path, each) for verb, each in declared.items()}
        return Route(path, patterns, operations)

    def _operation(self, method: str, path: str, declared: Json) -> Operation:
        body = declared.get("requestBody")
        return Operation(
            id=declared["operationId"],
            platform=declared["tags"][0],
            method=method,
            path=path,
            security=tuple(tuple(map(self._credential, each)) for each in declared["security"]),
            body_schema=body["content"]["application/json"]["schema"] if body else None,
            responses=declared["responses"],
            success_status=int(min(declared["responses"])),
        )

    def _credential(self, name: str) -> Credential:
        scheme = self.document["components"]["securitySchemes"][name]
        if scheme["type"] == "http":
            return Credential("authorization", scheme["scheme"])
        return Credential(scheme["name"])

    def _resolved(self, node: object) -> Any:
        if isinstance(node, list):
            return [self._resolved(item) for item in node]
        if not isinstance(node, dict):
            return node
        if id(node) not in self._copies:
            own = {key: self._resolved(value) for key, value in node.items() if key != "$ref"}
            if "$ref" in node:
                own = (
                    self._resolved(reduce(getitem, node["$ref"].split("/")[1:], self.document))
                    | own
                )
            self._copies[id(node)] = own
        return self._copies[id(node)]


@cache
def bundled_spec() -> Spec:
    return Spec(SPEC_PATH.read_text(encoding="utf-8"))
