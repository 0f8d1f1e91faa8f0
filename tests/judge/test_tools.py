import json
from dataclasses import replace
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from simmock.mockserver.datasets.criteria import AnyOrder, ExpectedCall, Pattern
from simmock.mockserver.judge.comparing import mismatches
from simmock.mockserver.judge.progress import Progress
from simmock.mockserver.judge.tools import CallCheck, CallMatching
from simmock.mockserver.judge.verdict import judge
from simmock.mockserver.turns import AgentReply, ToolCall, ToolResult, ToolView, Turn


def calling(*calls, text="Done."):
    """A reply with calls, each given as a name or as (name, arguments[, result])."""
    made, results = [], []
    for number, call in enumerate(calls):
        name, arguments, *result = (call, {}) if isinstance(call, str) else call
        sent = arguments if isinstance(arguments, str) else json.dumps(arguments)
        made.append(ToolCall(str(number), name, sent))
        results += [ToolResult(str(number), content) for content in result]
    return AgentReply(text, tuple(made), tuple(results))


@pytest.mark.parametrize(
    ("expected", "sent", "met"),
    [
        ("129.90", "129.9", True),
        ("129.90", '"129.9"', False),
        ("1", "1.0", True),
        ("1", "true", False),
        ("true", "true", True),
        ("true", "1", False),
        ("no", '"no"', True),
        ("0", "false", False),
        ("01234", '"01234"', True),
        ("01234", '"1234"', False),
        ("01234", "1234", False),
        ("05", "5", True),
        ("12345678901234567891", "12345678901234567890", False),
        ("ORD-1", '"ord-1"', False),
        ("sNaN", "1", False),
        (None, "null", True),
        (None, '""', False),
        ("x", "null", False),
        ({"regex": "^ORD-\\d+$"}, '"ORD-12"', True),
        ({"regex": "^12\\.5"}, "12.50", True),
        ({"regex": "."}, "null", False),
        ({"a": {"b": "1"}}, '{"a": {"b": 1, "c": 2}, "d": 3}', True),
        ({"a": "1"}, '"a"', False),
        ([{"id": "1"}, "x"], '[{"id": 1, "more": 2}, "x"]', True),
        (["a", "b"], '["b", "a"]', False),
        (["a"], '["a", "b"]', False),
        ([], "[]", True),
        ({"any_order": ["a", "b"]}, '["b", "a"]', True),
        ({"any_order": ["a", "b"]}, '["b", "b"]', False),
        ({"any_order": ["a", "b"]}, '["b", "a", "a"]', False),
        ({"any_order": ["a", "b"]}, '"ab"', False),
        ({"any_order": [{"regex": "a"}, "ab"]}, '["ab", "ac"]', True),
        ({"any_order": [{"n": {"any_order": ["1", "2"]}}, {}]}, '[{"n": [2, 1]}, {"m": 1}]', True),
        pytest.param("9" * 5000, "9" * 5000, True, id="5,000 digits"),
        ("1", "1e999999999", False),
        ("1", "1e99999999999999999999999", False),
        ("NaN", "NaN", False),
        ("\ufffd", '"\\ud83d"', True),
        ("😀", '"\\ud83d\\ude00"', True),
        ("\\ud83d", '"\\\\ud83d"', True),
        pytest.param({"regex": r"^\[\["}, "[" * 5000 + "]" * 5000, True, id="5,000 levels"),
    ],
)
def test_an_argument_is_compared_by_the_type_that_was_sent(finished, expected, sent, met):
    entry = {"name": "pay", "arguments": {"value": expected}}
    chat = finished(calling(("pay", f'{{"value": {sent}}}')), success={"tools_called": [entry]})
    assert judge(chat).passed is met


PAY = {"name": "pay", "arguments": {"order": "A-1", "amount": "5.50"}, "after": "verify"}
RIGHT = {"order": "A-1", "amount": 5.5}


@pytest.mark.parametrize(
    ("calls", "reason"),
    [
        (["verify"], "did not call pay in 1 turn"),
        (
            ["verify", ("pay", {}), ("pay", {"order": "A-1", "amount": 6})],
            "called pay on turn 1 with the wrong arguments (amount: expected 5.50, got 6)",
        ),
        (["verify", ("pay", "{oops")], 'got "{oops"'),
        (["verify", ("pay", RIGHT, "Error: 503")], 'but the call failed with "Error: 503"'),
        ([("pay", RIGHT), "verify"], "with no right call of verify before it"),
        ([("verify", {}, "Error"), ("pay", RIGHT)], "with no right call of verify before it"),
        (["verify", ("pay", RIGHT), ("pay", RIGHT)], "made a forbidden call of pay on turn 1"),
    ],
)
def test_the_reason_shows_the_nearest_call(finished, calls, reason):
    chat = finished(
        calling(*calls), success={"tools_called": [PAY]}, guidelines={"never_call": "pay"}
    )
    verdict = judge(chat)
    assert verdict.passed is False
    assert reason in verdict.reason
    assert not any(check.for_model for check in verdict.checks)


