"""JUnit XML, for any command that judges."""

from collections.abc import Iterator
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from simmock.contracts.reporting.results import CheckReport
from simmock.contracts.reporting.rules import SOMETHING_RUNS
from simmock.mockserver.printable import printable
from simmock.mockserver.report import Report


class Case(NamedTuple):
    suite: str
    name: str
    outcome: Literal["passed", "failure", "skipped"]
    message: str = ""
    detail: str = ""


def junit_xml(report: Report | CheckReport) -> str:
    cases = _run_cases(report) if isinstance(report, Report) else _check_cases(report)
    suites: dict[str, list[Case]] = {}
    for case in cases:
        suites.setdefault(case.suite, []).append(case)
    root = Element("testsuites", _counts([case for each in suites.values() for case in each]))
    for name, members in suites.items():
        suite = SubElement(root, "testsuite", _counts(members), name=name)
        for case in members:
            element = SubElement(suite, "testcase", classname=name, name=case.name)
            if case.outcome != "passed":
                SubElement(element, case.outcome, message=case.message).text = case.detail
            elif case.detail:
                SubElement(element, "system-out").text = case.detail
    indent(root)
    # ElementTree escapes markup, but lets through control characters that no parser accepts.
    return f'<?xml version="1.0" encoding="utf-8"?>\n{printable(tostring(root, "unicode"))}\n'


def _counts(cases: list[Case]) -> dict[str, str]:
    outcomes = [case.outcome for case in cases]
    counts = {
        "tests": len(cases),
        "failures": outcomes.count("failure"),
        "errors": 0,
        "skipped": outcomes.count("skipped"),
    }
    return {name: str(count) for name, count in counts.items()}


def _run_cases(report: Report) -> Iterator[Case]:
    """A case for each conversation and each finding."""
    for each in report.conversations:
        outcome: Literal["passed", "failure", "skipped"] = (
            "skipped" if each.passed is None else "passed" if each.passed else "failure"
        )
        yield Case(each.dataset, each.title, outcome, each.reason, each.transcript_text())
    for finding in report.findings:
        outcome = "failure" if finding.level == "must" else "skipped"
        yield Case("findings", finding.rule, outcome, finding.message)


def _check_cases(report: CheckReport) -> Iterator[Case]:
    """A case for each rule."""
    for result in report.rules:
        suite = result.rule.rpartition(".")[0]
        if result.status == "passed":
            yield Case(suite, result.rule, "passed")
        else:
            outcome: Literal["failure", "skipped"] = "failure" if result.fails_check else "skipped"
            yield Case(suite, result.rule, outcome, result.summary(), result.text())
    for finding in report.findings:
        if finding.rule == SOMETHING_RUNS.id:
            yield Case("findings", finding.rule, "failure", finding.message)
