"""A person as the agent."""

import pytest

from simmock.mockserver.report import build_report
from tests.support import scripted

REFUND = {
    "goal": "The customer wants a refund.",
    "user_data": {"order_number": "ORD-1"},
    "facts": {"refund_time": "5-7 business days"},
    "success": {"agent_says": ["refund has been issued"], "tools_called": ["issue_refund"]},
}


@pytest.fixture
def api(serve):
    return serve({"name": "plain", "scenarios": [REFUND]}, seed=7)


@pytest.fixture
def start(api, visit):
    return visit(api).follow("Playground").follow("Play")


def test_criteria_tick_off_until_the_verdict_and_no_report_sees_it(api, start):
    page = start.submit(action="send", text="Your refund has been issued.")
    assert page.texts(".checks .good b") == ["refund has been issued"]
    page = page.submit(action="send", tool="issue_refund", other_tools="log, mail")
    assert page.texts(".chat pre") == ["issue_refund()", "log()", "mail()"]
    assert len(page.texts(".checks .good")) == 2
    page = page.submit(action="send", text="Refunds take five to seven business days.")
    assert page.texts("[role=status]")[0].startswith("Passed goal_achieved")
    assert page.submit(action="send", text="More.").texts(".chat p") == page.texts(".chat p")
    report = build_report(api.mock)
    assert (report.conversations, report.findings, report.not_run) == ([], [], ["plain"])


def test_the_user_says_what_it_says_to_a_client(api, start):
    api.run(text="What is your order number?")
    page = start
    while page.html.select("#text"):
        page = page.submit(action="send", text="What is your order number?")
    [conversation] = api.report()["conversations"]
    assert page.texts(".chat p") == [message["text"] for message in conversation["transcript"]]
    assert conversation["reason"] in page.texts(".note.bad")[0]


def test_undo_gives_the_line_back_and_restart_forgets_all(start):
    one = start.submit(action="send", text="What is your order number?")
    undone = one.submit(action="send", text="Oops.", tool="issue_refund").submit(action="undo")
    assert undone.texts(".chat p") == one.texts(".chat p")
    assert (undone.fields["text"], undone.fields["tool"]) == (["Oops."], ["issue_refund"])
    assert one.follow("Restart").texts(".chat p") == start.texts(".chat p")
    assert start.submit(action="send", text=" ").texts(".chat p") == start.texts(".chat p")


def test_a_changed_scenario_starts_again(api, start):
    page = start.submit(action="send", text="Hello.")
    page.follow("Edit scenario").submit(goal="Something else.")
    page = page.submit(action="send", text="Kept.")
    assert "starts again" in page.text
    assert (len(page.texts(".chat p")), page.fields["text"]) == (1, ["Kept."])


@pytest.mark.parametrize("fields", [{"turns": "{"}, {"turns": "[1]"}, {"text": "x" * 10_001}])
def test_an_unusable_form_is_refused(serve, visit, fields):
    page = visit(serve(scripted())).follow("Playground").follow("Play")
    assert page.submit(fields, action="send").status == 400
