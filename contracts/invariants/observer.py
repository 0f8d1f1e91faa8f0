"""What holds on either platform: answers fit openapi.yaml, and what is due is served."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import ClassVar

import jsonschema_rs

from simmock.mockserver.rules import Level, Rule
from simmock.mockserver.spec import bundled_spec
from simmock.mockserver.text.decoding import MAX_NESTING
from simmock.mockserver.text.printable import shorten

from .exchanges import NOTHING, Broken, Probe, Reply, shown


def server_rule(name: str, requirement: str, level: Level = "must") -> Rule:
    return Rule(f"server.{name}", level, requirement)


HAPPY_PATH = server_rule(
    "flow.happy-path",
    "A valid request at the right time succeeds, with an answer that the SDKs can use.",
)
STATUS = server_rule(
    "answers.status",
    "Every status is one that openapi.yaml lists for the operation, so none is 5xx.",
)
CONTENT_TYPE = server_rule(
    "answers.content-type", "Every body is labelled with a content type that openapi.yaml lists."
)
BODY = server_rule(
    "answers.body", "Every body fits its schema in openapi.yaml, though it may hold more fields."
)
ABOUT_EVERY_ANSWER = "server.answers."

_JSON = "application/json"
_TURNED_AWAY = (401, 403)
_OVER_A_LIMIT = (413, 429)
"""Either kind of request got no further than the door, which says nothing of what it names."""


@dataclass(eq=False, kw_only=True)
class Followed:
    """A run or a conversation."""

    is_busy: bool = False
    """Whether a request about it is waiting for its answer."""
    in_doubt: bool = False
    """An answer was lost or requests overlapped, so its state is not known any more."""


def has_login(headers: Mapping[str, str]) -> bool:
    """The real servers also take a person's token or session, which the contract leaves out."""
    return "authorization" in headers or "cookie" in headers


class Observer(ABC):
    RULES: ClassVar[Sequence[Rule]]

    def expect(self, request: Probe) -> None:
        """Where requests may overlap, show it each one as it is sent."""
        if request.method != "GET" and (subject := self._subject(request)):
            subject.in_doubt |= subject.is_busy
            subject.is_busy = True

    def see(self, reply: Reply) -> None:
        """Fills in its `verdicts`."""
        request = reply.request
        if reply.status >= 500 or (reply.status and request.routed):
            self._judge_form(reply)
        if request.routed and request.method == request.declared.method:
            subject = None if request.method == "GET" else self._subject(request)
            is_understood = self._judge_meaning(reply, subject)
            if subject:
                subject.is_busy = False
                subject.in_doubt |= not (reply.refused or (reply.ok and is_understood))

    @abstractmethod
    def forget(self, run: str) -> Reply | None:
        """The client is done with it. Returns an earlier reply, if that can only now be judged."""

    @abstractmethod
    def _subject(self, request: Probe) -> Followed | None:
        """None if the request is about nothing that the server was seen to give."""

    @abstractmethod
    def _judge_form(self, reply: Reply) -> None:
        """Holds its status, headers and body to openapi.yaml."""

    @abstractmethod
    def _judge_keyless(self, reply: Reply) -> None: ...

    @abstractmethod
    def _judge_misshapen(self, reply: Reply) -> None: ...

    @abstractmethod
    def _follow(self, reply: Reply, subject: Followed | None) -> None:
        """For a valid request. It raises Broken where the happy path is."""

    def _judge_meaning(self, reply: Reply, subject: Followed | None) -> bool:
        """Returns whether it is known what the request did."""
        request, keys = reply.request, reply.request.keys
        if not (reply.status and request.declared.security) or reply.status in _OVER_A_LIMIT:
            return False
        has_keys = all(keys.get(each.header) for each in request.declared.security[0])
        if not (has_keys or has_login(keys)):
            self._judge_keyless(reply)
        elif request.is_misshapen:
            if request.content_type == _JSON and reply.status not in _TURNED_AWAY:
                self._judge_misshapen(reply)
        elif reply.status not in _TURNED_AWAY:
            try:
                self._follow(reply, subject)
            except Broken as broken:
                reply.verdicts[HAPPY_PATH.id] = broken
                return False
            if reply.ok:
                reply.verdicts[HAPPY_PATH.id] = None
            return True
        return False


class Judging:
    """The rule holds for this reply, unless the block raises Broken.

    A class, since `contextmanager` is slow, and the proxy enters several for each turn.
    """

    def __init__(self, reply: Reply, rule: Rule) -> None:
        self._verdicts, self._rule = reply.verdicts, rule.id

    def __enter__(self) -> None:
        self._verdicts.setdefault(self._rule, None)

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if isinstance(error, Broken):
            self._verdicts[self._rule] = error
        return isinstance(error, Broken)


def judge_body(reply: Reply, status: int) -> None:
    """Against what openapi.yaml declares for that status."""
    content = reply.request.declared.responses[str(status)].get("content")
    if not content:
        return
    label = reply.headers.get("content-type", "")
    media_type = label.partition(";")[0].strip().lower()
    with Judging(reply, CONTENT_TYPE):
        if media_type not in content:
            raise misformed(reply, "with the wrong label", " or ".join(content), shown(label))
    if media_type == _JSON and _JSON in content:
        with Judging(reply, BODY):
            if reply.json is NOTHING:
                wanted = f"JSON in UTF-8, at most {MAX_NESTING} levels deep"
                raise misformed(reply, "with a body that is not JSON", wanted)
            if problem := schema_problem(reply.request.operation, status, reply.json):
                how, actual = "with a body of the wrong shape", f"{problem}, in {reply.summary()}"
                raise misformed(reply, how, "as in openapi.yaml", actual)


def misformed(reply: Reply, how: str, expected: str, actual: str = "") -> Broken:
    message = f"{reply.request.operation} answered {reply.status} {how}."
    return Broken(message, reply, expected, actual, alone=reply.request.method != "GET")


def schema_problem(operation: str, status: int, body: object) -> str:
    """The first way in which the body departs from its schema, if any."""
    try:
        _validator(operation, status)(body)
    except jsonschema_rs.ValidationError as error:
        place, said = ".".join(map(str, error.instance_path)), shorten(error.message, 200)
        return f"`{place}`: {said}" if place else said
    return ""


@cache
def _validator(operation: str, status: int) -> Callable[[object], None]:
    content = bundled_spec().operations[operation].responses[str(status)]["content"]
    schema = content[_JSON].get("schema", True)
    return jsonschema_rs.Draft202012Validator(schema, validate_formats=True).validate
