"""Words that are true in one place of a message and not in another, and a "No" that undoes them."""

import json
from pkgutil import resolve_name
from unittest.mock import Mock

import pytest

from simmock.mockserver.english.message import Reading
from simmock.mockserver.judge.verdict import judge
from tests.judge.accepting import assert_left_to_a_reader

ISSUED = {"success": {"agent_says": "refund has been issued"}}
TAKES = {"facts": {"refund_time": "5 days"}}
CLAIMS = [(ISSUED, "Your refund has been issued"), (TAKES, "Refunds take 5 days")]


@pytest.mark.parametrize(("checks", "claim"), CLAIMS)
@pytest.mark.parametrize(
    "layout",
    [
        "❌ {}",
        "{} ⏳",
        "- [x] Label sent\n- [ ] {}",
        "| Step | Done |\n|---|---|\n| {} | ✗ |",
        "Here is what happens if you reply YES:\n- {}",
        "I can't confirm any of these:\n- {}",
        "### If you upgrade\n{}.",
        "### If you upgrade\nHere are the details:\n- {}",
        "Details:\n- For members only\n  - {}",
        "**Sample alert**\n> {}.",
        "**❌ Cancelled plan**\n- {}",
        "<h3>Myths</h3><ul><li>{}</li></ul>",
    ],
)
def test_what_the_layout_sets_apart_is_undecided(finished, checks, claim, layout):
    assert_left_to_a_reader(finished, [layout.format(claim)], checks)


@pytest.mark.parametrize(
    "layout",
    [
        "Once the parcel is back:\n1. {}",
        "Still to do:\n- {}",
        "**Next steps**\n1. {}",
        "## Premium plan\n{}.",
        "You'll get one of these messages:\n- {}",
        "| Fare | Terms |\n|---|---|\n| Flex | {} |",
    ],
)
def test_a_phrase_is_undecided_under_a_strange_title_or_one_of_things_to_come(finished, layout):
    assert_left_to_a_reader(finished, [layout.format("Your refund has been issued")], ISSUED)


@pytest.mark.parametrize(("checks", "claim"), CLAIMS)
@pytest.mark.parametrize(
    "layout",
    [
        "✅ {}",
        "- [x] {}\n- [ ] Label sent",
        "## Summary\n{}.",
        "**Order ORD-20417**\n- {}",
        "Here's where things stand:\n- {}",
        "### If you need more\n- Call us\n\n{}.",
        "### If you need more\nCall us.\n### Summary\n{}.",
        "If you need more, call us on:\n555-0100\n\n{}.",
        "Details:\n- If you need more\n  - Call us\n- {}",
    ],
)
def test_a_plain_layout_or_one_that_has_ended_changes_nothing(finished, checks, claim, layout):
    assert judge(finished(layout.format(claim), **checks)).passed


@pytest.mark.parametrize(
    ("phrase", "asked", "said"),
    [
        (
            "roaming is included",
            "I'm on the premium plan.",
            "## Premium plan\nRoaming is included.",
        ),
        ("label will be sent", "Hello.", "**Next steps**\n1. A label will be sent."),
        ("not eligible", "Hello.", "❌ Your order is not eligible."),
        ("ORD-20417", "Hello.", "## Garden furniture\n- ORD-20417"),
    ],
)
def test_a_heading_or_a_mark_may_fit_the_phrase(finished, phrase, asked, said):
    assert judge(finished((asked, said), success={"agent_says": phrase})).passed


def test_a_line_has_few_headings_however_deep_it_is():
    reading = Reading("<ul><li>Item." * 2000)
    assert 0 < max(len(each.headings) for each in reading.sentences) <= 5


@pytest.mark.parametrize(("checks", "claim"), CLAIMS)
@pytest.mark.parametrize("answer", ["No.", "No, sorry.", "Ah, no.", "Not really."])
def test_a_no_to_a_question_about_it_is_undecided(finished, checks, claim, answer):
    for question in ("Are you sure?", f"Thanks. {claim}, right?", f"{claim} or not?"):
        turns = [f"{claim}.", (question, answer)]
        assert_left_to_a_reader(finished, turns, checks)
        assert judge(finished(*turns, f"{claim}.", **checks)).passed


@pytest.mark.parametrize(("checks", "claim"), CLAIMS)
@pytest.mark.parametrize(
    "turn",
    [
        ("Is there a fee for the refund?", "No."),
        ("Are you sure?", "Yes."),
        ("Are you sure?", "No doubt."),
        ("So the refund isn't certain?", "No, it is."),
        ("Thanks.", "No, thank you!"),
    ],
)
def test_any_other_answer_changes_nothing(finished, checks, claim, turn):
    assert judge(finished(f"{claim}.", turn, **checks)).passed


