"""Requests and replies as values, and holding a reply to what is expected of it."""

import json
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar
from urllib.parse import quote

import msgspec
from msgspec.structs import replace

from simmock.mockserver.spec import Operation, bundled_spec
from simmock.mockserver.text.decoding import MAX_NESTING, is_too_deep
from simmock.mockserver.text.printable import shared_start

_T = TypeVar("_T")

NOTHING: Any = object()
"""No body, no JSON or no such field, where `None` would be JSON's null."""

_LONG = 20
_KINDS = {str: "text", list: "a list", dict: "an object", bool: "true or false", int: "a number"}


class Probe(msgspec.Struct, frozen=True):
    operation: str
    method: str
    template: str
    ids: Mapping[str, str]
    """The values of the path's parameters."""
    name: str
    """What a report calls it."""
    body: str | None = None
    content_type: str | None = None
    keys: Mapping[str, str] = {}
    """Its credentials, by header. In a check, `$NAME` stands for a key."""
    is_misshapen: bool = False
    """Whether its body is known to break the contract."""
    routed: bool = True
    """False if it is meant to match no route, so that the operation's answers do not apply."""

    @property
    def declared(self) -> Operation:
        return bundled_spec().operations[self.operation]

    @property
    def path(self) -> str:
        quoted = {name: quote(value, safe="", errors="replace") for name, value in self.ids.items()}
        return self.template.format_map(quoted)

    def fields(self) -> dict[str, Any]:
        """Those of its body, if that is a JSON object."""
        body = parsed((self.body or "").encode())
        return body if isinstance(body, dict) else {}

    def but(self, **changes: object) -> Self:
        return replace(self, **changes)


@dataclass(eq=False)
class Reply:
    request: Probe
    status: int = 0
    """0 if no answer came, or none that could be read."""
    headers: Mapping[str, str] = field(default_factory=dict)
    text: str = ""
    json: Any = NOTHING
    verdicts: "dict[str, Broken | None]" = field(default_factory=dict)
    """By the id of each rule that it put to the test. None if the rule held."""
    trail: "tuple[Reply, ...]" = ()
    """The exchanges that led up to it."""
    then_waited: float = 0
    """The seconds for which the server was then left to settle."""

    @classmethod
    def of(cls, request: Probe, status: int, headers: Mapping[str, str], body: bytes) -> Self:
        return cls(request, status, headers, body.decode(errors="replace"), parsed(body))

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

    def says(self, phrase: str) -> bool:
        return phrase.lower() in self.text.lower()

    def find(self, place: str) -> Any:
        """The value at a place such as `result.output_message.0.role`, or NOTHING."""
        value = self.json
        for step in place.split("."):
            if isinstance(value, dict) and step in value:
                value = value[step]
            elif isinstance(value, list) and step.isdigit() and int(step) < len(value):
                value = value[int(step)]
            else:
                return NOTHING
        return value

    def get(self, place: str, kind: type[_T]) -> _T:
        value = self.find(place)
        if not isinstance(value, kind):
            raise Broken(f"{self.request.operation} gave no usable `{place}`.", self, _KINDS[kind])
        return value

    def id(self, place: str) -> str:
        if not (value := self.get(place, str)):
            raise Broken(f"{self.request.operation} gave an empty `{place}`.", self, "an id", '""')
        return value

    def places(self, pattern: str) -> list[str]:
        """Those that a pattern such as `results.*.id` stands for, where `*` is each of a list."""
        members = self.get(pattern.partition(".*")[0], list)
        return [pattern.replace("*", str(index)) for index in range(len(members))]

    def texts(self, pattern: str) -> list[str]:
        return [self.get(place, str) for place in self.places(pattern)]

    def summary(self) -> str:
        if not self.status:
            return self.text
        text = self.text
        if not self.ok and isinstance(said := self.find("detail"), str) and len(said) > _LONG:
            head, quoted, rest = shown(self.json).partition(shown(said))
            text = head + quoted + rest.replace(quoted, "(same)")  # Future AGI says it four times
        return f"{self.status} {' '.join(text.split())}".strip()

    # Each of these raises Broken unless the reply is as expected.

    def expect(self, complaint: str, expected: object, actual: object) -> None:
        if expected == actual:
            return
        lead = ""
        if isinstance(expected, list) and isinstance(actual, list):
            same = shared_start(expected, actual)
            if same > 1:  # so that the difference is not cut off
                lead = f"{same} right entries, then "
                expected, actual = expected[same:], actual[same:]
        raise Broken(complaint, self, lead + shown(expected), lead + shown(actual))

    def expect_fields(self, within: str = "", meaning: str = "", /, **expected: object) -> None:
        """Those at the top of the answer, or at a place in it. `meaning` explains a wrong one."""
        for name, value in expected.items():
            place = f"{within}.{name}".lstrip(".")
            complaint = f"{self.request.name} gave the wrong `{place}`. {meaning}"
            self.expect(complaint.rstrip(), value, self.find(place))

    def expect_new(self, noun: str, ids: Iterable[str], earlier: Container[str] = ()) -> None:
        seen = set()
        for each in ids:
            if each in seen or each in earlier:
                complaint = f"{self.request.name} gave {noun} again."
                raise Broken(complaint, self, "a new id", f"{shown(each)} again")
            seen.add(each)

    def expect_accepted(self) -> None:
        if not self.ok:
            wanted = str(self.request.declared.success_status)
            raise Broken(f"{self.request.name} was not accepted.", self, wanted)

    def expect_refused(self, status: int = 0, *phrases: str, code: str = "") -> None:
        """With no status, any 4xx will do. The answer must hold one of the phrases, if any."""
        name, expected = self.request.name, str(status or "4xx")
        is_right = self.status == status if status else self.refused
        if phrases:
            expected += " with " + " or ".join(f'"{phrase}"' for phrase in phrases)
            is_right &= any(map(self.says, phrases))
        if not is_right:
            how = "was accepted" if self.ok else "got the wrong answer"
            raise Broken(f"{name} {how}.", self, expected, alone=True)
        if code and self.find("code") not in (code, NOTHING):  # another rule judges its absence
            raise Broken(f"{name} has the wrong code.", self, code, shown(self.find("code")))


class Broken(Exception):
    """The server broke a rule."""

    def __init__(
        self, message: str, reply: Reply, expected: str, actual: str = "", *, alone: bool = False
    ) -> None:
        super().__init__(message)
        self.message, self.reply, self.expected = message, reply, expected
        self.actual = actual or reply.summary()
        self.alone = alone
        """Whether the request shows it without those before it, unless it needs their ids."""


def parsed(body: bytes) -> object:
    """NOTHING if it is not JSON."""
    try:
        value = msgspec.json.decode(body)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return NOTHING
    may_be_deep = body.count(b"{") + body.count(b"[") > MAX_NESTING
    return NOTHING if may_be_deep and is_too_deep(value) else value


def shown(value: object) -> str:
    return "nothing" if value is NOTHING else json.dumps(value, ensure_ascii=False)