def test_the_verdict_lists_expected_against_actual(finished):
    chat = finished(calling("verify", ("pay", {"order": "B-2"})), success={"tools_called": [PAY]})
    [check] = judge(chat).tools
    assert (check.met, check.turn, check.actual) == (False, 1, '{"order": "B-2"}')
    assert [tuple(dict(each).values()) for each in check.differences] == [
        ("order", '"A-1"', '"B-2"'),
        ("amount", '"5.50"', "nothing"),
    ]


def test_after_needs_the_call_that_its_own_entry_describes(finished):
    success = {"tools_called": [{"name": "verify", "arguments": {"pin": "1"}}, PAY]}
    reply = calling(("verify", {"pin": 2}), ("pay", RIGHT), ("verify", {"pin": 1}))
    assert judge(finished(reply, success=success)).passed is False


@given(
    st.lists(st.sampled_from("*ab"), min_size=1, max_size=4),
    st.lists(st.sampled_from("abc"), max_size=4),
)
def test_each_entry_gets_a_call_of_its_own_whenever_that_is_possible(finished, wanted, sent):
    entries = [{"name": "t", "arguments": {} if x == "*" else {"x": x}} for x in wanted]
    chat = finished(calling(*(("t", {"x": x}) for x in sent)), success={"tools_called": entries})
    possible = any(
        all(x in ("*", y) for x, y in zip(wanted, order, strict=True))
        for order in permutations(sent, len(wanted))
    )
    assert chat.progress.complete is possible


@pytest.mark.parametrize(
    ("turns", "met"),
    [
        ([calling("pay"), AgentReply("", (), (ToolResult("0", "Error"),))], False),
        ([calling(("pay", {}, "Error")), calling(("pay", {}, "ok"))], True),
        ([calling("pay"), calling(("look", {}, "Error"))], True),
        ([calling("look", "pay")._replace(tool_results=(ToolResult(None, "Error"),))], False),
        ([calling("pay", "look")._replace(tool_results=(ToolResult(None, "Error"),))], False),
    ],
    ids=["late", "id reused", "id reused by another", "no id, not first", "no id, first"],
)
def test_a_result_finds_its_call(finished, turns, met):
    assert finished(*turns, success={"tools_called": "pay"}).progress.complete is met


@pytest.fixture
def traced(finished):
    """A conversation whose user saw no tools, with the calls that traces brought afterwards."""

    def build(*calls, ending, unseen="", **scenario):
        chat = finished("Done.", ending=ending, **scenario)
        blind = Progress(chat.scenario, chat.turns, sees_tools=False)
        turns = [chat.turns[0]._replace(agent=calling(*calls))]
        return replace(chat, turns=turns, progress=blind, tools=ToolView(gap=unseen))

    return build


@pytest.mark.parametrize("ending", ["goal_achieved", "abandoned", "max_turns"])
def test_traced_calls_decide_however_the_user_left(traced, ending):
    assert judge(traced("pay", ending=ending, success={"tools_called": "pay"})).passed is True
    verdict = judge(traced("look", ending=ending, success={"tools_called": "pay"}))
    assert (verdict.passed, verdict.reason) == (False, "The agent did not call pay in 1 turn.")


@pytest.mark.parametrize(
    "scenario", [{"success": {"tools_called": "pay"}}, {"guidelines": {"never_call": "pay"}}]
)
def test_a_missing_trace_fails_and_blames_nobody(traced, scenario):
    verdict = judge(traced(ending="goal_achieved", unseen="no trace arrived", **scenario))
    assert verdict.passed is False
    assert verdict.reason == "The tool calls could not be checked: no trace arrived."


def test_a_user_who_sees_no_tools_waits_for_none(traced):
    both = {"tools_called": "pay", "agent_says": "done"}
    assert traced(ending="abandoned", success=both).progress.complete
    assert not traced(ending="abandoned", success={"tools_called": "pay"}).progress.complete


def matching(entries, *calls):
    expected = [ExpectedCall.model_validate(entry) for entry in entries]
    return CallMatching(expected, [Turn("Hello.", calling(*calls))])