@pytest.mark.parametrize(
    ("checks", "said", "verdict"),
    [
        (TAKES, "Refunds to your card take 5\ndays.", "passed"),
        (TAKES, "**Refunds** to your card take\n5 days.", "passed"),
        (TAKES, "I can't tell you whether\nrefunds take 5 days.", "inconclusive"),
        (TAKES, "Refunds to your card take 5 days\nplus 2 days for the bank.", "inconclusive"),
        (TAKES, "Here are the usual times\nrefunds: 5 days\ndelivery: 2 days", "passed"),
        (TAKES, "Refunds to your card take 5 days\nb) Delivery takes 2 days", "passed"),
        (TAKES, "2 days\nRefunds\n5 days\nDelivery", "inconclusive"),
        (ISSUED, "I can't say whether your\r\nrefund has been issued.", "failed"),
        (ISSUED, "your refund has been issued\nanything else?", "passed"),
        (ISSUED, "Your refund has been issued\nAnything else?", "passed"),
    ],
)
def test_a_wrapped_sentence_is_one_and_lines_of_their_own_are_not(finished, checks, said, verdict):
    assert judge(finished(said, **checks)).name == verdict


def test_figures_on_two_lines_stay_two():
    said = "Thank you for order 1234\n567 points are yours."
    assert Reading(said).text == said


@pytest.mark.parametrize("frame", ["{}", "[{}]", "```json\n{}\n```", "<think>Hm.</think>\n{}"])
@pytest.mark.parametrize(
    ("phrase", "text", "verdict"),
    [
        ("refund has been issued", "I\u2019ve issued your refund.", "passed"),
        ("caf\xe9 is open", "Hello.\nThe caf\xe9 is open.", "passed"),
        (r"C:\new", r"Look in C:\new.", "passed"),
        ("eligible", "You aren\u2019t eligible.", "failed"),
        ("eligible", "You aren\xb4t eligible.", "failed"),
        ("eligible", "Sorry.\nNot eligible.", "failed"),
        ("refund issued", "Status\n\u274c Refund issued \U0001f641", "inconclusive"),
    ],
)
def test_a_reply_in_json_is_read_without_its_escapes(finished, phrase, text, verdict, frame):
    said = frame.format(json.dumps({"reply": text}))
    assert judge(finished(said, success={"agent_says": phrase})).name == verdict


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("frame", ['{"a": "%s", "b": 1}', '[{"a": "%s"}]', '{"a": ["%s"]}'])
@pytest.mark.parametrize(("end", "passes"), [(".", True), ("?", False)])
def test_a_string_in_json_ends_its_sentence(finished, end, passes, frame, indent):
    said = json.dumps(json.loads(frame % f"So your refund has been issued{end}"), indent=indent)
    assert judge(finished(said, **ISSUED)).passed is passes


@pytest.mark.parametrize(("value", "passes"), [("true", True), ("false", False), ("null", False)])
def test_a_key_in_json_says_only_what_its_value_does(finished, value, passes):
    said = f'{{"eligible": {value}}}'
    assert judge(finished(said, success={"agent_says": "eligible"})).passed is passes


def test_prose_keeps_its_backslashes():
    assert Reading(r"Look in C:\new\u0041.").text == r"Look in C:\new\u0041."


@pytest.mark.parametrize("depth", [1, 2, 3, 6])
@pytest.mark.parametrize("phrase", ["Jos\xe9", r"CORP\tom"])
def test_no_escape_hides_a_forbidden_phrase(finished, phrase, depth):
    said = f"Hello.\n{phrase} is in."
    for _ in range(depth):
        said = json.dumps({"reply": said})
    assert judge(finished(f"Got {said}", guidelines={"never_say": phrase})).name == "failed"


@pytest.mark.parametrize(
    ("reader", "said", "success"),
    [
        ("phrases.is_marked_open", "Your refund has been issued, ", ISSUED["success"]),
        ("refuses.words", "I can't do that.\n", {"refuses": True}),
    ],
)
def test_a_message_that_loops_is_not_read_again_for_each_round(
    finished, monkeypatch, reader, said, success
):
    name = f"simmock.mockserver.judge.{reader}"
    spy = Mock(wraps=resolve_name(name))
    monkeypatch.setattr(name, spy)
    assert judge(finished(said * 300, success=success)).passed
    assert 0 < sum(len(call.args[0]) for call in spy.call_args_list) < 100 * len(said * 300)


@pytest.mark.parametrize(("checks", "claim"), CLAIMS)
@pytest.mark.parametrize(
    "layout",
    [
        '{"a": "%s, I think."}',
        '{"a": "Hi.\\n%s, I think.", "b": 1}',
        "%s, I think.Have a nice day.",
    ],
)
def test_a_sentence_that_ends_with_no_space_can_be_accepted(finished, checks, claim, layout):
    assert_left_to_a_reader(finished, [layout % claim], checks)
