"""A person as the agent."""

import pytest

from simmock.mockserver.datasets import parse_dataset
from simmock.mockserver.reports.building import build_report
from simmock.mockserver.turns import UserLine
from tests.support import scripted

REFUND = {
    "goal": "The customer wants a refund.",
    "user_data": {"order_number": "ORD-1"},
    "facts": {"refund_time": "5-7 business days"},
    "success": {"agent_says": ["refund has been issued"], "tools_called": ["issue_refund"]},
}


def calls(*names):
    """The rows of a form, each with no arguments and no result."""
    return {
        "call.name": names,
        "call.arguments": [""] * len(names),
        "call.result": [""] * len(names),
    }


@pytest.fixture
def api(serve_file):
    return serve_file({"name": "plain", "reports_tools": True, "scenarios": [REFUND]}, seed=7)


@pytest.fixture
def start(api, visit):
    return visit(api).follow("Playground").follow("Play")


def test_criteria_tick_off_until_the_verdict_and_no_report_sees_it(api, start):
    page = start.submit(action="send", text="Your refund has been issued.")
    assert page.texts(".checks .good") == ["“refund has been issued”Said on turn 1"]
    page = page.submit(calls("issue_refund", "log", "mail"), action="send", text="Done.")
    assert page.texts(".chat pre") == ["issue_refund({})", "log({})", "mail({})"]
    assert len(page.texts(".checks .good")) == 2
    page = page.submit(action="send", text="Refunds take five to seven business days.")
    assert page.texts("[role=status]")[0].startswith("Passed goal_achieved")
    assert page.submit(action="send", text="More.").texts(".chat p") == page.texts(".chat p")
    report = build_report(api.mock)
    assert (report.conversations, report.findings, report.not_run) == ([], [], ["plain"])


@pytest.mark.parametrize("slow", [False, True], ids=["rules alone", "as with a judge model"])
def test_the_user_says_what_it_says_to_a_client(api, start, slow):
    api.mock.slow = slow
    api.run(text="What is your order number?")
    page = start
    while page.html.select("#text"):
        page = page.submit(action="send", text="What is your order number?")
    [conversation] = api.report()["conversations"]
    assert page.texts(".chat p") == [message["text"] for message in conversation["transcript"]]
    assert conversation["reason"] in page.texts(".note.bad")[0]


def test_undo_gives_the_line_back_and_restart_forgets_all(start):
    one = start.submit(action="send", text="What is your order number?")
    undone = one.submit(calls("b", "a", "b"), action="send", text="Oops.").submit(action="undo")
    assert undone.texts(".chat p") == one.texts(".chat p")
    assert (undone.fields["text"], undone.fields["call.name"]) == (["Oops."], ["b", "a", "b"])
    assert one.follow("Restart").texts(".chat p") == start.texts(".chat p")
    assert start.submit(action="send", text=" ").texts(".chat p") == start.texts(".chat p")


def test_a_scenario_is_played_on_after_another_is_put_before_it(api, start):
    page = start.submit(action="send", text="Hello.")
    api.mock.reset([parse_dataset({"name": "plain", "scenarios": [{"goal": "Chat."}, REFUND]})])
    assert page.submit(action="send", text="More.").texts(".agent p") == ["Hello.", "More."]
    assert REFUND["goal"] in page.follow("Restart").text


def test_a_changed_scenario_starts_again(api, start):
    page = start.submit(action="send", text="Hello.")
    page.follow("Edit scenario").submit(goal="Something else.")
    page = page.submit(action="send", text="Kept.")
    assert "starts again" in page.text
    assert (len(page.texts(".chat p")), page.fields["text"]) == (1, ["Kept."])


@pytest.mark.parametrize("fields", [{"history": "{"}, {"history": "[1]"}, {"text": "x" * 10_001}])
def test_an_unusable_form_is_refused(serve, visit, fields):
    page = visit(serve(scripted())).follow("Playground").follow("Play")
    assert page.submit(fields, action="send").status == 400


