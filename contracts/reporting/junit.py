"""A check's report as JUnit cases, one for each rule."""

from collections.abc import Iterator

from simmock.contracts.reporting.policy import SOMETHING_RAN
from simmock.contracts.reporting.results import CheckReport, RuleResult
from simmock.contracts.reporting.run_junit import Case


def check_cases(report: CheckReport) -> Iterator[Case]:
    for result in report.rules:
        suite = result.rule.rpartition(".")[0]
        requirement = f"{result.level.upper()}: {result.requirement}"
        detail = "\n\n".join([requirement, *(failure.text() for failure in result.failures)])
        if result.status == "passed":
            yield Case(suite, result.rule, "passed")
        elif result.fails_check:
            yield Case(suite, result.rule, "failure", _message(result), detail)
        else:
            yield Case(suite, result.rule, "skipped", _message(result), detail)
    for finding in report.findings:
        if finding.rule == SOMETHING_RAN.id:
            yield Case("check", finding.rule, "failure", finding.message)


def _message(result: RuleResult) -> str:
    match result.status:
        case "skipped":
            return f"Needs {result.note}."
        case "error":
            return f"Could not be tried. {result.note}"
        case "unexpected_pass":
            return "Listed as a known failure, but it now holds."
        case "known_failure":
            return f"Known failure: {result.note or result.failures[0].message}"
        case _:
            return result.failures[0].summary()
