"""Requests and replies as values, and the ways in which trying a rule can end."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar
from urllib.parse import quote

from simmock.mockserver.spec import Operation, bundled_spec

_T = TypeVar("_T")

NOTHING: Any = object()
"""No body, no JSON or no such field, where `None` would be JSON's null."""

_LONG = 20
_KINDS = {str: "text", list: "a list", dict: "an object", bool: "true or false", int: "a number"}


@dataclass(frozen=True)
class Probe:
    operation: str
    method: str
    template: str
    ids: Mapping[str, str]
    """The values of the path's parameters."""
    body: str | None
    content_type: str | None
    keys: Mapping[str, str] | None = None
    """Headers in place of the right credentials. `$NAME` stands for a key, so none is held here."""
    routed: bool = True
    """False if it is meant to match no route, so that the operation's answers do not apply."""
    optional: bool = False
    """Whether the server may lack the operation. If it does, its refusal is not judged."""
    query: str = ""

    @classmethod
    def to(cls, operation: str, body: Any = NOTHING, **ids: str) -> Self:
        declared = bundled_spec().operations[operation]
        if body is NOTHING:
            return cls(operation, declared.method, declared.path, ids, None, None)
        return cls(
            operation, declared.method, declared.path, ids, json.dumps(body), "application/json"
        )

    @property
    def declared(self) -> Operation:
        return bundled_spec().operations[self.operation]

    @property
    def path(self) -> str:
        quoted = {name: quote(value, safe="", errors="replace") for name, value in self.ids.items()}
        return self.template.format_map(quoted) + (f"?{self.query}" if self.query else "")

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)


@dataclass(eq=False)
class Reply:
    request: Probe
    status: int = 0
    """0 if no answer came."""
    headers: Mapping[str, str] = field(default_factory=dict)
    text: str = ""
    json: Any = NOTHING
    trail: "tuple[Reply, ...]" = ()
    """The exchanges that led up to it."""
    then_waited: float = 0
    """The seconds for which the server was then left to settle."""

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def refused(self) -> bool:
        return 400 <= self.status < 500

    @property
    def missing(self) -> bool:
        """Whether this is how a server answers that lacks the operation."""
        return self.status in (404, 405)

    def find(self, place: str) -> Any:
        """The value at a place such as `result.output_message.0.role`, or NOTHING."""
        value = self.json
        for step in place.split("."):
            if isinstance(value, list) and step.isdigit() and int(step) < len(value):
                value = value[int(step)]
            elif isinstance(value, dict) and step in value:
                value = value[step]
            else:
                return NOTHING
        return value

    def get(self, place: str, kind: type[_T]) -> _T:
        value = self.find(place)
        if not isinstance(value, kind):
            message = f"{self.request.operation} gave no usable `{place}`."
            raise Broken(message, self, _KINDS[kind])
        return value

    def each(self, place: str, kind: type[_T], inner: str = "") -> list[_T]:
        """The members of a list or, with `inner`, that field of each."""
        places = (f"{place}.{index}.{inner}" for index in range(len(self.get(place, list))))
        return [self.get(each.rstrip("."), kind) for each in places]

    def summary(self) -> str:
        if not self.status:
            return self.text
        text = self.text
        if not self.ok and isinstance(said := self.find("detail"), str) and len(said) > _LONG:
            head, quoted, rest = shown(self.json).partition(shown(said))
            text = head + quoted + rest.replace(quoted, "(same)")  # Future AGI says it four times
        return f"{self.status} {' '.join(text.split())}".strip()


class Broken(Exception):
    """The server broke the rule. Only `expected` and `actual` may quote the server."""

    def __init__(
        self, message: str, reply: Reply, expected: str, actual: str = "", *, alone: bool = False
    ) -> None:
        super().__init__(message)
        self.message, self.reply, self.expected = message, reply, expected
        self.actual = actual or reply.summary()
        self.alone = alone
        """Whether the request shows it without those before it, unless it needs their ids."""


class Needs(Exception):
    """The rule does not apply to this server or dataset. The message says what would make it."""


class NeedsAnotherUser(Needs):
    """This scenario's user does not suit the rule. Another scenario's may."""


class EndedEarly(NeedsAnotherUser):
    """The user left before the rule was done."""

    def __init__(self) -> None:
        super().__init__("a user who stays for more turns")


class Stopped(Exception):
    """The rule could not be tried to the end. The message says why."""

    def __init__(self, reason: str, unanswered: Reply | None = None, arrived: bool = False) -> None:
        super().__init__(reason)
        self.unanswered = unanswered
        self.arrived = arrived
        """Whether the server may have acted on the request."""


def shown(value: Any) -> str:
    return "nothing" if value is NOTHING else json.dumps(value, ensure_ascii=False)


def expect(reply: Reply, message: str, expected: Any, actual: Any) -> None:
    if expected == actual and isinstance(expected, bool) == isinstance(actual, bool):
        return
    if isinstance(expected, list) and isinstance(actual, list):
        pairs = enumerate(zip([*expected, NOTHING], [*actual, NOTHING], strict=False))
        same = next(index for index, (wanted, got) in pairs if wanted != got)
        if same > 1:  # so that the difference is not cut off
            lead = f"{same} right entries, then "
            raise Broken(message, reply, lead + shown(expected[same:]), lead + shown(actual[same:]))
    raise Broken(message, reply, shown(expected), shown(actual))


def expect_fields(reply: Reply, message: str, expected: Mapping[str, Any]) -> None:
    for place, value in expected.items():
        if (actual := reply.find(place)) != value:
            raise Broken(message, reply, f"{place}: {shown(value)}", f"{place}: {shown(actual)}")


def expect_distinct(reply: Reply, message: str, ids: list[str]) -> None:
    seen = set()
    for each in ids:
        if each in seen:
            raise Broken(message, reply, "a new id", f"{shown(each)} again")
        seen.add(each)
