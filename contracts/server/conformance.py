"""Schemathesis's checks of status, headers and body, applied to every answer of a check."""

import json
from functools import cache
from typing import Any

import requests
import schemathesis
from pydantic.alias_generators import to_snake
from schemathesis.errors import FailureGroup

from simmock.contracts.server.exchanges import NOTHING, Broken, Reply, shown
from simmock.mockserver.nesting import MAX_NESTING
from simmock.mockserver.spec import Json, bundled_spec

_EXAMPLES_KEPT = 10
_NETRA_REFUSAL = 405
"""Netra's statuses are assumed, so any 4xx is read as this one, which every operation lists."""


def load_schema(document: Json) -> Any:
    # Without a config of its own, Schemathesis would adopt any schemathesis.toml nearby.
    return schemathesis.openapi.from_dict(document, config=schemathesis.Config())


@cache
def _case(operation_id: str) -> Any:
    operation = bundled_spec().operations[operation_id]
    declared = _schema()[operation.path][operation.method]
    return declared.Case(path_parameters={each.name: "id" for each in declared.path_parameters})


@cache
def _schema() -> Any:
    return load_schema(bundled_spec().document)


class Conformance:
    def __init__(self) -> None:
        self.refusals: list[Reply] = []
        self._faults: dict[str, dict[str, Broken]] = {}

    def faults(self, aspect: str) -> list[Broken]:
        return list(self._faults.get(aspect, {}).values())[:_EXAMPLES_KEPT]

    def observe(self, reply: Reply) -> None:
        """An answer in camelCase is noted and then read as snake_case, as the SDK reads it."""
        operation = bundled_spec().operations[reply.request.operation]
        if not reply.request.routed and reply.status < 500:
            return
        status = reply.status
        if operation.platform != "futureagi":
            if status == 204 or (status in (404, 405) and reply.json is NOTHING):
                return  # no body is read, or the operation is not served
            status = 200 if reply.ok else _NETRA_REFUSAL if reply.refused else status
        if _problem(reply, status, "status_code_conformance"):
            listed = ", ".join(each for each in operation.responses if each != "413")
            wanted = listed if operation.platform == "futureagi" else "2xx or 4xx"
            self._note("status", reply, "with a status that the contract lacks", wanted)
            return
        declared = operation.responses[str(status)]
        if _problem(reply, status, "response_headers_conformance"):
            wanted = ", ".join(declared["headers"])
            self._note("headers", reply, "without a header", wanted, shown(list(reply.headers)))
        self._observe_body(reply, status, declared.get("content", {}))

    def _observe_body(self, reply: Reply, status: int, content: Json) -> None:
        label = reply.headers.get("content-type", "")
        if _problem(reply, status, "content_type_conformance"):
            wanted = " or ".join(content)
            self._note("content-type", reply, "with the wrong label", wanted, shown(label))
        elif "application/json" not in content or "html" in label.lower():
            return
        elif reply.json is NOTHING:
            self._note(
                "body",
                reply,
                "with a body that is not JSON",
                f"JSON in UTF-8, at most {MAX_NESTING} levels deep",
            )
        elif problem := _problem(reply, status, "response_schema_conformance"):
            self._observe_misfit(reply, status, problem)
        elif reply.refused:
            self.refusals.append(reply)

    def _observe_misfit(self, reply: Reply, status: int, problem: str) -> None:
        if bundled_spec().operations[reply.request.operation].platform == "futureagi":
            renamed = Reply(reply.request, status, reply.headers, json=_snake_cased(reply.json))
            if not _problem(renamed, status, "response_schema_conformance"):
                how = "in camelCase, as older releases did (quirk `camel-case`)"
                self._note("snake-case", reply, how, "field names in snake_case")
                reply.json = renamed.json
                return
        actual = f"{problem}, in {reply.summary()}"
        self._note("body", reply, "with a body of the wrong shape", "as in openapi.yaml", actual)

    def _note(self, aspect: str, reply: Reply, how: str, expected: str, actual: str = "") -> None:
        message = f"{reply.request.operation} answered {reply.status} {how}."
        broken = Broken(message, reply, expected, actual, alone=reply.request.method != "GET")
        self._faults.setdefault(aspect, {}).setdefault(message, broken)


def _problem(reply: Reply, status: int, check: str) -> str:
    """What one of Schemathesis's checks finds wrong, if anything."""
    body = "" if reply.json is NOTHING else json.dumps(reply.json, ensure_ascii=False)
    response = schemathesis.Response(
        status_code=status,
        headers={name: [value] for name, value in reply.headers.items()},
        content=body.encode(errors="replace"),
        request=_any_request(),
        elapsed=0,
        verify=True,
        encoding="utf-8",
    )
    try:
        checks = [getattr(schemathesis.checks, check)]
        _case(reply.request.operation).validate_response(response, checks=checks)
    except FailureGroup as group:
        return min(map(_described, group.exceptions))
    return ""


def _described(failure: Any) -> str:
    place = ".".join(map(str, getattr(failure, "instance_path", ())))
    said = str(failure.message).partition("\n")[0] or str(failure.title)
    return f"`{place}`: {said}" if place else said


@cache
def _any_request() -> requests.PreparedRequest:
    """Schemathesis wants one for its own curl line. It is never sent, and holds no key."""
    return requests.Request("GET", "http://127.0.0.1/").prepare()


def _snake_cased(value: Any) -> Any:
    if isinstance(value, list):
        return [_snake_cased(item) for item in value]
    if isinstance(value, dict):
        return {
            to_snake(key): item if key == "metadata" else _snake_cased(item)
            for key, item in value.items()
        }
    return value
