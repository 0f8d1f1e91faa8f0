"""Faults that a test injects to see how a client copes."""

from dataclasses import dataclass
from typing import Literal, Self, TypedDict, Unpack

from pydantic import BaseModel, ConfigDict, Field

FaultKind = Literal[
    "error",
    "redirect",
    "drop_before",
    "drop_after",
    "truncate",
    "not_json",
    "wrong_body",
    "delay",
    "endless",
]
LOSING_KINDS: tuple[FaultKind, ...] = ("drop_after", "truncate", "not_json", "wrong_body")
"""The server acts, but the client cannot learn how."""


class When(TypedDict, total=False):
    on: str | None
    nth: int
    times: int | None


class Fault(BaseModel):
    """What goes wrong, and on which requests. Only valid, authenticated requests are counted."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    kind: FaultKind
    on: str | None = Field(default=None, description="An operationId; any operation if left out.")
    nth: int = Field(default=1, ge=1, description="The first matching request that it fires on.")
    times: int | None = Field(default=1, ge=1, description="How often it fires; null means always.")
    status: int | None = Field(
        default=None, ge=300, le=599, description="For `error` and `redirect`."
    )
    retry_after: int | None = Field(default=None, ge=0, description="Seconds, for `error`.")
    location: str | None = Field(
        default=None, pattern=r"^[!-~]+$", description="For `redirect`; the same path if left out."
    )
    body: str | None = Field(
        default=None,
        max_length=10_000,
        description="For `wrong_body`; and for `error`, a page in place of the platform's JSON.",
    )
    seconds: float = Field(default=1, ge=0, le=3600, description="For `delay`.")
    turns: int = Field(default=1000, ge=1, le=1000, description="How long an `endless` chat lasts.")

    @classmethod
    def error(cls, status: int = 500, retry_after: int | None = None, **when: Unpack[When]) -> Self:
        """Answer with an error in the platform's own form, without acting."""
        return cls(kind="error", status=status, retry_after=retry_after, **when)

    @classmethod
    def redirect(cls, location: str | None = None, status: int = 307, **when: Unpack[When]) -> Self:
        """Redirect without acting. A location that ends in `/` is followed by the same path."""
        return cls(kind="redirect", location=location, status=status, **when)

    @classmethod
    def drop_before(cls, **when: Unpack[When]) -> Self:
        """Close the connection without acting."""
        return cls(kind="drop_before", **when)

    @classmethod
    def drop_after(cls, **when: Unpack[When]) -> Self:
        """Act, then close the connection without answering."""
        return cls(kind="drop_after", **when)

    @classmethod
    def truncate(cls, **when: Unpack[When]) -> Self:
        """Act, send half of the body, and close the connection."""
        return cls(kind="truncate", **when)

    @classmethod
    def not_json(cls, **when: Unpack[When]) -> Self:
        """Act, then answer with an HTML page, as a proxy might."""
        return cls(kind="not_json", **when)

    @classmethod
    def wrong_body(cls, body: str = "{}", **when: Unpack[When]) -> Self:
        """Act, then answer with this text, labelled as JSON."""
        return cls(kind="wrong_body", body=body, **when)

    @classmethod
    def delay(cls, seconds: float, **when: Unpack[When]) -> Self:
        """Act, then wait before answering. Other requests go on meanwhile."""
        return cls(kind="delay", seconds=seconds, **when)

    @classmethod
    def endless(cls, turns: int = 1000, **when: Unpack[When]) -> Self:
        """Keep the user of the request's conversation talking, whatever the scenario says."""
        return cls(kind="endless", turns=turns, **when)

    @property
    def prevents_action(self) -> bool:
        return self.kind in ("error", "redirect", "drop_before")

    @property
    def loses_answer(self) -> bool:
        return self.kind in LOSING_KINDS

    def __str__(self) -> str:
        what = f"{self.kind} {self.status}" if self.status else self.kind
        return f"{what} on request {self.nth} of {self.on or 'any operation'}"


@dataclass(slots=True)
class ArmedFault:
    fault: Fault
    seen: int = 0
    fired: int = 0

    @property
    def due(self) -> bool:
        return self.seen >= self.fault.nth and (
            self.fault.times is None or self.fired < self.fault.times
        )
