"""JUnit XML, as Jenkins and GitLab read it. If the command fails, it has a failure or error."""

from collections import Counter
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ..rules import Finding
from ..text.printable import printable
from .model import Report, grouped

Tag = Literal["failure", "error", "skipped"]
_TAGS: dict[str, Tag] = {"failed": "failure", "inconclusive": "error"}


class Case(NamedTuple):
    suite: str
    name: str
    tag: Tag | None = None
    message: str = ""
    detail: str = ""
    seconds: float = 0

    @classmethod
    def of(cls, finding: Finding, if_grave: Tag = "failure") -> "Case":
        tag: Tag = if_grave if finding.level == "must" else "skipped"
        return cls("findings", finding.rule, tag, finding.message.split("\n")[0], finding.message)


def junit_xml(report: Report) -> str:
    """A case for each conversation and each finding. The time is the latency that was reported."""
    rates, cases = {(rate.dataset, rate.scenario): rate for rate in report.pass_rates}, []
    for each in report.conversations:
        reason = each.explanation
        if rate := rates.get(each.key):
            reason += f" This scenario's pass rate: {rate.share}."
        tag = None if each.passed else _TAGS[each.verdict] if each.fails_run else "skipped"
        detail = f"{reason}\n\n{each.transcript_text()}"  # GitLab shows no `message`
        seconds = sum(max(message.latency_ms or 0, 0) for message in each.transcript) / 1000
        cases.append(Case(each.dataset, each.title, tag, reason, detail, seconds))
    grave: Tag = "error" if report.is_inconclusive else "failure"
    cases += [Case.of(finding, grave) for finding in report.findings]
    return document(cases, "\n".join(report.notes()))


def document(cases: list[Case], notes: str = "") -> str:
    root = Element("testsuites", _totals(cases), name="simmock")
    for title, members in grouped(cases, lambda case: case.suite).items():
        skipped = sum(case.tag == "skipped" for case in members)
        suite = SubElement(root, "testsuite", _totals(members), skipped=str(skipped), name=title)
        uses = Counter[str]()
        for case in members:
            name, time = printable(case.name), f"{case.seconds:.3f}"
            while uses[name]:  # GitLab keeps only one of the cases that share a name
                uses[name] += 1
                name = f"{name} ({uses[name]})"
            uses[name] = 1
            element = SubElement(suite, "testcase", classname=title, name=name, time=time)
            if case.tag:
                SubElement(element, case.tag, message=case.message).text = case.detail
            elif case.detail:
                SubElement(element, "system-out").text = case.detail
    if cases and notes:
        SubElement(root[0], "system-out").text = notes  # the format has no place for it on the root
    indent(root)
    # ElementTree escapes markup, but lets through control characters that no parser accepts.
    return f'<?xml version="1.0" encoding="utf-8"?>\n{printable(tostring(root, "unicode"))}\n'


def _totals(cases: list[Case]) -> dict[str, str]:
    return {
        "tests": str(len(cases)),
        "failures": str(sum(case.tag == "failure" for case in cases)),
        "errors": str(sum(case.tag == "error" for case in cases)),
        "time": f"{sum(case.seconds for case in cases):.3f}",
    }
