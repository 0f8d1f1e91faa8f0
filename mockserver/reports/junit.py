"""JUnit XML, as Jenkins and GitLab read it. If the command fails, it has a failure or error."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ..rules import Finding
from ..text.printable import printable
from . import wording
from .model import Report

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
        reason = wording.reason(each)
        if rate := rates.get((each.dataset, each.scenario)):
            reason += f" This scenario's pass rate: {wording.share(rate)}."
        tag = None if each.passed else _TAGS[each.verdict] if each.fails_run else "skipped"
        detail = f"{reason}\n\n{each.transcript_text()}"  # GitLab shows no `message`
        seconds = sum(max(message.latency_ms or 0, 0) for message in each.transcript) / 1000
        cases.append(Case(each.dataset, each.title, tag, reason, detail, seconds))
    grave: Tag = "error" if report.is_inconclusive else "failure"
    cases += [Case.of(finding, grave) for finding in report.findings]
    return document(cases, "\n".join(wording.notes(report)))


def document(cases: list[Case], notes: str = "") -> str:
    suites = defaultdict(list)
    for case in cases:
        suites[case.suite].append(case)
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
