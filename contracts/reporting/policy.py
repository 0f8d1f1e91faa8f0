"""Which rules a check tries, and which of their outcomes fail it."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from simmock.mockserver.errors import InputError, suggestion
from simmock.mockserver.rules import SOMETHING_RUNS, Finding, Rule
from simmock.mockserver.text.printable import listed, shorten

from .outcomes import COMPLETE, STILL_FAILING, CheckReport, Outcome, RuleResult, Status, Traffic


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
        wanted = {rule for each in only for rule in _matching_rules(each, catalogue, "--rule")}
        unwanted = {rule for each in skip for rule in _matching_rules(each, catalogue, "--skip")}
        chosen = (wanted or set(catalogue)) - unwanted
        if not chosen:
            raise InputError("--skip leaves no rule to check.")
        self.rules = [rule for rule in catalogue if rule in chosen]
        """The chosen ones, in the catalogue's order."""
        self.strict = strict
        self.known = _read_known_failures(known_failures, catalogue) if known_failures else {}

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
            findings.append(SOMETHING_RUNS.broken("No rule was exercised, so nothing is known."))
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


def _matching_rules(pattern: str, rules: Sequence[Rule], place: str) -> list[Rule]:
    by_id = {rule.id: rule for rule in rules}
    return [by_id[name] for name in matching_names(pattern, by_id, place, "rule", "--list")]


def matching_names(
    pattern: str, names: Collection[str], place: str, noun: str, listing_option: str
) -> list[str]:
    """A pattern is a glob over whole names, or the name of a group such as `server.batch`."""
    if found := [n for n in names if fnmatchcase(n, pattern) or fnmatchcase(n, f"{pattern}.*")]:
        return found
    hint = f"{suggestion(pattern, names)} {listing_option} shows them all."
    raise InputError(f"{place}: {shorten(pattern)!r} matches no {noun}. {hint}")


def _read_known_failures(file: Path, rules: Sequence[Rule]) -> dict[str, str]:
    """Each listed rule's id, with the comment on its line.

    The file holds one pattern a line. `#` starts a comment, and blank lines are ignored.
    """
    try:
        lines = file.read_text(encoding="utf-8-sig").splitlines()
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"Cannot read {file}: it is not UTF-8 text.") from None
    reasons: dict[str, str] = {}
    for number, line in enumerate(lines, 1):
        pattern, _, comment = (part.strip() for part in line.partition("#"))
        if pattern:
            reasons |= {
                rule.id: comment for rule in _matching_rules(pattern, rules, f"{file}:{number}")
            }
    return reasons
