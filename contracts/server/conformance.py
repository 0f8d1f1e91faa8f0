"""Holding each answer's status, headers and body to openapi.yaml."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import jsonschema_rs
from pydantic.alias_generators import to_snake

from simmock.contracts.server.exchanges import NOTHING, Broken, Reply, shown
from simmock.contracts.server.platforms import TRAITS
from simmock.mockserver.nesting import MAX_NESTING
from simmock.mockserver.printable import shorten
from simmock.mockserver.spec import Json, Operation, bundled_spec

_EXAMPLES_KEPT = 10
_JSON = "application/json"
_ANY_REFUSAL = 405
"""Where statuses are assumed, any 4xx is read as this one, which every operation lists."""


class Conformance:
    """It keeps a few examples of each fault, and nothing of the answers that were right."""

    def __init__(self) -> None:
        self._faults: dict[str, dict[str, Broken]] = {}

    def faults(self, aspect: str) -> list[Broken]:
        return list(self._faults.get(aspect, {}).values())[:_EXAMPLES_KEPT]

    def observe(self, reply: Reply) -> None:
        """An answer in camelCase is noted and then read as snake_case, as the SDK reads it."""
        operation = reply.request.declared
        recorded, status = TRAITS[operation.platform].statuses_recorded, reply.status
        unserved = reply.request.optional and reply.missing
        if unserved or (not reply.request.routed and status < 500):
            return
        if not recorded:
            if status == 204 or (reply.missing and reply.json is NOTHING):
                return  # no body is read, or the operation is not served
            status = 200 if reply.ok else _ANY_REFUSAL if reply.refused else status
        declared = operation.responses.get(str(status))
        if declared is None:
            listed = ", ".join(each for each in operation.responses if each != "413")
            wanted = listed if recorded else "2xx or 4xx"
            self._note("status", reply, "with a status that the contract lacks", wanted)
            return
        if not all(name.lower() in reply.headers for name in declared.get("headers", ())):
            wanted = ", ".join(declared["headers"])
            self._note("headers", reply, "without a header", wanted, shown(list(reply.headers)))
        if content := declared.get("content"):
            self._observe_body(reply, operation, status, content)

    def _observe_body(self, reply: Reply, operation: Operation, status: int, content: Json) -> None:
        label = reply.headers.get("content-type", "")
        media_type = label.partition(";")[0].strip().lower()
        if media_type not in content:
            wanted = " or ".join(content)
            self._note("content-type", reply, "with the wrong label", wanted, shown(label))
        elif media_type != _JSON:
            return
        elif reply.json is NOTHING:
            wanted = f"JSON in UTF-8, at most {MAX_NESTING} levels deep"
            self._note("body", reply, "with a body that is not JSON", wanted)
        elif problem := _problem(operation.id, status, reply.json):
            may_be_camel = TRAITS[operation.platform].had_camel_case
            if may_be_camel and not _problem(operation.id, status, _snake_cased(reply.json)):
                how = "in camelCase, as older releases did (quirk `camel-case`)"
                self._note("snake-case", reply, how, "field names in snake_case")
                reply.json = _snake_cased(reply.json)
                return
            actual, wanted = f"{problem}, in {reply.summary()}", "as in openapi.yaml"
            self._note("body", reply, "with a body of the wrong shape", wanted, actual)
        elif reply.refused and TRAITS[operation.platform].error_types:
            self._observe_refusal(reply, TRAITS[operation.platform].error_types)

    def _observe_refusal(self, reply: Reply, types: Mapping[int, str]) -> None:
        if (wanted := types.get(reply.status)) and reply.find("type") != wanted:
            actual = shown(reply.find("type"))
            self._note("error-envelope", reply, "with the wrong `type`", wanted, actual)
        given = {name: reply.find(name) for name in ("detail", "message", "error", "result")}
        texts = {text for text in given.values() if isinstance(text, str)}
        if len(texts) != 1 or not texts.pop().strip():
            wanted = "one text four times"
            self._note("error-envelope", reply, "without one text", wanted, shown(given))

    def _note(self, aspect: str, reply: Reply, how: str, expected: str, actual: str = "") -> None:
        message = f"{reply.request.operation} answered {reply.status} {how}."
        broken = Broken(message, reply, expected, actual, alone=reply.request.method != "GET")
        self._faults.setdefault(aspect, {}).setdefault(message, broken)


def _problem(operation: str, status: int, body: Any) -> str:
    """The first way in which the body departs from its schema, if any."""
    try:
        _validator(operation, status)(body)
    except jsonschema_rs.ValidationError as error:
        place, said = ".".join(map(str, error.instance_path)), shorten(error.message, 200)
        return f"`{place}`: {said}" if place else said
    except UnicodeError:
        return "a text holds a lone surrogate"
    return ""


@cache
def _validator(operation: str, status: int) -> Callable[[Any], None]:
    content = bundled_spec().operations[operation].responses[str(status)]["content"]
    schema = content[_JSON].get("schema", True)
    return jsonschema_rs.Draft202012Validator(schema, validate_formats=True).validate


def _snake_cased(value: Any) -> Any:
    if isinstance(value, list):
        return [_snake_cased(item) for item in value]
    if isinstance(value, dict):
        return {
            to_snake(key): item if key == "metadata" else _snake_cased(item)
            for key, item in value.items()
        }
    return value
