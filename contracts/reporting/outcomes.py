"""What a check saw, and the report that is made of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, field_validator

from simmock.mockserver.rules import SOMETHING_RUNS, Finding, Level, Rule
from simmock.mockserver.text.printable import printable

COMPLETE = Rule("check.complete", "must", "Every chosen rule that applies is tried to the end.")
STILL_FAILING = Rule("check.known-failures", "must", "Every rule listed as failing still fails.")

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

    @property
    def standing(self) -> str:
        """The status, or "warned" for a failure that does not fail the check."""
        return "warned" if self.status == "failed" and not self.fails_check else self.status

    @property
    def untried(self) -> bool:
        return self.status in ("skipped", "error") and not self.failures

    def summary(self) -> str:
        """Why it did not pass, in a line."""
        match self.status:
            case "passed":
                return ""
            case "skipped":
                return f"Needs {self.note}."
            case "error":
                return f"Could not be tried. {self.note}"
            case "unexpected_pass":
                return "This rule now holds. Take it off the known failures."
            case "known_failure":
                return f"Known failure: {self.note or self.failures[0].message}"
            case "failed":
                return self.failures[0].summary()

    def text(self) -> str:
        """The requirement, and each way in which it was broken."""
        parts = [f"{self.rule}  {self.level.upper()}\n{self.requirement}"]
        if self.status != "failed":
            parts.append(self.summary())
        return "\n\n".join(filter(None, [*parts, *(each.text() for each in self.failures)]))


class Traffic(BaseModel):
    requests: int = 0
    successes: int = 0
    """Answers with a 2xx status."""


class CheckReport(BaseModel):
    version: Literal[1] = 1
    passed: bool
    findings: list[Finding]
    title: str
    strict: bool
    rules: list[RuleResult]
    operations: dict[str, Traffic] = {}

    def assert_passed(self) -> None:
        __tracebackhide__ = True
        if not self.passed:
            failed = [each for each in self.rules if each.fails_check and not each.untried]
            parts = [self.title, *(f"FAIL {each.text()}" for each in failed)]
            parts += [finding.message for finding in self.obstacles]
            raise AssertionError(printable("\n\n".join(parts)))

    @property
    def obstacles(self) -> list[Finding]:
        """What kept rules from being tried."""
        return [each for each in self.findings if each.rule in (COMPLETE.id, SOMETHING_RUNS.id)]
