"""JUnit XML, as Jenkins and GitLab read it. If the command fails, it has a failure or error."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from simmock.contracts.reporting import summary
from simmock.contracts.reporting.results import CheckReport
from simmock.contracts.reporting.rules import SOMETHING_RUNS
from simmock.mockserver.printable import printable
from simmock.mockserver.report import Report
from simmock.mockserver.rules import Finding

_Tag = Literal["failure", "error", "skipped"]
_TAGS: dict[str, _Tag] = {"failed": "failure", "inconclusive": "error"}


class _TestCase(NamedTuple):
    suite: str
    name: str
    tag: _Tag | None = None
    message: str = ""
    detail: str = ""
    seconds: float = 0


def junit_xml(report: Report | CheckReport) -> str:
    cases = list(_run_cases(report) if isinstance(report, Report) else _check_cases(report))
    suites: dict[str, list[_TestCase]] = {}
    for case in cases:
        suites.setdefault(case.suite, []).append(case)
    root = Element("testsuites", _totals(cases), name="simmock")
    for name, members in suites.items():
        skipped = sum(case.tag == "skipped" for case in members)
        suite = SubElement(root, "testsuite", _totals(members), skipped=str(skipped), name=name)
        for case, case_name in zip(members, _unique(each.name for each in members), strict=True):
            time = f"{case.seconds:.3f}"
            element = SubElement(suite, "testcase", classname=name, name=case_name, time=time)
            if case.tag:
                SubElement(element, case.tag, message=case.message).text = case.detail
            elif case.detail:
                SubElement(element, "system-out").text = case.detail
    if isinstance(report, Report) and cases and (notes := "\n".join(summary.notes(report))):
        SubElement(root[0], "system-out").text = notes  # the format has no place for it on the root
    indent(root)
    # ElementTree escapes markup, but lets through control characters that no parser accepts.
    return f'<?xml version="1.0" encoding="utf-8"?>\n{printable(tostring(root, "unicode"))}\n'


def _totals(cases: list[_TestCase]) -> dict[str, str]:
    return {
        "tests": str(len(cases)),
        "failures": str(sum(case.tag == "failure" for case in cases)),
        "errors": str(sum(case.tag == "error" for case in cases)),
        "time": f"{sum(case.seconds for case in cases):.3f}",
    }


def _unique(names: Iterable[str]) -> Iterator[str]:
    """GitLab keeps only one of the cases that share a name."""
    uses = Counter[str]()
    for name in map(printable, names):
        unique = name
        while uses[unique]:
            uses[name] += 1
            unique = f"{name} ({uses[name]})"
        uses[unique] += 1
        yield unique


def _run_cases(report: Report) -> Iterator[_TestCase]:
    """A case for each conversation and each finding. The time is the latency that was reported."""
    rates = {(rate.dataset, rate.scenario): rate for rate in report.pass_rates}
    for each in report.conversations:
        reason = summary.reason(each)
        if rate := rates.get((each.dataset, each.scenario)):
            reason += f" This scenario's pass rate: {summary.share(rate)}."
        yield _TestCase(
            each.dataset,
            each.title,
            None if each.passed else _TAGS[each.verdict] if each.fails_run else "skipped",
            reason,
            f"{reason}\n\n{summary.evidence(each)}",  # GitLab shows no `message`
            sum(max(message.latency_ms or 0, 0) for message in each.transcript) / 1000,
        )
    yield from map(_finding_case, report.findings)


def _check_cases(report: CheckReport) -> Iterator[_TestCase]:
    """A case for each rule."""
    for result in report.rules:
        case = _TestCase(result.rule.rpartition(".")[0], result.rule)
        if result.status != "passed":
            case = case._replace(
                tag="failure" if result.fails_check else "skipped",
                message=result.summary(),
                detail=result.text(),
            )
        yield case
    yield from (_finding_case(each) for each in report.findings if each.rule == SOMETHING_RUNS.id)


def _finding_case(finding: Finding) -> _TestCase:
    return _TestCase(
        "findings",
        finding.rule,
        "failure" if finding.level == "must" else "skipped",
        finding.message.partition("\n")[0],
        finding.message,
    )
