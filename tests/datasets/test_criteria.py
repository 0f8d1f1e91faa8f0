"""Tool calls, alternatives and guidelines, as people write and miswrite them."""

import json

import pytest
import yaml

from simmock.mockserver.datasets import parse_dataset, to_data, to_yaml, warnings
from simmock.mockserver.datasets.criteria import AnyOf, AnyOrder, ExpectedCall, Pattern
from simmock.mockserver.errors import InputError
from tests.datasets.test_commands import SCHEMA

EVERY_KEY = """
name: d
scenarios:
  - goal: g
    criteria: Is polite.
    success:
      refuses: true
      agent_says: [done, {any: [sent, {regex: on its way}]}]
      tools_called:
        - verify
        - name: refund
          after: verify
          arguments: {amount: 129.90, zip: 01234, note: null, items: [{id: {regex: A.}}], regex: x}
    guidelines: {never_call: close, instructions: Be brief.}
    rules: [{when: fee, say: "No.", times: 1}]
"""


def one(text):
    return f"name: d\nscenarios:\n  - goal: g\n    {text}\n"


def test_every_key_is_read_as_written_and_written_back(load):
    dataset = load(EVERY_KEY)
    success = dataset.scenarios[0].success
    assert success.agent_says == ("done", AnyOf(any=("sent", Pattern(regex="on its way"))))
    assert success.tools_called[0] == ExpectedCall(name="verify")
    assert success.tools_called[1].arguments == {
        "amount": "129.90",
        "zip": "01234",
        "note": None,
        "items": [{"id": Pattern(regex="A.")}],
        "regex": "x",
    }
    assert parse_dataset(to_data(dataset)).scenarios == dataset.scenarios
    assert SCHEMA.is_valid(yaml.safe_load(EVERY_KEY))


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("success: {tools_not_called: [a]}", "use 'never_call' under 'guidelines'"),
        ("success: {toolsNotCalled: [a]}", "use 'never_call' under 'guidelines'"),
        ("success: {never_call: [a]}", "use 'never_call' under 'guidelines'"),
        ("forbidden_tools: [a]", "use 'never_call' under 'guidelines'"),
        ("success: {agent_never_says: [a]}", "use 'never_say' under 'guidelines'"),
        ("guidelines: {must_not_say: [a]}", "use 'never_say' under 'guidelines'"),
        ("guidelines: {always_say: [a]}", "'must_say'"),
        ("guidelines: {neve_say: [a]}", "'never_say'"),
        ("success: {tool_called: [a]}", "Did you mean 'tools_called'?"),
        ("success: {tools_called: [{name: a, argumets: {}}]}", "Did you mean 'arguments'?"),
        ("success: {tools_called: [{name: a, arguments: {b: {regex: '('}}}]}", "in 'b', not a val"),
        ("success: {agent_says: [{any: []}]}", "needs at least one phrase"),
        ("success: {agent_says: [{any_of: [a]}]}", "Did you mean 'any'?"),
        ("success: {agent_says: [{regx: a}]}", "Did you mean 'regex'?"),
        ("guidelines: {never_call: ['refund(order=1)']}", "a tool's name alone"),
        ("rules: [{when: a, say: b, times: 0}]", "must be at least 1"),
    ],
)
def test_a_mistake_gets_advice_that_keeps_its_meaning(problems, written, message):
    assert message in problems(one(written))[0]


def test_a_call_written_as_a_name_is_caught(load):
    [warning] = warnings(load(one("success: {tools_called: ['issue_refund(order=1)']}")))
    assert "arguments: {order: 1}" in warning


def test_in_csv_each_line_of_a_cell_is_a_phrase(load):
    csv = 'goal,guidelines.never_say\ng,"guarantee\r\n- promise\n\n$12,480.55"\n'
    never_say = load(csv, "d.csv").scenarios[0].guidelines.never_say
    assert never_say == ("guarantee", "promise", "$12,480.55")


@pytest.mark.parametrize("cell", ["guarantee, promise", "guarantee;promise"])
def test_in_csv_commas_between_forbidden_phrases_are_ambiguous(problems, cell):
    [message] = problems(f'goal,guidelines.never_say\ng,"{cell}"\n', "d.csv")
    assert message.startswith("d.csv:2:")
    assert '["guarantee", "promise"]' in message


def test_in_csv_commas_in_a_required_phrase_are_read_as_one_and_doubted(load):
    dataset = load('goal,success.agent_says\ng,"refund, sorry"\n', "d.csv")
    assert dataset.scenarios[0].success.agent_says == ("refund, sorry",)
    assert "could be one phrase or 2" in warnings(dataset)[0]


def test_in_csv_a_call_can_be_spread_over_columns(load):
    header = "success.tools_called.1,success.tools_called.1.arguments.orderID"
    header += ",success.agent_says.1.any,guidelines.never_call"
    dataset = load(f'goal,{header}\ng,refund,01,"a\nb","x, y"\n', "d.csv")
    scenario = dataset.scenarios[0]
    assert scenario.success.tools_called == (
        ExpectedCall(name="refund", arguments={"orderID": "01"}),
    )
    assert scenario.success.agent_says == (AnyOf(any=("a", "b")),)
    assert scenario.guidelines.never_call == ("x", "y")


def calls(entry):
    return one(f"success: {{tools_called: [{{name: t, {entry}}}]}}")


def test_a_result_and_any_order_are_read_from_every_format_and_written_back(load):
    text = calls(
        "arguments: {xs: {any_order: [a, {regex: b}]}}, result: {refundID: {regex: '[r]'}}"
    )
    dataset = load(text)
    [call] = dataset.scenarios[0].success.tools_called
    assert call.arguments == {"xs": AnyOrder(any_order=["a", Pattern(regex="b")])}
    assert call.result == {"refundID": Pattern(regex="[r]")}
    assert SCHEMA.is_valid(yaml.safe_load(text))
    columns = ("", ".arguments.xs.any_order", ".result.refundID.regex")
    header = ",".join(f"success.tools_called.1{column}" for column in columns)
    row = """g,t,"[""a"", {""regex"": ""b""}]",[r]"""
    for again in (
        load(to_yaml(dataset)),
        load(json.dumps(to_data(dataset)), "d.json"),
        load(f"goal,{header}\n{row}\n", "d.csv"),
        parse_dataset(
            {"name": "d", "scenarios": [{"goal": "g", "success": {"tools_called": call}}]}
        ),
    ):
        assert again.scenarios[0].success.tools_called == (call,)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("arguments: {xs: {any_order: a}}", "the any_order of 'xs' must be a list"),
        ("result: [{any_order: {a: b}}]", "the any_order of 'result' must be a list"),
        ("result: {any_order: [{regex: [a]}]}", "the regex of 'result' must be text"),
        ("result: {}", "result: needs a field that shows success"),
        ("results: ok", "Did you mean 'result'"),
    ],
)
def test_a_misused_result_or_any_order_is_explained(load, entry, message):
    with pytest.raises(InputError, match=message):
        load(calls(entry))
    assert not SCHEMA.is_valid(yaml.safe_load(calls(entry)))