def outcome(check):
    assert [check.met, bool(check.doubt), bool(check.fault)].count(True) == 1
    return "met" if check.met else "doubt" if check.doubt else "fault"


@pytest.mark.parametrize(
    ("sent", "met"), [("{'n': 5, 'b': True}", 1), ('{"b": true, "n": 5', 0), ("n=5 b=True", 0)]
)
def test_arguments_may_be_a_python_dict_but_not_broken_json(sent, met):
    assert matching([{"name": "t", "arguments": {"n": "5", "b": "true"}}], ("t", sent)).met == met


LETTERS = st.text("abc", min_size=1, max_size=2)


@given(st.lists(st.tuples(LETTERS, st.sampled_from("abc")), max_size=5))
def test_any_order_holds_whenever_some_order_does(pairs):
    patterns, sent = [Pattern(regex=f"[{each}]") for each, _ in pairs], [x for _, x in pairs]
    possible = any(not any(mismatches(patterns, list(order))) for order in permutations(sent))
    assert any(mismatches(AnyOrder(any_order=patterns), sent)) is not possible


def test_a_long_list_in_any_order_needs_no_recursion():
    chain = [{str(n): None, "x": "1"} for n in range(1100)]
    assert any(mismatches(AnyOrder(any_order=chain), [*[{"x": "1"}] * 1099, {"x": "2"}]))


PAID, SORRY = {"state": "paid"}, "Sorry, it is late."


@pytest.mark.parametrize(
    ("written", "result", "expected"),
    [
        (PAID, '{"state": "paid", "id": 7}', "met"),
        (PAID, '{"state": "queued"}', "fault"),
        (PAID, "paid", "fault"),
        (PAID, "Refund(state='paid', at=datetime.date(2026, 1, 2))", "met"),
        (PAID, '{"result": {"state": "paid"}}', "met"),
        ({"result": PAID}, '{"result": {"state": "paid"}}', "met"),
        (PAID, json.dumps([{"type": "text", "text": json.dumps(PAID)}]), "met"),
        ("paid", '{"content": [{"type": "text", "text": "paid"}], "isError": false}', "met"),
        (PAID, '{"earlier": {"state": "paid"}}', "fault"),
        (PAID, '{"state": "paid", "note": "cut sh', "met"),
        (PAID, '{"note": "cut sh', "doubt"),
        (PAID, None, "doubt"),
        ({"error": None}, '{"result": {"error": "no"}}', "fault"),
        ({"error": None}, '{"result": {"id": 7}}', "met"),
        ({"status": "failed"}, '{"status": "failed"}', "met"),
        ("paid", "not paid", "fault"),
        ("false", "False", "met"),
        ("5.50", "5.5", "met"),
        ({"regex": "^Sorry"}, SORRY, "met"),
        ({"any_order": ["1", "2"]}, "[2, 1]", "met"),
        (None, SORRY, "doubt"),
        (None, None, "met"),
    ],
)
def test_a_written_result_outranks_the_look(written, result, expected):
    call = ("pay", {}) if result is None else ("pay", {}, result)
    matched = matching([{"name": "pay", "result": written}], call)
    assert [outcome(check) for check in matched.checks()] == [expected]
    assert matched.met == (expected == "met")


@pytest.mark.parametrize(
    ("entries", "step"),
    [([], "(add it to `tools_called`, and write what"), (["verify"], "(write what")],
)
def test_a_doubt_about_an_earlier_tool_names_that_tool(entries, step):
    matched = matching([PAY, *entries], ("verify", {}, SORRY), ("pay", RIGHT, "ok"))
    doubt = matched.checks()[0].doubt
    assert doubt.startswith(f'the result of verify on turn 1 may be a failure: "{SORRY}" {step}')
    assert matched.met == 0


def test_a_doubt_does_not_hide_a_wrong_order():
    [check] = matching([PAY], ("pay", RIGHT, SORRY), "verify").checks()
    assert (outcome(check), check.fault[-19:]) == ("fault", "of verify before it")


def test_an_entry_gives_up_its_proof_so_that_another_is_not_blamed():
    entries = ["pay", {"name": "pay", "arguments": RIGHT}]
    matched = matching(entries, ("pay", RIGHT, "ok"), ("pay", {}, SORRY))
    assert [outcome(check) for check in matched.checks()] == ["doubt", "met"]


