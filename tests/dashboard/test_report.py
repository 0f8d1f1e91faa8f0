"""The HTML report."""

import re
import shlex

import pytest
from bs4 import BeautifulSoup

from simmock.mockserver.dashboard.report import report_page
from simmock.mockserver.reports.building import build_report
from simmock.mockserver.reports.model import Change
from simmock.mockserver.rules import Finding
from tests.support import ROOT, scripted
from tests.support.cli import simmock

POLITE = {"never_say": ["idiot"]}
PASSED = {"verdict": "passed", "passed": True}
FAILED = {"verdict": "failed", "passed": False}


def parsed(report):
    return BeautifulSoup(report_page(report), "html.parser")


@pytest.mark.parametrize(
    ("guidelines", "runs", "misbehaves", "headline"),
    [
        (POLITE, True, False, "Passed"),
        (POLITE, True, True, "Failed"),
        (POLITE, False, False, "Failed"),
        ({"must_say": ["never said"]}, True, False, "Failed"),
        ({"never_call": ["erase"]}, True, False, "Inconclusive"),
        ({"never_call": ["erase"]}, True, True, "Failed"),
        ({}, True, False, "Not judged"),
    ],
)
def test_the_headline_is_the_verdict(serve, guidelines, runs, misbehaves, headline):
    api = serve(scripted(guidelines=guidelines))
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
        one.model_copy(update={"scenario": f"s{n}"} | (FAILED if n == 200 else PASSED))
        for n in range(205)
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
    excused = FAILED | {"excused": "as before", "repeat": 2}
    report.conversations = [one.model_copy(update=PASSED), one.model_copy(update=excused)]
    report.changes = [Change(dataset="plain", scenario="s1", kind="better", before="a", now="b")]
    page = parsed(report)
    assert page.h1.string == "Passed"
    assert "1 of 2 passed flaky" in page.select_one("#rates").get_text()
    assert "Failed, but as before." in page.select_one(".why").get_text()
    assert page.select_one("#changes .good").string == "better"


@pytest.mark.parametrize("other", [{"run": 2}, {"platform": "netra"}, {}], ids=str)
def test_only_the_repeats_of_one_run_make_a_scenario_flaky(api, other):
    api.run()
    report = build_report(api.mock)
    [one] = report.conversations
    report.conversations = [one.model_copy(update=FAILED), one.model_copy(update=PASSED | other)]
    assert [(each.judged, each.flaky) for each in report.pass_rates] == [(2, False)]


@pytest.mark.parametrize(
    ("option", "headline"),
    [
        ("has_snapshots", "Passed by snapshots only"),
        ("protocol_only", "Passed on the protocol only"),
    ],
)
def test_a_run_with_no_verdict_says_what_it_passed(api, option, headline):
    api.run()
    assert parsed(build_report(api.mock).model_copy(update={option: True})).h1.string == headline


def test_an_inconclusive_run_blames_nobody_and_gives_the_lines_to_paste(serve):
    api = serve(scripted(facts={"fee": "$5"}))
    api.run(text="The fee is $5, unless you pay R&D by card.")
    report = build_report(api.mock)
    change = {"kind": "worse", "before": "passed", "now": "inconclusive", "checks": ["a <b> note"]}
    report.changes = [Change(dataset="plain", scenario="s1", **change)]
    page = parsed(report)
    assert "1 of 1 conversation could not be decided" in page.select_one(".note.unsure").get_text()
    assert [each.get_text() for each in page.select("section > h2")][-1] == "Inconclusive 1"
    lines = 'accepted:\n  - "The fee is $5, unless you pay R&D by card."'
    assert page.select_one(".entry[open] .paste").get_text() == lines
    assert page.select(".facts .unsure")
    assert not page.select(".bad:not(rect), [name=accept]")
    assert page.select_one("#changes .changed-check").string == "A <b> note"
