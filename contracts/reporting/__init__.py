"""Deciding whether a check of a server or a client passed.

A check makes a `Policy` from its rules and the user's options, tries `policy.rules`, and hands one
`Outcome` for each to `policy.judge`. That gives a `CheckReport`, which `output` writes.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from pydantic import AfterValidator, BaseModel

from simmock.mockserver.errors import InputError, suggestion
from simmock.mockserver.rules import SOMETHING_RUNS, Finding, Level, Rule
from simmock.mockserver.text.printable import listed, printable, shorten

COMPLETE = Rule("check.complete", "must", "Every chosen rule that applies is tried to the end.")
STILL_FAILING = Rule("check.known-failures", "must", "Every rule listed as failing still fails.")

Status = Literal["passed", "failed", "skipped", "known_failure", "unexpected_pass", "error"]

_Printable = Annotated[str, AfterValidator(printable)]
"""A lone surrogate from the other side would stop the JSON report."""


class Failure(BaseModel):
    """One way in which a rule was broken."""

    message: _Printable
    expected: _Printable = ""
    actual: _Printable = ""
    reproduce: list[str] = []
    """Lines for a shell. They are never wrapped, so that they can be pasted."""

    def comparison(self) -> list[tuple[str, str]]:
        return [(name, text) for name, text in self if name in ("expected", "actual") and text]

    def summary(self) -> str:
        sentences = (f"{name.title()}: {text.rstrip('.')}." for name, text in self.comparison())
        return " ".join([self.message, *sentences])

    def text(self) -> str:
        return "\n".join([self.message, *map(": ".join, self.comparison()), *self.reproduce])


class Outcome(NamedTuple):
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

    def summary(self) -> str:
        """Why it did not pass, in a line."""
        match self.status:
            case "skipped":
                return f"Needs {self.note}."
            case "error":
                return f"Could not be tried. {self.note}"
            case "unexpected_pass":
                return "This rule now holds. Take it off the known failures."
            case "known_failure":
                return f"Known failure: {self.note or self.failures[0].message}"
        return self.failures[0].summary()

    def text(self) -> str:
        """The requirement, and each way in which it was broken."""
        ways = [each.text() for each in self.failures] or [self.summary()]
        return "\n\n".join([f"{self.rule}  {self.level.upper()}\n{self.requirement}", *ways])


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
    operations: Mapping[str, Traffic] = {}

    def assert_passed(self) -> None:
        __tracebackhide__ = True
        if not self.passed:
            failed = [f"FAIL {each.text()}" for each in self.problems if each.fails_check]
            raise AssertionError(printable("\n\n".join([self.title, *failed, *self.obstacles])))

    @property
    def problems(self) -> list[RuleResult]:
        """The rules that were broken, or held, against the user's expectation."""
        return [
            each
            for each in self.rules
            if each.status == "unexpected_pass"
            or (each.failures and each.status != "known_failure")
        ]

    @property
    def obstacles(self) -> list[str]:
        """What kept rules from being tried."""
        return [f.message for f in self.findings if f.rule in (COMPLETE.id, SOMETHING_RUNS.id)]


class Policy:
    """Which rules a check tries, and which of their outcomes fail it."""

    def __init__(
        self,
        catalogue: Sequence[Rule],
        only: Sequence[str] = (),
        skip: Sequence[str] = (),
        strict: bool = False,
        known_failures: Path | str | None = None,
    ) -> None:
        ids = [rule.id for rule in catalogue]
        chosen = matching(only or "*", ids, "--rule") - matching(skip, ids, "--skip")
        if not chosen:
            raise InputError("--skip leaves no rule to check.")
        self.rules = [rule for rule in catalogue if rule.id in chosen]
        self.strict = strict
        self.known = _read_known_failures(Path(known_failures), ids) if known_failures else {}

    def judge(
        self, title: str, outcomes: Iterable[Outcome], operations: Mapping[str, Traffic] = {}
    ) -> CheckReport:
        """Outcomes of rules that were not chosen are dropped."""
        by_rule = {outcome.rule: outcome for outcome in outcomes}
        results = [
            self.result(by_rule.get(rule) or Outcome(rule, error="It was never tried."))
            for rule in self.rules
        ]
        ran = any(result.status not in ("skipped", "error") for result in results)
        findings = list(_findings(results))
        if not ran:
            findings.append(SOMETHING_RUNS.broken("No rule was exercised, so nothing is known."))
        return CheckReport(
            passed=ran and not any(result.fails_check for result in results),
            findings=findings,
            title=title,
            strict=self.strict,
            rules=results,
            operations=operations,
        )

    def result(self, outcome: Outcome) -> RuleResult:
        rule, failures, needs, error = outcome
        is_known, note = rule.id in self.known, self.known.get(rule.id, "")
        status: Status = "unexpected_pass" if is_known else "passed"
        if error:
            status, note = "error", error
        elif failures:
            status = "known_failure" if is_known else "failed"
        elif needs:
            status, note = "skipped", needs
        counts = rule.level == "must" or (self.strict and rule.level == "should")
        return RuleResult(
            rule=rule.id,
            level=rule.level,
            requirement=rule.requirement,
            status=status,
            fails_check=status in ("error", "unexpected_pass") or (status == "failed" and counts),
            failures=list(failures),
            note=note,
        )


def _findings(results: list[RuleResult]) -> Iterator[Finding]:
    untried: dict[str, list[str]] = {}
    for result in results:
        if result.status != "known_failure":
            for failure in result.failures:
                yield Finding(rule=result.rule, level=result.level, message=failure.summary())
        if result.status == "error":
            untried.setdefault(result.note, []).append(result.rule)
        if result.status == "unexpected_pass":
            yield STILL_FAILING.broken(f"{result.rule} now holds. Take it off the known failures.")
    for reason, rules in untried.items():
        yield COMPLETE.broken(f"Could not try {listed(rules, 3)}. {reason}", len(rules))


def matching(globs: Sequence[str], names: Collection[str], place: str) -> set[str]:
    """Takes one glob or several, each over whole names or for a group such as `server.batch`."""
    noun, listing = ("case", "--list-cases") if place == "--case" else ("rule", "--list")
    found = set()
    for glob in [globs] if isinstance(globs, str) else globs:
        matches = {n for n in names if fnmatchcase(n, glob) or fnmatchcase(n, f"{glob}.*")}
        if not matches:
            hint = f"{suggestion(glob, names)} {listing} shows them all."
            raise InputError(f"{place}: {shorten(glob)!r} matches no {noun}. {hint}")
        found |= matches
    return found


def _read_known_failures(file: Path, ids: list[str]) -> dict[str, str]:
    """Each listed rule's id, with the comment that `#` starts on its glob's line."""
    try:
        lines = file.read_text(encoding="utf-8-sig").splitlines()
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"Cannot read {file}: it is not UTF-8 text.") from None
    reasons: dict[str, str] = {}
    for number, line in enumerate(lines, 1):
        glob, _, comment = map(str.strip, line.partition("#"))
        if glob:
            reasons |= dict.fromkeys(matching(glob, ids, f"{file}:{number}"), comment)
    return reasons