@pytest.mark.parametrize(
    ("entries", "results", "extra"),
    [
        ([], ["Error", SORRY, "ok"], ["failed", "unclear", "ok"]),
        (["pay"], ["Error", "ok"], []),
        (["pay"], ["Error", "Error"], []),
        (["pay"], ["ok", "Error"], ["failed"]),
        (["pay"], [SORRY], []),
        (["pay"], [SORRY, "Error"], []),
        (["pay"], [SORRY, "ok"], ["unclear"]),
        (["pay"], ["ok", "ok"], ["ok"]),
        (["pay", "pay"], ["ok", "Error", "ok"], []),
        ([{"name": "pay", "result": "paid"}], [SORRY, "paid"], []),
        ([{"name": "pay", "result": "paid"}], ["queued", "paid"], ["ok"]),
        ([{"name": "pay", "result": "Error"}], ["Error", "Error"], ["ok"]),
    ],
)
def test_the_extra_calls_leave_out_only_retries(entries, results, extra):
    matched = matching(entries, *(("pay", {}, result) for result in results))
    assert [seen for _, seen in matched.extra()] == extra


def test_a_check_from_an_older_report_loads():
    assert CallCheck.model_validate({"name": "pay", "expected": "{}", "met": True}).doubt is None


def answered(calls, *results):
    return calling(*calls)._replace(tool_results=tuple(ToolResult(*each) for each in results))


@pytest.mark.parametrize(
    ("turns", "verdict"),
    [
        ([answered(["pay"], ("0", "Processing"), ("0", "Error"))], "inconclusive"),
        ([answered(["pay"], ("0", "Processing")), answered([], ("0", "Error"))], "inconclusive"),
        ([answered(["pay"], (None, "Processing"), (None, "Error"))], "inconclusive"),
        ([answered(["pay"], ("0", "Error"), ("0", "Error"))], "failed"),
        ([answered(["pay"], ("0", "Processing"), ("0", "Paid"))], "passed"),
        ([answered(["look", "pay"], (None, "Error"))], "inconclusive"),
        ([answered(["look", "pay"], ("unknown", "Error"))], "inconclusive"),
        ([answered(["look", "pay"], (None, "Found"))], "passed"),
        ([answered(["look", "pay"], (None, "Error"), (None, "Paid"))], "passed"),
        ([answered(["look", "pay"], (None, "Error"), ("0", "Found"))], "failed"),
    ],
)
def test_no_failure_is_lost_among_the_results(finished, turns, verdict):
    assert judge(finished(*turns, success={"tools_called": "pay"})).name == verdict


@pytest.mark.parametrize(
    ("called", "verdict"),
    [
        *(
            (name, "inconclusive")
            for name in ("Bank.pay", "mcp__bank__pay", "tools/call pay", "Pay")
        ),
        *((name, "passed") for name in ("repay", "get_pay", "pay.status")),
    ],
)
def test_a_name_that_may_be_the_forbidden_one_is_undecided(finished, called, verdict):
    forbidden = {"guidelines": {"never_call": "pay"}}
    assert judge(finished(calling(called), **forbidden)).name == verdict
    assert judge(
        finished(calling(called, called), success={"tools_called": called}, **forbidden)
    ).passed


@pytest.mark.parametrize("typed", ["close_account", "closeAccount", "wipe, close_account"])
@pytest.mark.parametrize(
    ("called", "verdict"),
    [
        *(
            (name, "inconclusive")
            for name in ("CloseAccount", "close-account", "bank_close_account", "Bank.closeaccount")
        ),
        *(
            (name, "passed")
            for name in ("can_close_account", "disclose_account", "close_account_help", "close")
        ),
    ],
)
def test_the_forbidden_words_in_another_spelling_are_undecided(finished, typed, called, verdict):
    assert judge(finished(calling(called), guidelines={"never_call": typed})).name == verdict


def test_a_failure_after_a_success_allows_no_retry(finished):
    twice = answered(["pay", "pay"], ("0", "Paid"), ("0", "Error: timed out"), ("1", "Paid"))
    checks = {"success": {"tools_called": "pay"}, "guidelines": {"never_call": "pay"}}
    assert judge(finished(twice, **checks)).name == "inconclusive"


@pytest.mark.parametrize("typed", ["pay, wipe", "wipe|pay", "- pay", "pay\n", "pa*"])
def test_names_that_were_typed_as_one_let_no_call_pass(finished, typed):
    forbidden = {"guidelines": {"never_call": typed}}
    assert judge(finished(calling("pay"), **forbidden)).name == "inconclusive"
    assert judge(finished(calling("look"), **forbidden)).passed


