"""Holding each answer's status, headers and body to openapi.yaml."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any

import jsonschema_rs
from pydantic.alias_generators import to_snake

from simmock.contracts.server.exchanges import NOTHING, Broken, Reply, shown
from simmock.contracts.server.platforms import TRAITS
from simmock.mockserver.nesting import MAX_NESTING
from simmock.mockserver.printable import shorten
from simmock.mockserver.spec import Json, bundled_spec

_EXAMPLES_KEPT = 10
_JSON = "application/json"
_ANY_REFUSAL = 405
"""Where statuses are assumed, any 4xx is read as this one, which every operation lists."""


Breach = tuple[str, Broken]
"""With the aspect of the answer that is at fault, such as `status` or `body`."""


class Conformance:
    """It keeps an example of each breach, and nothing of the answers that were right."""

    def __init__(self) -> None:
        self._examples: dict[str, dict[str, Broken]] = {}

    def faults(self, aspect: str) -> list[Broken]:
        return list(self._examples.get(aspect, {}).values())[:_EXAMPLES_KEPT]

    def observe(self, reply: Reply) -> list[Breach]:
        """An answer in camelCase is noted and then read as snake_case, as the SDK reads it."""
        found = list(_breaches(reply))
        for aspect, broken in found:
            self._examples.setdefault(aspect, {}).setdefault(broken.message, broken)
        return found


def _breaches(reply: Reply) -> Iterator[Breach]:
    operation, status = reply.request.declared, reply.status
    recorded = TRAITS[operation.platform].statuses_recorded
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
        yield "status", _broken(reply, "with a status that the contract lacks", wanted)
        return
    if not all(name.lower() in reply.headers for name in declared.get("headers", ())):
        wanted = ", ".join(declared["headers"])
        yield "headers", _broken(reply, "without a header", wanted, shown(list(reply.headers)))
    if content := declared.get("content"):
        yield from _body_breaches(reply, status, content)


def _body_breaches(reply: Reply, status: int, content: Json) -> Iterator[Breach]:
    operation, traits = reply.request.operation, TRAITS[reply.request.declared.platform]
    label = reply.headers.get("content-type", "")
    media_type = label.partition(";")[0].strip().lower()
    if media_type not in content:
        wanted = " or ".join(content)
        yield "content-type", _broken(reply, "with the wrong label", wanted, shown(label))
    elif media_type != _JSON:
        return
    elif reply.json is NOTHING:
        wanted = f"JSON in UTF-8, at most {MAX_NESTING} levels deep"
        yield "body", _broken(reply, "with a body that is not JSON", wanted)
    elif not (problem := _problem(operation, status, reply.json)):
        if reply.refused and traits.error_types:
            yield from _envelope_breaches(reply, traits.error_types)
    elif traits.had_camel_case and not _problem(operation, status, _snake_cased(reply.json)):
        how = "in camelCase, as older releases did (quirk `camel-case`)"
        yield "snake-case", _broken(reply, how, "field names in snake_case")
        reply.json = _snake_cased(reply.json)
    else:
        actual = f"{problem}, in {reply.summary()}"
        yield "body", _broken(reply, "with a body of the wrong shape", "as in openapi.yaml", actual)


def _envelope_breaches(reply: Reply, types: Mapping[int, str]) -> Iterator[Breach]:
    if (wanted := types.get(reply.status)) and (actual := reply.find("type")) != wanted:
        yield "error-envelope", _broken(reply, "with the wrong `type`", wanted, shown(actual))
    given = {name: reply.find(name) for name in ("detail", "message", "error", "result")}
    if reply.request.operation == "executeRunTest" and isinstance(given["result"], dict):
        del given["result"]  # it lists the scenarios that are not completed
    if not given["detail"].strip() or any(text != given["detail"] for text in given.values()):
        wanted = "one text four times"
        yield "error-envelope", _broken(reply, "without one text", wanted, shown(given))


def _broken(reply: Reply, how: str, expected: str, actual: str = "") -> Broken:
    message = f"{reply.request.operation} answered {reply.status} {how}."
    return Broken(message, reply, expected, actual, alone=reply.request.method != "GET")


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