def test_a_call_is_judged_by_its_arguments_and_its_result(serve, visit):
    expected = {"name": "pay", "arguments": {"amount": "5"}}
    api = serve(
        {"name": "plain", "scenarios": [{"goal": "Pay.", "success": {"tools_called": [expected]}}]}
    )
    start = visit(api).follow("Playground").follow("Play").submit(add="0")
    assert start.fields["call.arguments"] == ['{"amount": 5}']
    turn = {"action": "send", "text": "Paid."}
    assert start.submit(turn).texts(".tools > .good")
    assert start.submit(turn | {"call.result": "Error: no"}).texts(".tools > .bad")
    wrong = start.submit(turn | {"call.arguments": '{"amount": 6}'})
    assert wrong.texts(".differences td") == ["amount", "5", "6"]


@pytest.mark.parametrize(
    "expected",
    [
        {"arguments": {"order": {"regex": r"^ORD-\d+$"}, "zip": "01234", "7": "true"}},
        {"arguments": {"items": {"any_order": ["mug", {"regex": "ORD"}]}, "to": [{"n": "-1.50"}]}},
        {"arguments": {"note": 'Say "5" twice', "none": None}, "result": {"state": "declined"}},
        {"result": "Pending approval"},
        {"result": "200"},
        {"result": {"regex": "ORD-."}},
    ],
)
def test_an_expected_call_passes_as_it_is_offered(serve, visit, expected):
    success = {"tools_called": [{"name": "pay", **expected}]}
    api = serve(scripted(user_data={"name": "Kim", "order": "ORD-1"}, success=success))
    page = visit(api).follow("Playground").follow("Play").submit(add="0")
    assert page.submit(action="send", text="Done.").texts(".tools > .good")


def test_a_slow_user_is_asked_once_for_each_line_and_holds_nobody_up(api, visit):
    asked = []

    class Model:
        def __init__(self, conversation):
            pass

        def opening(self):
            return self.reply(False)

        def reply(self, at_limit):
            asked.append(api.look_up().status_code)
            return UserLine(f"Line {len(asked)}", move="model")

    api.mock.user, api.mock.slow = Model, True
    page = visit(api).follow("Playground").follow("Play")
    for action in ("send", "send", "undo", "send"):
        page = page.submit(action=action, text="Hello.")
    assert page.texts(".chat > :not(.agent) p") == ["Line 1", "Line 2", "Line 4"]
    assert asked == [200] * 4


def test_a_forbidden_tool_that_the_person_did_not_call_was_not_called(serve, visit):
    api = serve(scripted(script=["Hi"], max_turns=1, guidelines={"never_call": ["erase"]}))
    start = visit(api).follow("Playground").follow("Play")
    assert "will not be judged" not in start.text
    kept = start.submit(action="send", text="Hello.")
    assert kept.texts("[role=status] b") == ["Passed"]
    assert kept.texts(".guidelines .good") == ["Made no forbidden call of erase"]
    broken = start.submit(add="0").submit(action="send", text="Hello.")
    assert broken.texts("[role=status] b") == ["Failed"]


def test_a_script_alone_is_said_to_check_nothing(serve, visit):
    scenarios = visit(serve(scripted())).follow("Playground")
    assert "nothing to check" in scenarios.text
    assert "will not be judged" in scenarios.follow("Play").text


def test_an_unclear_result_is_undecided_and_not_a_failure(serve, visit):
    api = serve(scripted(script=["Pay."], max_turns=1, success={"tools_called": ["pay"]}))
    start = visit(api).follow("Playground").follow("Play").submit(add="0")
    page = start.submit({"call.result": "Pending approval"}, action="send", text="Ok.")
    assert page.texts(".note.unsure b") == ["Inconclusive"]
    assert 'may be a failure: "Pending approval"' in page.texts(".tools > .unsure")[0]
    assert "goal_fulfillment Undecided." in page.texts(".scores > .unsure")[0]
    assert not page.texts(".bad")
