"""What a check saw, and the report that is made of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, field_validator

from simmock.mockserver.printable import printable
from simmock.mockserver.rules import Finding, Level, Rule

Status = Literal["passed", "failed", "skipped", "known_failure", "unexpected_pass", "error"]


class Failure(BaseModel):
    """One way in which a rule was broken."""

    message: str
    expected: str = ""
    actual: str = ""
    reproduce: list[str] = []
    """Lines for a shell. They are never wrapped, so that they can be pasted."""

    @field_validator("message", "expected", "actual")
    @classmethod
    def _safe(cls, text: str) -> str:
        return printable(text)  # a lone surrogate from the other side would stop the JSON report

    def summary(self) -> str:
        parts = {"Expected": self.expected, "Actual": self.actual}
        return " ".join([self.message, *(f"{k}: {v.rstrip('.')}." for k, v in parts.items() if v)])

    def text(self) -> str:
        parts = {"expected": self.expected, "actual": self.actual}
        lines = [f"{name}: {value}" for name, value in parts.items() if value]
        return "\n".join([self.message, *lines, *self.reproduce])


@dataclass(frozen=True)
class Outcome:
    """What trying a rule showed. With nothing but the rule, it held."""

    rule: Rule
    failures: Sequence[Failure] = ()
    needs: str = ""
    """It did not apply, and this would make it apply: "a dataset of 11 scenarios or more"."""
    error: str = ""
    """Why it could not be tried to the end. This fails the check, and is never excused."""


class RuleResult(BaseModel):
    rule: str
    level: Level
    requirement: str
    status: Status
    fails_check: bool
    failures: list[Failure] = []
    note: str = ""
    """What a skipped rule needs, why a rule could not be tried, or why a failure is known."""


class Traffic(BaseModel):
    requests: int = 0
    successes: int = 0
    """Answers with a 2xx status."""


class CheckReport(BaseModel):
    passed: bool
    findings: list[Finding]
    title: str
    strict: bool
    rules: list[RuleResult]
    operations: dict[str, Traffic] = {}

    def assert_passed(self) -> None:
        from simmock.contracts.reporting.terminal import plain_problems

        __tracebackhide__ = True
        if not self.passed:
            raise AssertionError(plain_problems(self))