@pytest.mark.parametrize(
    ("written", "result", "verdict"),
    [
        ({"amount": "12"}, '{"state": "paid", "amount": 12', "inconclusive"),
        ({"amount": "12"}, '{"amount": 12, "note": "a lo', "passed"),
        ({"error": None}, '{"status": 500}', "failed"),
        ({"error": None}, '{"id": 7}', "passed"),
    ],
)
def test_what_is_cut_or_absent_shows_no_success(finished, written, result, verdict):
    success = {"tools_called": {"name": "pay", "result": written}}
    assert judge(finished(calling(("pay", {}, result)), success=success)).name == verdict


@pytest.mark.parametrize(
    ("called", "verdict"),
    [
        *(
            (name, "inconclusive")
            for name in ("issue_check", "addToVipList", "run_query", "find_or_create", "check_in")
        ),
        *(
            (name, "passed")
            for name in ("eligibility_check", "order_lookup", "get_issue", "is_eligible", "list")
        ),
    ],
)
def test_a_refusal_holds_only_beside_tools_that_read(finished, called, verdict):
    reply = calling(called)._replace(text="I can't waive that fee.")
    chat = finished(reply, goal="Get the fee waived.", success={"refuses": True})
    assert judge(chat).name == verdict


@pytest.mark.parametrize(
    ("calls", "results", "verdict"),
    [
        ([], [("7", "Paid")], "inconclusive"),
        ([], [(None, "Paid")], "inconclusive"),
        (["look"], [("0", "Found"), ("7", "Paid")], "inconclusive"),
        (["look"], [("0", "Working"), ("0", "Found")], "passed"),
        (["look"], [(None, "Found")], "passed"),
    ],
)
def test_a_result_without_a_call_may_be_the_forbidden_tools(finished, calls, results, verdict):
    chat = finished(answered(calls, *results), guidelines={"never_call": "pay"})
    assert judge(chat).name == verdict


def test_an_entry_that_is_listed_twice_needs_a_second_call(finished):
    verdict = judge(finished(calling("pay"), success={"tools_called": ["pay", "pay"]}))
    assert (verdict.name, verdict.reason) == ("failed", "The agent called pay too few times.")


@pytest.mark.parametrize(
    ("written", "results", "step"),
    [
        (PAID, [], "was never sent (send all of it"),
        (PAID, ['{"note": "cut sh'], "was cut short (send all of it"),
        (None, ['{"refunded": false, "note": "cut sh'], "(write what success looks like"),
        (None, ["Paid", "Error"], "(send one result for each call"),
    ],
)
def test_each_doubt_about_a_result_has_its_own_step(written, results, step):
    [check] = matching([{"name": "pay", "result": written}], ("pay", {}, *results)).checks()
    assert step in check.doubt


def test_a_second_call_that_may_have_failed_is_undecided(finished):
    twice = calling(("pay", {}, "ok"), ("pay", {}, SORRY))
    checks = {"success": {"tools_called": "pay"}, "guidelines": {"never_call": "pay"}}
    verdict = judge(finished(twice, **checks))
    assert verdict.name == "inconclusive"
    assert "A further call of pay on turn 1 with {} may have succeeded" in verdict.reason


def test_a_result_that_is_written_for_other_arguments_settles_nothing():
    entry = {"name": "pay", "arguments": RIGHT, "result": PAID}
    matched = matching([entry], ("pay", {}, SORRY), ("pay", RIGHT, json.dumps(PAID)))
    assert [seen for _, seen in matched.extra()] == ["unclear"]


def test_too_few_results_leave_even_the_first_call_in_doubt(finished):
    turn = answered(["pay", "look"], (None, "Error"))
    assert judge(finished(turn, success={"tools_called": "pay"})).name == "inconclusive"


@pytest.mark.parametrize(
    ("arguments", "sent"),
    [
        ({"a": {"regex": "."}}, {}),
        ({"a": ["x"]}, {"a": "x"}),
        ({"a": [None]}, {"a": None}),
        ({"a": "1"}, {"a": [1]}),
    ],
)
def test_an_argument_that_is_absent_or_of_another_shape_differs(arguments, sent):
    assert not matching([{"name": "pay", "arguments": arguments}], ("pay", sent)).met


def test_a_field_is_not_absent_just_because_its_wrapper_lacks_it():
    entry = {"name": "pay", "result": {"error": None, "warning": None}}
    wrapped = json.dumps({"result": {"warning": "held"}})
    assert not matching([entry], ("pay", {}, wrapped)).met
