"""One recorded call, and which of several identical calls it was.

A model call does not say which conversation made it. The mock knows which ones were waiting for
the agent at the time, so an answer is filed under those. If the agent plays one conversation at a
time, that is exact.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Any, NamedTuple, Self

from .requests import ModelRequest, parse_body
from .responses import ModelResponse
from .tally import Caller

VERSION = 2


class Origin(NamedTuple):
    caller: Caller
    during: frozenset[tuple[str, int]]
    """The name and seed of each conversation that may have made the call. "" is none of them."""
    test: str = ""
    """Under pytest, its id."""

    def may_be(self, other: "Origin") -> bool:
        return not self.during.isdisjoint(other.during)


@dataclass(frozen=True)
class Entry:
    name: str
    request: ModelRequest
    response: ModelResponse
    origin: Origin
    number: int
    """Puts identical calls in order of arrival."""
    overlapped: bool
    """Whether an identical call was still being answered when this one arrived."""

    @classmethod
    def new(
        cls,
        request: ModelRequest,
        response: ModelResponse,
        origin: Origin,
        number: int,
        overlapped: bool = False,
    ) -> Self:
        """Workers that record at once play different conversations, so their names differ."""
        tag = sha256(json.dumps([origin.test, sorted(origin.during), number]).encode()).hexdigest()
        name = f"{request.digest}-{request.provider}-{tag[:8]}.json"
        return cls(name, request, response, origin, number, overlapped)

    @classmethod
    def parse(cls, name: str, data: Any) -> Self:
        if data["version"] not in (1, VERSION):
            raise ValueError(f"its version is {data['version']}, which needs a newer simmock")
        request, stored = ModelRequest(**data["request"]), data["response"]
        response = ModelResponse(
            int(stored["status"]),
            str(stored["content_type"]),
            "".join(stored["body"]).encode(),
            int(stored["input_tokens"]),
            int(stored["output_tokens"]),
        )
        if data["version"] == 1:
            return cls(name, request, response, Origin(_caller(request), frozenset()), 0, False)
        during = frozenset((str(label), int(seed)) for label, seed in data["during"])
        origin = Origin(data["caller"], during, str(data["test"]))
        return cls(name, request, response, origin, int(data["number"]), bool(data["overlapped"]))

    @property
    def is_shared(self) -> bool:
        """Version 1 kept one answer for all identical calls."""
        return not self.origin.during

    @cached_property
    def gist(self) -> bytes:
        return self.response.gist

    def to_bytes(self) -> bytes:
        request = self.request
        data = {
            "version": VERSION,
            "caller": self.origin.caller,
            "test": self.origin.test,
            "during": sorted(self.origin.during),
            "number": self.number,
            "overlapped": self.overlapped,
            "request": {
                "api": request.api,
                "method": request.method,
                "path": request.path,
                "body": parse_body(json.dumps(request.body, sort_keys=True)),
            },
            "response": {**self.response._asdict(), "body": self.response.pieces},
        }
        text = json.dumps(data, indent=2, ensure_ascii=False) + "\n"
        # Half of a surrogate pair has no UTF-8 form, and this gives its JSON escape.
        return text.encode(errors="backslashreplace")


def _caller(request: ModelRequest) -> Caller:
    match request.body:
        case {"seed": _, "response_format": {"json_schema": {"name": "user" | "judge" as role}}}:
            return role  # type: ignore[no-any-return]
    return "agent"


def own(entries: Sequence[Entry], origin: Origin) -> list[Entry]:
    return [e for e in entries if e.origin.test == origin.test and e.origin.may_be(origin)]


def borrowed(entries: Sequence[Entry], origin: Origin) -> list[Entry]:
    """For a call that has no answers of its own, another's, unless there is a choice to make.

    A test or a scenario may have been renamed, and an agent that caches an answer asks for it in
    whichever conversation comes first. Another seed is another sample, and lends nothing.
    """
    seeds = {seed for _, seed in origin.during}
    others = [each for each in entries if each.origin.may_be(origin)]
    others = others or [e for e in entries if any(seed in seeds for _, seed in e.origin.during)]
    return others if len({each.origin for each in others}) == 1 or _agree(others) else []


def is_next(left: Sequence[Entry], fitting: Sequence[Entry], origin: Origin) -> bool:
    """Whether this call is surely the one that got `left[0]`, of the `fitting` that are unused."""
    first = left[0].origin.during
    if len(first) == 1 and all(each.origin.during == first for each in fitting):
        is_in_order = True
    else:
        # Older Netra clients open every conversation at once, even to play them one by one. The
        # same ones must then be waiting as in the recording, and fewer for the next such call.
        then_fewer = len(first) == 1 or len(left) == 1 or left[1].origin.during < first
        is_in_order = first == origin.during and then_fewer
    return (is_in_order and not any(each.overlapped for each in fitting)) or _agree(fitting)


def _agree(entries: Sequence[Entry]) -> bool:
    return all(each.gist == entries[0].gist for each in entries[1:])
