"""Which rules a check tries, and which of their outcomes fail it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from simmock.contracts.reporting.patterns import matching, read_known_failures
from simmock.contracts.reporting.results import CheckReport, Outcome, RuleResult, Status, Traffic
from simmock.mockserver.errors import InputError
from simmock.mockserver.printable import listed
from simmock.mockserver.rules import Finding, Rule

SOMETHING_RAN = Rule("check.something-ran", "must", "At least one rule is exercised.")
COMPLETE = Rule("check.complete", "must", "Every chosen rule that applies is tried to the end.")
STILL_FAILING = Rule("check.known-failures", "must", "Every rule listed as failing still fails.")


class Policy:
    def __init__(
        self,
        catalogue: Sequence[Rule],
        *,
        only: Sequence[str] = (),
        skip: Sequence[str] = (),
        strict: bool = False,
        known_failures: Path | None = None,
    ) -> None:
        wanted = {rule for each in only for rule in matching(each, catalogue, "--rule")}
        unwanted = {rule for each in skip for rule in matching(each, catalogue, "--skip")}
        chosen = (wanted or set(catalogue)) - unwanted
        if not chosen:
            raise InputError("--skip leaves no rule to check.")
        self.rules = [rule for rule in catalogue if rule in chosen]
        """The chosen ones, in the catalogue's order."""
        self.strict = strict
        self.known = read_known_failures(known_failures, catalogue) if known_failures else {}

    def judge(
        self,
        title: str,
        outcomes: Iterable[Outcome],
        operations: Mapping[str, Traffic] | None = None,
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
            findings.append(SOMETHING_RAN.broken("No rule was exercised, so nothing is known."))
        return CheckReport(
            passed=ran and not any(result.fails_check for result in results),
            findings=findings,
            title=title,
            strict=self.strict,
            rules=results,
            operations=dict(operations or {}),
        )

    def result(self, outcome: Outcome) -> RuleResult:
        rule = outcome.rule
        status = self._status(outcome)
        counts = rule.level == "must" or (self.strict and rule.level == "should")
        notes = {"skipped": outcome.needs, "error": outcome.error}
        return RuleResult(
            rule=rule.id,
            level=rule.level,
            requirement=rule.requirement,
            status=status,
            fails_check=status in ("error", "unexpected_pass") or (status == "failed" and counts),
            failures=list(outcome.failures),
            note=notes.get(status, self.known.get(rule.id, "")),
        )

    def _status(self, outcome: Outcome) -> Status:
        known = outcome.rule.id in self.known
        if outcome.error:
            return "error"
        if outcome.failures:
            return "known_failure" if known else "failed"
        if outcome.needs:
            return "skipped"
        return "unexpected_pass" if known else "passed"


def _findings(results: list[RuleResult]) -> Iterator[Finding]:
    untried: dict[str, list[str]] = {}
    for result in results:
        if result.status in ("failed", "error"):
            for message, count in Counter(each.summary() for each in result.failures).items():
                yield Finding(rule=result.rule, level=result.level, message=message, count=count)
        if result.status == "error":
            untried.setdefault(result.note, []).append(result.rule)
        if result.status == "unexpected_pass":
            yield STILL_FAILING.broken(f"{result.rule} now holds. Take it off the known failures.")
    for reason, rules in untried.items():
        yield COMPLETE.broken(f"Could not try {listed(rules, 3)}. {reason}", len(rules))
