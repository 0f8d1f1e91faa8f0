"""The HTML report."""

import re
import shlex

import pytest
from bs4 import BeautifulSoup

from simmock.mockserver.pages.report import report_page
from simmock.mockserver.report import build_report
from simmock.mockserver.report.model import Change
from simmock.mockserver.rules import Finding
from tests.support import ROOT, scripted
from tests.support.cli import simmock


def parsed(report):
    return BeautifulSoup(report_page(report), "html.parser")


@pytest.mark.parametrize(
    ("script", "runs", "misbehaves", "headline"),
    [
        (["Hi", {"end": "goal_achieved"}], True, False, "Passed"),
        (["Hi", {"end": "goal_achieved"}], True, True, "Failed"),
        (["Hi", {"end": "goal_achieved"}], False, False, "Failed"),
        (["Hi", {"end": "abandoned"}], True, False, "Failed"),
        (["Hi"], True, False, "Not judged"),
    ],
)
def test_the_headline_is_the_verdict(serve, script, runs, misbehaves, headline):
    api = serve(scripted(script=script, max_turns=1))
    if runs:
        api.run()
    if misbehaves:
        api.look_up("unknown")
    assert parsed(build_report(api.mock)).h1.string == headline


def test_failures_come_first_and_nothing_is_left_out(api):
    api.run()
    report = build_report(api.mock)
    [one] = report.conversations
    report.conversations = [
        one.model_copy(update={"scenario": f"s{n}", "passed": n != 200}) for n in range(205)
    ]
    report.findings = [Finding(rule="r", level="warning", message=f"f{n}") for n in range(12)]
    page = parsed(report)
    names = [each.string for each in page.select(".entry .name")]
    assert names == ["s200", *(f"s{n}" for n in range(205) if n != 200)]
    assert [each.string for each in page.select(".entry[open] .name")] == ["s200"]
    assert len(page.select(".finding")) == 12


def test_a_diff_keeps_its_lines_and_control_characters_are_spelt_out(api):
    report = build_report(api.mock)
    diff = " same\n-old\n+new \x1b[0m\u202e\ud800"
    report.findings = [
        Finding.model_construct(rule="r", level="must", message=f"It changed:\n{diff}")
    ]
    lines = parsed(report).select_one(".finding pre").get_text().strip("\n")
    assert lines == " same\n-old\n+new \\x1b[0m\\u202e\\ud800"


def test_the_manuals_command_writes_a_page_that_stands_alone(tmp_path):
    manual = (ROOT / "docs" / "dashboard.md").read_text(encoding="utf-8")
    [command] = re.findall(r"^simmock (demo .*)$", manual, re.MULTILINE)
    assert simmock(*shlex.split(command), cwd=tmp_path).returncode == 0
    page = BeautifulSoup((tmp_path / "report.html").read_text(encoding="utf-8"), "html.parser")
    assert "issue_refund" in page.select_one(".chat pre").get_text()
    assert page.select(".facts .good q")
    links = [each.get("href") or each["src"] for each in page.select("[href], [src]")]
    assert all(link.startswith(("#", "data:")) for link in links)


def test_rates_excuses_and_changes_are_shown(api):
    api.run()
    report = build_report(api.mock)
    [one] = report.conversations
    report.conversations += [one.model_copy(update={"passed": False, "excused": "As before."})]
    report.changes = [Change(dataset="plain", scenario="s1", kind="better", before="a", now="b")]
    page = parsed(report)
    assert page.h1.string == "Passed"
    assert "1 of 2 passed flaky" in page.select_one("#rates").get_text()
    assert "Excused: As before." in page.select_one(".why").get_text()
    assert page.select_one("#changes .good").string == "better"
